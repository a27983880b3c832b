package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const separators = ",;\t|"

func newCSVReader(content io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(content)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return reader
}

// splitLine reads one line in which a cell may hold a bare quote, as in 27" screen.
func splitLine(line string, separator rune) []string {
	reader := newCSVReader(strings.NewReader(line), separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read() // it can fail only for an empty line
	return cells
}

func readCSV(content string, m *mapping) (*table, error) {
	search := headerSearch{mapping: m}
	h, body, err := search.cutHeader(content)
	if err != nil {
		return nil, err
	}
	s, err := newSheet(h, search.found)
	if err != nil {
		return nil, err
	}
	s.records = csvBody{h, body}.scan
	return s.table(strings.Count(content, "\n"))
}

// cutHeader returns the header, under whichever separator gives one, and the rows below it.
func (s *headerSearch) cutHeader(content string) (h header, body string, _ error) {
	body = content
	for line := range strings.Lines(content) {
		h.line++
		if h.line > maxTitleLines {
			break
		}
		body = body[len(line):]
		for _, separator := range separators {
			h.separator = separator
			h.names = splitLine(line, separator)
			if s.accepts(h) {
				return h, body, nil
			}
		}
	}
	return header{}, "", s.failure()
}

// csvBody is the text below a header.
type csvBody struct {
	header
	text string
}

func (b csvBody) scan(yield func(record) bool) error {
	oneRow := &io.LimitedReader{R: strings.NewReader(b.text)}
	reader := newCSVReader(oneRow, b.separator)
	for {
		start := reader.InputOffset()
		oneRow.N = 2 * maxRowBytes // quotes can make one row of many lines
		cells, err := reader.Read()
		if oneRow.N == 0 && !errors.Is(err, io.EOF) {
			line := b.line + strings.Count(b.text[:start], "\n") + 1
			return fmt.Errorf("line %d: the row is over the limit of 1 MiB; a quote may be left open", line)
		} else if oneRow.N == 0 { // only empty lines
			continue
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		var line int
		if bad, isBad := errors.AsType[*csv.ParseError](err); isBad {
			line = b.line + bad.StartLine
			if cells = b.readUnquoted(b.text[start:reader.InputOffset()], bad); cells == nil {
				return fmt.Errorf("line %d: %w", line, bad.Err)
			}
		} else {
			line, _ = reader.FieldPos(0)
			line += b.line
		}
		if slices.ContainsFunc(cells, b.holdsRow) {
			return fmt.Errorf(`line %d: a cell that starts with " runs on into the next rows; remove that quote`, line)
		}
		if !yield(record{line: line, cells: cells}) {
			return nil
		}
	}
}

// readUnquoted reads a line whose quotes are mere characters, or returns nil if they may be more.
// A reader that is lax throughout would let one open quote swallow the rest of the file.
func (b csvBody) readUnquoted(line string, bad *csv.ParseError) []string {
	line = strings.Trim(line, "\n")
	if bad.Line != bad.StartLine {
		return nil
	}
	if errors.Is(bad, csv.ErrBareQuote) {
		cells := splitLine(line+"\n", b.separator)
		if !strings.HasSuffix(cells[len(cells)-1], "\n") { // or else a quote is left open
			return cells
		}
	}
	if b.separator == '\t' { // many programs never quote between tabs
		return strings.Split(line, "\t")
	}
	return nil
}

// holdsRow is true where one row's quote was closed by another row's inch mark.
func (b csvBody) holdsRow(cell string) bool {
	return b.separator == '\t' && strings.Contains(cell, "\n") && strings.Count(cell, "\t") >= len(b.names)-1
}
