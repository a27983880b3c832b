package explore

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// The balance covers one order with its fee, and after a refund that keeps the fee, one more.
const price, fee, opening = 8000, 100, 8200

var deadline = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

var ids = [2]events.ForOrder{{OrderID: "A"}, {OrderID: "B"}}

type service int

const (
	orders service = iota
	stockroom
	till
)

func (s service) String() string { return []string{"order", "inventory", "payment"}[s] }

// readers returns who handles a message, from the participants' own descriptions.
func readers(data events.Payload) (all []service) {
	for s, c := range []consumers.Consumer{order.New(nil), inventory.New(), payment.New(nil)} {
		if slices.ContainsFunc(c.Handlers[0].Of, func(like events.Payload) bool { return like.Kind() == data.Kind() }) {
			all = append(all, service(s))
		}
	}
	return all
}

type stockBooks struct {
	Reservations [2]inventory.Reservation
	Tokens       [2]bool
	Level        inventory.Level
}

type moneyBooks struct {
	Payments [2]payment.Payment
	Tokens   [2]bool
	Ledger   map[payment.Account]int64
}

// interned numbers the distinct values of a type, so that a world is a few integers.
type interned[T any] struct {
	values []T
	ids    map[string]uint16
}

func (in *interned[T]) id(value T) uint16 {
	encoded, _ := json.Marshal(value)
	key := fmt.Sprintf("%T%s", value, encoded)
	if in.ids == nil {
		in.ids = map[string]uint16{}
	}
	if _, known := in.ids[key]; !known {
		in.ids[key], in.values = uint16(len(in.values)), append(in.values, value)
	}
	return in.ids[key]
}

// decision is what a service made of a message: its next state and its reply.
type decision struct {
	next uint16
	out  events.Payload
	err  error
}

// decide runs the production code. Late says that payment's clock is past the deadline.
func (x *explorer) decide(to service, state uint16, who int, data events.Payload, late bool) decision {
	switch to {
	case orders:
		next, out, err := order.Decide(x.orders.values[state], data, deadline)
		byReference := func(a, b order.Return) int { return cmp.Compare(a.Reference, b.Reference) }
		next.Returns = slices.SortedFunc(slices.Values(next.Returns), byReference) // merges states
		return decision{next: x.orders.id(next), out: out, err: err}
	case stockroom:
		b := x.stocks.values[state]
		change, err := inventory.Decide(inventory.State{
			Reservation: b.Reservations[who], Compensated: b.Tokens[who],
			Stock: map[events.SKU]inventory.Level{"s": b.Level},
		}, data)
		if change.Reservation.Status != "" {
			b.Reservations[who] = change.Reservation
		}
		if level, moved := change.Stock["s"]; moved {
			b.Level = level
		}
		b.Tokens[who] = b.Tokens[who] || change.ClaimToken
		return decision{next: x.stocks.id(b), out: change.Out, err: unlessRepeat(err)}
	default:
		b := x.moneys.values[state]
		now := deadline.Add(-time.Second)
		if late {
			now = deadline.Add(time.Second)
		}
		change, err := payment.Decide(payment.State{
			Payment: b.Payments[who], Compensated: b.Tokens[who],
			Balance: new(b.Ledger[payment.Customer]), Fee: fee, Now: now,
		}, data)
		if change.Payment.Status != "" {
			b.Payments[who] = change.Payment
		}
		b.Tokens[who], b.Ledger = b.Tokens[who] || change.ClaimToken, maps.Clone(b.Ledger)
		for _, entry := range change.Entries {
			b.Ledger[entry.Account] += entry.Amount
		}
		maps.DeleteFunc(b.Ledger, func(_ payment.Account, sum int64) bool { return sum == 0 })
		return decision{next: x.moneys.id(b), out: change.Out, err: unlessRepeat(err)}
	}
}

func unlessRepeat(err error) error {
	if errors.Is(err, events.ErrRepeat) {
		return nil
	}
	return err
}

// failureOf returns the news that a message's death amounts to, if it is part of a compensation.
func failureOf(data events.Payload) events.Payload {
	switch data.(type) {
	case events.RefundPayment, events.PaymentRefunded, events.RefundFailed:
		return events.RefundFailed{ForOrder: events.ForOrder{OrderID: events.OrderID(data.Key())}}
	case events.ReleaseStock, events.StockReleased, events.ReleaseFailed:
		return events.ReleaseFailed{ForOrder: events.ForOrder{OrderID: events.OrderID(data.Key())}}
	}
	return nil
}

// died is what the participants' OnDead hooks do; the scenarios test the hooks themselves.
func (x *explorer) died(to service, state uint16, who int, data events.Payload) decision {
	if to == orders {
		return x.decide(to, state, who, failureOf(data), false)
	}
	return decision{next: state, out: failureOf(data)}
}

// resolution is what `rondo order resolve` sends in place of a dead compensation, or of a return's dead refund.
func resolution(data events.Payload) events.Payload {
	by := events.Resolve{
		ForOrder:   events.ForOrder{OrderID: events.OrderID(data.Key())},
		Resolution: events.Resolution{As: events.WrittenOff, By: "ann", Note: "lost"},
	}
	switch m := data.(type) {
	case events.RefundReturn:
		m.Resolution = by.Resolution
		return m
	case events.RefundPayment:
		return events.ResolvePayment{Resolve: by}
	case events.ReleaseStock:
		return events.ResolveStock{Resolve: by}
	}
	return nil
}
