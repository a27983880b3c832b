package text

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
)

// Sheet writes CSV that a spreadsheet takes for text and numbers, never for formulas.
type Sheet struct{ out *csv.Writer }

var (
	formula = regexp.MustCompile(`^\s*[=+\-@]`)
	number  = regexp.MustCompile(`^-\d+(\.\d+)?$`)
)

// NewSheet begins one with a header.
func NewSheet(out io.Writer, header []string) Sheet {
	s := Sheet{out: csv.NewWriter(out)}
	_ = s.Write(header) // buffered: Flush tells of a failure
	return s
}

// Write adds a row.
func (s Sheet) Write(cells []string) error {
	for i, cell := range cells {
		cells[i] = Safe(cell, math.MaxInt)
		if formula.MatchString(cell) && !number.MatchString(cell) {
			cells[i] = "'" + cells[i]
		}
	}
	return s.out.Write(cells)
}

// Flush ends it.
func (s Sheet) Flush() error {
	s.out.Flush()
	return s.out.Error()
}
