package saga

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
)

// StripeSettingsWrong is the problem of an order whose calls fail for a missing or wrong key or URL of either card provider.
const StripeSettingsWrong admin.ProblemKind = "stripe_settings_wrong"

// blameSettings reports whether there are calls, and each last failed for the worker's settings, which its error names.
// A call that failed otherwise may have set money moving, as a refund that is pending has.
func blameSettings(open []calls.Summary) bool {
	otherwise := func(c calls.Summary) bool {
		return !strings.Contains(c.Error, "RONDO_STRIPE_") && !strings.Contains(c.Error, "RONDO_PAYMENT_")
	}
	return len(open) > 0 && !slices.ContainsFunc(open, otherwise)
}

// provider names who has the order's card.
func (f *facts) provider() string {
	if card := f.order.Content.Card; card != nil && card.Reference != "" || f.money.Payment.Card.Reference != "" {
		return "the card provider"
	}
	return "Stripe"
}

// lacksProvider reports whether a hop is a call that cannot succeed with the payment worker's present settings.
func (f *facts) lacksProvider(h hop) bool {
	return h.IsCall() && h.To == payment.Name && blameSettings(f.trail.Of(payment.Name).Calls)
}

// withoutProvider says what such a call holds up, and how to do without it.
func (f *facts) withoutProvider(at monitor.Whereabouts) monitor.Whereabouts {
	restart := "Restart the payment worker with the right settings for " + f.provider() + ", and it goes on by itself."
	holds := "The order holds its stock meanwhile. " + restart
	remedy := admin.Task{Verb: admin.RetryOrder, Key: string(f.id)}.Remedy()
	remedy.Advice = restart + " To skip the backoff after that run:"
	switch {
	case f.order.Status == order.Pending:
		remedy = f.cancelOption().Task.Remedy()
		remedy.Advice = holds + " To do without " + f.provider() + ", cancel it and then resolve it. First run:"
	case f.order.Awaiting == order.Refund:
		remedy = admin.Task{Verb: admin.ResolveOrder, Key: string(f.id), Flags: "--as settled-outside --reason settled-at-the-provider", StopsCalls: true}.Remedy()
		remedy.Advice = holds + " To do without, look it up at " + f.provider() + ", and release or refund the card there. Then run:"
	}
	return at.Stuck(StripeSettingsWrong, payment.Name, remedy)
}

// stopCalls gives up an order's calls to its card provider, and waits until they are dead letters, so that none can move money afterwards.
func (r Resolver) stopCalls(ctx context.Context, id events.OrderID) error {
	if _, err := r.Tools.Switches.GiveUp(ctx, maintain.GiveUp{Consumer: payment.Name, Key: string(id), Reason: "settled at the card provider"}); err != nil {
		return err
	}
	return r.Tools.Waiter.Await(ctx, "Waiting until no call can be in progress", 1, func(bool) (admin.Remaining, error) {
		open, err := admin.Fetch(ctx, r.Tools.Schema(payment.Name), "list its calls", func(ctx context.Context, tx pgx.Tx) ([]calls.Summary, error) {
			return calls.OfKey(ctx, tx, string(id))
		})
		return admin.Remaining{Count: int64(len(open)), What: "the payment worker to give up its calls"}, err
	})
}
