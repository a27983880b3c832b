package cli

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/internal/text"
)

// format is how a listing is printed.
type format struct {
	json, csv bool
	limit     uint
	quiet     bool // about having no rows
}

func (f *format) flags(cmd *cobra.Command, limit uint) *cobra.Command {
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object a line")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print CSV for a spreadsheet")
	cmd.Flags().UintVar(&f.limit, "limit", limit, "most rows to print; 0 for all")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

// fetch is how many rows to ask for: one over the limit shows whether there are more.
func (f format) fetch() int {
	if f.limit == 0 {
		return 0
	}
	return int(min(f.limit, 1<<40)) + 1
}

// brief shortens a cell to fit a terminal. A spreadsheet gets it whole.
func (f format) brief(cell string) string {
	if f.csv {
		return cell
	}
	return text.Safe(cell, 120)
}

// columns is a listing's header, separated by tabs, and the cells of a row.
type columns[Row any] struct {
	header string
	cells  func(Row) []string
}

// stream prints the rows that produce visits, and those that came before an error too.
func (c columns[Row]) stream(a *app, f format, produce func(visit func(Row) error) error) error {
	out := bufio.NewWriter(a.Out)
	table, sheet := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), csv.NewWriter(out)
	write := func(cells []string) error {
		for i, cell := range cells {
			if cells[i] = text.Safe(cell, 4000); f.csv && formula.MatchString(cell) && !number.MatchString(cell) {
				cells[i] = "'" + cells[i]
			}
		}
		if f.csv {
			return sheet.Write(cells)
		}
		_, err := fmt.Fprintln(table, strings.Join(cells, "\t"))
		return err
	}
	var rows uint
	if f.csv {
		_ = write(strings.Split(strings.ToLower(strings.ReplaceAll(c.header, " ", "_")), "\t")) // buffered: Flush tells of a failure
	}
	err := produce(func(row Row) error {
		switch rows++; {
		case f.limit > 0 && rows > f.limit:
			return nil
		case f.json:
			return writeJSON(out, row)
		case rows == 1 && !f.csv:
			fmt.Fprintln(table, c.header)
		}
		return write(c.cells(row))
	})
	sheet.Flush()
	if err = errors.Join(err, table.Flush(), out.Flush()); f.limit > 0 && rows > f.limit {
		a.notef("Showing the first %d; --limit 0 shows all.", f.limit)
	} else if rows == 0 && err == nil && !f.json && !f.quiet {
		a.notef("Nothing to show.")
	}
	return err
}

// print is stream for rows at hand. It returns err, so that a partial result is shown and still fails.
func (c columns[Row]) print(a *app, f format, rows []Row, err error) error {
	return c.stream(a, f, func(visit func(Row) error) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return err
	})
}

var (
	formula = regexp.MustCompile(`^\s*[=+\-@]`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

// writeJSON also escapes what JSON allows and a terminal would act on.
func writeJSON[T any](out io.Writer, value T) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(encoded) {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	_, err = fmt.Fprintln(out, line.String())
	return err
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func itoa[N ~int | ~int32 | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func optional(n *int64) string {
	if n == nil {
		return "-"
	}
	return itoa(*n)
}
