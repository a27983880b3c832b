package saga

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// Repairer mends findings. It only ever sends an ordinary message again, and only where one reading is possible.
type Repairer struct {
	Tools      *general.Tools
	Stories    Stories
	Reconciler reconcile.Reconciler
}

// RepairOptions say how far a repair may go.
type RepairOptions struct {
	// SingledOut says that a person named the order, so that even an abandoned message may be sent again.
	SingledOut bool
	Execute    bool
}

const leftToPerson = "needs a person"

// Repair fills in what would mend a finding, and with Execute sends it.
func (r Repairer) Repair(ctx context.Context, finding reconcile.Finding, how RepairOptions) (reconcile.Finding, error) {
	if !repairable(finding.Kind) {
		finding.Repair = leftToPerson
		return finding, nil
	}
	t := r.Stories.trace(ctx, r.Tools.Describe(ctx, shop.Participants()...), finding.OrderID, 100*time.Millisecond)
	h, whyNot := t.missing(finding.Kind, how.SingledOut)
	if whyNot == "" {
		whyNot = t.whyNotResend(h, how.SingledOut)
	}
	switch {
	case whyNot != "":
		finding.Repair = whyNot
		return finding, nil
	case !how.Execute:
		finding.Repair = "would send " + admin.ShortType(h.Type) + " again"
		return finding, nil
	}
	finding.Repair = "sent " + admin.ShortType(h.Type) + " again"
	finding.Repaired = true
	if err := r.Tools.Sender.Resend(ctx, h.From, h.data); err != nil {
		return finding, err
	}
	return finding, r.Tools.Audit.Note(ctx, h.From, "repaired", string(finding.OrderID), finding.Repair)
}

// Order sends again what one order lacks, even if it was abandoned. It fails if there is nothing that it can send.
func (r Repairer) Order(ctx context.Context, id events.OrderID) (all []reconcile.Finding, _ error) {
	if err := (events.ForOrder{OrderID: id}).Validate(); err != nil {
		return nil, admin.Usagef("%w", err)
	}
	_, err := r.Reconciler.Check(ctx, reconcile.Reconciliation{Order: id}, func(found reconcile.Finding) error {
		found, err := r.Repair(ctx, found, RepairOptions{SingledOut: true, Execute: true})
		all = append(all, found)
		return err
	})
	switch {
	case err != nil:
		return all, err
	case len(all) == 0:
		return nil, fmt.Errorf("order %q needs no repair", id)
	case !slices.ContainsFunc(all, func(f reconcile.Finding) bool { return f.Repaired }):
		return all, fmt.Errorf("nothing was sent for order %q: %s", id, all[0].Repair)
	}
	return all, nil
}

func repairable(m reconcile.Mismatch) bool {
	switch m {
	case reconcile.OpenTooLong, reconcile.ManualPending, reconcile.HoldsStock, reconcile.HoldsMoney, reconcile.NotSold, reconcile.StepNotUndone, reconcile.ReturnOpen:
		return true
	default:
		return false
	}
}

// missing returns the message whose loss explains a mismatch, or why there is none to send.
func (t trace) missing(kind reconcile.Mismatch, singledOut bool) (_ hop, whyNot string) {
	stock := t.stock.Reservation.Status
	refundable := !t.money.Compensated && !t.order.Archived && stock != inventory.Sold
	releasable := !t.stock.Compensated && stock == inventory.Reserved
	paid := t.money.Payment.Status == payment.Captured || t.trail.Of(payment.Name).IsExternal()
	sellable := stock == inventory.Reserved && paid
	gone := t.at.Place == monitor.Lost || t.at.Place == monitor.GivenUp && singledOut
	switch {
	case kind == reconcile.HoldsMoney && refundable:
		return t.compensation(order.Refund), ""
	case kind == reconcile.HoldsStock && releasable:
		return t.compensation(order.Release), ""
	case kind == reconcile.StepNotUndone && t.stepToUndo() != "":
		return t.compensation(order.Step(t.stepToUndo())), ""
	case kind == reconcile.HoldsMoney, kind == reconcile.HoldsStock, kind == reconcile.StepNotUndone, kind == reconcile.NotSold && !sellable:
		return hop{}, leftToPerson
	case t.at.Place == "":
		return hop{}, "has ended meanwhile"
	case gone && t.sees(t.awaited.From):
		return t.awaited, ""
	}
	whyNot = admin.ShortType(t.awaited.Type) + " is " + t.at.Words
	if t.at.Place == AwaitingAnswer {
		whyNot = "waits for " + t.at.Words
	}
	if line := t.at.Problem.Remedy.Line(); line != "" {
		whyNot += "; run: " + line
	}
	return hop{}, whyNot
}

// stepToUndo returns the last step that may hold something for the order, and has not been asked to undo it.
func (f *facts) stepToUndo() events.StepName {
	for _, name := range slices.Backward(f.order.Route.Steps()) {
		if s := f.steps[name]; (reconcile.MayHold(s.Status) || s.OwesUndo()) && s.Undo == nil && !f.order.Route.Stage(name).NoUndo {
			return name
		}
	}
	return ""
}

// compensation returns the command that the order sent when it awaited a step.
func (f *facts) compensation(step order.Step) hop {
	then := f.order
	then.Status = order.Cancelling
	then.Awaiting = step
	return f.announced(then.Announcement())
}

func (f *facts) whyNotResend(h hop, singledOut bool) string {
	if settled := f.settledByHand(h); settled != "" {
		return leftToPerson + ", since " + settled
	}
	if _, abandoned := f.trail.Of(h.To).LastAbandoned(h.Type); abandoned && !singledOut {
		return leftToPerson + ", as someone abandoned its " + admin.ShortType(h.Type)
	}
	if at, found := f.trail.InTables(h.Hop); found {
		return admin.ShortType(h.Type) + " is " + at.Words
	}
	for _, c := range f.trail.Consumers {
		concerned := c.Name == order.Name || c.Name == h.From || c.Name == h.To
		isUndo := shop.IsAmong(h.Type, undoing) // which is safe only if no other service contradicts it
		if (c.Err != nil || c.Halt != "") && (concerned || isUndo && f.hasEnded()) {
			return leftToPerson + ", as " + c.Name + " is halted or out of reach"
		}
	}
	return ""
}
