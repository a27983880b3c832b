package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/internal/text"
)

const (
	maxTitleLines = 50
	separators    = ",;\t|"
)

// header is the first line of a CSV file that names every required column, under some separator.
type header struct {
	separator rune
	line      int
	names     []string
}

// cutHeader returns the header, and the rows below it.
func cutHeader(content string, required []string) (h header, body string, _ error) {
	fewestMissing := required
	body = content
	for line := range strings.Lines(content) {
		h.line++
		if h.line > maxTitleLines {
			break
		}
		body = body[len(line):]
		for _, separator := range separators {
			h.separator = separator
			h.names, _ = newCSVReader(line, separator).Read() // a title need not be CSV
			missing := h.lacks(required)
			if len(missing) == 0 {
				return h, body, nil
			}
			if len(missing) < len(fewestMissing) {
				fewestMissing = missing
			}
		}
	}
	return header{}, "", fmt.Errorf("no header names the column %s; the first %d lines must hold one with %s, "+
		"separated by commas, semicolons, tabs or bars, in UTF-8 or UTF-16",
		text.Join(fewestMissing), maxTitleLines, text.Join(required))
}

func (h header) lacks(columns []string) []string {
	present := map[string]bool{}
	for _, name := range h.names {
		present[columnName(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return present[columnName(column)] })
}
