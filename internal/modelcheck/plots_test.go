package modelcheck

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

// plot is what one exploration starts from.
type plot struct {
	units int64
	// returns are for order A, which then buys two units for the price of B's one. They are sent once it is confirmed.
	returns []events.Return
	// located spreads the units over two locations, and sends a van between them. Order A then buys two.
	located bool
	// alone leaves out order B, which makes room for returns that come at any moment.
	alone bool
	// steps has the ways of fraud and dispatch, if order A has a route. It is then alone.
	steps [2]way
	// options are those of fraud and dispatch on the route.
	options [2]string
	// extended has a person raise the limit of fraud, at any moment.
	extended bool
	// onlyRefusals leaves out a person's answer "done", if that makes too many states.
	onlyRefusals bool
	// unaware are the workers that know nothing of routes.
	unaware []service
	// deadLetters names those whose undo, or its reply, may be dead-lettered, if all at once make too many states.
	deadLetters []service
	// reaches are outcomes that some story must have, or the plot shows less than it claims.
	reaches []string
}

func (p plot) routed() bool { return p.steps[0] != 0 }

func (p plot) route() events.Route {
	route, _ := events.ParseRoute(fmt.Sprintf("inventory,fraud:1ms%s,payment,dispatch:1ms%s", p.options[0], p.options[1]), 0)
	return route
}

func (p plot) mayDie(l letter) bool {
	return p.deadLetters == nil || slices.Contains(p.deadLetters, undoer(l.Data))
}

// undoer returns whose compensation a message is part of.
func undoer(data events.Payload) service {
	switch m := failureOf(data).(type) {
	case events.UndoFailed:
		return fraud + service(slices.Index(route.Steps(), m.Step))
	case events.RefundFailed:
		return till
	}
	return stockroom
}

func (p plot) orderOf(who int) events.Order {
	line := events.Line{SKU: "s", Quantity: 1, UnitPrice: "80"}
	if who == 0 && (p.returns != nil || p.located) {
		line.Quantity, line.UnitPrice = 2, "40"
	}
	return events.Order{OrderID: ids[who].OrderID, CustomerID: "c", Currency: "GBP", Lines: []events.Line{line}}
}

func unitsBack(reference events.Reference, units int64) events.Return {
	return events.Return{ForOrder: ids[0], Reference: reference, Lines: []events.Item{{SKU: "s", Quantity: units}},
		Restock: true}
}

func moneyBack(reference events.Reference, amount events.Decimal) events.Return {
	return events.Return{ForOrder: ids[0], Reference: reference, Amount: amount}
}

var plots = map[string]plot{
	"the last unit": {units: 1, reaches: []string{"CANCELLED out_of_stock"}},
	"one balance":   {units: 2, reaches: []string{"CANCELLED payment_declined"}},
	"two locations and a van": {
		units: 2, located: true, deadLetters: []service{stockroom},
		reaches: []string{
			"A SOLD [{default [{s 1}]} {leeds [{s 1}]}]", "A RELEASED [{default [{s 1}]} {leeds [{s 1}]}]", "A SOLD [{leeds [{s 2}]}]",
			"B SOLD [{default [{s 1}]}]", "B SOLD [{leeds [{s 1}]}]", "default had 0 available", "CANCELLED out_of_stock",
		},
	},
	"returns that race": {
		units: 2, alone: true, returns: []events.Return{unitsBack("one", 1), unitsBack("other", 1),
			unitsBack("both", 2), moneyBack("one", "50")},
		reaches: []string{
			"the order is PENDING, not CONFIRMED", `returns would come to 3 of "s", and 2 were sold`,
			"only GBP 40.00 is left to refund",
			"RETURNED GBP 80.00", "RETURNED GBP 30.00", "WRITTEN_OFF", "2 restocked",
		},
	},
	"a return pays for the next order": {
		units: 2, returns: []events.Return{unitsBack("one", 1), unitsBack("both", 2), moneyBack("money", "50")},
		reaches: []string{"both sold"},
	},
	"an endpoint before payment": {
		units: 1, steps: [2]way{overHTTP, inGo}, deadLetters: []service{fraud},
		reaches: []string{
			"CANCELLED out_of_stock", "CANCELLED payment_declined", "fraud refused", "fraud timed_out", "dispatch refused",
			"a step written off", "a do after its undo", "a do that a refusal overtook", "an answer before the join",
		},
	},
	"an endpoint after payment": {
		units: 1, steps: [2]way{inGo, overHTTP}, deadLetters: []service{dispatch},
		reaches: []string{"fraud refused", "dispatch refused", "dispatch timed_out", "a do after its undo"},
	},
	"steps by hand": {
		units: 1, steps: [2]way{byHand, byHand}, deadLetters: []service{fraud, till, dispatch},
		reaches: []string{"fraud refused", "dispatch timed_out", "an answer before the join", "an answer too late"},
	},
	"an endpoint that may fail": {
		units: 1, steps: [2]way{overHTTP, inGo}, options: [2]string{":continue"}, onlyRefusals: true, deadLetters: []service{},
		reaches: []string{"confirmed unchecked", "unchecked while its worker is down", "a late refusal cancels", "a late success is undone", "a refusal after the pivot"},
	},
	"a check that may fail and holds nothing": {
		units: 1, steps: [2]way{overHTTP, inGo}, options: [2]string{":continue:no-undo"}, onlyRefusals: true, deadLetters: []service{},
		reaches: []string{"confirmed unchecked", "a late refusal cancels"},
	},
	"a last step that may fail, and a limit that is extended": {
		units: 1, steps: [2]way{byHand, byHand}, options: [2]string{":no-undo", ":continue"}, extended: true, deadLetters: []service{},
		reaches: []string{"confirmed unchecked", "a limit extended", "fraud timed_out"},
	},
	"inventory drops the route": {
		units: 1, steps: [2]way{byHand, inGo}, unaware: []service{stockroom}, deadLetters: []service{fraud},
		reaches: []string{"a vetoed order charged", "CANCELLED payment_declined"},
	},
	"payment acts too early": {
		units: 1, steps: [2]way{byHand, inGo}, unaware: []service{till}, deadLetters: []service{stockroom},
		reaches: []string{"a vetoed order charged", "CANCELLED payment_declined"},
	},
}

