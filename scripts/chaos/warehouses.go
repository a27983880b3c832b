package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// All stock is delivered to the first, and gets to the others only by transfers.
var locations = []string{"default", "north", "south"}

func (w *world) addLocations(ctx context.Context) (err error) {
	for _, name := range locations[1:] {
		err = errors.Join(err, w.insist(ctx, "location", "add", name))
	}
	return err
}

// transfer is both the command and its answer.
type transfer struct {
	Reference string `json:"reference"`
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	From      string `json:"from"`
	To        string `json:"to"`
	Refusal   string `json:"refusal,omitempty"`
}

// moveStock sends transfers that race the orders, each twice, while one location is closed.
// Some ask for more than their location has.
func (d dealer) moveStock() fault {
	var all []transfer
	for n := range skuCount {
		sku, from := fmt.Sprint("s-", n), d.random.IntN(len(locations))
		if oneIn(d.random, 2) {
			from = 0
		}
		to := (from + 1 + d.random.IntN(len(locations)-1)) % len(locations)
		quantity := 1 + d.random.Int64N(1+d.client.stock[sku]/2)
		all = append(all, transfer{Reference: fmt.Sprint("t-", d.random.Uint64()), SKU: sku, Quantity: quantity, From: locations[from], To: locations[to]})
	}
	closed := oneOf(d.random, locations[1:])
	return fault{kind: "stock moved", target: "locations", strike: func(ctx context.Context) error {
		err := d.client.setClosed(ctx, closed, true, all[0].Reference)
		for _, t := range all {
			err = errors.Join(err, d.client.sendTransfer(ctx, t))
		}
		return errors.Join(err, d.client.setClosed(ctx, closed, false, all[1].Reference))
	}}
}

func (c *client) setClosed(ctx context.Context, location string, closed bool, reference string) error {
	body := fmt.Appendf(nil, `{"reference": %q, "location": %q, "closed": %t}`, reference, location, closed)
	return c.produce(ctx, "inventory.commands", "inventory.set_location", location, body)
}

func (c *client) sendTransfer(ctx context.Context, t transfer) error {
	c.mu.Lock()
	c.transfers = append(c.transfers, t)
	c.mu.Unlock()
	body, _ := json.Marshal(t)
	again := append(body[:len(body):len(body)], ' ') // which gives it another message id
	send := func(data []byte) error {
		return c.produce(ctx, "inventory.commands", "inventory.transfer", t.SKU, data)
	}
	return errors.Join(send(body), send(again))
}

// judgeLocations requires each location to account for exactly what was delivered or moved to it.
// It takes from the topics only which transfers were refused.
func (a *audit) judgeLocations(deliveries map[string]int64, transfers []transfer) {
	held := map[string]int64{} // available and sold, by SKU and location
	for sku, units := range deliveries {
		held[sku+" "+locations[0]] = units
	}
	moved := 0
	for _, t := range transfers {
		answer, answered := a.topics.transferred[t.Reference]
		a.require(answered, "no transfer lost", "%+v", t)
		if answered && answer.Refusal == "" {
			held[t.SKU+" "+t.From] -= t.Quantity
			held[t.SKU+" "+t.To] += t.Quantity
			moved++
		}
	}
	for place, level := range a.located {
		_, known := held[place]
		a.require(known || level == stockLevel{}, "none invented", "%s is %+v", place, level)
	}
	for place, units := range held {
		level := a.located[place]
		a.require(level.Available >= 0 && level.Sold >= 0, "no location below zero", "%s is %+v", place, level)
		a.require(level.Reserved == 0 && level.Available+level.Sold == units, "each location's stock conserved",
			"%s is %+v, and was given %d", place, level, units)
	}
	fmt.Printf("%d of %d transfers moved stock; %d orders left from several locations\n", moved, len(transfers), len(a.split))
}
