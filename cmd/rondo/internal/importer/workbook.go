package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
}

func readWorkbook(in io.Reader, m *mapping, chosen string) (*table, error) {
	limits := excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes}
	book, err := excelize.OpenReader(io.LimitReader(in, maxWorkbookBytes), limits)
	if err != nil {
		return nil, fmt.Errorf("this is no .xlsx workbook of up to 64 MiB unpacked (%w); save the sheet as CSV", err)
	}
	defer book.Close()
	w, h, err := chooseSheet(book, m, chosen)
	if err != nil {
		return nil, err
	}
	s, err := newSheet(h, m)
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
	return s.table(len(records))
}

// chooseSheet returns the only sheet with a header, among all or of a chosen name.
func chooseSheet(book *excelize.File, m *mapping, chosen string) (found worksheet, h header, _ error) {
	names := book.GetSheetList()
	switch {
	case len(names) == 0:
		return found, h, errors.New("this is an archive, or a workbook that is not .xlsx; save the sheet as .xlsx or CSV")
	case chosen != "" && !slices.Contains(names, chosen):
		return found, h, fmt.Errorf("there is no sheet %q; the workbook has %s", chosen, quoteAll(names))
	case chosen != "":
		names = []string{chosen}
	}
	search := headerSearch{mapping: m}
	for _, name := range names {
		w := worksheet{book: book, name: name}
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
		column == "quantity" || column == "unit_price" || column == "amount"
}

// value returns a cell for a column of numbers, or for one of text.
func (w worksheet) value(address, shown string, numeric bool) (string, error) {
	kind, err := w.book.GetCellType(w.name, address)
	if err != nil {
		return shown, err
	}
	if kind == excelize.CellTypeError {
		return shown, fmt.Errorf("is the error %.20s", shown)
	}
	if shown == "" && w.awaitsCalculation(address, kind) {
		return shown, errors.New("is a formula that was never calculated; open the workbook and save it again")
	}
	if kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset {
		return shown, nil
	}
	stored, _ := w.book.GetCellValue(w.name, address, excelize.Options{RawCellValue: true}) // it was just found
	number, err := strconv.ParseFloat(stored, 64)
	isNumber := err == nil
	switch {
	case !isNumber:
		return shown, nil
	case shown == "" && number == 0:
		return shown, nil
	case shown == "": // each of several merged cells has the first one's value, which may be meant once
		return shown, errors.New("is merged with another, or hidden by its format")
	case dateOrTime.MatchString(shown):
		return shown, fmt.Errorf("has been turned into the date or time %.40q", shown)
	case numeric:
		return unambiguous(number, shown), nil
	}
	return numberAsText(number, shown)
}

// awaitsCalculation tells an empty cell's formula that a program wrote without its result, from one whose result is "".
func (w worksheet) awaitsCalculation(address string, kind excelize.CellType) bool {
	if formula, _ := w.book.GetCellFormula(w.name, address); formula == "" {
		return false
	}
	if kind != excelize.CellTypeFormula { // which a result of text has
		stored, _ := w.book.GetCellValue(w.name, address, excelize.Options{RawCellValue: true})
		return stored == ""
	}
	result, err := w.book.CalcCellValue(w.name, address)
	return err == nil && result != ""
}

var dateOrTime = regexp.MustCompile(`\d[-/:][\d\pL]|\pL{3}[-/]\d|^\d\d?\.? \pL{3,}\.? \d|^\d\d?\.\d\d?\.(\d|$)`)

// precise writes a number with the 15 digits that a spreadsheet has, which drops the noise of binary fractions.
func precise(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// unambiguous writes a number as it is stored, since its format may round it.
func unambiguous(number float64, shown string) string {
	if strings.HasSuffix(shown, "%") {
		return precise(number*100) + "%"
	}
	plain := precise(number)
	if _, fraction, _ := strings.Cut(plain, "."); len(fraction) == 3 {
		return plain + "0" // or the point could be taken for one between thousands
	}
	return plain
}

// numberAsText takes a whole number for an id, with any zeros that its format puts in front.
func numberAsText(number float64, shown string) (string, error) {
	plain := precise(number)
	switch {
	case !isDigits(plain) || len(plain) > 15:
		return shown, fmt.Errorf("has been turned into the number %.40s, which may have changed it; "+
			"format its column as text", shown)
	case strings.TrimLeft(shown, "0") == plain:
		return shown, nil
	}
	return plain, nil
}
