package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rondo/rondo/internal/testkit/stripe"
)

const (
	skuCount      = 200
	customerCount = 2000
	// afterTheUpgrade is how many orders are sent, at most, while the release runs.
	afterTheUpgrade = 1000
)

// plan is all that the client will order, and the stock and money that it supplies first.
type plan struct {
	purchases []*purchase
	stock     map[string]int64 // units by SKU
	funds     map[string]int64 // pence by customer
}

// purchase is the client's own record of an order.
type purchase struct {
	ID       string            `json:"order_id"`
	Customer string            `json:"customer_id"`
	Currency string            `json:"currency"`
	Lines    []line            `json:"lines"`
	Card     card              `json:"card,omitzero"`
	Metadata map[string]string `json:"metadata,omitempty"`

	pence             int64
	returns           []orderReturn
	overHTTP, cancels bool

	sent           time.Time
	cancelAccepted bool
	// approved and refused say who was told that their answer to its step won.
	approved, refused bool
}

func (p *purchase) byCard() bool { return p.Card != card{} }

type line struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
	Price    string `json:"unit_price,omitempty"`

	pence int64
}

func pounds(pence int64) string { return fmt.Sprintf("%d.%02d", pence/100, pence%100) }

func oneOf[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

// makePlan supplies too little stock and money for a quarter of the SKUs and customers.
func makePlan(r *rand.Rand, orders int, provider *stripe.Server) plan {
	all := plan{stock: map[string]int64{"probe": 1_000_000}, funds: map[string]int64{}}
	for i := range orders {
		p := planPurchase(r, fmt.Sprint("o-", i), provider)
		if p.Card.Method != "" && i >= afterTheUpgrade && oneIn(r, 2) {
			p.Card = ownCard(oneIn(r, 8))
		}
		all.purchases = append(all.purchases, p)
		all.funds[p.Customer] += p.pence + feePence
		for _, l := range p.Lines {
			all.stock[l.SKU] += l.Quantity
		}
	}
	for n := range mostLines {
		all.stock[longSKU(n)] = 1000
	}
	for i := 0; i < customerCount; i += 4 {
		all.funds[fmt.Sprint("c-", i)] /= 4
	}
	for i := 0; i < skuCount; i += 4 {
		all.stock[fmt.Sprint("s-", i)] /= 3
	}
	return all
}

func planPurchase(r *rand.Rand, id string, provider *stripe.Server) *purchase {
	p := &purchase{ID: id, Customer: fmt.Sprint("c-", r.IntN(customerCount)), Currency: "GBP"}
	p.overHTTP = oneIn(r, 5)
	p.cancels = oneIn(r, 12)
	for range 1 + r.IntN(3) {
		l := line{SKU: fmt.Sprint("s-", r.IntN(skuCount)), Quantity: 1 + r.Int64N(3), pence: 1 + r.Int64N(999)}
		l.Price = pounds(l.pence)
		p.Lines = append(p.Lines, l)
		p.pence += l.pence * l.Quantity
	}
	if oneIn(r, 20) {
		p.Card = planCard(r, p, provider)
	}
	if oneIn(r, 50) || p.byCard() && oneIn(r, 8) {
		p.returns = planReturns(r, p)
	}
	return p
}
