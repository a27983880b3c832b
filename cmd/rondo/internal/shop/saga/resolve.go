package saga

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// Resolver ends, by a person's decision, a compensation or a refund that can never run.
type Resolver struct {
	Tools   *general.Tools
	Orders  shop.Orders
	Stories Stories
	Returns Returns
}

// Decision is what a person has decided about an order.
type Decision struct {
	Order events.OrderID
	// Return, if set, names the return whose refund is meant, instead of the order's compensation.
	Return events.Reference
	As     events.Settlement
	Note   string
	// StopCalls first withdraws the order's calls to the card provider, if they fail for the payment worker's settings.
	StopCalls bool
	Wait      bool
}

// Resolve sends a decision. The participant books it and replies as usual, so the order goes on to its next step.
// It returns the decision if that was sent, even with an error.
func (r Resolver) Resolve(ctx context.Context, d Decision) (admin.Decision, error) {
	resolve := events.Resolve{
		ForOrder:   events.ForOrder{OrderID: d.Order},
		Resolution: events.Resolution{As: d.As, By: r.Tools.Actor, Note: d.Note},
	}
	if err := resolve.Validate(); err != nil {
		return admin.Decision{}, admin.Usagef("%w", err)
	}
	t := r.trace(ctx, d.Order)
	if err := t.requireOrder(); err != nil {
		return admin.Decision{}, err
	}
	if d.Return != "" {
		return r.resolveReturn(ctx, t.facts, d, resolve.Resolution)
	}
	t, err := r.requireStuck(ctx, t, d.StopCalls)
	if err != nil {
		return admin.Decision{}, err
	}
	made, err := r.settle(ctx, t.awaited.To, resolutionOf(t.order.Awaiting, resolve), resolve.Resolution, t.lettersOf(t.awaited), d.Wait)
	if err != nil || !d.Wait {
		return made, err
	}
	return made, r.awaitPast(ctx, t.id, t.order.Awaiting)
}

func (r Resolver) trace(ctx context.Context, id events.OrderID) trace {
	return r.Stories.trace(ctx, r.Tools.Describe(ctx, shop.Participants()...), id, time.Second)
}

// requireStuck fails unless the compensation that the order awaits cannot run, if need be by stopping its calls.
func (r Resolver) requireStuck(ctx context.Context, t trace, stopCalls bool) (trace, error) {
	if t.order.Awaiting != order.Refund || !t.lacksProvider(t.awaited) {
		return t, t.checkStuck()
	}
	if !stopCalls {
		return t, fmt.Errorf("the refund of order %q may still run, once the payment worker has the right settings for %s. "+
			"If it must not, look the order up at %[2]s, settle it there, and add --stop-calls", t.id, t.provider())
	}
	if err := r.stopCalls(ctx, t.id); err != nil {
		return t, err
	}
	if t = r.trace(ctx, t.id); t.order.Awaiting != order.Refund || t.money.Compensated {
		return t, fmt.Errorf("the refund of order %q has just been made after all, so nothing was changed", t.id)
	}
	return t, t.checkStuck()
}

// checkStuck fails unless the order awaits a compensation that will not run by itself.
func (t trace) checkStuck() error {
	step := t.order.Awaiting
	if step == "" {
		return fmt.Errorf("order %q is %s, and awaits no compensation; for the refund of a return, add --ref",
			t.id, t.order.Status)
	}
	if t.awaited.To == order.Name {
		return fmt.Errorf("the %s of order %q has been made, and only the reply is stuck; run: %s",
			Compensation(step), t.id, explainCommand(t.id))
	}
	if err := t.trail.Of(t.awaited.To).Err; err != nil {
		return err
	}
	dead := t.order.Status == order.ManualPending || slices.Contains([]monitor.Place{monitor.DeadLettered, monitor.GivenUp, monitor.Deciding}, t.at.Place)
	withdrawn := t.at.Place == monitor.Lost && t.awaited.IsCall()
	if !dead && !withdrawn || t.at.Place == monitor.Calling {
		return fmt.Errorf("the %s of order %q may still run: it is %s", Compensation(step), t.id, t.at.Words)
	}
	return nil
}

// settle sends a decision, and closes the letters that it takes the place of, so that no one redrives them meanwhile.
func (r Resolver) settle(
	ctx context.Context, participant string, command events.Payload, by events.Resolution, superseded []deadletter.Summary, wait bool,
) (admin.Decision, error) {
	made, err := r.Tools.Decisions.Make(ctx, participant, command)
	if err != nil {
		return made, err
	}
	if _, err := r.Tools.Letters.Abandon(ctx, pg.Column(superseded, deadletter.Summary.Pick), shop.Resolved(by)); err != nil || !wait {
		return made, err
	}
	return made, r.Tools.Decisions.Await(ctx, made)
}

func resolutionOf(step order.Step, resolve events.Resolve) events.Payload {
	switch step {
	case order.Refund:
		return events.ResolvePayment{Resolve: resolve}
	case order.Release:
		return events.ResolveStock{Resolve: resolve}
	}
	return events.ResolveStep{Resolve: resolve, Step: step.Participant()}
}

// Compensation names what an order awaits while it is being cancelled, as in "refund" or "undo of fraud".
func Compensation(step order.Step) string {
	if step.Participant().IsStep() {
		return "undo of " + string(step)
	}
	return string(step)
}

// awaitPast waits until an order has ended, or is stuck on a later step.
func (r Resolver) awaitPast(ctx context.Context, id events.OrderID, step order.Step) error {
	return r.Tools.Waiter.Await(ctx, "Settling", 1, func(bool) (admin.Remaining, error) {
		stored, err := r.Orders.ByID(ctx, id)
		if stored[id].Awaiting == step || stored[id].Status == order.Cancelling {
			return admin.Remaining{Count: 1, What: "the order to move on; run: " + explainCommand(id)}, err
		}
		return admin.Remaining{}, err
	})
}

func (r Resolver) resolveReturn(ctx context.Context, f *facts, d Decision, by events.Resolution) (admin.Decision, error) {
	if err := f.trail.Of(payment.Name).Err; err != nil {
		return admin.Decision{}, err
	}
	stuck := f.order.Return(d.Return)
	h, open := f.follow(stuck.Announcement())
	if !open || h.To != payment.Name {
		return admin.Decision{}, fmt.Errorf("order %q has no return %q that waits for its refund", f.id, d.Return)
	}
	superseded := f.deadRefunds(h)
	if len(superseded) == 0 {
		return admin.Decision{}, fmt.Errorf("the refund of return %q may still run; see: %s", d.Return, explainCommand(f.id))
	}
	stuck.Resolution = by
	made, err := r.settle(ctx, payment.Name, stuck.Announcement(), by, superseded, d.Wait)
	if err == nil && d.Wait {
		_, err = r.Returns.Await(ctx, stuck.Return)
	}
	return made, err
}

// deadRefunds returns payment's letters for a return's refund, apart from those that are being redriven.
func (f *facts) deadRefunds(refund hop) []deadletter.Summary {
	return slices.DeleteFunc(f.lettersOf(refund), func(l deadletter.Summary) bool { return l.RedriveAt != nil })
}

// ReturnIn returns the return that a command, or a call to the card provider, is about.
func ReturnIn(value []byte) events.Reference {
	var about struct {
		events.Return
		Credit events.Return `json:"credit"`
	}
	if json.Unmarshal(value, &about) != nil {
		return ""
	}
	return cmp.Or(about.Reference, about.Credit.Reference)
}
