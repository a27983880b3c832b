package importer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bojanz/currency"

	"github.com/rondo/rondo/events"
)

// Mark is a file's decimal mark: '.', ',' or 0 if it is not known.
type Mark byte

// numbers reads the numbers of one file.
type numbers struct {
	mark      Mark
	separator rune
}

var (
	// Each matches a number written with its mark, and perhaps with groups of thousands.
	spelling = map[Mark]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, '’\x{a0}\x{202f}]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$`),
		',': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. '’\x{a0}\x{202f}]\d{3})+)(,\d+)?$`),
	}
	bracketed = regexp.MustCompile(`^\((.+)\)$`)
	// What a spreadsheet leaves of a long number.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?E[-+]\d\d$`)
)

// as returns a cell as plain decimal text, if it is a number under this mark.
func (m Mark) as(cell string) (string, bool) {
	whole, fraction, _ := strings.Cut(cell, ".")
	if m == '.' && isDigits(whole) && isDigits(fraction) { // the usual case, without a regular expression
		return cell, true
	}
	if !strings.ContainsAny(cell, "0123456789") || !spelling[m].MatchString(cell) {
		return "", false
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == rune(m):
			return '.'
		case r == '-' || '0' <= r && r <= '9':
			return r
		}
		return -1
	}, cell)
	if strings.HasPrefix(strings.TrimPrefix(plain, "-"), ".") {
		plain = strings.Replace(plain, ".", "0.", 1)
	}
	return plain, true
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// numbersOf takes the mark from the option, or else from the cells of some columns, if all that tell agree.
func numbersOf(t *table, option Mark, columns ...int) numbers {
	n := numbers{option, t.separator}
	if n.mark != 0 || t.separator == 0 || t.storesNumbers {
		return n
	}
	var toldPoint, toldComma bool
	for r := range t.rows {
		for _, column := range columns {
			cell := r.cells[column]
			mayTellMore := !toldPoint && strings.Contains(cell, ".") || !toldComma && strings.Contains(cell, ",")
			if !mayTellMore {
				continue
			}
			_, isPoint := Mark('.').as(cell)
			_, isComma := Mark(',').as(cell)
			toldPoint = toldPoint || isPoint && !isComma
			toldComma = toldComma || isComma && !isPoint
		}
	}
	switch {
	case toldPoint && !toldComma:
		n.mark = '.'
	case toldComma && !toldPoint:
		n.mark = ','
	}
	return n
}

// decimal returns a cell as plain decimal text.
func (n numbers) decimal(column, cell string) (string, error) {
	if cell == "" {
		return "", fmt.Errorf("%s is missing", column)
	}
	if n.separator == 0 {
		if n.mark == ',' || strings.Contains(cell, ",") {
			return "", fmt.Errorf("%s %.40q: JSON Lines takes a decimal point, and no comma", column, cell)
		}
		n.mark = '.'
	}
	if isDigits(cell) {
		return cell, nil
	}
	cell = strings.Replace(cell, "−", "-", 1)
	point, isPoint := Mark('.').as(cell)
	if isPoint && n.mark == '.' {
		return point, nil
	}
	comma, isComma := Mark(',').as(cell)
	switch {
	case isPoint && n.mark == 0 && (!isComma || point == comma):
		return point, nil
	case isComma && (n.mark == ',' || n.mark == 0 && !isPoint):
		return comma, nil
	case isPoint && isComma:
		return "", fmt.Errorf("%s %q is ambiguous: %s or %s? "+
			"Name the file's decimal mark with --decimal point or --decimal comma", column, cell, point, comma)
	case scientific.MatchString(strings.ToUpper(cell)):
		return "", fmt.Errorf("%s %q is in scientific notation, which may have rounded it; "+
			"format the column as plain numbers", column, cell)
	case isPoint || isComma:
		return "", fmt.Errorf("%s %.40q does not fit the decimal mark %q", column, cell, n.mark)
	}
	return "", fmt.Errorf("%s %.40q is not a number", column, cell)
}

func (n numbers) quantity(cell string) (int64, error) {
	plain, err := n.decimal("quantity", cell)
	if err != nil {
		return 0, err
	}
	whole, fraction, _ := strings.Cut(plain, ".")
	if strings.Trim(fraction, "0") != "" {
		return 0, fmt.Errorf("quantity %.40q is not a whole number", cell)
	}
	quantity, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("quantity %.40q is over the limit of %d", cell, events.MaxQuantity)
	}
	return quantity, nil
}

// amount also takes the currency's own code or symbol beside the number, and an accountant's brackets for a minus.
func (n numbers) amount(column, cell string, code events.Currency) (events.Decimal, error) {
	if strings.Trim(cell, "0123456789.,-") != "" {
		cell = withoutSigns(cell, code)
	}
	plain, err := n.decimal(column, cell)
	return events.Decimal(plain), err
}

// withoutSigns leaves of an amount only its number, and a plain minus.
func withoutSigns(cell string, code events.Currency) string {
	if inner := bracketed.FindStringSubmatch(cell); inner != nil {
		cell = "-" + inner[1]
	}
	number, negative := strings.CutPrefix(strings.Replace(cell, "−", "-", 1), "-")
	symbol, _ := currency.GetSymbol(string(code), currency.NewLocale("en"))
	for _, sign := range []string{string(code), symbol} {
		number = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(number, sign), sign))
	}
	if negative {
		return "-" + number
	}
	return number
}

// checkNames refuses an id that a spreadsheet took for a number, and rounded.
func checkNames(cells ...string) error {
	for _, cell := range cells {
		if strings.Contains(cell, "E+") && scientific.MatchString(cell) {
			return fmt.Errorf("%q is an id that a spreadsheet has turned into a number; "+
				"format its column as text", cell)
		}
	}
	return nil
}
