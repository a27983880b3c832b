package modelcheck

import (
	"fmt"
	"slices"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

func (b stepBooks) begun() bool { return b.DoAsked || b.Said != "" }

func (b stepBooks) stands() bool { return b.said(events.StepSucceeded{}) && !b.Token && !b.Undone }

// clear is true of a step that holds nothing. The one exception is a do that was in flight or accepted when
// an answer refused the order: the order does not wait for that, and the step must undo it by itself.
func (b stepBooks) clear() bool {
	done := b.Verdict == step.Succeeded && !b.Undone
	switch {
	case b.Record.Resolution.As != "":
		return true
	case b.said(events.StepRefused{}):
		holds := done || b.Verdict == step.Later && !b.Undone
		return !holds || b.Record.OwesUndo() || b.Record.Status == step.Undoing
	case b.Token:
		return !done && (b.Verdict != step.Later || b.Undone)
	}
	return !b.begun()
}

// stepsAreSafe holds in every state of an order with a route.
func (x *explorer) stepsAreSafe(b books) error {
	o, stock, money := x.orders.values[b.orders[0]], x.stocks.values[b.stock], x.moneys.values[b.money]
	first, last := x.stepStates.values[b.steps[0]], x.stepStates.values[b.steps[1]]
	held, paid := stock.Reservations[0], money.Payments[0]
	wasReserved := held.Items != nil && held.Status != inventory.Rejected
	wasBilled := paid.Status != "" && paid.Status != payment.Void
	wasCharged := wasBilled && paid.Status != payment.Declined
	// A step that the order went on without counts as passed, and one with no-undo as holding nothing.
	skipped := func(s service) bool {
		return x.route().Stage(s.name()).Continue && slices.Contains(o.Succeeded, s.name())
	}
	isClear := func(s service, b stepBooks) bool { return b.clear() || x.route().Stage(s.name()).NoUndo }
	passedFirst := first.said(events.StepSucceeded{}) || skipped(fraud)
	lastMayBegin := passedFirst && wasCharged
	bothStand := (first.stands() || skipped(fraud) && !first.Token) && (last.stands() || skipped(dispatch) && !last.Token)
	bothClear := isClear(fraud, first) && isClear(dispatch, last)
	var broken string
	switch {
	case first.begun() && !wasReserved, last.begun() && !lastMayBegin:
		broken = "a step began before its turn"
	case wasBilled && !passedFirst && x.unaware == nil:
		broken = "payment did not wait for the step before it"
	case o.Status == order.Confirmed && !bothStand:
		broken = "a confirmed order lacks a step"
	case o.Status == order.Cancelled && !bothClear:
		broken = "a cancelled order holds a step"
	case money.Tokens[0] && !last.clear(),
		first.Token && (paid.Status == payment.Captured || !last.clear()),
		stock.Tokens[0] && !bothClear:
		broken = "someone was undone before one that is later on the route"
	default:
		return nil
	}
	return fmt.Errorf("%s: fraud is %q, dispatch %q", broken, first.Record.Status, last.Record.Status)
}

// awaitsItsDo is true if a step has the command to undo, and will act on it when its do ends or is given up.
func (x *explorer) awaitsItsDo(b books) bool {
	for _, id := range b.steps {
		if s := x.stepStates.values[id]; s.Record.Status == step.Undoing && s.Calling {
			return true
		}
	}
	return false
}
