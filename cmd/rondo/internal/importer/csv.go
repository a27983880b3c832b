package importer

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rondo/rondo/internal/text"
)

var forcedToText = regexp.MustCompile(`^="(.*)"$`)

func cleanCell(cell string) string {
	cell = strings.TrimSpace(cell)
	if strings.HasPrefix(cell, "=") {
		return forcedToText.ReplaceAllString(cell, "$1")
	}
	return cell
}

func newCSVReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return reader
}

// sheet is a CSV file.
type sheet struct {
	header
	layout
	body   string
	places []int          // where each column of the layout is, or noColumn
	keys   map[string]int // where each metadata key is
	width  int            // up to the last named column
}

func readCSV(content string, l layout) (*table, error) {
	h, body, err := cutHeader(content, l.columns[:l.required])
	if err != nil {
		return nil, err
	}
	s := &sheet{header: h, layout: l, body: body}
	ignored, err := s.placeColumns()
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", h.line, err)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return &table{
		rows:      func(yield func(row) bool) { _ = s.scan(yield) }, // check has met any error
		lines:     strings.Count(content, "\n"),
		ignored:   ignored,
		separator: h.separator,
	}, nil
}

// placeColumns finds what each name in the header means, and returns those that mean nothing.
func (s *sheet) placeColumns() (ignored []string, _ error) {
	s.places = slices.Repeat([]int{noColumn}, len(s.columns))
	s.keys = map[string]int{}
	for i, name := range s.names {
		if columnName(name) == "" {
			continue
		}
		s.width = i + 1
		column, key := s.place(name), s.metadataKey(name)
		_, keyTaken := s.keys[key]
		switch {
		case keyTaken:
			return nil, fmt.Errorf("two columns are named metadata.%s", text.Safe(key, 40))
		case key != "":
			s.keys[key] = i
		case column == noColumn:
			ignored = append(ignored, text.Safe(name, 40))
		case s.places[column] != noColumn:
			first := s.names[s.places[column]]
			return nil, fmt.Errorf("two columns are named %s (%.40q and %.40q)", s.columns[column], first, name)
		default:
			s.places[column] = i
		}
	}
	return ignored, nil
}

// scan yields each row that is neither empty nor the header again.
func (s *sheet) scan(yield func(row) bool) error {
	reader := newCSVReader(s.body, s.separator)
	r := row{cells: make([]string, len(s.columns)), metadata: map[string]string{}}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", s.line+bad.StartLine, bad.Err)
		}
		used := trimBlankCells(record)
		if len(used) == 0 {
			continue
		}
		line, _ := reader.FieldPos(0)
		r.line = s.line + line
		s.fill(&r, used)
		r.err = cmp.Or(s.checkWidth(record, used), s.checkAccents(r))
		if s.repeatsHeader(r) {
			continue
		}
		if !yield(r) {
			return nil
		}
	}
}

func trimBlankCells(record []string) []string {
	const blank = " \t\u00a0\x1a" // the last ends a file under DOS
	for len(record) > 0 && strings.Trim(record[len(record)-1], blank) == "" {
		record = record[:len(record)-1]
	}
	return record
}

func (s *sheet) fill(r *row, record []string) {
	cell := func(place int) string {
		if place == noColumn || place >= len(record) {
			return ""
		}
		return cleanCell(record[place])
	}
	for column, place := range s.places {
		r.cells[column] = cell(place)
	}
	for key, place := range s.keys {
		r.metadata[key] = cell(place)
	}
}

// repeatsHeader is true where several files were joined.
func (s *sheet) repeatsHeader(r row) bool {
	firstName := cleanCell(s.names[s.places[0]])
	return strings.EqualFold(r.cells[0], firstName) && columnName(r.cells[1]) == columnName(s.columns[1])
}

func (s *sheet) checkWidth(record, used []string) error {
	if len(used) > s.width || s.spilled(record) {
		return fmt.Errorf("%d cells where the header has %d; a value with %q in it needs quotes",
			len(record), s.width, s.separator)
	}
	return nil
}

// checkAccents refuses an id whose accents are characters of their own, as some programs save them. It looks
// like the usual spelling but is another id, so the file would make new SKUs or accounts, and count a second time.
func (s *sheet) checkAccents(r row) error {
	for i, cell := range r.cells[:s.required] {
		if !norm.NFC.IsNormalString(cell) && isID(s.columns[i]) {
			return fmt.Errorf("%s %+.60q has decomposed characters, and is another id than %.60q. "+
				"Save the file as Unicode NFC; if the id really is so, use JSON Lines",
				s.columns[i], cell, norm.NFC.String(cell))
		}
	}
	return nil
}

// spilled tells harmless spare separators from a number that has run into a column which may be empty.
func (s *sheet) spilled(record []string) bool {
	if s.separator != ',' || len(record) <= len(s.names) {
		return false
	}
	for _, place := range s.places {
		if place == noColumn || slices.Contains(s.places[:s.required], place+1) {
			continue
		}
		if endsInWholeNumber(record[place]) && isFigures(record[place+1]) {
			return true
		}
	}
	return false
}

func endsInWholeNumber(cell string) bool {
	return strings.TrimRight(cell, "0123456789") != cell && !strings.Contains(cell, ".")
}

func isFigures(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.") == "" }

var wholeFloat = regexp.MustCompile(`^\d+[.,]0+$`)

// check refuses bad quoting, and a column of ids that some program took for numbers and wrote as 17850.0.
func (s *sheet) check() error {
	firstFloat := make([]error, s.required)
	cleared := make([]bool, s.required) // by a cell that is no such float
	err := s.scan(func(r row) bool {
		for i, cell := range r.cells[:s.required] {
			switch {
			case cleared[i] || cell == "":
			case !isID(s.columns[i]) || !wholeFloat.MatchString(cell):
				cleared[i] = true
				firstFloat[i] = nil
			case firstFloat[i] == nil:
				firstFloat[i] = fmt.Errorf("line %d: every %s has zero decimals, as in %q, "+
					"which is another id than the one without them. "+
					"Save the column as text; if the ids really are so, use JSON Lines", r.line, s.columns[i], cell)
			}
		}
		return true
	})
	return cmp.Or(err, cmp.Or(firstFloat...))
}