func TestEveryInterleavingKeepsThePromises(t *testing.T) {
	for name, p := range plots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			x := &explorer{plot: p}
			if err := x.run(); err != nil {
				t.Fatal(err)
			}
			reached := x.outcomes()
			always := []string{"CONFIRMED ", "CANCELLED requested", "CANCELLED timed_out"}
			if p.deadLetters == nil || len(p.deadLetters) > 0 {
				always = append(always, "MANUAL_PENDING requested")
			}
			for _, want := range append(always, p.reaches...) {
				if !reached[want] {
					t.Errorf("no story came to %q", want)
				}
			}
			t.Logf("%d states", len(x.worlds))
		})
	}
}

func (x *explorer) outcomes() map[string]bool {
	reached := map[string]bool{}
	for _, o := range x.orders.values {
		reached[string(o.Status)+" "+string(o.Reason)] = true
		for _, r := range o.Returns {
			reached[r.Refusal] = true
			reached[string(r.Status)+" "+r.Refund.String()] = true
			reached[string(r.Resolution.As)] = true
		}
	}
	for _, s := range x.stocks.values {
		s.noteLocations(reached)
		reached[fmt.Sprint(restocked(s.Reservations[0]), " restocked")] = true
		if s.Reservations[0].Status == inventory.Sold && s.Reservations[1].Status == inventory.Sold {
			reached["both sold"] = true
		}
	}
	for b := range x.judged {
		x.noteSteps(b, reached)
	}
	return reached
}

func (x *explorer) noteSteps(b books, reached map[string]bool) {
	note := func(outcome string, holds bool) { reached[outcome] = reached[outcome] || holds }
	o, paid := x.orders.values[b.orders[0]], x.moneys.values[b.money].Payments[0]
	note(fmt.Sprintf("%s %s", o.CausedBy, o.Reason), o.Status == order.Cancelled)
	note("a vetoed order charged", o.CausedBy == fraud.name() && o.Reason == events.Refused && paid.Refunded > 0)
	for i, id := range b.steps {
		s := x.stepStates.values[id]
		succeeded, refused := s.said(events.StepSucceeded{}), s.said(events.StepRefused{})
		answer := events.Answer{ForStep: events.ForStep{Step: route.Steps()[i]}, Done: true}
		unchecked := slices.Contains(o.Unchecked, answer.Step)
		note("confirmed unchecked", unchecked && o.Status == order.Confirmed)
		note("unchecked while its worker is down", unchecked && o.Status == order.Confirmed && s.Record.Status == "")
		note("a late refusal cancels", unchecked && refused && o.Status == order.Cancelled && o.Reason == events.Refused)
		note("a late success is undone", unchecked && s.Verdict == step.Succeeded && s.Undone && o.Status == order.Cancelled)
		note("a refusal after the pivot", unchecked && refused && o.Status == order.Confirmed)
		note("a limit extended", s.Record.LimitMillis > 0 && s.Timer)
		note("a step written off", s.Record.Resolution.As != "")
		note("a do after its undo", s.Undone && s.DoAsked && s.Verdict == "")
		note("a do that a refusal overtook", refused && s.Verdict == step.Succeeded)
		note("an answer before the join", s.Record.Early != nil)
		note("an answer too late", succeeded && o.FateOf(answer) == events.TooLate)
	}
}
