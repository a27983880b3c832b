package modelcheck

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

func (x *explorer) returnSlots() (all []int) {
	for _, r := range x.returns {
		all = append(all, x.slot(0, orders, events.ReturnOrder{Return: r}))
	}
	return all
}

// misdirected is true of the only messages that may contradict an order: a return that comes before
// it, or under a reference that other content has used, an answer that comes before its step's turn, and the refusal of an order that was confirmed unchecked.
func (x *explorer) misdirected(state uint16, data events.Payload) bool {
	o := x.orders.values[state]
	switch m := data.(type) {
	case events.ReturnOrder:
		return o.Status == "" || o.Return(m.Reference).Status != "" && o.Return(m.Reference).Digest != m.Digest()
	case events.AnswerStep:
		return o.Route == nil || o.FateOf(m.Answer) == events.TooEarly
	case events.ExtendStep:
		return o.Route == nil
	case events.StepRefused:
		return o.Status == order.Confirmed && o.Route.Stage(m.Step).Continue
	}
	return false
}

func referenceIn(data events.Payload) events.Reference {
	switch m := data.(type) {
	case events.ReturnOrder:
		return m.Reference
	case events.RefundReturn:
		return m.Reference
	case events.ReturnRefunded:
		return m.Reference
	case events.OrderReturned:
		return m.Reference
	}
	return ""
}

func restocked(r inventory.Reservation) (units int64) {
	for _, restock := range r.Restocks {
		units += restock.Items[0].Quantity
	}
	return units
}

// returnsAgree requires that each return goes one way: accepted, refunded, final, restocked.
func returnsAgree(o order.State, held inventory.Reservation, paid payment.Payment) error {
	var units, money, final int64
	for _, r := range o.Returns {
		for _, line := range r.Lines {
			if units += line.Quantity; r.Status == order.Returned {
				final += line.Quantity
			}
		}
		refund := paid.Returns[r.Reference]
		switch money += r.Refund.Minor; {
		case r.Status != order.Refused && o.Status != order.Confirmed:
			return errors.New("a return was accepted before the pivot")
		case r.Status == order.Returned && (!refund.Done || refund.Resolution != r.Resolution):
			return fmt.Errorf("return %q is final, but its refund is %+v", r.Reference, refund)
		case units > 0 && units > o.Content.Lines[0].Quantity || money > price:
			return errors.New("returns exceed the sale")
		}
	}
	for reference, refund := range paid.Returns {
		if r := o.Return(reference); r.Refund.Currency == "" || r.Refund.Minor != refund.Amount {
			return fmt.Errorf("%d was refunded for return %q, which is %s for %s",
				refund.Amount, reference, r.Status, r.Refund)
		}
	}
	if restocked(held) > final {
		return errors.New("more was restocked than has been returned")
	}
	return nil
}

// returnsCanEnd requires a message for each unfinished return. One that would do
// nothing counts as handled, so it is no excuse.
func (x *explorer) returnsCanEnd(w world, who int) error {
	for _, r := range x.orders.values[w.orders[who]].Returns {
		shelved := slices.ContainsFunc(x.stocks.values[w.stock].Reservations[who].Restocks,
			func(s inventory.Restock) bool { return s.Reference == r.Reference })
		stuck := r.Status == order.Refunding || r.Status == order.Returned && r.Restock && !shelved
		for slot := 0; stuck && slot < len(x.letters[who].values); slot++ {
			if f := w.mail[who].fate(slot); f == onItsWay || f == deadLettered {
				data := x.letters[who].values[slot].Data
				_, request := data.(events.ReturnOrder)
				stuck = request || referenceIn(data) != r.Reference
			}
		}
		if stuck {
			return fmt.Errorf("return %q is %s, and nothing will finish it", r.Reference, r.Status)
		}
	}
	return nil
}
