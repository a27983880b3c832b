package toolbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// KeyReport is all that is known of a key.
type KeyReport struct {
	monitor.Explanation
	// Order is set if the key is an order of the shop. Its steps are in the report's timeline too.
	Order *saga.Story `json:"order,omitempty"`
	// Elsewhere says where to look if the key is a SKU or a customer's id.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Sentence sums it up. Only if Settled does it say that the key waits for nothing.
	Sentence string `json:"sentence"`
	Settled  bool   `json:"settled"`
}

// Explain explains one key.
func (tools *Tools) Explain(ctx context.Context, key string) (KeyReport, error) {
	general, err := tools.Tracer.Explain(ctx, key)
	if err != nil {
		return KeyReport{}, err
	}
	r := KeyReport{Explanation: general}
	story, err := tools.Stories.Explain(ctx, events.OrderID(key))
	if err == nil {
		r.addStory(story)
	} else if !isNoOrder(err) && !general.Failed {
		return KeyReport{}, err
	}
	if r.Order != nil {
		for i := range r.Waits {
			tools.Overview.Annotate(ctx, &r.Waits[i].Problem)
		}
	}
	if r.Order == nil && tools.HasSaga(ctx) {
		r.Elsewhere = tools.Books.Knows(ctx, key)
	}
	r.Settled = r.Explanation.Settled() && !r.orderWaits() && r.Known()
	r.Sentence = r.sumUp()
	return r, nil
}

func isNoOrder(err error) bool {
	_, unknown := errors.AsType[saga.UnknownOrderError](err)
	_, invalidID := errors.AsType[admin.UsageError](err)
	return unknown || invalidID || errors.Is(err, shop.ErrAbsent)
}

// addStory leaves out the story of a key that none of the shop's services has as an order.
func (r *KeyReport) addStory(story saga.Story) {
	added := slices.DeleteFunc(slices.Clone(story.Timeline), r.hasStep)
	if story.Status != "" || len(added) > 0 {
		r.Order = &story
		r.Waits = slices.DeleteFunc(r.Waits, saga.IsTraced)
		r.Timeline = monitor.Timeline(slices.Concat(added, r.Timeline))
		r.Unjournaled = slices.DeleteFunc(r.Unjournaled, func(name string) bool {
			tookAStep := slices.ContainsFunc(added, func(step monitor.Step) bool { return step.Service == name })
			return tookAStep || slices.Contains(shop.Participants(), name)
		})
	}
	// The story may have met a failure that the first look did not.
	if len(r.Unseen) == 0 {
		r.Unseen = append(r.Unseen, story.Unseen...)
	}
}

func (r *KeyReport) hasStep(step monitor.Step) bool {
	return slices.ContainsFunc(r.Timeline, func(s monitor.Step) bool {
		return s.At.Equal(step.At) && s.Service == step.Service && s.What == step.What
	})
}

// Known reports whether any trace of the key was found.
func (r KeyReport) Known() bool {
	return r.Order != nil || len(r.Timeline)+len(r.Waits)+len(r.Elsewhere) > 0
}

// orderWaits reports whether the key is an order that the saga has not finished with.
func (r KeyReport) orderWaits() bool {
	return r.Order != nil && (r.Order.Place != "" || r.Order.Status == "")
}

// NeedsHelp reports whether anything keeps the key from moving.
func (r KeyReport) NeedsHelp() bool { return r.Stuck() || r.Order != nil && r.Order.Problem.Kind != "" }

func (r KeyReport) sumUp() string {
	if r.orderWaits() || r.Order != nil && r.Settled {
		return r.Order.Sentence
	}
	key := admin.ShellWord(r.Key)
	subject := "Key " + key
	if r.Order != nil {
		subject = fmt.Sprintf("Order %s is %s, and", key, r.Order.Status)
	}
	switch {
	case len(r.Waits) > 0:
		return fmt.Sprintf("%s waits for %s.", subject, text.Count(len(r.Waits), "message"))
	case len(r.Unseen) > 0:
		return subject + " may still be waiting, as not everything could be seen."
	case !r.Known():
		return "No consumer has a trace of the key " + key + ". Keys are case-sensitive."
	}
	return subject + " waits for nothing."
}

// Notes say what the timeline leaves out.
func (r KeyReport) Notes() (all []string) {
	all = slices.Clone(r.Elsewhere)
	if len(r.Unjournaled) > 0 {
		all = append(all, "These consumers keep no journal, so what they did may be missing here: "+text.Join(r.Unjournaled)+".")
	}
	if len(r.Abridged) > 0 {
		all = append(all, "With only their newest steps here: "+text.Join(r.Abridged)+".")
	}
	return all
}
