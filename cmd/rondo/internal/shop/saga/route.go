package saga

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

// Stage is how far an order has come with one participant on its route.
type Stage struct {
	Name  events.StepName  `json:"name"`
	State order.StageState `json:"state"`
	// Due is when a step's limit ends, during its turn.
	Due    *time.Time      `json:"due,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	// Cause is why a step refused.
	Cause string `json:"cause,omitempty"`
}

// stages is nil for an order without steps.
func (f *facts) stages() (all []Stage) {
	for _, stage := range f.order.Route {
		s := Stage{Name: stage.Name, State: f.order.StageOf(stage.Name), Result: f.order.Results[stage.Name]}
		if (s.State == order.StageUndone || s.State == order.StageToUndo || s.State == order.StageNoUndo) && f.neverRan(stage.Name) {
			s.State = order.StageNotReached
		}
		if s.State == order.StageInTurn {
			s.Due = f.order.TurnDue
		}
		if stage.Name == f.order.CausedBy {
			s.Cause = f.order.Cause
		}
		all = append(all, s)
	}
	return all
}

// neverRan reports whether a participant is known to have done nothing for the order.
func (f *facts) neverRan(name events.StepName) bool {
	switch {
	case slices.Contains(f.order.Succeeded, name):
		return false
	case !f.sees(string(name)):
		before := f.order.Route.Before(name)
		return len(before) > 0 && slices.Contains(before, f.order.SaidNo())
	case name == events.Inventory:
		return f.stock.Reservation.Items == nil
	case name == events.Payment:
		return f.money.Payment.Status == "" || f.money.Payment.Status == payment.Void
	}
	return f.steps[name].Due.IsZero()
}

// forward returns the message that a pending order with steps waits for: the one
// that the first participant without a success lacks, or else the news that the order lacks.
func (f *facts) forward(placed events.OrderPlaced) hop {
	for _, name := range placed.Route.Names() {
		sent, done := f.outcome(name, placed)
		switch {
		case !done:
			return f.inputOf(name, placed)
		case isSuccess(sent):
			continue
		case sent.Kind().Topic != "":
			return f.reply(name, order.Name, sent, placed)
		case name.IsStep() && f.order.Turn() != name: // the order takes no answer until it knows whose turn it is
			return f.successOf(f.order.Turn(), order.Name, placed)
		}
		return f.reply(name, string(name), sent, placed)
	}
	return f.successOf(f.order.Turn(), order.Name, placed)
}

func isSuccess(sent events.Payload) bool {
	return shop.IsAmong(sent.Kind().Type, []events.Payload{
		events.StockReserved{}, events.PaymentCaptured{}, events.StepSucceeded{}, events.StepSkipped{},
	})
}

// outcome is a participant's answer to the order. For one that cannot be seen, it takes the order service's word.
func (f *facts) outcome(name events.StepName, placed events.OrderPlaced) (sent events.Payload, done bool) {
	if slices.Contains(f.order.Unchecked, name) {
		return f.order.Skipping(name), true
	}
	if f.sees(string(name)) || !slices.Contains(f.order.Succeeded, name) {
		return f.answerOf(name, placed)
	}
	switch name {
	case events.Inventory:
		return inventory.State{Reservation: inventory.Reservation{Status: inventory.Reserved}}.Answer(placed)
	case events.Payment:
		return payment.State{Payment: payment.Payment{Status: payment.Captured}}.Answer(placed)
	}
	return placed.Success(name, f.order.Results[name]), true
}

// inputOf returns the message that a participant lacks for its turn, when all before it have succeeded.
func (f *facts) inputOf(name events.StepName, placed events.OrderPlaced) hop {
	lacking := f.steps[name].Missing()
	if name == events.Payment {
		before := placed.Route.Before(name)
		lacking = before[len(before)-1:]
	}
	if len(lacking) > 0 {
		return f.successOf(lacking[0], string(name), placed)
	}
	h := f.announced(placed)
	h.To = string(name)
	return h
}

func (f *facts) successOf(name events.StepName, to string, placed events.OrderPlaced) hop {
	sent, _ := f.outcome(name, placed)
	if _, skipped := sent.(events.StepSkipped); skipped {
		name = order.Name
	}
	return f.reply(name, to, sent, placed)
}

// awaitsAnswer reports whether it is a step's turn, and nothing but a person or another system can end it.
func (f *facts) awaitsAnswer() bool {
	turn := f.order.Turn()
	return turn.IsStep() && f.steps[turn].Status == step.Waiting
}

// takesAnswer reports whether an answer would reach a step that is in its turn, for all that can be seen.
func (f *facts) takesAnswer() bool {
	turn := f.order.Turn()
	return f.awaitsAnswer() || turn.IsStep() && f.steps[turn].Status == step.Doing
}
