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
	var discount int64
	for range 1 + r.IntN(5) {
		quantity, price := 1+r.Int64N(7), r.Int64N(5000)
		share := r.Int64N(quantity*price + 1)
		content.Lines = append(content.Lines, events.Line{
			SKU:           events.SKU(fmt.Sprint(r.IntN(3))),
			Quantity:      quantity,
			UnitPrice:     decimal(price),
			DiscountShare: decimal(share),
		})
		goods += quantity*price - share
		discount += share
	}
	coupon := r.Int64N(goods + 1)
	coupon += (goods - coupon) % currency.CardUnit() // so that a card can pay the total
	content.Adjustments = []events.Adjustment{
		{Kind: "discount", Amount: decimal(-discount)},
		{Kind: "coupon", Amount: decimal(-coupon)},
		{Kind: "shipping", Amount: decimal(10 * r.Int64N(200))},
		{Kind: "tax", Amount: decimal(10 * r.Int64N(200))},
	}
	return State{Status: Confirmed, Content: content, Total: content.Total()}, goods - coupon
}

func TestReturningEverythingInAnyPiecesRefundsWhatTheGoodsCost(t *testing.T) {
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
				for _, refund := range returnInPieces(t, r, sale) {
					if refund < 0 || refund%c.unit != 0 {
						t.Fatalf("seed %d: a refund of %d", seed, refund)
					}
					sum += refund
				}
				if sum != goods {
					t.Fatalf("seed %d: refunded %d for goods that cost %d", seed, sum, goods)
				}
			}
		})
	}
}

func returnInPieces(t *testing.T, r *rand.Rand, sale State) (refunds []int64) {
	kept := sale.Content.Items()
	for len(kept) > 0 {
		r.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
		piece := events.Item{SKU: kept[0].SKU, Quantity: 1 + r.Int64N(kept[0].Quantity)}
		kept[0].Quantity -= piece.Quantity
		if kept[0].Quantity == 0 {
			kept = kept[1:]
		}
		back := events.Return{Reference: events.Reference(fmt.Sprint(len(refunds))), Lines: []events.Item{piece}}
		next, out, err := sale.takeBack(events.ReturnOrder{Return: back})
		accepted, ok := out.(events.RefundReturn)
		if !ok {
			t.Fatalf("the return of %v gave %v, %v", piece, out, err)
		}
		sale = next
		refunds = append(refunds, accepted.Refund.Minor)
	}
	return refunds
}
