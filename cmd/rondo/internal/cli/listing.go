package cli

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/rondo/rondo/internal/text"
)

// listing is a header, separated by tabs, and the cells of a row. For JSON it needs neither.
type listing[Row any] struct {
	header string
	cells  func(Row) []string
}

// stream prints the rows that produce visits, and those that came before an error too.
func (l listing[Row]) stream(a *app, f format, produce func(visit func(Row) error) error) error {
	out := bufio.NewWriter(a.Out)
	var cells cellWriter = newTable(out, l.header)
	if f.csv {
		cells = newSheet(out, l.header)
	}
	var rows uint
	overLimit := func() bool { return f.limit > 0 && rows > f.limit }
	err := produce(func(row Row) error {
		rows++
		switch {
		case overLimit():
			return nil
		case f.json:
			return writeJSON(out, row)
		}
		return cells.write(l.cells(row))
	})
	err = errors.Join(err, cells.flush(), out.Flush())
	switch {
	case overLimit():
		a.notef("Showing the first %d; --limit 0 shows all.", f.limit)
	case rows == 0 && err == nil && !f.json && !f.quiet:
		a.notef("Nothing to show.")
	}
	return err
}

// print is stream for rows at hand. It returns err, so that a partial result is shown and still fails.
func (l listing[Row]) print(a *app, f format, rows []Row, err error) error {
	return l.stream(a, f, func(visit func(Row) error) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return err
	})
}

const maxCellBytes = 4000

type cellWriter interface {
	write(cells []string) error
	flush() error
}

// table aligns cells for a terminal. It has no header until it has a row.
type table struct {
	out    *tabwriter.Writer
	header string
}

func newTable(out io.Writer, header string) *table {
	return &table{out: tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), header: header + "\n"}
}

func (t *table) write(cells []string) error {
	for i, cell := range cells {
		cells[i] = text.Safe(cell, maxCellBytes)
	}
	_, err := fmt.Fprintln(t.out, t.header+strings.Join(cells, "\t"))
	t.header = ""
	return err
}

func (t *table) flush() error { return t.out.Flush() }

// sheet writes CSV that a spreadsheet takes for text and numbers, never for formulas.
type sheet struct{ out *csv.Writer }

var (
	formula = regexp.MustCompile(`^\s*[=+\-@]`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

func newSheet(out io.Writer, header string) sheet {
	s := sheet{out: csv.NewWriter(out)}
	names := strings.ToLower(strings.ReplaceAll(header, " ", "_"))
	_ = s.write(strings.Split(names, "\t")) // buffered: flush tells of a failure
	return s
}

func (s sheet) write(cells []string) error {
	for i, cell := range cells {
		cells[i] = text.Safe(cell, maxCellBytes)
		if formula.MatchString(cell) && !number.MatchString(cell) {
			cells[i] = "'" + cells[i]
		}
	}
	return s.out.Write(cells)
}

func (s sheet) flush() error {
	s.out.Flush()
	return s.out.Error()
}
