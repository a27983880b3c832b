package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// Resolve ends the compensation that an order is stuck on, by a person's decision, and returns that step.
// The participant books it and replies as usual, so the order goes on to its next step.
// With a reference, it ends the refund of that return instead.
func (o *Ops) Resolve(ctx context.Context, id events.OrderID, ref events.Reference, as events.Settlement, note string, wait bool) (order.Step, error) {
	decision := events.Resolve{ForOrder: events.ForOrder{OrderID: id}, Resolution: events.Resolution{As: as, By: o.Actor, Note: note}}
	if err := decision.Validate(); err != nil {
		return "", UsageError{err}
	}
	all, err := o.participants(ctx)
	if err != nil {
		return "", err
	}
	f, h, at := o.trace(ctx, all, id, time.Second)
	switch {
	case f.services[order.Name].err != nil:
		return "", f.services[order.Name].err
	case f.order.Status == "":
		return "", fmt.Errorf("there is no order %q; `rondo order list --status MANUAL_PENDING` shows those that can be resolved", id)
	case ref != "":
		return o.resolveReturn(ctx, f, ref, decision.Resolution, wait)
	case f.order.Awaiting == "":
		return "", fmt.Errorf("order %q is %s, and awaits no compensation; for the refund of a return, add --ref", id, f.order.Status)
	case h.to == order.Name:
		return "", fmt.Errorf("the %s of order %q has been made, and only the reply is stuck; run: rondo order explain %s", f.order.Awaiting, id, positional(id))
	case f.services[h.to].err != nil:
		return "", f.services[h.to].err
	case at.place == Calling, f.order.Status != order.ManualPending && at.place != DeadLettered && at.place != GivenUp:
		return "", fmt.Errorf("the %s of order %q may still run: it is %s", f.order.Awaiting, id, at.words)
	}
	var send events.Payload = events.ResolveStock{Resolve: decision}
	if f.order.Awaiting == order.Refund {
		send = events.ResolvePayment{Resolve: decision}
	}
	if err := o.Send(ctx, send); err != nil {
		return "", err
	}
	superseded := slices.DeleteFunc(f.services[h.to].letters, func(l Letter) bool { return l.Type != h.kind() && l.Type != cardCall })
	if _, err = o.Abandon(ctx, superseded, resolved(decision.Resolution)); err != nil || !wait {
		return f.order.Awaiting, err
	}
	if err := o.AwaitApplied(ctx, h.to, []events.Payload{send}); err != nil {
		return f.order.Awaiting, err
	}
	return f.order.Awaiting, o.await(ctx, "Settling", 1, func(bool) (int64, string, error) {
		stored, err := o.ordersByID(ctx, []events.OrderID{id})
		if row := stored[id]; row.Awaiting == f.order.Awaiting || row.Status == order.Cancelling {
			return 1, "the order to move on; run: rondo order explain " + positional(id), err
		}
		return 0, "", err
	})
}

func (o *Ops) resolveReturn(ctx context.Context, f *facts, ref events.Reference, decision events.Resolution, wait bool) (order.Step, error) {
	r, q := f.order.Return(ref), f.services[payment.Name]
	if q.err != nil {
		return "", q.err
	}
	if f.returnHop(r).to != payment.Name {
		return "", fmt.Errorf("order %q has no return %q that waits for its refund", f.id, ref)
	}
	var superseded []Letter
	for _, l := range q.letters {
		d, err := o.Dossier(ctx, l)
		if err != nil {
			return "", err
		}
		var about struct { // a command, or a call to Stripe
			events.Return
			Credit events.Return `json:"credit"`
		}
		if json.Unmarshal(d.Record.Value, &about) == nil && cmp.Or(about.Reference, about.Credit.Reference) == ref && l.Status != Resolved && l.RedriveAt == nil {
			superseded = append(superseded, l)
		}
	}
	if superseded == nil {
		return "", fmt.Errorf("the refund of return %q may still run; see: rondo order explain %s", ref, positional(f.id))
	}
	r.Resolution = decision
	if err := o.Send(ctx, events.RefundReturn{Credit: r.Credit}); err != nil {
		return "", err
	}
	_, err := o.Abandon(ctx, superseded, resolved(decision))
	if err == nil && wait {
		_, err = o.AwaitReturn(ctx, r.Return)
	}
	return order.Refund, err
}
