package order

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// failure is what inventory or payment said when it turned an order down. It is only shown, so it is no part of State.
type failure struct {
	Short   []events.Shortage `json:"short,omitempty"`
	Decline events.Decline    `json:"decline,omitempty"`
	// Refusal is inventory's cause if no SKU was short, such as an unknown location.
	Refusal string `json:"refusal,omitempty"`

	unstored bool
}

func (f *failure) isNew() bool { return f != nil && f.unstored }

// noteFailure keeps the news that an order is cancelled for. After a restore, that can come when the order has ended.
func (b *book) noteFailure(r *row, news events.Payload) {
	if r.failure != nil {
		return
	}
	if rejected, ok := news.(events.StockRejected); ok && r.Reason == events.OutOfStock {
		r.failure = &failure{Short: rejected.Short, Refusal: rejected.Refusal, unstored: true}
	}
	if declined, ok := news.(events.PaymentDeclined); ok && r.Reason == events.Declined {
		r.failure = &failure{Decline: declined.Cause, unstored: true}
	}
	if r.failure != nil {
		b.failed = append(b.failed, r)
	}
}

// updateFailed stands in for updateOrders, so that a failure costs its order no second write.
func (b *book) updateFailed(writes *pgx.Batch) {
	var ids, statuses, awaiting, reasons []string
	var updatedAt []time.Time
	var failures [][]byte
	for _, r := range b.failed {
		encoded, _ := json.Marshal(r.failure) // plain data always encodes
		ids = append(ids, r.Content.Key())
		statuses = append(statuses, string(r.Status))
		awaiting = append(awaiting, string(r.Awaiting))
		reasons = append(reasons, string(r.Reason))
		updatedAt = append(updatedAt, r.updatedAt)
		failures = append(failures, encoded)
	}
	if len(ids) > 0 {
		writes.Queue(`UPDATE orders o
			SET status = u.status, awaiting = u.awaiting, reason = u.reason, updated_at = u.updated_at, failure = u.failure
			FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::timestamptz[], $6::json[])
				AS u (order_id, status, awaiting, reason, updated_at, failure)
			WHERE o.order_id = ANY($1) AND o.order_id = u.order_id`, ids, statuses, awaiting, reasons, updatedAt, failures)
	}
}
