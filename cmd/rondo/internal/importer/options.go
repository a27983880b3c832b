package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// Options say what a file does not say itself. Messages name each by its flag.
type Options struct {
	Mark Mark
	// Columns give the header of a field. With an empty header, the field is not read.
	Columns []Assignment
	// Constants give the value of a field in all rows.
	Constants []Assignment
	// Encoding is one of the WHATWG's labels. Without it, text is UTF-8 unless it has a byte-order mark.
	Encoding  string
	Sheet     string
	Discounts DiscountUnit
	// Ignore names headers that mean nothing, whatever they look like.
	Ignore []string
	// Plain keeps the file from being taken for a platform's export.
	Plain bool
	// Guest is the customer of an export's orders that name none. Currency, if set, gives that of those that name none.
	Guest    string
	Currency func() events.Currency
}

func (o Options) shopsCurrency() string {
	if o.Currency == nil {
		return ""
	}
	return string(o.Currency())
}

// Assignment is a flag's FIELD=VALUE.
type Assignment struct{ Field, Value string }

// knownToVersion1 reports whether the first release could have imported a file with these options.
func (o Options) knownToVersion1() bool {
	return len(o.Columns)+len(o.Constants) == 0 && o.Encoding == "" && o.Discounts == ""
}

// OptionError is a fault of the options, whatever the file holds.
type OptionError struct{ error }

// field is where a value goes: a column of the layout, a key of the metadata, or nowhere.
type field struct {
	column      int
	metadataKey string
}

var noField = field{column: noColumn}

// mapping is a layout with the options that say where its fields are.
type mapping struct {
	layout
	// named are the headers that the options give, and constants the values.
	named     []namedColumn
	constants map[field]string
	// taken has the fields that Columns speak of, whose own names then mean nothing.
	taken map[field]bool
	// pricesAreTotals says that the column of prices holds each line's for all its units.
	pricesAreTotals bool
	ignore          []string
	plain           bool
	// platform is set once the header is known to be an export's.
	platform *platform
	// release has the file read as that one did. It is 0 for today's way. differsFrom is by release.
	release     int
	differsFrom *[3]bool
}

type namedColumn struct {
	field
	header string
}

// lineTotal stands in for unit_price. Only --column reads it, as files have it beside unit_price.
const lineTotal = "line_total"

func newMapping(l layout, o Options) (*mapping, error) {
	m := &mapping{layout: l, constants: map[field]string{}, taken: map[field]bool{}, ignore: o.Ignore, plain: o.Plain, differsFrom: new([3]bool)}
	for _, a := range o.Columns {
		if columnName(a.Field) == columnName(lineTotal) && slices.Contains(l.columns, "unit_price") {
			a.Field = "unit_price"
			m.pricesAreTotals = true
		}
		f := m.fieldNamed(a.Field)
		if err := m.checkField(a.Field, m.taken[f] && !m.addsUp(f)); err != nil {
			return nil, OptionError{fmt.Errorf("--column: %w", err)}
		}
		m.taken[f] = true
		if a.Value != "" {
			m.named = append(m.named, namedColumn{f, a.Value})
		}
	}
	for _, a := range o.Constants {
		f := m.fieldNamed(a.Field)
		if err := m.checkField(a.Field, m.constants[f] != ""); err != nil {
			return nil, OptionError{fmt.Errorf("--set: %w", err)}
		}
		m.constants[f] = strings.TrimSpace(a.Value)
	}
	return m, nil
}

func (m *mapping) checkField(name string, repeated bool) error {
	isHidden := func(name string) bool { return slices.Contains(m.onlyInExports, m.fieldNamed(name).column) }
	switch {
	case m.fieldNamed(name) == noField || isHidden(name):
		return fmt.Errorf("there is no field %q; choose one of %s", name, text.Join(slices.DeleteFunc(slices.Clone(m.columns), isHidden)))
	case repeated:
		return fmt.Errorf("%s is given twice", name)
	}
	return nil
}

// addsUp reports whether a field may be the sum of several columns.
func (m *mapping) addsUp(f field) bool {
	return f.column != noColumn && strings.HasPrefix(m.columns[f.column], "line_")
}

// fieldsOf returns what a header, or a name in a JSON object, stands for.
func (m *mapping) fieldsOf(header string) (fields []field) {
	if slices.ContainsFunc(m.ignore, func(name string) bool { return sameHeader(name, header) }) {
		return nil
	}
	for _, n := range m.named {
		if sameHeader(n.header, header) {
			fields = append(fields, n.field)
		}
	}
	own := m.fieldNamed(header)
	if fields != nil || own == noField || m.taken[own] || slices.Contains(m.onlyInExports, own.column) ||
		slices.Contains(m.sinceRelease2, own.column) && !m.isNewerThan(2) {
		return fields
	}
	return []field{own}
}

// sameHeader ignores case and the punctuation between words, but tells "Discount" from "Discount %".
func sameHeader(a, b string) bool { return headerKey(a) == headerKey(b) }

func headerKey(header string) string { return strings.ToLower(betweenWords.Replace(header)) }

var betweenWords = strings.NewReplacer(" ", "", "\u00a0", "", "\ufeff", "", "_", "", "-", "", ".", "")

// lacks is what keeps a row from being the header.
type lacks struct {
	// headers are those that the options name, and fields the required ones that nothing gives.
	headers, fields []string
}

func (l lacks) count() int { return len(l.headers) + len(l.fields) }

func (m *mapping) lackedBy(headers []string) (l lacks) {
	given := map[field]bool{}
	for _, n := range m.named {
		given[n.field] = true
		if !slices.ContainsFunc(headers, func(h string) bool { return sameHeader(h, n.header) }) {
			l.headers = append(l.headers, n.header)
		}
	}
	for _, header := range headers {
		for _, f := range m.fieldsOf(header) {
			given[f] = true
		}
	}
	for column, name := range m.columns[:m.required] {
		f := field{column: column}
		hasDefault := m.platform != nil && (name == "customer_id" || name == "currency")
		if !given[f] && m.constants[f] == "" && !hasDefault {
			l.fields = append(l.fields, name)
		}
	}
	return l
}

// addConstants refuses a row whose own cell says otherwise, as one of the two is a mistake.
func (m *mapping) addConstants(r *row) (problem error) {
	for f, constant := range m.constants {
		name, cell := m.nameOf(f), r.metadata[f.metadataKey]
		if f.column != noColumn {
			cell = r.cells[f.column]
		}
		switch {
		case cell == "":
			r.put(f, constant)
		case cell != constant && (name != "currency" || !strings.EqualFold(cell, constant)):
			problem = fmt.Errorf("%s is %.40q, and --set says %.40q; to overrule the file, add --column %[1]s=",
				name, cell, constant)
		}
	}
	return problem
}
