// Package inventory is the participant that counts each SKU's available, reserved
// and sold units at each location. It reserves all of an order or nothing, and never oversells. See [Decide].
package inventory

import (
	"context"
	"embed"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Name is the consumer's name.
const Name = "inventory"

//go:embed migrations
var migrations embed.FS

// New describes the inventory worker.
func New() consumers.Consumer {
	settings := &Settings{}
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8081, OwnHistory: true, AfterDeadLetter: consumers.AnyOrder,
		Publishes: []events.Topic{events.InventoryEvents},
		Handlers: []consumers.Handler{{Book: books(Decide, false), Of: []events.Payload{
			events.ReceiveStock{}, events.AdjustStock{}, events.ReleaseStock{}, events.ResolveStock{},
			events.TransferStock{}, events.SetLocation{},
			events.OrderPlaced{}, events.OrderConfirmed{}, events.OrderReturned{},
		}}, consumers.OnErasure[events.CustomerErased](erase)},
		Setup: func(w *consumers.Worker) error {
			return serveAPI(w, settings.Settings, books(Decide, false))
		},
		OnDead: announceFailure,
		Adopt: consumers.Handler{Book: books(adopt, true), Of: []events.Payload{
			events.StockReceived{}, events.StockAdjusted{}, events.StockReserved{}, events.StockRejected{}, events.StockReleased{},
			events.StockTransferred{}, events.LocationSet{},
		}},
	}
}

// announceFailure tells the order worker that a release waits for a person.
func announceFailure(_ context.Context, tx *consumers.Tx, messages []*events.Message) error {
	for _, m := range messages {
		if release, ok := m.Data.(events.ReleaseStock); ok {
			tx.Emit(m, events.ReleaseFailed{ForOrder: release.ForOrder})
		}
	}
	return nil
}
