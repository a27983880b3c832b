package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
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
		cells = text.NewSheet(out, strings.Split(strings.ToLower(strings.ReplaceAll(l.header, " ", "_")), "\t"))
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
		return cells.Write(l.cells(row))
	})
	err = errors.Join(err, cells.Flush(), out.Flush())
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
	Write(cells []string) error
	Flush() error
}

// table aligns cells for a terminal. It has no header until it has a row.
type table struct {
	out    *tabwriter.Writer
	header string
}

func newTable(out io.Writer, header string) *table {
	return &table{out: tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), header: header + "\n"}
}

func (t *table) Write(cells []string) error {
	for i, cell := range cells {
		cells[i] = text.Safe(cell, maxCellBytes)
	}
	_, err := fmt.Fprintln(t.out, t.header+strings.Join(cells, "\t"))
	t.header = ""
	return err
}

func (t *table) Flush() error { return t.out.Flush() }

// without returns the listing with one column less.
func (l listing[Row]) without(column string) listing[Row] {
	names := strings.Split(l.header, "\t")
	at := slices.Index(names, column)
	return listing[Row]{
		header: strings.Join(slices.Delete(names, at, at+1), "\t"),
		cells:  func(row Row) []string { return slices.Delete(l.cells(row), at, at+1) },
	}
}
