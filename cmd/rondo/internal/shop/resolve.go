package shop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/store/calls"
)

// Resolver ends, by a person's decision, a compensation or a refund that can never run.
type Resolver struct {
	tools   *admin.Tools
	orders  Orders
	stories Stories
	returns Returns
}

// Decision is what a person has decided about an order.
type Decision struct {
	Order events.OrderID
	// Return, if set, names the return whose refund is meant, instead of the order's compensation.
	Return events.Reference
	As     events.Settlement
	Note   string
	// StopCalls first withdraws the order's calls to Stripe, if they fail for the payment worker's settings.
	StopCalls bool
	Wait      bool
}

// Resolve sends a decision, and returns the step that it ends.
// The participant books it and replies as usual, so the order goes on to its next step.
func (r Resolver) Resolve(ctx context.Context, d Decision) (order.Step, error) {
	resolve := events.Resolve{
		ForOrder:   events.ForOrder{OrderID: d.Order},
		Resolution: events.Resolution{As: d.As, By: r.tools.Actor, Note: d.Note},
	}
	if err := resolve.Validate(); err != nil {
		return "", admin.Usagef("%w", err)
	}
	t := r.stories.trace(ctx, r.tools.Describe(ctx, Participants()...), d.Order, time.Second)
	if err := t.requireOrder(); err != nil {
		return "", err
	}
	if d.Return != "" {
		return r.resolveReturn(ctx, t.facts, d, resolve.Resolution)
	}
	if err := r.requireStuck(ctx, t, d.StopCalls); err != nil {
		return "", err
	}
	return r.resolveCompensation(ctx, t, resolve, d.Wait)
}

// requireStuck fails unless the compensation that the order awaits cannot run, if need be by stopping its calls.
func (r Resolver) requireStuck(ctx context.Context, t trace, stopCalls bool) error {
	if t.order.Awaiting != order.Refund || !t.lacksStripe(t.awaited) {
		return t.checkStuck()
	}
	if !stopCalls {
		return fmt.Errorf("the refund of order %q may still run, once the payment worker has the right Stripe settings. "+
			"If it must not, look the order up at Stripe, settle it there, and add --stop-calls", t.id)
	}
	return r.stopCalls(ctx, t.id)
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
	dead := t.order.Status == order.ManualPending || t.at.Place == admin.DeadLettered || t.at.Place == admin.GivenUp
	withdrawn := t.at.Place == admin.Lost && t.awaited.IsCall()
	if !dead && !withdrawn || t.at.Place == admin.Calling {
		return fmt.Errorf("the %s of order %q may still run: it is %s", Compensation(step), t.id, t.at.Words)
	}
	return nil
}

func (r Resolver) resolveCompensation(
	ctx context.Context, t trace, resolve events.Resolve, wait bool,
) (order.Step, error) {
	step, participant := t.order.Awaiting, t.awaited.To
	command := resolutionOf(step, resolve)
	if err := r.tools.Sender.Send(ctx, participant, command); err != nil {
		return "", err
	}
	if err := r.note(ctx, t.id, "the "+Compensation(step), resolve.Resolution); err != nil {
		return step, err
	}
	var superseded []deadletter.Pick
	for _, letter := range t.trail.Of(participant).Letters {
		if letter.Type == t.awaited.Type || letter.Topic == calls.Topic {
			superseded = append(superseded, letter.Pick())
		}
	}
	if _, err := r.tools.Letters.Abandon(ctx, superseded, resolved(resolve.Resolution)); err != nil || !wait {
		return step, err
	}
	if t.sees(participant) {
		if err := r.tools.Sender.AwaitApplied(ctx, participant, command); err != nil {
			return step, err
		}
	}
	return step, r.awaitPast(ctx, t.id, step)
}

func (r Resolver) note(ctx context.Context, id events.OrderID, what string, by events.Resolution) error {
	action := "settled outside"
	if by.As == events.WrittenOff {
		action = "wrote off"
	}
	return r.tools.Deeds.Note(ctx, order.Name, action, string(id), what+": "+by.Note)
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
	return r.tools.Waiter.Await(ctx, "Settling", 1, func(bool) (admin.Remaining, error) {
		stored, err := r.orders.byID(ctx, id)
		if stored[id].Awaiting == step || stored[id].Status == order.Cancelling {
			return admin.Remaining{Count: 1, What: "the order to move on; run: " + explainCommand(id)}, err
		}
		return admin.Remaining{}, err
	})
}

func (r Resolver) resolveReturn(ctx context.Context, f *facts, d Decision, by events.Resolution) (order.Step, error) {
	if err := f.trail.Of(payment.Name).Err; err != nil {
		return "", err
	}
	stuck := f.order.Return(d.Return)
	if h, open := f.follow(stuck.Announcement()); !open || h.To != payment.Name {
		return "", fmt.Errorf("order %q has no return %q that waits for its refund", f.id, d.Return)
	}
	superseded, err := r.deadRefunds(ctx, f, d.Return)
	if err != nil {
		return "", err
	}
	if len(superseded) == 0 {
		return "", fmt.Errorf("the refund of return %q may still run; see: %s", d.Return, explainCommand(f.id))
	}
	stuck.Resolution = by
	if err := r.tools.Sender.Send(ctx, payment.Name, stuck.Announcement()); err != nil {
		return "", err
	}
	if err := r.note(ctx, f.id, "the refund of return "+string(d.Return), by); err != nil {
		return order.Refund, err
	}
	if _, err := r.tools.Letters.Abandon(ctx, superseded, resolved(by)); err != nil || !d.Wait {
		return order.Refund, err
	}
	_, err = r.returns.Await(ctx, stuck.Return)
	return order.Refund, err
}

// deadRefunds picks payment's letters for a return, apart from those that are resolved or being redriven.
func (r Resolver) deadRefunds(ctx context.Context, f *facts, reference events.Reference) ([]deadletter.Pick, error) {
	var dead []deadletter.Pick
	for _, letter := range f.trail.Of(payment.Name).Letters {
		if letter.Status == deadletter.Resolved || letter.RedriveAt != nil {
			continue
		}
		detail, err := r.tools.Letters.Detail(ctx, letter)
		if err != nil {
			return nil, err
		}
		if returnIn(detail.Record.Value) == reference {
			dead = append(dead, letter.Pick())
		}
	}
	return dead, nil
}

// returnIn returns the return that a command, or a call to the card provider, is about.
func returnIn(value []byte) events.Reference {
	var about struct {
		events.Return
		Credit events.Return `json:"credit"`
	}
	if json.Unmarshal(value, &about) != nil {
		return ""
	}
	return cmp.Or(about.Reference, about.Credit.Reference)
}
