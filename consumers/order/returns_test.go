package order

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/rondo/rondo/events"
)

// randomSale returns a confirmed order with every kind of adjustment, and what its goods cost after discounts.
func randomSale(r *rand.Rand, currency events.Currency, card *events.Card) (_ State, goods int64) {
	decimal := func(minor int64) events.Decimal { return events.Money{Minor: minor, Currency: currency}.Decimal() }
	content := events.Order{OrderID: "A", CustomerID: "c", Currency: currency, Card: card}
	var discount, tax int64
	taxedLines := r.IntN(3) // none, about half, or all
	for range 1 + r.IntN(5) {
		quantity, price := 1+r.Int64N(7), r.Int64N(5000)
		share := r.Int64N(quantity*price + 1)
		content.Lines = append(content.Lines, events.Line{
			SKU:           events.SKU(fmt.Sprint(r.IntN(3))),
			Quantity:      quantity,
			UnitPrice:     decimal(price),
			DiscountShare: decimal(share),
		})
		if r.IntN(2) < taxedLines {
			own := 10 * r.Int64N(50)
			content.Lines[len(content.Lines)-1].TaxShare = decimal(own)
			tax += own
		}
		goods += quantity*price - share
		discount += share
	}
	coupon := r.Int64N(goods + 1)
	coupon += (goods - coupon) % currency.CardUnit() // so that a card can pay the total
	content.Adjustments = []events.Adjustment{
		{Kind: "discount", Amount: decimal(-discount)},
		{Kind: "coupon", Amount: decimal(-coupon)},
		{Kind: "shipping", Amount: decimal(10 * r.Int64N(200))},
		{Kind: "tax", Amount: decimal(tax + 10*r.Int64N(200))},
	}
	return State{Status: Confirmed, Content: content, Total: content.Total()}, goods - coupon
}

func TestReturningEverythingInAnyPiecesRefundsWhatWasPaid(t *testing.T) {
	for name, c := range map[string]struct {
		currency events.Currency
		card     *events.Card
		unit     int64
	}{
		"pounds to a balance": {"GBP", nil, 1},
		"dinars to a balance": {"KWD", nil, 1},
		"dinars to a card":    {"KWD", &events.Card{PaymentIntent: "pi_1"}, 10},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(500) {
				r := rand.New(rand.NewPCG(seed, 0))
				sale, goods := randomSale(r, c.currency, c.card)
				if err := sale.Content.Validate(); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				var sum int64
				for _, refund := range returnInPieces(t, r, sale, false) {
					if refund.Refund.Minor < 0 || refund.Refund.Minor%c.unit != 0 {
						t.Fatalf("seed %d: a refund of %s", seed, refund.Refund)
					}
					sum += refund.Refund.Minor
				}
				if sum != goods {
					t.Fatalf("seed %d: refunded %d for goods that cost %d", seed, sum, goods)
				}
				checkWholeReturn(t, seed, sale, returnInPieces(t, r, sale, true), c.unit)
			}
		})
	}
}

// checkWholeReturn requires returns with tax and shipping to give back the total, and each part of it.
func checkWholeReturn(t *testing.T, seed uint64, sale State, credits []events.Credit, unit int64) {
	var got refund
	for _, c := range credits {
		if err := c.Validate(); err != nil || c.Refund.Minor%unit != 0 {
			t.Fatalf("seed %d: a refund of %s: %v", seed, c.Refund, err)
		}
		got.total += c.Refund.Minor
		got.tax += c.Tax.Minor
		got.shipping += c.Shipping.Minor
	}
	paid := events.PartsOf(sale.Total, sale.Content.Adjustments)
	if want := (refund{sale.Total.Minor, paid.Tax, paid.Shipping}); got != want {
		t.Fatalf("seed %d: refunded %+v, and paid %+v", seed, got, want)
	}
}

// returnInPieces returns every unit. With extras each has its tax, and the last and some others the shipping.
func returnInPieces(t *testing.T, r *rand.Rand, sale State, extras bool) (refunds []events.Credit) {
	kept := sale.Content.Items()
	for len(kept) > 0 {
		r.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
		piece := events.Item{SKU: kept[0].SKU, Quantity: 1 + r.Int64N(kept[0].Quantity)}
		kept[0].Quantity -= piece.Quantity
		if kept[0].Quantity == 0 {
			kept = kept[1:]
		}
		back := events.Return{Reference: events.Reference(fmt.Sprint(len(refunds))), Lines: []events.Item{piece}}
		back.OrderID = sale.Content.OrderID
		back.WithTax = extras
		back.WithShipping = extras && (len(kept) == 0 || r.IntN(4) == 0)
		next, out, err := sale.takeBack(events.ReturnOrder{Return: back})
		accepted, ok := out.(events.RefundReturn)
		if !ok {
			t.Fatalf("the return of %v gave %v, %v", piece, out, err)
		}
		sale = next
		refunds = append(refunds, accepted.Credit)
	}
	return refunds
}

func TestAmountsAndLinesShareTheTaxAndShipping(t *testing.T) {
	content := events.Order{
		OrderID: "A", CustomerID: "c", Currency: "GBP",
		Lines:       []events.Line{{SKU: "mug", Quantity: 2, UnitPrice: "45"}},
		Adjustments: []events.Adjustment{{Kind: "shipping", Amount: "10"}, {Kind: "tax", Amount: "20"}},
	}
	mug := []events.Item{{SKU: "mug", Quantity: 1}}
	type step struct {
		back events.Return
		want refund
	}
	for name, steps := range map[string][]step{
		"goodwill with tax, then everything": {
			{events.Return{Amount: "12", WithTax: true}, refund{1200, 200, 0}},
			{events.Return{Lines: mug, WithTax: true, WithShipping: true}, refund{6500, 1000, 1000}},
			{events.Return{Lines: mug, WithTax: true}, refund{4300, 800, 0}},
		},
		"shipping in two parts, and only once": {
			{events.Return{Amount: "4", WithShipping: true}, refund{400, 0, 400}},
			{events.Return{Lines: mug, WithShipping: true}, refund{5100, 0, 600}},
			{events.Return{Lines: mug, WithShipping: true}, refund{4500, 0, 0}},
			{events.Return{Amount: "20", WithTax: true}, refund{2000, 2000, 0}},
		},
		"the tax of only its own lines": {
			{events.Return{Lines: mug}, refund{4500, 0, 0}},
			{events.Return{Lines: mug, WithTax: true}, refund{5500, 1000, 0}},
		},
	} {
		sale := State{Status: Confirmed, Content: content, Total: content.Total()}
		for i, s := range steps {
			s.back.Reference = events.Reference(fmt.Sprint(i))
			sale, _, _ = sale.takeBack(events.ReturnOrder{Return: s.back})
			made := sale.Return(s.back.Reference)
			if got := (refund{made.Refund.Minor, made.Tax.Minor, made.Shipping.Minor}); got != s.want {
				t.Errorf("%s: return %d is %+v, want %+v", name, i, got, s.want)
			}
		}
	}
}
