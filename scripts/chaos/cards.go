package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/rondo/rondo/internal/testkit/stripe"
)

type card struct {
	Customer  string `json:"customer,omitempty"`
	Method    string `json:"payment_method,omitempty"`
	Intent    string `json:"payment_intent,omitempty"`
	Reference string `json:"reference,omitempty"`

	bad bool
}

// planCard returns a saved card or a checkout's hold. One in eight cannot pay.
func planCard(r *rand.Rand, p *purchase, provider *stripe.Server) card {
	const stripesMinimum = 30
	bad := oneIn(r, 8)
	if oneIn(r, 2) {
		saved := card{Customer: "cus_" + p.Customer, Method: "pm_visa", bad: bad || p.pence < stripesMinimum}
		if bad {
			saved.Method = stripe.DeclinedCard
		}
		return saved
	}
	hold := card{Intent: "pi_" + strings.ReplaceAll(p.ID, "-", ""), bad: bad}
	amount := p.pence
	if bad {
		amount++
	}
	provider.Authorise(hold.Intent, amount, "gbp")
	return hold
}

// ownCard is one of the shop's own provider.
func ownCard(bad bool) card {
	if bad {
		return card{Reference: "declined", bad: true}
	}
	return card{Reference: "token"}
}

// judgeCards compares the providers' own books with what each order must have cost its card.
func judgeCards(v *verdict, c *client, owed map[string]int64) {
	owners, charges, kept := map[string]string{}, map[string]int{}, map[string]int64{}
	for id, p := range c.accepted {
		owners[p.Card.Intent] = id
	}
	refunded := 0
	for _, intent := range c.world.stripe.Intents() {
		id := cmp.Or(owners[intent.ID], intent.Metadata["rondo_order"])
		_, known := owed[id]
		v.require(known, "none invented", "%s is for %q", intent.ID, id)
		settled := intent.Status != stripe.Held && intent.Refunded(stripe.Pending) == 0
		v.require(settled, "nothing left held on a card", "%s of %s", intent.ID, id)
		if intent.Status == stripe.Succeeded {
			charges[id]++
			kept[id] += intent.Amount - intent.Refunded(stripe.Succeeded)
		}
	}
	for id, times := range c.world.provider.charges {
		charges[id] += times
		kept[id] += c.world.provider.held[id]
	}
	for id, pence := range owed {
		v.require(charges[id] <= 1, "no card charged twice", "%s was charged %d times", id, charges[id])
		v.require(kept[id] == pence, "a card pays only for what was confirmed and kept",
			"%s cost %d pence, not %d", id, kept[id], pence)
		if charges[id] > 0 && kept[id] == 0 {
			refunded++
		}
	}
	fmt.Printf("%d card orders: %d charged, and %d of those wholly refunded\n", len(owed), len(charges), refunded)
}
