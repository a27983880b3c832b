package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

// orderReturn is the client's own record of a return.
type orderReturn struct {
	Order     string `json:"order_id"`
	Reference string `json:"reference"`
	Lines     []line `json:"lines,omitempty"`
	Amount    string `json:"amount,omitempty"`
	Restock   bool   `json:"restock"`

	pence    int64 // 0 for all that is left
	overHTTP bool
}

// planReturns makes some that cannot all fit: one unit, half the money twice, and everything.
func planReturns(r *rand.Rand, p *purchase) []orderReturn {
	half := (p.pence + 1) / 2
	unit := p.Lines[0]
	unit.Quantity = 1
	all := []orderReturn{
		{Reference: "unit", Lines: []line{unit}, pence: unit.pence},
		{Reference: "half", pence: half},
		{Reference: "other-half", pence: half},
		{Reference: "all", Lines: p.Lines},
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for i := range all {
		t := &all[i]
		t.Order = p.ID
		t.Restock = t.Lines != nil && !oneIn(r, 3)
		t.overHTTP = oneIn(r, 3)
		if t.pence > 0 {
			t.Amount = pounds(t.pence)
		}
	}
	return all[:2+r.IntN(3)]
}

// feedReturns sends each order's returns when it has ended, even if it was cancelled.
func (c *client) feedReturns(ctx context.Context) {
	open := map[string]*purchase{}
	next := 0
	lastAdded := time.Now()
	for ctx.Err() == nil {
		for ; next < min(len(c.purchases), int(c.allowed.Load())); next++ {
			if p := c.purchases[next]; p.returns != nil {
				open[p.ID] = p
				lastAdded = time.Now()
			}
		}
		ended, _ := c.world.ended(ctx, slices.Collect(maps.Keys(open))) // none while PostgreSQL is down
		for _, id := range ended {
			c.raceReturns(ctx, open[id])
			delete(open, id)
		}
		givenUp := time.Since(lastAdded) > 5*time.Minute // the judge names the orders that never ended
		if next == len(c.purchases) && (len(open) == 0 || givenUp) {
			return
		}
		pause(ctx, 500*time.Millisecond)
	}
}

// raceReturns sends an order's returns all at once, and the first of them both ways.
func (c *client) raceReturns(ctx context.Context, p *purchase) {
	again := p.returns[0]
	again.overHTTP = !again.overHTTP
	for _, t := range append(slices.Clone(p.returns), again) {
		c.sending.Go(func() { c.record(p, c.sendReturn(ctx, t)) })
	}
}

func (c *client) sendReturn(ctx context.Context, t orderReturn) error {
	t.Lines = slices.Clone(t.Lines)
	for i := range t.Lines {
		t.Lines[i].Price = "" // a return's lines have none
	}
	body, _ := json.Marshal(t)
	if !t.overHTTP {
		return c.produce(ctx, "order.commands", "order.return", t.Order, body)
	}
	status, err := c.post(ctx, "/v1/orders/"+t.Order+"/returns", body)
	if err == nil && status != http.StatusAccepted && status != http.StatusConflict {
		err = fmt.Errorf("the API answered %d for a return of %s", status, t.Order)
	}
	return err
}

// judgeReturns takes from the topics only which returns won their race.
// It works out the money that must have gone back, and the units restocked.
func judgeReturns(v *verdict, p *purchase, confirmed bool, won []string) (pence int64, restocked []line) {
	units := map[string]int64{} // those that the customer still has
	for _, l := range p.Lines {
		units[l.SKU] += l.Quantity
	}
	asked := 0
	for _, t := range p.returns {
		if !slices.Contains(won, t.Reference) {
			continue
		}
		asked++
		pence += t.pence
		for _, l := range t.Lines {
			units[l.SKU] -= l.Quantity
			v.require(units[l.SKU] >= 0, "returns within what was sold", "%s: %v", p.ID, won)
		}
		if t.Restock {
			restocked = append(restocked, t.Lines...)
		}
	}
	v.require(asked == len(won) && (confirmed || asked == 0), "no return invented or doubled", "%s: %v", p.ID, won)
	v.require(pence <= p.pence, "returns within what was captured", "%s: %v", p.ID, won)
	if slices.Contains(won, "all") {
		pence = p.pence
	}
	for _, t := range p.returns {
		fits := confirmed && t.pence <= p.pence-pence
		for _, l := range t.Lines {
			fits = fits && units[l.SKU] >= l.Quantity
		}
		if t.Reference == "all" { // its lines may share a SKU
			fits = confirmed && !slices.Contains(won, "unit")
		}
		v.require(!fits || slices.Contains(won, t.Reference), "no return lost",
			"%s: %s fits beside %v", p.ID, t.Reference, won)
	}
	return pence, restocked
}
