package payment

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

// Check tests the shop's own card provider for its duties, and writes what it found to out. It makes up orders of GBP 1.00
// whose ids begin with rondo-check-, and reverses each. They have a reference that the provider charges, or else a made-up one.
func Check(ctx context.Context, settings *Settings, reference string, out io.Writer) error {
	if settings.ProviderURL == "" {
		return errors.New("RONDO_PAYMENT_URL is not set, so there is no endpoint to check")
	}
	provider := newOwnProvider(settings)
	defer provider.client.CloseIdleConnections()
	newTrial := func() trial {
		id := "rondo-check-" + rand.Text()[:10]
		return trial{provider, events.OrderID(id), cmp.Or(reference, id)}
	}
	return webhook.CheckDuties(ctx, out,
		webhook.Duty{Name: "a repeated id gets its first answer again", Try: newTrial().repeat},
		webhook.Duty{Name: "a reversal before its charge bars that charge", Try: newTrial().reverseFirst},
	)
}

// trial is one made-up order.
type trial struct {
	provider  *ownProvider
	order     events.OrderID
	reference string
}

// twice returns the refusal of a request, if it was refused both times.
func (t trial) twice(ctx context.Context, what action, pence int64) (refusal string, _ error) {
	r := provider.Request{ID: string(t.order) + " " + string(what)}
	r.OrderID, r.Total, r.Card.Reference = t.order, events.Money{Minor: pence, Currency: "GBP"}, t.reference
	first, err := t.provider.post(ctx, what, r)
	if err != nil {
		return "", err
	}
	second, err := t.provider.post(ctx, what, r)
	switch {
	case err != nil:
		return "", fmt.Errorf("when repeated, %w", err)
	case first != second:
		return "", fmt.Errorf("a %s was answered %q, and then %q", what, cmp.Or(first, "done"), cmp.Or(second, "done"))
	}
	return first, nil
}

func (t trial) mustDo(ctx context.Context, what action, pence int64) error {
	refusal, err := t.twice(ctx, what, pence)
	if refusal != "" {
		return fmt.Errorf("a %s was refused: %s", what, refusal)
	}
	return err
}

func (t trial) repeat(ctx context.Context) (saw string, _ error) {
	refusal, err := t.twice(ctx, actionCharge, 100)
	if err == nil && refusal == "" {
		err = t.mustDo(ctx, actionRefund, 60) // a second would be more than is left
	}
	err = cmp.Or(err, t.mustDo(ctx, actionReverse, 100)) // even after a failure, to leave nothing behind
	if refusal != "" {
		return "declined twice, then reversed twice; to try a charge that succeeds, give a test card's reference", err
	}
	return "charged, partly refunded and reversed, each twice", err
}

func (t trial) reverseFirst(ctx context.Context) (saw string, _ error) {
	if err := t.mustDo(ctx, actionReverse, 100); err != nil {
		return "", err
	}
	refusal, err := t.twice(ctx, actionCharge, 100)
	if err == nil && refusal == "" {
		err = fmt.Errorf("a charge after its reversal was done, and must be refused with 422; the provider may now hold GBP 1.00 for %s", t.order)
	}
	return "its charge was then refused, twice", err
}
