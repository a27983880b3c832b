package payment

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// receipt is a movement as it was stored. It holds no balance, so that a repeat gets the same answer.
type receipt struct {
	Reference  events.Reference  `json:"reference"`
	CustomerID events.CustomerID `json:"customer_id"`
	Kind       string            `json:"kind"`
	Currency   events.Currency   `json:"currency"`
	Amount     events.Decimal    `json:"amount"`
	Reason     string            `json:"reason,omitempty"`
	By         string            `json:"by,omitempty"`
	At         time.Time         `json:"at"`
}

func (a api) deposit(r *httpapi.Request) (httpapi.Reply, error) {
	customer, err := customerIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.Deposit{Funds: events.Funds{CustomerID: customer}})
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.move(r, command)
}

func (a api) correct(r *httpapi.Request) (httpapi.Reply, error) {
	customer, err := customerIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.AdjustBalance{CustomerID: customer})
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.move(r, command)
}

// move applies a command as if it had come on the topic, and answers from what is stored under its reference.
func (a api) move(r *httpapi.Request, command events.Payload) (httpapi.Reply, error) {
	m := r.Message(command)
	if err := a.server.Submit(r.Context(), m, a.decide); err != nil {
		return httpapi.Reply{}, err
	}
	asked, _ := movementIn(command)
	handled, _ := movementIn(m.Data) // it has an erased customer's pseudonym, as the stored one does
	stored := receipt{
		Reference: asked.Reference, CustomerID: asked.customer, Kind: strings.ToLower(string(asked.kind)),
		Currency: asked.amount.Currency, Amount: asked.amount.Decimal(),
	}
	var refusal string
	err := a.server.Query(r.Context(), func(queries *pgx.Batch) {
		queries.Queue(`SELECT reason, actor, at, refusal FROM account_movements
			WHERE (reference, customer_id, currency) = ($1, $2, $3)`, handled.Reference, handled.customer, stored.Currency).
			QueryRow(func(found pgx.Row) error { return found.Scan(&stored.Reason, &stored.By, &stored.At, &refusal) })
	})
	if err != nil {
		return httpapi.Reply{}, err
	}
	stored.At = stored.At.UTC()
	why := events.Correction{Reference: handled.Reference, Reason: stored.Reason, By: stored.By}
	return httpapi.OK(stored), httpapi.CheckStored(handled.Correction, why, refusal)
}
