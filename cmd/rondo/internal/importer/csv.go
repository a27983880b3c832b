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
	if cell = strings.TrimSpace(cell); strings.HasPrefix(cell, "=") {
		return forcedToText.ReplaceAllString(cell, "$1")
	}
	return cell
}

func newCSVReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// header is the first line that names every column, under some separator.
type header struct {
	separator  rune
	line, end  int // its number, and where the rows begin
	names      []string
	normalised []string
}

func findHeader(content string, columns []string) (header, error) {
	var h header
	fewestMissing := columns
	for line := range strings.Lines(content) {
		if h.line, h.end = h.line+1, h.end+len(line); h.line > maxTitleLines {
			break
		}
		for _, h.separator = range ",;\t|" {
			h.names, _ = newCSVReader(line, h.separator).Read() // a title need not be CSV
			h.normalised = nil
			for _, name := range h.names {
				h.normalised = append(h.normalised, columnName(name))
			}
			missing := slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return slices.Contains(h.normalised, columnName(c)) })
			if len(missing) == 0 {
				return h, nil
			}
			if len(missing) < len(fewestMissing) {
				fewestMissing = missing
			}
		}
	}
	return h, fmt.Errorf("no header names the column %s; the first %d lines must hold one with %s, separated by commas, semicolons, tabs or bars, in UTF-8 or UTF-16",
		text.Join(fewestMissing), maxTitleLines, text.Join(columns))
}

// sheet is a CSV file below its header.
type sheet struct {
	header
	layout
	body   string
	places []int          // where each column of the layout is, or -1
	keys   map[string]int // where each metadata key is
	width  int            // up to the last named column
}

func readCSV(content string, l layout) (*table, error) {
	h, err := findHeader(content, l.columns[:l.required])
	if err != nil {
		return nil, err
	}
	s := &sheet{header: h, layout: l, body: content[h.end:], places: slices.Repeat([]int{-1}, len(l.columns)), keys: map[string]int{}}
	t := &table{separator: h.separator, lines: strings.Count(content, "\n"), rows: func(yield func(row) bool) { _ = s.scan(yield) }} // check has met any error
	for i, name := range h.names {
		if h.normalised[i] == "" {
			continue
		}
		s.width = i + 1
		at, key := l.place(name), l.metadataKey(name)
		switch _, taken := s.keys[key]; {
		case taken:
			return nil, fmt.Errorf("line %d: two columns are named metadata.%s", h.line, text.Safe(key, 40))
		case key != "":
			s.keys[key] = i
		case at < 0:
			t.ignored = append(t.ignored, text.Safe(name, 40))
		case s.places[at] >= 0:
			return nil, fmt.Errorf("line %d: two columns are named %s (%.40q and %.40q)", h.line, l.columns[at], h.names[s.places[at]], name)
		default:
			s.places[at] = i
		}
	}
	return t, s.check()
}

func (s *sheet) scan(yield func(row) bool) error {
	r := row{cells: make([]string, len(s.columns)), metadata: map[string]string{}}
	for reader := newCSVReader(s.body, s.separator); ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", s.line+bad.StartLine, bad.Err)
		}
		used := len(cells)
		for used > 0 && strings.Trim(cells[used-1], " \t\u00a0\x1a") == "" {
			used--
		}
		cell := func(place int) string {
			if place < 0 || place >= used {
				return ""
			}
			return cleanCell(cells[place])
		}
		for i, place := range s.places {
			r.cells[i] = cell(place)
		}
		for key, place := range s.keys {
			r.metadata[key] = cell(place)
		}
		line, _ := reader.FieldPos(0)
		if r.line, r.err = s.line+line, nil; used > s.width || s.spilled(cells) {
			r.err = fmt.Errorf("%d cells where the header has %d; a value with %q in it needs quotes", len(cells), s.width, s.separator)
		}
		r.err = cmp.Or(r.err, s.checkAccents(r))
		headerAgain := strings.EqualFold(r.cells[0], cleanCell(s.names[s.places[0]])) && columnName(r.cells[1]) == columnName(s.columns[1])
		if used > 0 && !headerAgain && !yield(r) {
			return nil
		}
	}
}

// checkAccents refuses an id whose accents are characters of their own, as some programs save them. It looks
// like the usual spelling but is another id, so the file would make new SKUs or accounts, and count a second time.
func (s *sheet) checkAccents(r row) error {
	for i, cell := range r.cells[:s.required] {
		if !norm.NFC.IsNormalString(cell) && isID(s.columns[i]) {
			return fmt.Errorf("%s %+.60q has decomposed characters, and is another id than %.60q. Save the file as Unicode NFC; if the id really is so, use JSON Lines",
				s.columns[i], cell, norm.NFC.String(cell))
		}
	}
	return nil
}

// spilled tells harmless spare separators from a number that has run into a column which may be empty.
func (s *sheet) spilled(cells []string) bool {
	return len(cells) > len(s.names) && s.separator == ',' && slices.ContainsFunc(s.places, func(at int) bool {
		return at >= 0 && !slices.Contains(s.places[:s.required], at+1) && isFigures(cells[at+1]) &&
			strings.TrimRight(cells[at], "0123456789") != cells[at] && !strings.Contains(cells[at], ".")
	})
}

func isFigures(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.") == "" }

var wholeFloat = regexp.MustCompile(`^\d+[.,]0+$`)

// check refuses bad quoting, and a column of ids that some program took for numbers and wrote as 17850.0.
func (s *sheet) check() error {
	floats, sound := make([]error, s.required), make([]bool, s.required)
	err := s.scan(func(r row) bool {
		for i, cell := range r.cells[:s.required] {
			switch {
			case sound[i] || cell == "":
			case !isID(s.columns[i]) || !wholeFloat.MatchString(cell):
				floats[i], sound[i] = nil, true
			case floats[i] == nil:
				floats[i] = fmt.Errorf("line %d: every %s has zero decimals, as in %q, which is another id than the one without them. "+
					"Save the column as text; if the ids really are so, use JSON Lines", r.line, s.columns[i], cell)
			}
		}
		return true
	})
	return cmp.Or(err, cmp.Or(floats...))
}
