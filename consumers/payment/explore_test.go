package payment

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// This explores one card order in every order of delivery, as internal/lab/explore does for
// balances. It is here because calls and their replies are private to this package.

const cardTotal = 8000

var (
	theOrder = events.ForOrder{OrderID: "A"}
	refunds  = []events.Reference{"", "one", "other"} // the cancel's, and two returns of half each
)

type fate int

const (
	onItsWay fate = iota
	dead
	handled
)

type letter struct {
	data events.Payload
	Fate fate
}

// intent is what Stripe knows.
type intent struct {
	Status   stripe.PaymentIntentStatus
	Refunded [3]int64
}

func (i intent) taken() int64 {
	if i.Status != stripe.PaymentIntentStatusSucceeded {
		return 0
	}
	return cardTotal - i.Refunded[0] - i.Refunded[1] - i.Refunded[2]
}

// answer is one attempt at a call, as a cardProvider makes it. The bank may refuse, or the deadline have passed.
func (i *intent) answer(c provider.Call, refuse, late bool) provider.Reply {
	r := provider.Reply{Call: c}
	live := i.Status == stripe.PaymentIntentStatusRequiresConfirmation || i.Status == stripe.PaymentIntentStatusRequiresCapture
	switch {
	case c.Step == provider.Open && i.Status == "" && refuse:
		r.Decline = "refused"
	case c.Step == provider.Open:
		r.Card.PaymentIntent = "pi_1"
		if i.Status == "" {
			i.Status = stripe.PaymentIntentStatusRequiresConfirmation
		}
	case c.Step == provider.Collect && (i.Status == stripe.PaymentIntentStatusSucceeded || live && !refuse && !late):
		i.Status, r.Charged = stripe.PaymentIntentStatusSucceeded, true
	case c.Step == provider.Collect && !late:
		i.Status, r.Decline = stripe.PaymentIntentStatusCanceled, "refused"
	case c.Step == provider.Collect:
	case i.Status == stripe.PaymentIntentStatusSucceeded:
		i.Refunded[slices.Index(refunds, c.Credit.Reference)] = c.Total.Minor
		r.Card.PaymentIntent, r.Charged = "pi_1", c.Step == provider.Reverse
	case live:
		i.Status = stripe.PaymentIntentStatusCanceled
	}
	return r
}

type world struct {
	Order    order.State
	Stock    inventory.State
	Money    State
	Booked   int64 // taken from the card, by the ledger
	Resolved bool
	Stripe   intent
	Mail     map[string]letter
	story    string
}

func nameOf(data events.Payload) string {
	switch m := data.(type) {
	case provider.Reply:
		return fmt.Sprintf("the reply to %s (charged: %t, decline: %q)", m.Identity(), m.Charged, m.Decline)
	case provider.Call:
		return "the call " + m.Identity()
	}
	return fmt.Sprintf("%s %.8s", data.Kind().Type, events.New("", data).ID)
}

func (w *world) post(data events.Payload) {
	if data == nil {
		return
	}
	if _, sent := w.Mail[nameOf(data)]; !sent {
		w.Mail[nameOf(data)] = letter{data, onItsWay}
	}
}

// handle runs the production code of the message's reader.
func (w *world) handle(data events.Payload) (err error) {
	var out events.Payload
	switch data.(type) {
	case events.OrderCancelled, events.ReturnRefused:
	case events.OrderPlaced, events.OrderConfirmed, events.OrderReturned, events.ReleaseStock:
		var c inventory.Change
		c, err = inventory.Decide(w.Stock, data)
		if c.Reservation.Status != "" {
			w.Stock.Reservation = c.Reservation
		}
		out = c.Out
		w.Stock.Compensated = w.Stock.Compensated || c.ClaimToken
	case events.StockReserved, events.RefundPayment, events.ResolvePayment, events.RefundReturn, provider.Reply:
		var c Change
		c, err = Decide(w.Money, data)
		if c.Payment.Status != "" {
			w.Money.Payment = c.Payment
		}
		for _, entry := range c.Entries {
			if entry.Account == Card {
				w.Booked -= entry.Amount
			}
		}
		out = c.Out
		w.Money.Compensated = w.Money.Compensated || c.ClaimToken
		if c.call.Step != "" {
			w.post(c.call)
		}
	default:
		w.Order, out, err = order.Decide(w.Order, data, time.Time{})
	}
	w.post(out)
	if errors.Is(err, events.ErrRepeat) {
		return nil
	}
	return err
}

// end settles a call, after which no other reply to it is heard.
func (w *world) end(c provider.Call, f fate) {
	maps.DeleteFunc(w.Mail, func(_ string, l letter) bool {
		r, ok := l.data.(provider.Reply)
		return ok && r.Identity() == c.Identity()
	})
	w.Mail[nameOf(c)] = letter{w.Mail[nameOf(c)].data, f}
}

// moves offers each thing that can happen next.
func (w *world) moves(try func(what string, move func(*world) error)) {
	outside := []events.Payload{events.CancelOrder{ForOrder: theOrder}, order.Expired{ForOrder: theOrder}}
	for _, reference := range refunds[1:] {
		if w.Order.Status == order.Confirmed {
			outside = append(outside, events.ReturnOrder{Return: events.Return{ForOrder: theOrder, Reference: reference, Amount: "40"}})
		}
	}
	for _, data := range outside {
		try("handle "+nameOf(data), func(w *world) error { return w.handle(data) })
	}
	for _, name := range slices.Sorted(maps.Keys(w.Mail)) {
		switch l := w.Mail[name]; m := l.data.(type) {
		case provider.Reply:
			try("hear "+name, func(w *world) error { w.end(m.Call, handled); return w.handle(m) })
		case provider.Call:
			w.callMoves(m, l.Fate, try)
		default: // for one that is handled, this is a repeat under a new id
			try("handle "+name, func(w *world) error { w.Mail[name] = letter{m, handled}; return w.handle(m) })
		}
	}
}

