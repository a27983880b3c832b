package ops

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// Story is one order's way across the services.
type Story struct {
	OrderID events.OrderID `json:"order_id"`
	Status  order.Status   `json:"status"`
	Reason  events.Reason  `json:"reason"`
	// Archived says that the order service's steps are in the archive, and not in the timeline.
	Archived bool   `json:"archived,omitempty"`
	Timeline []Step `json:"timeline"`
	// Unseen holds the error of each service that could not be read.
	Unseen   []string    `json:"unseen,omitempty"`
	WaitsFor events.Type `json:"waits_for,omitempty"`
	Place    Place       `json:"place,omitempty"`
	// Command would move the order on. It is empty if the order has ended or is moving.
	Command  string `json:"command,omitempty"`
	Sentence string `json:"sentence"`
}

// Explain tells where an order is and why, from whichever services it can reach.
func (o *Ops) Explain(ctx context.Context, id events.OrderID) (Story, error) {
	if err := (events.ForOrder{OrderID: id}).Validate(); err != nil {
		return Story{}, UsageError{err}
	}
	all, err := o.services(ctx, "")
	if err != nil {
		return Story{}, err
	}
	f, h, at := o.trace(ctx, all, id, 500*time.Millisecond)
	story := Story{OrderID: id, Status: f.order.Status, Reason: f.order.Reason, Archived: f.archived, Timeline: f.timeline(), Place: at.place, Command: at.command}
	for _, s := range all {
		if err := f.services[s.Name].err; err != nil {
			story.Unseen = append(story.Unseen, err.Error())
		}
	}
	name, state := "Order "+shellWord(id), string(f.order.Status)
	if f.order.Reason != "" {
		state += " (" + string(f.order.Reason) + ")"
	}
	if f.archived {
		state += " and archived"
	}
	switch nowhere := f.order.Status == "" && (at.place == Lost || at.place == Unseen); {
	case f.services[order.Name].err != nil:
		story.Sentence = name + " cannot be followed further, since the order service's database could not be read."
	case nowhere && len(story.Timeline) == 0:
		return story, fmt.Errorf("no service knows an order %q; `rondo order list` shows those that exist", id)
	case nowhere:
		story.Command = "rondo reconcile"
		story.Sentence = name + " is unknown to the order service. If its database was restored, run `rondo recover --consumer order`."
	case at.place == "":
		story.Sentence = name + " is " + state + ", and waits for nothing."
	default:
		if story.WaitsFor = h.kind(); state == "" {
			state = "not accepted yet"
		}
		story.Sentence = fmt.Sprintf("%s is %s and waits for %s, which is %s. ", name, state, short(h.kind()), at.words)
		switch {
		case at.command == "":
			story.Sentence += "It needs no help."
		case strings.HasSuffix(at.command, "-worker"):
			story.Sentence += "To move it, start: " + at.command
		default:
			story.Sentence += "To move it, run: " + at.command
		}
	}
	return story, nil
}
