package inventory

import (
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// receipt is a movement as it was stored. It holds no level, so that a repeat gets the same answer.
type receipt struct {
	Reference events.Reference `json:"reference"`
	SKU       events.SKU       `json:"sku"`
	Kind      movementKind     `json:"kind"`
	Location  events.Location  `json:"location"`
	Quantity  int64            `json:"quantity"`
	Change    int64            `json:"change"`
	Reason    string           `json:"reason,omitempty"`
	By        string           `json:"by,omitempty"`
	At        time.Time        `json:"at"`
}

func (a api) deliver(r *httpapi.Request) (httpapi.Reply, error) {
	sku, err := skuIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.ReceiveStock{Delivery: events.Delivery{SKU: sku}}, "quantity")
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.move(r, command)
}

func (a api) correct(r *httpapi.Request) (httpapi.Reply, error) {
	sku, err := skuIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.AdjustStock{SKU: sku}, "quantity")
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.move(r, command)
}

// move applies a command as if it had come on the topic, and answers from what is stored under its reference.
func (a api) move(r *httpapi.Request, command events.Payload) (httpapi.Reply, error) {
	if err := a.submit(r, command); err != nil {
		return httpapi.Reply{}, err
	}
	asked, _ := movementIn(command)
	stored := receipt{
		Reference: asked.Reference, SKU: asked.sku, Kind: asked.kind, Location: asked.location,
		Quantity: asked.asked,
	}
	var refusal string
	err := a.server.Query(r.Context(), func(queries *pgx.Batch) {
		queries.Queue(`SELECT change, reason, actor, at, refusal FROM movements WHERE (reference, sku, location) = ($1, $2, $3)`,
			stored.Reference, stored.SKU, stored.Location).QueryRow(func(found pgx.Row) error {
			return found.Scan(&stored.Change, &stored.Reason, &stored.By, &stored.At, &refusal)
		})
	})
	if err != nil {
		return httpapi.Reply{}, err
	}
	stored.At = stored.At.UTC()
	why := events.Correction{Reference: stored.Reference, Reason: stored.Reason, By: stored.By}
	return httpapi.OK(stored), httpapi.CheckStored(asked.Correction, why, refusal)
}

type transferReceipt struct {
	events.TransferStock
	At time.Time `json:"at"`
}

func (a api) transfer(r *httpapi.Request) (httpapi.Reply, error) {
	sku, err := skuIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.TransferStock{SKU: sku})
	if err != nil {
		return httpapi.Reply{}, err
	}
	if err := a.submit(r, command); err != nil {
		return httpapi.Reply{}, err
	}
	why := events.Correction{Reference: command.Reference}
	var at time.Time
	var refusal string
	err = a.server.Query(r.Context(), func(queries *pgx.Batch) {
		queries.Queue(`SELECT reason, actor, at, refusal FROM stock_transfers WHERE (reference, sku) = ($1, $2)`, command.Reference, sku).
			QueryRow(func(found pgx.Row) error { return found.Scan(&why.Reason, &why.By, &at, &refusal) })
	})
	if err != nil {
		return httpapi.Reply{}, err
	}
	asked := events.Correction{Reference: command.Reference, Reason: command.Reason, By: command.By}
	return httpapi.OK(transferReceipt{command, at.UTC()}), httpapi.CheckStored(asked, why, refusal)
}

func (a api) submit(r *httpapi.Request, command events.Payload) error {
	err := a.server.Submit(r.Context(), r.Message(command), a.decide)
	if errors.Is(err, ErrUnknownLocation) {
		return httpapi.Errorf(http.StatusUnprocessableEntity, "%v; the reference is still free", err)
	}
	return err
}
