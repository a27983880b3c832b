// Package importer reads orders, stock and deposits from CSV, .xlsx or JSON Lines,
// as people, spreadsheets and shops save them. What is ambiguous it names and never guesses.
package importer

import (
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rondo/rondo/internal/text"
)

const noColumn = -1

// layout names the columns that a kind of file has. The first so many are required.
type layout struct {
	kind     string
	columns  []string
	required int
	// onlyInExports are the columns that no header names by itself, and sinceRelease2 those that no release read.
	onlyInExports, sinceRelease2 []int
}

func allOf(columns ...string) layout { return layout{columns: columns, required: len(columns)} }

// fieldNamed returns the field that has a name: "metadata.gift" is the key "gift", if this kind of file has metadata.
func (l layout) fieldNamed(name string) field {
	found := metadataColumn.FindStringSubmatch(strings.TrimSpace(name))
	if found != nil && slices.Contains(l.columns, "metadata") {
		return field{column: noColumn, metadataKey: found[1]}
	}
	name = columnName(name)
	return field{column: slices.IndexFunc(l.columns, func(c string) bool { return columnName(c) == name })}
}

func (l layout) nameOf(f field) string {
	if f.metadataKey != "" {
		return "metadata." + text.Safe(f.metadataKey, 40)
	}
	return l.columns[f.column]
}

// table is a file's rows. They are parsed anew on each pass, as they would take many times the file's size to keep.
type table struct {
	*mapping
	rows iter.Seq[row]
	// lines is no less than the number of rows.
	lines int
	// headers has the file's own name for each column of the layout. It and ignored are complete after a pass.
	headers map[int]string
	ignored []string
	// warning is about the first value that is read as it stands, and may not be what was meant.
	warning string
	// separator is 0 for JSON Lines.
	separator rune
	// storesNumbers says that some cells were numbers and not text, so that none tells how the others are written.
	storesNumbers bool
}

// newCell returns a cell of a column that the first release ignored.
func (t *table) newCell(r row, column int) string {
	if r.cells[column] == "" || !t.isNewerThan(1) {
		return ""
	}
	return r.cells[column]
}

// isNewerThan is asked where a release read something in another way than today, and says which way to take.
func (m *mapping) isNewerThan(release int) bool {
	m.differsFrom[release] = true
	return m.release == 0 || m.release > release
}

var (
	fixedSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2007", " ")
	// A spreadsheet's mark that keeps a cell from being taken for a number or a formula.
	textMark = regexp.MustCompile(`^'[-+=@\d][^']*$`)
)

// tidy returns a cell of a sheet without what only a spreadsheet put there, which would make another id.
func (m *mapping) tidy(f field, cell string) string {
	if f.column == noColumn || cell == "" {
		return cell
	}
	tidied := cell
	if cell[0] == '\'' && textMark.MatchString(cell) {
		tidied = cell[1:]
	}
	if len(tidied) != utf8.RuneCountInString(tidied) && isID(m.columns[f.column]) {
		tidied = fixedSpaces.Replace(tidied)
	}
	if tidied != cell && m.isNewerThan(2) {
		return tidied
	}
	return cell
}

// row is valid until the next one is read.
type row struct {
	line     int
	cells    []string          // in the order of the layout
	addends  []addend          // where several columns make up one
	metadata map[string]string // the cells of metadata.KEY columns
	whole    []byte            // a JSON object with its own "lines"
	err      error

	// What the watchers saw: a rule that takes it, a status that none takes, and an amount that is not read.
	leftOut   *rule
	hasStatus bool
	unread    error
	// lineless says that it gives its order amounts, and no line.
	lineless bool
}

// addend is a further cell of a column.
type addend struct {
	column int
	cell   string
}

func (l layout) newRow() row {
	return row{cells: make([]string, len(l.columns)), metadata: map[string]string{}}
}

func (r *row) reset(line int) {
	clear(r.cells)
	clear(r.metadata)
	*r = row{line: line, cells: r.cells, metadata: r.metadata, addends: r.addends[:0]}
}

func (r *row) put(f field, cell string) {
	switch {
	case cell == "":
	case f.metadataKey != "":
		r.metadata[f.metadataKey] = cell
	case r.cells[f.column] == "":
		r.cells[f.column] = cell
	case isAmount(f.column):
		r.addends = append(r.addends, addend{f.column, cell})
	}
}

// read has parse make entries of a file, and also gives them as each release read them, if that differs.
func read[Entry any](
	in io.Reader, l layout, o Options, parse func(*table, Options) (Result[Entry], error),
) (Result[Entry], error) {
	m, err := newMapping(l, o)
	if err != nil {
		return Result[Entry]{}, err
	}
	file, done, err := seekable(in)
	if err != nil {
		return Result[Entry]{}, err
	}
	defer done()
	readAs := func(release int) (Result[Entry], error) {
		then := *m
		then.release = release
		t, err := readTable(io.NewSectionReader(file, 0, file.Size()), &then, o)
		if err != nil {
			return Result[Entry]{}, err
		}
		return parse(t, o)
	}
	result, err := readAs(0)
	if err != nil {
		return result, err
	}
	m.differsFrom[2] = m.differsFrom[2] || result.Layout != "" && (l.kind != orderLayout.kind || len(o.Columns) > 0)
	m.differsFrom[1] = m.differsFrom[1] && o.knownToVersion1()
	for release, differs := range *m.differsFrom {
		if differs {
			if former, err := readAs(release); err == nil {
				result.Former = append(result.Former, former)
			}
		}
	}
	return result, nil
}

const adviseEncoding = "name the file's encoding, as in --encoding windows-1252"

func notUTF8(name string) error { return fmt.Errorf("%s is not UTF-8 text; %s", name, adviseEncoding) }

// checkEncoding names the real cause of a cell that would otherwise be no number, or no id.
func (m *mapping) checkEncoding(r row) error {
	for column, cell := range r.cells {
		if !utf8.ValidString(cell) {
			return notUTF8(m.columns[column])
		}
	}
	for key, cell := range r.metadata {
		if !utf8.ValidString(cell) {
			return notUTF8(m.nameOf(field{metadataKey: key}))
		}
	}
	return nil
}

var (
	lineEnds       = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	notAlnum       = regexp.MustCompile(`[^\pL\pN]+`)
	metadataColumn = regexp.MustCompile(`(?i)^metadata[._: ]+(.+)$`)
	// How shops' exports head an adjustment: "Taxes", "Discount Amount", "shipping_total", "total_tax".
	adjustmentColumn = regexp.MustCompile(`^(?:(line)|order|total)?(shipping|tax|discount)(?:e?s)?(?:amount|total|cost)?$`)
)

// columnName makes "Order ID", "orderId" and "order_id" alike.
func columnName(name string) string {
	return adjustmentColumn.ReplaceAllString(strings.ToLower(notAlnum.ReplaceAllString(name, "")), "$1$2")
}

func isID(column string) bool { return column == "sku" || strings.HasSuffix(column, "_id") }
