package modelcheck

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
	"github.com/rondo/rondo/consumers/step"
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
	fraud
	dispatch
)

func (s service) String() string {
	return []string{"order", "inventory", "payment", "fraud", "dispatch"}[s]
}

func (s service) name() events.StepName { return events.StepName(s.String()) }

func (s service) isStep() bool { return s >= fraud }

// participants returns the services' own descriptions, as their settings make them.
func (x *explorer) participants() []consumers.Consumer {
	if !x.routed() {
		return []consumers.Consumer{order.New(nil), inventory.New(), payment.New(nil)}
	}
	setting := events.RouteSetting{Route: x.route().String()}
	paying := &payment.Settings{}
	if !x.isUnaware(till) {
		paying.RouteSetting = setting
	}
	all := []consumers.Consumer{
		order.New(&order.Settings{RouteSetting: setting}), inventory.New(), payment.New(paying),
		step.New(&step.Settings{Name: fraud.name()}), step.New(&step.Settings{Name: dispatch.name()}),
	}
	for i, c := range all {
		if c.Configure != nil {
			c.Configure(&all[i])
		}
	}
	return all
}

// readers returns who handles a message.
func (x *explorer) readers(data events.Payload) (all []service) {
	for s, c := range x.consumers {
		reads := slices.ContainsFunc(c.Handlers[0].Of, func(like events.Payload) bool { return like.Kind() == data.Kind() })
		if reads && !forAnother(service(s), data) {
			all = append(all, service(s))
		}
	}
	return all
}

type stockBooks struct {
	Reservations [2]inventory.Reservation
	Tokens       [2]bool
	Level        inventory.Level
	Located      inventory.Levels
	Transfer     events.StockTransferred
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
	// toSelf is a step's call, or the reply to one.
	toSelf events.Payload
	err    error
}

func clock(v verb) time.Time {
	if v == deliveredLate {
		return deadline.Add(time.Second)
	}
	return deadline.Add(-time.Second)
}

// decide runs the production code.
func (x *explorer) decide(to service, state uint16, who int, data events.Payload, v verb) decision {
	if x.isUnaware(to) {
		data = asUnaware(data)
	}
	switch to {
	case fraud, dispatch:
		return x.runStep(to, state, v, func(r *stepRun) { r.take(data) })
	case orders:
		o := x.orders.values[state]
		if _, placing := data.(events.PlaceOrder); placing && o.Status == "" && x.routed() {
			o.Route = x.route()
		}
		next, out, err := order.Decide(o, data, deadline)
		byReference := func(a, b order.Return) int { return cmp.Compare(a.Reference, b.Reference) }
		next.Returns = slices.SortedFunc(slices.Values(next.Returns), byReference) // merges states
		return decision{next: x.orders.id(next), out: out, err: unlessRepeat(err)}
	case stockroom:
		b := x.stocks.values[state]
		stock := map[events.SKU]inventory.Level{"s": b.Level}
		if v == deliveredRefusing {
			stock = nil
		}
		change, err := inventory.Decide(inventory.State{
			Reservation: b.Reservations[who], Compensated: b.Tokens[who], Stock: stock,
			Located: map[events.SKU]inventory.Levels{"s": b.Located}, Sites: x.sites(), Transferred: b.Transfer.TransferStock,
		}, data)
		if change.Reservation.Status != "" {
			b.Reservations[who] = change.Reservation
		}
		if level, moved := change.Stock["s"]; moved {
			b.Level, b.Located = level, change.Located["s"]
		}
		if change.Transfer != nil {
			b.Transfer = *change.Transfer
		}
		b.Tokens[who] = b.Tokens[who] || change.ClaimToken
		return decision{next: x.stocks.id(b), out: change.Out, err: unlessRepeat(err)}
	default:
		b := x.moneys.values[state]
		balance := b.Ledger[payment.Customer]
		if v == deliveredRefusing {
			balance = 0
		}
		change, err := payment.Decide(payment.State{
			Payment: b.Payments[who], Compensated: b.Tokens[who],
			Balance: &balance, Fee: fee, Now: clock(v),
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
	switch m := data.(type) {
	case events.UndoStep:
		return events.UndoFailed{ForStep: events.ForStep{ForOrder: m.ForOrder, Step: m.Step}}
	case step.UndoRequest:
		return failureOf(m.UndoStep)
	case events.StepUndone:
		return events.UndoFailed{ForStep: m.ForStep}
	case events.UndoFailed:
		return m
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
		return x.decide(to, state, who, failureOf(data), delivered)
	}
	if to.isStep() {
		return x.runStep(to, state, buried, func(r *stepRun) { r.apply(step.DeadLettered(r.state(), data)) })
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
	case events.UndoStep:
		return events.ResolveStep{Resolve: by, Step: m.Step}
	case step.UndoRequest:
		if askedByOrder := m.Reason != ""; askedByOrder {
			return resolution(m.UndoStep)
		}
	}
	return nil
}
