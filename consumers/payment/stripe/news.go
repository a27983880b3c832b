package stripe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// source is the consumer whose messages these are.
const source = "payment"

var errNoCase = errors.New("it is no case")

// newsdesk books the refunds and disputes that Stripe tells of: by webhook, when it is polled, and before a return is refunded.
type newsdesk struct {
	stripe *Account
	worker *consumers.Worker
	decide consumers.HandleFunc
}

func caseOf(kind events.CaseKind, r *stripe.Refund) events.CardCase {
	return events.CardCase{
		ID: events.CaseID(r.ID), What: kind, Status: events.CaseStatus(r.Status), Amount: moneyOf(r.Amount, r.Currency),
		Cause: cmp.Or(string(r.FailureReason), string(r.Reason)),
	}
}

func idOf(intent *stripe.PaymentIntent) string {
	if intent == nil {
		return ""
	}
	return intent.ID
}

// refundNews has no kind for a refund of Rondo's that has not failed, which its own call follows.
func refundNews(r *stripe.Refund) provider.News {
	news := provider.News{Intent: idOf(r.PaymentIntent), Call: r.Metadata[refundTag]}
	if news.Call == "" {
		news.CardCase = caseOf(events.OutsideRefund, r)
	} else if hasFailed(r) {
		news.CardCase = caseOf(events.FailedRefund, r)
	}
	return news
}

// disputeNews goes by the balance transactions: after a partial refund, Stripe takes less than the disputed amount.
func disputeNews(d *stripe.Dispute) provider.News {
	c := events.CardCase{
		ID: events.CaseID(d.ID), What: events.Dispute, Status: events.CaseStatus(d.Status), Amount: moneyOf(d.Amount, d.Currency), Cause: string(d.Reason),
	}
	var taken int64
	for _, moved := range d.BalanceTransactions {
		switch {
		case moved.Currency == d.Currency:
			taken -= moved.Amount
		case moved.ExchangeRate > 0:
			taken -= int64(math.Round(float64(moved.Amount) / moved.ExchangeRate))
		default:
			return provider.News{CardCase: c, Intent: idOf(d.PaymentIntent)}
		}
	}
	if c.Movements = len(d.BalanceTransactions); c.Movements > 0 {
		c.Taken = moneyOf(max(0, min(taken, d.Amount)), d.Currency)
	}
	return provider.News{CardCase: c, Intent: idOf(d.PaymentIntent)}
}

// take books some news. It returns errNoCase or errNotOurs if that is none of the books' business.
func (d newsdesk) take(ctx context.Context, news provider.News) error {
	switch {
	case news.Intent == "" || news.What == "":
		return errNoCase
	case !slices.Contains(provider.CaseStatuses, news.Status):
		return fmt.Errorf("%s has the status %.40q, which this version does not know", news.ID, news.Status)
	}
	// The payment's own metadata names its order, also after a restore or an erasure.
	intent, err := d.stripe.api.V1PaymentIntents.Retrieve(ctx, news.Intent, nil)
	if err != nil {
		return describe(err)
	}
	news.OrderID = events.OrderID(intent.Metadata[orderTag])
	if news.OrderID == "" {
		return provider.ErrNotOurs
	}
	if err := news.Validate(); err != nil {
		return err
	}
	news.Deployment = intent.Metadata[deploymentTag]
	if err := d.submit(ctx, news); !errors.Is(err, provider.ErrAskSuccessor) {
		return err
	}
	// A booked call is never made again, so from here on the answer cannot change.
	if news.Successor, err = d.stripe.successorOf(ctx, news); err != nil {
		return err
	}
	return d.submit(ctx, news)
}

func (d newsdesk) submit(ctx context.Context, news provider.News) error {
	handle := func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		news.Receiver = tx.Deployment()
		messages[0].Data = news
		return d.decide(ctx, tx, messages)
	}
	return d.worker.Submit(ctx, []*events.Message{events.New(source, news)}, handle)[0]
}

// successorOf finds out whether a refund is the last that its call made.
func (p *Account) successorOf(ctx context.Context, news provider.News) (provider.Successor, error) {
	for refund, err := range p.refunds(ctx, news.Intent) {
		switch {
		case err != nil:
			return provider.SuccessorUnknown, describe(err)
		case refund.ID == string(news.ID):
			return provider.NoSuccessor, nil
		case refund.Metadata[refundTag] == news.Call:
			return provider.HasSuccessor, nil
		}
	}
	return provider.SuccessorUnknown, fmt.Errorf("%s has no refund %s at Stripe", news.Intent, news.ID)
}

