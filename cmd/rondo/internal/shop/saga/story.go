// Package saga follows an order across its participants, and carries out what a person decides about it.
package saga

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// Stories tells where an order is, and why.
type Stories struct{ Tools *general.Tools }

// Story is one order's way across the services.
type Story struct {
	OrderID events.OrderID `json:"order_id"`
	Status  order.Status   `json:"status"`
	Reason  events.Reason  `json:"reason"`
	// Step is the one that refused or timed out, if one did. Cause is why it refused.
	Step  events.StepName `json:"step,omitempty"`
	Cause string          `json:"cause,omitempty"`
	Route []Stage         `json:"route,omitempty"`
	// Allocation is where inventory reserved its stock, in a shop with several locations.
	Allocation events.Allocation `json:"allocation,omitempty"`
	// Archived says that the order service's steps are in the archive, and not in the timeline.
	Archived bool           `json:"archived,omitempty"`
	Timeline []monitor.Step `json:"timeline"`
	// Unseen says what could not be seen. Unless it is empty, the order may wait for more.
	Unseen   []string      `json:"unseen,omitempty"`
	WaitsFor events.Type   `json:"waits_for,omitempty"`
	Place    monitor.Place `json:"place,omitempty"`
	// Waits is what else any consumer has left to do for the order.
	Waits []monitor.Wait `json:"waits,omitempty"`
	// Cases are the refunds and disputes that Stripe told of.
	Cases []shop.Case `json:"cases,omitempty"`
	// Decisions are what people decided about it.
	Decisions []admin.Decision `json:"decisions,omitempty"`
	// Settled says that every consumer is known to have finished with it.
	Settled bool `json:"settled"`
	// Problem is what keeps the order from moving, and Command is its remedy. Both
	// are empty if it has ended or is moving.
	Problem  admin.Problem `json:"problem,omitzero"`
	Command  string        `json:"command,omitempty"`
	Options  []Option      `json:"options,omitempty"`
	Sentence string        `json:"sentence"`
	// Words and Closing are the two parts of the sentence. Closing is the command, if it ends with that.
	Words   string `json:"-"`
	Closing string `json:"-"`
}

// IsDecided reports whether a decision on the same subject waits or was taken.
func (s Story) IsDecided(like events.Decided) bool { return anyStands(s.Decisions, like) }

// UnknownOrderError says that no service knows an order.
type UnknownOrderError struct {
	ID events.OrderID
	// OtherKey says that some consumer knows the id as another key, such as a SKU or a customer.
	OtherKey bool
}

func (e UnknownOrderError) Error() string {
	if e.OtherKey {
		return fmt.Sprintf("no service knows an order %q, but something else has that key; run: rondo explain %s",
			e.ID, admin.LastArgument(e.ID))
	}
	return fmt.Sprintf("no service knows an order %q; `rondo order list` shows those that exist", e.ID)
}

// Explain tells an order's story from whichever services it can reach.
func (s Stories) Explain(ctx context.Context, id events.OrderID) (Story, error) {
	if err := (events.ForOrder{OrderID: id}).Validate(); err != nil {
		return Story{}, admin.Usagef("%w", err)
	}
	all, err := shop.AllConsumers(ctx, s.Tools)
	if err != nil {
		return Story{}, err
	}
	t := s.trace(ctx, all, id, 500*time.Millisecond)
	if t.isUnknown() && !t.hasTraces() {
		return Story{}, UnknownOrderError{ID: id, OtherKey: len(t.timeline())+len(t.trail.Waits()) > 0}
	}
	story := Story{
		OrderID: id, Status: t.order.Status, Reason: t.order.Reason, Step: t.order.CausedBy, Cause: t.order.Cause,
		Route: t.stages(), Archived: t.order.Archived, Timeline: t.timeline(), Options: t.options(),
		Allocation: t.stock.Reservation.Allocation, Cases: t.cases, Decisions: t.decisions(),
	}
	if story.Waits, story.Unseen, err = s.elsewhere(ctx, t); err != nil {
		return Story{}, err
	}
	overview := Overview(s)
	overview.Annotate(ctx, &t.at.Problem)
	for i := range story.Waits {
		overview.Annotate(ctx, &story.Waits[i].Problem)
	}
	t.tell(&story)
	story.Command = story.Problem.Remedy.Line()
	story.Sentence = story.Words + story.Closing
	return story, nil
}

