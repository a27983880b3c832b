package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
)

// maxWorkbookBytes bounds a workbook unpacked, and again the cells of a sheet, which may share their text.
const maxWorkbookBytes = 64 << 20

var errWorkbookTooLarge = errors.New("the workbook is over the limit of 64 MiB unpacked; save the sheet as CSV")

// worksheet is a sheet of a workbook. A number in it is stored in one way, and may be shown in another.
type worksheet struct {
	book *excelize.File
	name string
	// shown has the rows as a spreadsheet shows them.
	shown [][]string
	// dateStyles remembers which styles show a date, as they are slow to look up.
	dateStyles map[int]bool
	// mark is the decimal mark that the user named, for numbers that are text.
	mark Mark
}

func readWorkbook(in *io.SectionReader, m *mapping, o Options) (*table, error) {
	if err := checkShape(in); err != nil {
		return nil, fmt.Errorf("%w; save the sheet as CSV", err)
	}
	limits := excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes}
	book, err := excelize.OpenReader(io.LimitReader(in, maxWorkbookBytes), limits)
	if err != nil {
		return nil, fmt.Errorf("this is no .xlsx workbook of up to 64 MiB unpacked (%w); save the sheet as CSV", err)
	}
	defer book.Close()
	search := &headerSearch{mapping: m}
	w, h, err := chooseSheet(book, search, o.Sheet)
	if err != nil {
		return nil, err
	}
	w.mark = o.Mark
	s, err := newSheet(h, search.found)
	if err != nil {
		return nil, err
	}
	records := make([]record, 0, len(w.shown))
	for line := h.line + 1; line <= len(w.shown); line++ {
		records = append(records, w.record(s, line))
	}
	s.records = func(yield func(record) bool) error {
		slices.Values(records)(yield)
		return nil
	}
	t, err := s.table(len(records))
	if err != nil {
		return nil, err
	}
	t.storesNumbers = true
	return t, nil
}

// chooseSheet returns the only sheet with a header, among all or of a chosen name.
func chooseSheet(book *excelize.File, search *headerSearch, chosen string) (found worksheet, h header, _ error) {
	names := book.GetSheetList()
	switch {
	case len(names) == 0:
		return found, h, errors.New("this is an archive, or a workbook that is not .xlsx; save the sheet as .xlsx or CSV")
	case chosen != "" && !slices.Contains(names, chosen):
		return found, h, fmt.Errorf("there is no sheet %q; the workbook has %s", chosen, quoteAll(names))
	case chosen != "":
		names = []string{chosen}
	}
	for _, name := range names {
		w := worksheet{book: book, name: name, dateStyles: map[int]bool{}}
		if err := w.load(); err != nil {
			return found, h, fmt.Errorf("sheet %.40q: %w", name, err)
		}
		at := slices.IndexFunc(w.candidates(), search.accepts)
		switch {
		case at < 0:
		case found.book != nil:
			return found, h, fmt.Errorf("the sheets %.40q and %.40q both have the columns; choose one with --sheet",
				found.name, name)
		default:
			found, h = w, w.candidates()[at]
		}
	}
	if found.book == nil {
		return found, h, search.failure()
	}
	return found, h, nil
}

// load reads row by row, as a few bytes can stand for thousands of empty cells.
func (w *worksheet) load() error {
	const cellBytes = 4
	rows, err := w.book.Rows(w.name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for size := 0; rows.Next(); {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		for _, cell := range cells {
			size += cellBytes + len(cell)
		}
		if size > maxWorkbookBytes {
			return errWorkbookTooLarge
		}
		w.shown = append(w.shown, cells)
	}
	return rows.Error()
}

// candidates returns the rows that may be the header.
func (w worksheet) candidates() (all []header) {
	for i, names := range w.shown[:min(len(w.shown), maxTitleLines)] {
		all = append(all, header{separator: '\t', line: i + 1, names: names})
	}
	return all
}

// record gives a line's cells as a CSV file should have them. Metadata stays as it is shown.
func (w worksheet) record(s *sheet, line int) record {
	shown := w.shown[line-1]
	r := record{line: line, cells: slices.Clone(shown[:min(len(shown), s.width)])}
	for _, from := range s.sources {
		if from.column == noColumn || len(shown) == 0 {
			continue
		}
		column := s.columns[from.column]
		for len(r.cells) <= from.place {
			r.cells = append(r.cells, "")
		}
		address, _ := excelize.CoordinatesToCellName(from.place+1, line) // the header has that column
		value, err := w.value(address, r.cells[from.place], isNumeric(column))
		if err != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("%s in cell %s %w", column, address, err))
		}
		r.cells[from.place] = value
	}
	return r
}

func isNumeric(column string) bool {
	return slices.Contains(orderLayout.columns[orderShipping:orderTotal+1], column) ||
		column == "row_total" || column == "quantity" || column == "unit_price" || column == "amount"
}
