package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// takeBack is the client's own record of a return.
type takeBack struct {
	Order     string `json:"order_id"`
	Reference string `json:"reference"`
	Lines     []line `json:"lines,omitempty"`
	Amount    string `json:"amount,omitempty"`
	Restock   bool   `json:"restock"`

	pence    int64 // 0 for all that is left
	overHTTP bool
}

// planReturns makes some that cannot all fit: one unit, half the money twice, and everything.
func planReturns(r *rand.Rand, p *purchase) []takeBack {
	unit, half := p.Lines[0], (p.pence+1)/2
	unit.Quantity = 1
	all := []takeBack{
		{Reference: "unit", Lines: []line{unit}, pence: unit.pence}, {Reference: "half", pence: half}, {Reference: "other-half", pence: half}, {Reference: "all", Lines: p.Lines},
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for i := range all {
		t := &all[i]
		if t.Order, t.Restock, t.overHTTP = p.ID, t.Lines != nil && r.IntN(3) > 0, r.IntN(3) == 0; t.pence > 0 {
			t.Amount = pounds(t.pence)
		}
	}
	return all[:2+r.IntN(3)]
}

// feedReturns sends each order's returns all at once when it has ended, even if it was cancelled, and the first of them both ways.
func (c *client) feedReturns(ctx context.Context) {
	var open []string
	waiting, next := map[string]*purchase{}, 0
	for progress := time.Now(); ctx.Err() == nil && (next < len(c.planned) || len(open) > 0); pause(ctx, 500*time.Millisecond) {
		for ; next < min(len(c.planned), int(c.allowed.Load())); next++ {
			if p := c.planned[next]; p.returns != nil {
				open, waiting[p.ID], progress = append(open, p.ID), p, time.Now()
			}
		}
		rows, _ := c.world.db.Query(ctx, `SELECT order_id FROM rondo_order.orders WHERE order_id = ANY($1) AND status IN ('CONFIRMED', 'CANCELLED')`, open)
		ended, _ := pgx.CollectRows(rows, pgx.RowTo[string]) // none while PostgreSQL is down
		for _, id := range ended {
			p := waiting[id]
			again := p.returns[0]
			again.overHTTP = !again.overHTTP
			for _, t := range append(slices.Clone(p.returns), again) {
				c.sending.Go(func() { c.record(p, c.sendReturn(ctx, t)) })
			}
		}
		open = slices.DeleteFunc(open, func(id string) bool { return slices.Contains(ended, id) })
		if next == len(c.planned) && time.Since(progress) > 5*time.Minute {
			return // the judge names the orders that never ended
		}
	}
}

func (c *client) sendReturn(ctx context.Context, t takeBack) error {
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

// judgeReturns takes from the topics only which returns won their race. It works out the money that must have gone back, and the units restocked.
func judgeReturns(v *verdict, p *purchase, confirmed bool, won []string) (pence int64, restocked []line) {
	units, everything, asked := map[string]int64{}, false, 0
	for _, l := range p.Lines {
		units[l.SKU] += l.Quantity
	}
	for _, t := range p.returns {
		if slices.Contains(won, t.Reference) {
			for _, l := range t.Lines {
				units[l.SKU] -= l.Quantity
				v.require(units[l.SKU] >= 0, "returns within what was sold", "%s: %v", p.ID, won)
			}
			if pence, everything, asked = pence+t.pence, everything || t.pence == 0, asked+1; t.Restock {
				restocked = append(restocked, t.Lines...)
			}
		}
	}
	v.require(asked == len(won) && (confirmed || asked == 0), "no return invented or doubled", "%s: %v", p.ID, won)
	if v.require(pence <= p.pence, "returns within what was captured", "%s: %v", p.ID, won); everything {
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
		v.require(!fits || slices.Contains(won, t.Reference), "no return lost", "%s: %s fits beside %v", p.ID, t.Reference, won)
	}
	return pence, restocked
}
