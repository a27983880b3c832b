package shop

import (
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// payloads returns a value of each type that the participants handle.
func payloads() (all []events.Payload) {
	participants := []consumers.Consumer{order.New(&order.Settings{}), inventory.New(), payment.New(&payment.Settings{})}
	for _, participant := range participants {
		for _, handler := range participant.Handlers {
			all = append(all, handler.Of...)
		}
	}
	return all
}