// isUnknown reports whether the order service has neither the order nor a command to place it.
func (t trace) isUnknown() bool {
	return t.sees(order.Name) && t.order.Status == "" && (t.at.Place == monitor.Lost || t.at.Place == monitor.Unseen)
}

// hasTraces reports whether the key is known to be meant as an order's id.
func (f *facts) hasTraces() bool {
	if f.isForgotten() {
		return true
	}
	for _, h := range f.trail.Consumers {
		aboutOrder := func(l deadletter.Summary) bool {
			return h.Name == order.Name || shop.SubjectOf(l.Type) == shop.AboutOrder
		}
		if slices.ContainsFunc(h.Letters, aboutOrder) {
			return true
		}
	}
	return false
}

// isForgotten reports whether a participant has acted on an order that the order service lacks.
func (f *facts) isForgotten() bool {
	actedOn := f.stock.Reservation.Status != "" || f.money.Payment.Status != "" || len(f.notices) > 0
	return f.order.Status == "" && actedOn
}

// elsewhere returns what waits beside the saga's own message, and what could not be seen. Only
// when that message does not explain the order does it take the time to search all the topics.
func (s Stories) elsewhere(ctx context.Context, t trace) (waits []monitor.Wait, unseen []string, _ error) {
	waits = t.trail.Waits()
	if t.at.Place == "" || t.at.Place == monitor.Unseen || t.at.Place == AwaitingAnswer {
		general, err := s.Tools.Tracer.Explain(ctx, string(t.id))
		if err != nil {
			return nil, nil, err
		}
		waits, unseen = general.Waits, general.Unseen
	}
	for _, h := range t.trail.Consumers {
		isTold := slices.ContainsFunc(unseen, func(line string) bool { return isAbout(line, h.Name) })
		if h.Err != nil && !isTold {
			unseen = append(unseen, text.Safe(h.Err.Error(), 400))
		}
	}
	waits = slices.DeleteFunc(waits, t.accountsFor)
	for i, wait := range waits {
		waits[i] = t.unlessHopeless(wait)
	}
	return waits, unseen, nil
}

// accountsFor reports whether a wait is the one that was traced, or the timer of a step's limit.
func (t trace) accountsFor(w monitor.Wait) bool {
	if w.Type == (step.Expired{}).Kind().Type {
		return w.Place == monitor.OnTimer && (w.Problem.Kind == "" || t.at.Place == AwaitingAnswer)
	}
	if t.order.Status != "" && IsTraced(w) {
		return true
	}
	holder := t.awaited.To
	if w.Place == monitor.InOutbox {
		holder = t.awaited.From
	}
	return w.Place == t.at.Place && w.Consumer == holder && w.Type == t.awaited.Type
}

// IsTraced reports whether a skipped record is one of the saga's own. The participants' tables tell whether it is still lacking, as it may have been sent again.
func IsTraced(w monitor.Wait) bool {
	fromOutside := shop.IsAmong(w.Type, []events.Payload{events.PlaceOrder{}, events.CancelOrder{}, events.ReturnOrder{}})
	sagas := slices.Contains(shop.Participants(), w.Consumer) || strings.HasPrefix(string(w.Type), "rondo.step.")
	return w.Place == monitor.Lost && shop.SubjectOf(w.Type) == shop.AboutOrder && sagas && !fromOutside
}

// unlessHopeless advises against the redrive of a stray letter that contradicts an order which has ended.
func (t trace) unlessHopeless(w monitor.Wait) monitor.Wait {
	if w.Letter == "" || !t.hasEnded() || t.trail.Of(w.Consumer) == nil {
		return w
	}
	for _, letter := range t.trail.Of(w.Consumer).Letters {
		if letter.ID.String() == w.Letter && letter.Class == deadletter.Contradiction {
			w.Problem.Remedy = admin.Task{Verb: admin.AbandonOne, Letter: w.Letter, Flags: "--reason contradicts-the-order"}.Remedy()
		}
	}
	return w
}

func (f *facts) hasEnded() bool {
	return f.order.Status == order.Confirmed || f.order.Status == order.Cancelled
}

func explainCommand(id events.OrderID) string { return "rondo order explain " + admin.LastArgument(id) }