func (w *world) callMoves(c provider.Call, f fate, try func(string, func(*world) error)) {
	switch name := nameOf(c); f {
	case handled:
	case onItsWay: // it is made again and again until a reply is heard, so the others are as good as lost
		for _, how := range []string{"make", "be refused", "be late with"} {
			try(how+" "+name, func(w *world) error {
				w.post(w.Stripe.answer(c, how == "be refused", how == "be late with"))
				return nil
			})
		}
		if c.Step == provider.Open || c.Step == provider.Collect || w.Stripe.Refunded[slices.Index(refunds, c.Credit.Reference)] == 0 { // a refund that succeeded is found
			try("dead-letter "+name, func(w *world) error {
				w.end(c, dead)
				if c.Step == provider.Reverse {
					w.post(events.RefundFailed{ForOrder: theOrder})
				}
				return nil
			})
		}
	case dead:
		try("redrive "+name, func(w *world) error {
			after := onItsWay
			if _, overtaken := Decide(w.Money, c); overtaken != nil {
				after = handled
			}
			w.end(c, after)
			return nil
		})
		c.Credit.Resolution = events.Resolution{As: events.WrittenOff}
		if c.Step == provider.Credit {
			try("write off "+name, func(w *world) error { return w.handle(events.RefundReturn{Credit: c.Credit}) })
		}
		if c.Step == provider.Reverse {
			try("write off "+name, func(w *world) error {
				w.Resolved = true
				return w.handle(events.ResolvePayment{Resolve: events.Resolve{ForOrder: theOrder, Resolution: c.Credit.Resolution}})
			})
		}
	}
}

func (w *world) check() error {
	quiet := !slices.ContainsFunc(slices.Collect(maps.Values(w.Mail)), func(l letter) bool { return l.Fate != handled })
	holds := w.Stripe.taken() != 0 || w.Stripe.Status == stripe.PaymentIntentStatusRequiresCapture
	tombstone := w.Order.Content.CustomerID == "" // cancelled before its card was known
	switch status := w.Order.Status; {
	case w.Stripe.taken() < 0:
		return errors.New("more was refunded than charged")
	case status == order.Confirmed && (w.Stripe.Status != stripe.PaymentIntentStatusSucceeded || w.Stripe.Refunded[0] != 0):
		return errors.New("a confirmed order is not paid for")
	case quiet && (status == order.Cancelling || status == order.ManualPending):
		return errors.New("the order will never end")
	case quiet && slices.ContainsFunc(w.Order.Returns, func(r order.Return) bool { return r.Status == order.Refunding }):
		return errors.New("a return will never end")
	case w.Resolved: // a person has answered for the card
	case status == order.Cancelled && holds && (quiet || !tombstone):
		return errors.New("a cancelled order holds money")
	case quiet && status != order.Pending && w.Booked != w.Stripe.taken(): // a pending order has its deadline to come
		return fmt.Errorf("the ledger has %d from the card, and Stripe %d", w.Booked, w.Stripe.taken())
	}
	return nil
}

func TestEveryInterleavingOfACardOrder(t *testing.T) {
	for name, card := range map[string]events.Card{"saved": {Customer: "cus_1", PaymentMethod: "pm_1"}, "authorised": {PaymentIntent: "pi_1"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var queue []*world // breadth first, so that the first failure has the shortest story
			for units := range int64(2) {
				w := &world{Mail: map[string]letter{}, Stock: inventory.State{Stock: map[events.SKU]inventory.Level{"s": {Available: units}}}}
				if card.Authorised() {
					w.Stripe.Status = stripe.PaymentIntentStatusRequiresCapture
				}
				placed := events.Order{OrderID: "A", CustomerID: "c", Currency: "GBP", Card: &card}
				placed.Lines = []events.Line{{SKU: "s", Quantity: 1, UnitPrice: "80"}}
				w.post(events.PlaceOrder{Order: placed})
				queue = append(queue, w)
			}
			seen, reached := map[string]bool{}, map[string]bool{}
			for ; len(queue) > 0; queue = queue[1:] {
				queue[0].moves(func(what string, move func(*world) error) {
					next := *queue[0]
					next.Mail, next.story = maps.Clone(next.Mail), next.story+"\n  "+what
					if err := errors.Join(move(&next), next.check()); err != nil {
						t.Fatalf("%v, after:%s", err, next.story)
					}
					if key, _ := json.Marshal(next); !seen[string(key)] {
						seen[string(key)] = true
						queue = append(queue, &next)
						reached[strings.TrimSpace(fmt.Sprint(next.Order.Status, " ", next.Order.Reason))] = true
						reached[fmt.Sprint(next.Stripe.Refunded)] = true
					}
				})
			}
			for _, want := range []string{"CONFIRMED", "CANCELLED payment_declined", "CANCELLED out_of_stock", "MANUAL_PENDING timed_out", "[8000 0 0]", "[0 4000 4000]"} {
				if !reached[want] {
					t.Errorf("no story came to %s", want)
				}
			}
			t.Logf("%d states", len(seen))
		})
	}
}