// vet books others' refunds of a payment, and leaves its return to a person while one of their cases is open.
func (d newsdesk) vet(ctx context.Context, r provider.Request, outside []*stripe.Refund) error {
	for _, refund := range outside {
		if err := d.take(ctx, refundNews(refund)); err != nil {
			return fmt.Errorf("book the refund %s: %s", refund.ID, err.Error()) // as text, since it is no verdict on this call
		}
	}
	err := d.worker.Submit(ctx, []*events.Message{events.New(source, r.Call)}, d.decide)[0]
	if errors.Is(err, provider.ErrPaidBack) {
		return consumers.Permanent(errors.New(err.Error()))
	}
	return err
}

// poller stands in for webhooks.
type poller struct {
	newsdesk
	every time.Duration
	// lastLook and lastFullLook are when the last polls that succeeded began.
	lastLook, lastFullLook time.Time
	// taken has what is booked already, so that it costs no request.
	taken map[events.CaseID]events.CardCase
}

const (
	// Stripe lists by the time of creation, so a change to an older refund or dispute shows only in a full look.
	fullLookEvery      = 15 * time.Minute
	disputesEndWithin  = 180 * 24 * time.Hour
	lookOverlap        = 5 * time.Minute
	defaultPollingRate = 30 * time.Second
)

// step only logs a failure: an outage at Stripe must not take the worker's API out of service.
func (p *poller) step(ctx context.Context) (time.Duration, error) {
	now := time.Now()
	if p.lastLook.IsZero() { // the start is busy enough
		p.lastLook = now
		return p.every, nil
	}
	full := now.Sub(p.lastFullLook) > min(fullLookEvery, 30*p.every)
	refundsSince, disputesSince := p.lastLook.Add(-lookOverlap), p.lastLook.Add(-lookOverlap)
	if full {
		refundsSince, disputesSince = now.Add(-refundsFailWithin), now.Add(-disputesEndWithin)
	}
	if err := p.look(ctx, refundsSince, disputesSince); err != nil {
		p.worker.Log().Warn("could not poll Stripe for refunds and disputes, and will try again", "error", err)
	} else if p.lastLook = now; full {
		p.lastFullLook = now
	}
	return p.every, nil
}

func (p *poller) look(ctx context.Context, refundsSince, disputesSince time.Time) error {
	list := stripe.ListParams{Limit: new(int64(pageSize))}
	since := func(t time.Time) *stripe.RangeQueryParams {
		return &stripe.RangeQueryParams{GreaterThanOrEqual: t.Unix()}
	}
	for refund, err := range p.stripe.api.V1Refunds.List(ctx, &stripe.RefundListParams{ListParams: list, CreatedRange: since(refundsSince)}).All(ctx) {
		if err != nil {
			return describe(err)
		}
		p.takeOnce(ctx, refundNews(refund))
	}
	for dispute, err := range p.stripe.api.V1Disputes.List(ctx, &stripe.DisputeListParams{ListParams: list, CreatedRange: since(disputesSince)}).All(ctx) {
		if err != nil {
			return describe(err)
		}
		p.takeOnce(ctx, disputeNews(dispute))
	}
	return nil
}

func (p *poller) takeOnce(ctx context.Context, news provider.News) {
	if news.What == "" || p.taken[news.ID] == news.CardCase {
		return
	}
	if err := p.take(ctx, news); err != nil && !errors.Is(err, provider.ErrNotOurs) && !errors.Is(err, errNoCase) {
		p.worker.Log().Warn("could not book a refund or dispute, and will try again", "id", news.ID, "error", err)
		return
	}
	p.taken[news.ID] = news.CardCase
}

// Watch has the worker learn of refunds and disputes, and share Stripe's rate limits with the other instances.
func (p *Account) Watch(s *Config, w *consumers.Worker, decide consumers.HandleFunc) {
	d := newsdesk{p, w, decide}
	d.stripe.vet = d.vet
	if secrets := s.webhookSecrets(); len(secrets) > 0 { // the signature stands in for a token
		d.worker.Handle(webhookRoute, webhooks{d, secrets})
	} else {
		polling := &poller{newsdesk: d, every: cmp.Or(s.StripePoll, defaultPollingRate), taken: map[events.CaseID]events.CardCase{}}
		d.worker.Loop("polling Stripe", polling.step)
	}
	d.worker.Loop("sharing Stripe's rate limits", func(ctx context.Context) (time.Duration, error) {
		if instances, err := d.worker.Instances(ctx); err == nil { // other loops report an outage
			d.stripe.throttle.divide(instances)
		}
		return 2 * time.Second, nil
	})
}
