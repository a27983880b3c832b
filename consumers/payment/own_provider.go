package payment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

type action string

const (
	actionCharge  action = "charge"
	actionReverse action = "reverse"
	actionRefund  action = "refund"
)

// ownProvider is the cardProvider for an endpoint of the shop's own. That endpoint keeps a repeated request from moving money.
type ownProvider struct {
	settings *Settings
	client   *http.Client
	worker   *consumers.Worker
}

func newOwnProvider(settings *Settings) *ownProvider {
	return &ownProvider{settings: settings, client: consumers.NewHTTPClient()}
}

// Open has nothing to do, as the reference names the payment.
func (*ownProvider) Open(context.Context, provider.Request) (provider.Outcome, error) {
	return provider.Outcome{}, nil
}

func (p *ownProvider) Collect(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	if r.PastDeadline() { // the order's refund command reverses whatever an earlier try did
		return provider.Outcome{}, nil
	}
	refusal, err := p.post(ctx, actionCharge, r)
	return provider.Outcome{Charged: refusal == "", Decline: events.Decline(refusal)}, err
}

func (p *ownProvider) Reverse(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	return provider.Outcome{}, p.giveBack(ctx, actionReverse, r)
}

func (p *ownProvider) Refund(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	return provider.Outcome{}, p.giveBack(ctx, actionRefund, r)
}

func (p *ownProvider) giveBack(ctx context.Context, what action, r provider.Request) error {
	if err := p.requireOwn(ctx, r); err != nil {
		return err
	}
	refusal, err := p.post(ctx, what, r)
	if refusal != "" {
		return consumers.Permanent(fmt.Errorf("the card provider refused to %s: %s", what, refusal))
	}
	return err
}

// requireOwn keeps a copy of a deployment, as for staging, from giving back the original's money.
func (p *ownProvider) requireOwn(ctx context.Context, r provider.Request) error {
	if r.CopiedAt.IsZero() {
		return nil
	}
	var inherited bool
	err := p.worker.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(`SELECT created_at < $2 FROM payments WHERE order_id = $1`, r.Key(), r.CopiedAt).
			QueryRow(func(row pgx.Row) error { return row.Scan(&inherited) })
	})
	if err == nil && inherited {
		return consumers.Permanent(errors.New("the payment belongs to the deployment that this one is a copy of, and was left alone"))
	}
	return err
}

// post returns no error only for an answer that is certain: done, or the cause of a refusal.
func (p *ownProvider) post(ctx context.Context, what action, r provider.Request) (refusal string, _ error) {
	if p.settings.ProviderURL == "" {
		return "", errors.New("the order's card has a reference, and RONDO_PAYMENT_URL is not set")
	}
	body, _ := json.Marshal(map[string]any{ // text always encodes
		"action": what, "order_id": r.OrderID, "reference": r.Card.Reference, "amount": r.Total.Decimal(), "currency": r.Total.Currency,
	})
	endpoint := webhook.Endpoint{Client: p.client, URL: p.settings.ProviderURL, Secret: p.settings.ProviderSecret}
	reply, err := endpoint.Post(ctx, events.DeriveID(r.ID, r.Deployment).String(), body, nil)
	if err != nil {
		return "", fmt.Errorf("the card provider %w", err)
	}
	if cause, refused := reply.Refusal(); refused {
		return cmp.Or(events.OneLine(cause), "refused"), nil
	}
	var object map[string]json.RawMessage
	switch status := reply.Status; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("the card provider answered %d to a %s (check RONDO_PAYMENT_SECRET)", status, what)
	case status != http.StatusOK && status != http.StatusCreated:
		err = fmt.Errorf("the card provider answered %d to a %s", status, what)
	case json.Unmarshal(reply.Body, &object) != nil || object == nil:
		err = fmt.Errorf("the card provider answered %d to a %s, but with no JSON object", status, what)
	}
	if err != nil && reply.RetryAfter > 0 {
		return "", consumers.RetryAfter(min(reply.RetryAfter, time.Minute), err)
	}
	return "", err
}
