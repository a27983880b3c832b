package books

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// Sales is one day's trade in one currency.
// Net = Goods - Discount + Tax + Shipping + Fees + Unsplit - Refunds - WriteOffs.
type Sales struct {
	// Day is empty in a total.
	Day      string          `json:"day,omitempty"`
	Currency events.Currency `json:"currency"`
	// PaidBy is empty unless the report is by tender.
	PaidBy    Tender         `json:"paid_by,omitempty"`
	Orders    int64          `json:"orders"`
	Goods     events.Decimal `json:"goods"`
	Discount  events.Decimal `json:"discount"`
	Tax       events.Decimal `json:"tax"`
	Shipping  events.Decimal `json:"shipping"`
	Fees      events.Decimal `json:"fees"`
	Unsplit   events.Decimal `json:"unsplit"`
	Refunds   events.Decimal `json:"refunds"`
	WriteOffs events.Decimal `json:"write_offs"`
	Net       events.Decimal `json:"net"`
	// TaxRefunded is a part of Refunds and WriteOffs.
	TaxRefunded events.Decimal `json:"tax_refunded"`
	// OutsideRefunds and Disputes left the shop's account at Stripe without Rondo's doing. They are not in Net.
	OutsideRefunds events.Decimal `json:"outside_refunds"`
	Disputes       events.Decimal `json:"disputes"`
}

// SalesReport has a row for each day that has entries, and a total for each currency.
type SalesReport struct {
	Days, Totals []Sales
	Unsplit      Unsplit
}

type salesKey struct {
	day      string
	currency events.Currency
	paidBy   Tender
}

// trade is Sales in minor units. givenBack includes the write-offs.
type trade struct {
	orders, goods, discount, tax, shipping, fees, unsplit int64
	givenBack, writeOffs, taxRefunded, outside, disputed  int64
}

// Sales sums a period by day and currency, and perhaps by tender.
func (r Reports) Sales(ctx context.Context, period shop.Period, byTender bool) (SalesReport, error) {
	days, totals := map[salesKey]trade{}, map[salesKey]trade{}
	notTrade := []payment.Account{payment.Customer, payment.Card, payment.Funding, payment.Corrections}
	lacking, err := readLedger(ctx, r.Tools, func(l ledger) error {
		return l.sums(ctx, period, notTrade, func(p posting) {
			key := salesKey{currency: p.Currency}
			if byTender {
				key.paidBy = p.PaidBy
			}
			totals[key] = totals[key].plus(p)
			key.day = p.At.In(period.Zone).Format(time.DateOnly)
			days[key] = days[key].plus(p)
		})
	})
	if err != nil {
		return SalesReport{}, err
	}
	return SalesReport{Days: salesRows(days), Totals: salesRows(totals), Unsplit: lacking}, nil
}

func (t trade) plus(p posting) trade {
	const writtenOff = payment.Account(events.WrittenOff)
	switch {
	case p.Role == sale:
		return t.plusSale(p)
	case p.Role != "":
		t.givenBack -= p.Amount
		t.taxRefunded += p.Tax
	case p.Account == payment.Fees && p.Amount > 0:
		t.fees += p.Amount
	case p.Account == payment.Fees:
		t.givenBack -= p.Amount
	case p.Account == writtenOff && (p.Kind == "RETURN" || p.Kind == EntryKind(events.WrittenOff)):
		t.writeOffs += p.Amount
	case p.Account == payment.OutsideRefunds:
		t.outside -= p.Amount
	case p.Account == payment.Disputes:
		t.disputed -= p.Amount
	}
	return t
}

func (t trade) plusSale(p posting) trade {
	t.orders += p.Count
	for _, e := range p.entries() {
		switch e.Account {
		case discounts:
			t.discount -= e.Amount
		case tax:
			t.tax += e.Amount
		case shipping:
			t.shipping += e.Amount
		case surcharges:
			t.fees += e.Amount
		case unsplit:
			t.unsplit += e.Amount
		default:
			t.goods += e.Amount
		}
	}
	return t
}

func salesRows(all map[salesKey]trade) (rows []Sales) {
	keys := slices.SortedFunc(maps.Keys(all), func(a, b salesKey) int {
		return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.currency, b.currency), cmp.Compare(a.paidBy, b.paidBy))
	})
	for _, key := range keys {
		t := all[key]
		if t == (trade{}) {
			continue
		}
		decimal := func(minor int64) events.Decimal { return shop.Money(minor, key.currency).Decimal() }
		rows = append(rows, Sales{
			Day: key.day, Currency: key.currency, PaidBy: key.paidBy, Orders: t.orders,
			Goods: decimal(t.goods), Discount: decimal(t.discount), Tax: decimal(t.tax), Shipping: decimal(t.shipping),
			Fees: decimal(t.fees), Unsplit: decimal(t.unsplit),
			Refunds: decimal(t.givenBack - t.writeOffs), WriteOffs: decimal(t.writeOffs),
			Net:         decimal(t.goods - t.discount + t.tax + t.shipping + t.fees + t.unsplit - t.givenBack),
			TaxRefunded: decimal(t.taxRefunded), OutsideRefunds: decimal(t.outside), Disputes: decimal(t.disputed),
		})
	}
	return rows
}
