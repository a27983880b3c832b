package importer

import (
	"cmp"
	"fmt"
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

// sheet is cells under a header: a CSV file, or a sheet of a workbook.
type sheet struct {
	header
	*mapping
	sources  []source
	watchers []placedWatcher
	ignored  []string
	width    int // up to the last named column
	// records yields those below the header. Its error stops the import.
	records func(yield func(record) bool) error
}

// source is the place of a field's cell in each record.
type source struct {
	field
	place int
}

type placedWatcher struct {
	watch watcher
	place int
}

// record is valid until the next one is read.
type record struct {
	line  int
	cells []string
	err   error
}

// newSheet finds what each name in the header means.
func newSheet(h header, m *mapping) (*sheet, error) {
	s := &sheet{header: h, mapping: m}
	for place, name := range h.names {
		fields := m.fieldsOf(name)
		if fields == nil && columnName(name) == "" {
			continue
		}
		s.width = place + 1
		if watch := m.watcherOf(name, fields != nil); watch != nil {
			s.watchers = append(s.watchers, placedWatcher{watch, place})
		}
		if fields == nil {
			s.ignored = append(s.ignored, text.Safe(name, 40))
		}
		for _, f := range fields {
			if err := s.addSource(source{f, place}); err != nil {
				return nil, fmt.Errorf("line %d: %w", h.line, err)
			}
		}
	}
	rank := func(from source) int {
		return slices.IndexFunc(m.named, func(n namedColumn) bool { return n.field == from.field && sameHeader(n.header, h.names[from.place]) })
	}
	if m.platform != nil { // the first column with a value counts
		slices.SortStableFunc(s.sources, func(a, b source) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return s, nil
}

func (s *sheet) addSource(next source) error {
	name := s.names[next.place]
	for _, earlier := range s.sources {
		first := s.names[earlier.place]
		switch {
		case earlier.field != next.field:
		case next.metadataKey != "":
			return fmt.Errorf("two columns are named metadata.%s", text.Safe(next.metadataKey, 40))
		case sameHeader(first, name):
			return fmt.Errorf("two columns are named %s (%.40q and %.40q)", s.columns[next.column], first, name)
		case !s.taken[next.field]:
			return fmt.Errorf("two columns are named %s (%.40q and %.40q); choose one with --column %[1]s=HEADER",
				s.columns[next.column], first, name)
		}
	}
	s.sources = append(s.sources, next)
	return nil
}

// table checks the whole sheet, which has no more than so many lines.
func (s *sheet) table(lines int) (*table, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	t := &table{
		mapping:   s.mapping,
		rows:      func(yield func(row) bool) { _ = s.scan(yield) }, // check has met any error
		lines:     lines,
		headers:   map[int]string{},
		ignored:   s.ignored,
		separator: s.separator,
	}
	for _, from := range s.sources {
		t.headers[from.column] = s.names[from.place]
	}
	return t, nil
}

// scan yields each row that is neither empty nor the header again.
func (s *sheet) scan(yield func(row) bool) error {
	r := s.newRow()
	var above string
	return s.records(func(next record) bool {
		used := trimBlankCells(next.cells)
		if len(used) == 0 || s.repeatsHeader(used) {
			return true
		}
		r.reset(next.line)
		for _, from := range s.sources {
			if from.place < len(used) {
				r.put(from.field, s.tidy(from.field, s.clean(used[from.place])))
			}
		}
		for _, w := range s.watchers {
			var cell string
			if w.place < len(used) {
				cell = s.clean(used[w.place])
			}
			w.watch(&r, cell)
		}
		if s.platform != nil {
			s.platform.complete(&r, above)
			above = r.cells[orderID]
		}
		r.err = cmp.Or(next.err, s.checkWidth(next.cells, used), s.checkEncoding(r), s.addConstants(&r), s.checkAccents(r))
		return yield(r)
	})
}

// repeatsHeader is true where several files were joined.
func (s *sheet) repeatsHeader(record []string) bool {
	for _, from := range s.sources[:min(2, len(s.sources))] {
		if from.place >= len(record) || !sameHeader(cleanCell(record[from.place]), cleanCell(s.names[from.place])) {
			return false
		}
	}
	return true
}

func trimBlankCells(record []string) []string {
	const blank = " \t\u00a0\x1a" // the last ends a file under DOS
	for len(record) > 0 && strings.Trim(record[len(record)-1], blank) == "" {
		record = record[:len(record)-1]
	}
	return record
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
			return fmt.Errorf("%s. Save the file as Unicode NFC; if the id really is so, use JSON Lines",
				decomposed(s.columns[i], cell))
		}
	}
	return nil
}

func decomposed(column, id string) string {
	return fmt.Sprintf("%s %+.60q has decomposed characters, and is another id than %.60q", column, id, norm.NFC.String(id))
}

// spilled tells harmless spare separators from a number that has run into a column which may be empty.
func (s *sheet) spilled(record []string) bool {
	if s.separator != ',' || len(record) <= len(s.names) {
		return false
	}
	for _, from := range s.sources {
		if from.metadataKey != "" || s.isRequired(from.place+1) {
			continue
		}
		if endsInWholeNumber(record[from.place]) && isFigures(record[from.place+1]) {
			return true
		}
	}
	return false
}

func (s *sheet) isRequired(place int) bool {
	return slices.ContainsFunc(s.sources, func(from source) bool {
		return from.place == place && from.column != noColumn && from.column < s.required
	})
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
