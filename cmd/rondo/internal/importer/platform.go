package importer

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rondo/rondo/events"
)

//go:embed layouts.json
var platformsJSON []byte

// platform is the layout of one export of a shop system. One with no name has the rules for every file of its kind.
type platform struct {
	Name    string   `json:"name"`
	Of      string   `json:"of"`
	KnownBy []string `json:"known_by"`
	// Columns gives each field's headers. Those of a line's amount add up; of any other, the first with a value counts.
	Columns map[string][]string `json:"columns"`
	// Empty lists the ways in which it writes an empty cell.
	Empty    []string `json:"empty"`
	LeaveOut []rule   `json:"leave_out"`
	// Ignore matches the headers of amounts that are known to be no part of what the customer pays the shop.
	Ignore pattern `json:"ignore"`

	// ContinuationRows have no order id, and belong to the order above. SummaryRows have no SKU, and give only their order's amounts.
	ContinuationRows bool `json:"continuation_rows"`
	SummaryRows      bool `json:"summary_rows"`
	// SKUWithin finds the SKU in a longer cell.
	SKUWithin pattern `json:"sku_within"`
	// Tip is the name of an item with no SKU that is one.
	Tip       string       `json:"tip"`
	Discounts DiscountUnit `json:"discounts"`
	// TotalTells lists the variants that depend on a shop's settings, and that an order's total decides on.
	TotalTells []variant `json:"total_tells"`
	// TaxAddedOnlyIn lists the currencies whose prices lack their tax, if others include it.
	TaxAddedOnlyIn []events.Currency `json:"tax_added_only_in"`
}

// rule leaves out a row, or its whole order, by a cell.
type rule struct {
	Columns []string `json:"columns"`
	Matches pattern  `json:"matches"`
	Unless  pattern  `json:"unless"`
	Order   bool     `json:"order"`
	As      string   `json:"as"`
}

func (r *rule) takes(cell string) bool {
	return r.Matches.finds(cell) || r.Unless.Regexp != nil && !r.Unless.finds(cell)
}

// pattern ignores case. Its zero value finds nothing.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile("(?i)" + string(text))
	return err
}

func (p pattern) finds(text string) bool { return p.Regexp != nil && p.MatchString(text) }

var platforms = sync.OnceValue(func() (all []*platform) {
	decoder := json.NewDecoder(bytes.NewReader(platformsJSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&all); err != nil {
		panic("layouts.json: " + err.Error())
	}
	return all
})

// onPlatform returns the mapping for the export that some headers are of, or nil. What the options say holds.
func (m *mapping) onPlatform(headers []string) *mapping {
	present := make(map[string]bool, len(headers))
	for _, header := range headers {
		present[headerKey(header)] = true
	}
	lacks := func(header string) bool { return !present[headerKey(header)] }
	for _, p := range platforms() {
		if p.Name != "" && p.Of == m.kind && !m.plain && !slices.ContainsFunc(p.KnownBy, lacks) {
			return m.with(p, lacks)
		}
	}
	return nil
}

func (m *mapping) with(p *platform, lacks func(header string) bool) *mapping {
	next := *m
	next.platform, next.named, next.taken = p, slices.Clone(m.named), maps.Clone(m.taken)
	for _, name := range slices.Sorted(maps.Keys(p.Columns)) { // so line_total comes before unit_price
		f := m.fieldNamed(strings.Replace(name, lineTotal, "unit_price", 1))
		if next.taken[f] || m.constants[f] != "" {
			continue
		}
		for _, header := range p.Columns[name] {
			isGiven := slices.ContainsFunc(m.named, func(n namedColumn) bool { return sameHeader(n.header, header) && isAmount(n.column) })
			if !lacks(header) && !isGiven {
				next.named, next.taken[f] = append(next.named, namedColumn{f, header}), true
				next.pricesAreTotals = next.pricesAreTotals || name == lineTotal
			}
		}
	}
	for column := range m.columns { // in an export, a header such as "Discount Amount" may mean something else
		next.taken[field{column: column}] = next.taken[field{column: column}] || isAmount(column)
	}
	return &next
}

// clean returns a cell, or nothing for the platform's word for an empty one.
func (m *mapping) clean(cell string) string {
	if cell = cleanCell(cell); m.platform != nil && slices.ContainsFunc(m.platform.Empty, func(word string) bool { return strings.EqualFold(word, cell) }) {
		return ""
	}
	return cell
}

// complete brings a row of an export into the usual form. above is the order of the row before.
func (p *platform) complete(r *row, above string) {
	c := r.cells
	if p.Of != orderLayout.kind {
		if r.leftOut == nil && c[receiptFigure] == "" {
			r.leftOut = &rule{As: "no stock"}
		} else if r.leftOut == nil && c[receiptKey] == "" {
			r.leftOut = &rule{As: "no SKU"}
		}
		return
	}
	if p.ContinuationRows && c[orderID] == "" {
		c[orderID] = above
	}
	if p.SKUWithin.finds(c[orderSKU]) {
		c[orderSKU] = p.SKUWithin.FindStringSubmatch(c[orderSKU])[1]
	}
	switch {
	case c[orderSKU] != "":
	case p.Tip != "" && strings.EqualFold(c[itemName], p.Tip) && c[orderQuantity] == "1":
		c[lineTip], r.lineless = c[orderPrice], true
	case strings.EqualFold(c[isShipped], "false"):
		c[orderSKU], c[lineNoStock] = c[itemName], "true"
	default:
		r.lineless = p.SummaryRows
	}
}
