package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// watcher looks at a column that is not read as a field, and may still decide what a row is worth.
type watcher func(r *row, cell string)

var (
	camelHump  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	moneyWords = regexp.MustCompile(`\b(discount|coupon|voucher|promo|promotion|rebate|tax|vat|gst|shipping|delivery|postage|freight|handling|` +
		`fee|tip|gratuity|surcharge|duty|duties|refund|refunded|credit|gift ?card|gift ?wrap)(e?s)?\b`)
	otherWords = regexp.MustCompile(`\b(id|no|number|code|name|date|at|time|days|zip|zipcode|postcode|phone|address\d?|street|city|company|` +
		`weight|status|method|zone|class|type|included|exempt|card last)\b`)
	// A figure with at most a sign or a currency beside it, or any rate.
	figureCell = regexp.MustCompile(`^[-+(−]?\s*(\p{Sc}|[A-Z]{3} )?\s*-?[\d.,]+\s*(\p{Sc}|[A-Z]{3})?\)?$|\d\s*%`)
)

func looksLikeMoney(header string) bool {
	words := strings.ToLower(notAlnum.ReplaceAllString(camelHump.ReplaceAllString(header, "$1 $2"), " "))
	return moneyWords.MatchString(words) && !otherWords.MatchString(words)
}

// watcherOf returns nil for a column that nothing depends on.
func (m *mapping) watcherOf(header string, isRead bool) watcher {
	isHeader := func(name string) bool { return sameHeader(name, header) }
	if m.release > 0 && m.platform == nil || slices.ContainsFunc(m.ignore, isHeader) {
		return nil
	}
	var rules []*rule
	for _, p := range platforms() {
		for i := range p.LeaveOut {
			if (p == m.platform || p.Name == "" && p.Of == m.kind) && slices.ContainsFunc(p.LeaveOut[i].Columns, isHeader) {
				rules = append(rules, &p.LeaveOut[i])
			}
		}
	}
	known := m.platform != nil && m.platform.Ignore.finds(header) || m.taken[m.fieldNamed(header)] && m.platform == nil
	mayBeMoney := !isRead && !known && m.kind == orderLayout.kind && looksLikeMoney(header)
	if rules == nil && !mayBeMoney {
		return nil
	}
	return func(r *row, cell string) {
		if at := slices.IndexFunc(rules, func(rule *rule) bool { return rule.takes(cell) }); at >= 0 {
			if r.leftOut == nil || rules[at].Order && !r.leftOut.Order {
				r.leftOut = rules[at]
			}
			return
		}
		r.hasStatus = r.hasStatus || rules != nil && cell != ""
		if mayBeMoney && r.unread == nil && strings.ContainsAny(cell, "123456789") && figureCell.MatchString(cell) {
			r.unread = fmt.Errorf("line %d: the column %.40q has %.40q, which looks like money, and is not read. "+
				"Say what it is, as with --column discount=HEADER, or that it is no part of the price with --ignore HEADER", r.line, header, cell)
		}
	}
}
