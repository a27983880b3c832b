package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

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
	case w.isDate(address):
		return shown, fmt.Errorf("has been turned into the date or time %.40q", shown)
	case numeric && w.mark == ',':
		return strings.Replace(unambiguous(number, shown), ".", ",", 1), nil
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

// isDate reports whether a cell's format shows its number as a date or a time.
func (w worksheet) isDate(address string) bool {
	id, _ := w.book.GetCellStyle(w.name, address) // it was just found
	if _, known := w.dateStyles[id]; !known {
		style, err := w.book.GetStyle(id)
		w.dateStyles[id] = err == nil && isDateFormat(style)
	}
	return w.dateStyles[id]
}

// builtInDates are the ranges of ECMA-376's numbered formats that are dates or times, in any locale.
var builtInDates = [][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}}

func isDateFormat(style *excelize.Style) bool {
	if style.CustomNumFmt == nil {
		return slices.ContainsFunc(builtInDates, func(ids [2]int) bool { return ids[0] <= style.NumFmt && style.NumFmt <= ids[1] })
	}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(*style.CustomNumFmt) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				return true
			}
		}
	}
	return false
}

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

// onlyFigures matches a number that is shown with nothing but marks and an exponent.
var onlyFigures = regexp.MustCompile(`^[\d.,'’\pZ]+(E\+\d+)?$`)

// numberAsText takes a whole number for an id, with any zeros that its format puts in front.
func numberAsText(number float64, shown string) (string, error) {
	plain := precise(number)
	switch {
	case !isDigits(plain) || len(plain) > 15:
		return shown, fmt.Errorf("has been turned into the number %.40s, which may have changed it; "+
			"format its column as text", shown)
	case strings.TrimLeft(shown, "0") == plain:
		return shown, nil
	case !onlyFigures.MatchString(shown):
		return shown, fmt.Errorf("is the number %s, but its format shows it as %.40q; write the id as text", plain, shown)
	}
	return plain, nil
}
