package order

import "github.com/rondo/rondo/events"

// failure is what inventory or payment said when it turned an order down. It is only shown, so it is no part of State.
type failure struct {
	Short   []events.Shortage `json:"short,omitempty"`
	Decline events.Decline    `json:"decline,omitempty"`
	// Refusal is inventory's cause if no SKU was short, such as an unknown location.
	Refusal string `json:"refusal,omitempty"`
}

// noteFailure keeps the news that an order is cancelled for. After a restore, that can come when the order has ended.
func (b *book) noteFailure(r *row, news events.Payload) {
	if r.failure != nil {
		return
	}
	if rejected, ok := news.(events.StockRejected); ok && r.Reason == events.OutOfStock {
		r.failure = &failure{Short: rejected.Short, Refusal: rejected.Refusal}
	}
	if declined, ok := news.(events.PaymentDeclined); ok && r.Reason == events.Declined {
		r.failure = &failure{Decline: declined.Cause}
	}
	if r.failure != nil {
		b.touch(r)
	}
}
