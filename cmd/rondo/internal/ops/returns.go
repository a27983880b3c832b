package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// Return sends a return that fits its order as it stands, and reports whether it was new.
// One that is refused here does not use up its reference.
func (o *Ops) Return(ctx context.Context, r events.Return) (fresh bool, _ error) {
	if err := r.Validate(); err != nil {
		return false, UsageError{err}
	}
	s, err := o.service(ctx, order.Name)
	if err != nil {
		return false, err
	}
	f := o.gather(ctx, []service{s}, r.OrderID)
	next, out, err := order.Decide(f.order, events.ReturnOrder{Return: r}, time.Time{})
	if err = cmp.Or(f.services[order.Name].err, err, refusal(next.Return(r.Reference))); err != nil || out == nil {
		return false, err
	}
	return true, o.Send(ctx, events.ReturnOrder{Return: r})
}

func refusal(r order.Return) error {
	if r.Status != order.Refused {
		return nil
	}
	return fmt.Errorf("return %q is refused: %s", r.Reference, r.Refusal)
}

// AwaitReturn waits until a return is refunded and restocked. It fails if that is refused, or left to a person.
func (o *Ops) AwaitReturn(ctx context.Context, sent events.Return) (r order.Return, _ error) {
	var failure error
	err := o.await(ctx, "Returning", 1, func(thorough bool) (int64, string, error) {
		all, err := o.participants(ctx)
		if err != nil {
			return 1, "", err
		}
		f := o.gather(ctx, all, sent.OrderID)
		r = f.order.Return(sent.Reference)
		h := f.returnHop(r)
		if r.Status == "" {
			h = hop{to: order.Name, data: events.ReturnOrder{Return: sent}}
		} else if h.data == nil {
			if failure = refusal(r); failure == nil && r.Digest != sent.Digest() {
				failure = fmt.Errorf("return %q was made with other content", r.Reference)
			}
			return 0, "", nil
		}
		if at := f.held(h); at.place == DeadLettered {
			failure = fmt.Errorf("%s is %s. To move it, run: %s", short(h.kind()), at.words, at.command)
			return 0, "", nil
		}
		if thorough {
			return 1, short(h.kind()) + " to " + h.to + " (" + o.idle(ctx, h.to) + ")", nil
		}
		return 1, "the return", nil
	})
	return r, errors.Join(err, failure)
}
