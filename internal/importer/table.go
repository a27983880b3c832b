// Package importer reads orders, stock and deposits from CSV or JSON Lines,
// as people and spreadsheets save them. What is ambiguous it names and never guesses.
package importer

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rondo/rondo/internal/text"
)

const (
	maxFileBytes  = 1 << 30
	maxTitleLines = 50
)

// table is a file's rows, with the cells in the order of the columns asked for.
type table struct {
	rows    []row
	ignored []string
	// separator is 0 for JSON Lines.
	separator rune
}

type row struct {
	line  int
	cells []string
	whole []byte // a JSON object with its own "lines"
	err   error
}

func readTable(in io.Reader, columns ...string) (table, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	switch start := bytes.TrimSpace(data); {
	case err != nil:
		return table{}, err
	case len(data) > maxFileBytes:
		return table{}, errors.New("the file is over the limit of 1 GiB; split it")
	case len(start) == 0:
		return table{}, errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return table{}, errors.New("this is a workbook or an archive; save the sheet as CSV")
	case start[0] == '[' && json.Valid(start):
		return table{}, errors.New("this is a JSON array; write one object on each line")
	case start[0] == '{':
		return readJSONLines(data, columns), nil
	}
	return readCSV(lineEnds.Replace(string(data)), columns)
}

var (
	lineEnds     = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	notAlnum     = regexp.MustCompile(`[^\pL\pN]+`)
	forcedToText = regexp.MustCompile(`^="(.*)"$`)
)

// columnName makes "Order ID", "orderId" and "order_id" alike.
func columnName(name string) string { return strings.ToLower(notAlnum.ReplaceAllString(name, "")) }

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
	return h, fmt.Errorf("no header names the column %s; the first %d lines must hold one with %s, separated by commas, semicolons, tabs or bars, in UTF-8",
		text.Join(fewestMissing), maxTitleLines, text.Join(columns))
}

func readCSV(content string, columns []string) (table, error) {
	h, err := findHeader(content, columns)
	if err != nil {
		return table{}, err
	}
	t, places, width := table{separator: h.separator}, make([]int, len(columns)), 0
	for i, column := range columns {
		places[i] = slices.Index(h.normalised, columnName(column))
		if slices.Contains(h.normalised[places[i]+1:], columnName(column)) {
			return t, fmt.Errorf("line %d: two columns are named %s", h.line, column)
		}
	}
	for i, name := range h.names {
		if h.normalised[i] != "" {
			if width = i + 1; !slices.Contains(places, i) {
				t.ignored = append(t.ignored, text.Safe(name, 40))
			}
		}
	}
	for reader := newCSVReader(content[h.end:], h.separator); ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, t.checkIDs(columns)
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return t, fmt.Errorf("line %d: %w", h.line+bad.StartLine, bad.Err)
		}
		used := len(cells)
		for used > 0 && strings.Trim(cells[used-1], " \t\u00a0\x1a") == "" {
			used--
		}
		line, _ := reader.FieldPos(0)
		r := row{line: h.line + line, cells: make([]string, len(columns))}
		for i, place := range places {
			if place < used {
				r.cells[i] = cleanCell(cells[place])
			}
		}
		// Spare separators are harmless, unless a number has spilled into a column that is ignored.
		spilled := len(cells) > len(h.names) && h.separator == ',' && slices.ContainsFunc(places, func(at int) bool {
			return !slices.Contains(places, at+1) && cells[at+1] != "" && strings.Trim(cells[at+1], "0123456789.") == ""
		})
		if used > width || spilled {
			r.err = fmt.Errorf("%d cells where the header has %d; a value with %q in it needs quotes", len(cells), width, h.separator)
		}
		headerAgain := strings.EqualFold(r.cells[0], cleanCell(h.names[places[0]])) && columnName(r.cells[1]) == columnName(columns[1])
		if used > 0 && !headerAgain {
			t.rows = append(t.rows, r)
		}
	}
}

var wholeFloat = regexp.MustCompile(`^\d+[.,]0+$`)

// checkIDs refuses a column of ids that some program took for numbers, and wrote as 17850.0.
func (t table) checkIDs(columns []string) error {
	for i, column := range columns {
		first := slices.IndexFunc(t.rows, func(r row) bool { return r.cells[i] != "" })
		if isID(column) && first >= 0 && !slices.ContainsFunc(t.rows, func(r row) bool { return r.cells[i] != "" && !wholeFloat.MatchString(r.cells[i]) }) {
			return fmt.Errorf("line %d: every %s has zero decimals, as in %q, which is another id than the one without them. "+
				"Save the column as text; if the ids really are so, use JSON Lines", t.rows[first].line, column, t.rows[first].cells[i])
		}
	}
	return nil
}

func isID(column string) bool { return column == "sku" || strings.HasSuffix(column, "_id") }

func readJSONLines(data []byte, columns []string) (t table) {
	number, places := 0, map[string]int{}
	for line := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		r := row{line: number, cells: make([]string, len(columns))}
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(line, &fields); err != nil {
			r.err = fmt.Errorf("not one JSON object on one line: %w", err)
		}
		for name, raw := range fields {
			if _, known := places[name]; !known {
				places[name] = slices.IndexFunc(columns, func(c string) bool { return columnName(c) == columnName(name) })
			}
			switch at := places[name]; {
			case strings.EqualFold(name, "lines"):
				r.whole = line
			case at < 0:
			case r.cells[at] != "":
				r.err = fmt.Errorf("two fields are named %s", columns[at])
			case raw[0] == '-' || '0' <= raw[0] && raw[0] <= '9':
				if r.cells[at] = string(raw); isID(columns[at]) && bytes.ContainsAny(raw, ".eE") {
					r.err = fmt.Errorf("%s is the number %.40s; write it as text", columns[at], raw)
				}
			case json.Unmarshal(raw, &r.cells[at]) != nil:
				r.err = fmt.Errorf("%s is neither text nor a number", columns[at])
			}
		}
		t.rows = append(t.rows, r)
	}
	return t
}
