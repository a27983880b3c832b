package shop

import (
	"context"
	"fmt"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// Stories tells where an order is, and why.
type Stories struct{ tools *admin.Tools }

// Story is one order's way across the services.
type Story struct {
	OrderID events.OrderID `json:"order_id"`
	Status  order.Status   `json:"status"`
	Reason  events.Reason  `json:"reason"`
	// Archived says that the order service's steps are in the archive, and not in the timeline.
	Archived bool         `json:"archived,omitempty"`
	Timeline []admin.Step `json:"timeline"`
	// Unseen holds the error of each service that could not be read.
	Unseen   []string    `json:"unseen,omitempty"`
	WaitsFor events.Type `json:"waits_for,omitempty"`
	Place    admin.Place `json:"place,omitempty"`
	// Problem is what keeps the order from moving, and Command is its remedy. Both
	// are empty if it has ended or is moving.
	Problem  admin.Problem `json:"problem,omitzero"`
	Command  string        `json:"command,omitempty"`
	Sentence string        `json:"sentence"`
	// Words and Closing are the two parts of the sentence. Closing is the command, if it ends with that.
	Words   string `json:"-"`
	Closing string `json:"-"`
}

// UnknownOrderError says that no service knows an order.
type UnknownOrderError struct{ ID events.OrderID }

func (e UnknownOrderError) Error() string {
	return fmt.Sprintf("no service knows an order %q; `rondo order list` shows those that exist", e.ID)
}

// Explain tells an order's story from whichever services it can reach.
func (s Stories) Explain(ctx context.Context, id events.OrderID) (Story, error) {
	if err := (events.ForOrder{OrderID: id}).Validate(); err != nil {
		return Story{}, admin.Usagef("%w", err)
	}
	all, err := allConsumers(ctx, s.tools)
	if err != nil {
		return Story{}, err
	}
	t := s.trace(ctx, all, id, 500*time.Millisecond)
	story := Story{
		OrderID: id, Status: t.order.Status, Reason: t.order.Reason, Archived: t.archived,
		Timeline: t.timeline(), Place: t.at.Place, Problem: t.at.Problem,
	}
	for _, c := range t.trail.Consumers {
		if c.Err != nil {
			story.Unseen = append(story.Unseen, c.Err.Error())
		}
	}
	name := "Order " + admin.ShellWord(id)
	nowhere := t.order.Status == "" && (t.at.Place == admin.Lost || t.at.Place == admin.Unseen)
	switch {
	case t.trail.Of(order.Name).Err != nil:
		story.Words = name + " cannot be followed further, since the order service's database could not be read."
	case nowhere && len(story.Timeline) == 0:
		return Story{}, UnknownOrderError{ID: id}
	case nowhere:
		story.Problem = admin.Problem{
			Kind: OrderUnknown, Consumer: order.Name, Cause: "unknown to the order service", Remedy: reconcile,
		}
		story.Words = name + " is unknown to the order service. " +
			"If its database was restored, run `rondo recover --consumer order`."
	case t.at.Place == "":
		story.Words = name + " is " + t.state() + ", and waits for nothing."
	default:
		story.WaitsFor = t.awaited.Type
		story.Words = fmt.Sprintf("%s is %s and waits for %s, which is %s. %s",
			name, t.state(), admin.ShortType(t.awaited.Type), t.at.Words, introduce(story.Problem))
		story.Closing = story.Problem.Remedy.Line()
	}
	story.Command = story.Problem.Remedy.Line()
	story.Sentence = story.Words + story.Closing
	return story, nil
}

func introduce(p admin.Problem) string {
	switch r := p.Remedy; {
	case p.Kind == StripeSettingsWrong:
		return r.Advice + " run: "
	case r.Command != "":
		return "To move it, run: "
	case r.Program != "":
		return "To move it, start: "
	}
	return "It needs no help."
}

func (f *facts) state() string {
	if f.order.Status == "" {
		return "not accepted yet"
	}
	state := string(f.order.Status)
	if f.order.Reason != "" {
		state += " (" + string(f.order.Reason) + ")"
	}
	if f.archived {
		state += " and archived"
	}
	return state
}

func explainCommand(id events.OrderID) string { return "rondo order explain " + admin.LastArgument(id) }
