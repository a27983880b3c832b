package order

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// erase puts a customer's orders under their pseudonym, and tells all others in the same commit.
func erase(ctx context.Context, tx *consumers.Tx, m *events.Message, e events.Erasure) error {
	const pageSize = 50 // an order can be most of a megabyte
	for page := range slices.Chunk(e.Orders, pageSize) {
		rows, _ := tx.Query(ctx, `SELECT order_id, status, customer_id, total, currency, content, returns, progress, adjustments
			FROM orders WHERE order_id = ANY($1)`, page) // the error comes again from CollectRows
		orders, err := pgx.CollectRows(rows, pgx.RowToStructByPos[erasable])
		if err != nil {
			return fmt.Errorf("read the orders to erase: %w", err)
		}
		var writes pgx.Batch
		for _, o := range orders {
			if err := o.check(e); err != nil {
				return events.Contradicts(m.Data, err.Error())
			}
			o.queueErasure(&writes, e)
		}
		if err := tx.SendBatch(ctx, &writes).Close(); err != nil {
			return fmt.Errorf("erase from the orders: %w", err)
		}
	}
	tx.Emit(m, events.EraseAccounts{Erasure: e}, events.CustomerErased{Erasure: e})
	return nil
}

// erasable is the columns of an order that an erasure reads.
type erasable struct {
	ID     events.OrderID
	Status Status
	// Customer is empty if a cancel arrived before the order.
	Customer                   events.CustomerID
	Total                      int64
	Currency                   events.Currency
	Content, Returns, Progress []byte
	// Adjustments are set once it is archived.
	Adjustments []events.Adjustment
}

func (o erasable) check(e events.Erasure) error {
	switch {
	case o.Customer != "" && o.Customer != e.CustomerID && o.Customer != e.Pseudonym:
		return fmt.Errorf("order %q is another customer's", o.ID)
	case !o.Status.final():
		return fmt.Errorf("order %q is still %s", o.ID, o.Status)
	}
	return nil
}

// queueErasure leaves updated_at, by which orders are reported and archived.
func (o erasable) queueErasure(writes *pgx.Batch, e events.Erasure) {
	writes.Queue(`UPDATE orders SET content = $2, returns = $3, progress = $4 WHERE order_id = $1`,
		o.ID, []byte(e.Scrub(o.Content)), []byte(e.Scrub(o.Returns)), []byte(e.Scrub(o.Progress)))
	if len(o.Adjustments) > 0 {
		kept, _ := json.Marshal(events.Order{Adjustments: o.Adjustments}) // plain data always encodes
		writes.Queue(`UPDATE orders SET adjustments = $2::json -> 'adjustments' WHERE order_id = $1`, o.ID, []byte(e.Scrub(kept)))
	}
	if o.Customer != "" {
		digest := events.ErasedDigest(o.ID, e.Pseudonym, events.Money{Minor: o.Total, Currency: o.Currency})
		writes.Queue(`UPDATE orders SET customer_id = $2, digest = $3 WHERE order_id = $1`, o.ID, e.Pseudonym, digest)
	}
	// A producer may have made its message ids from the customer's.
	writes.Queue(`UPDATE history SET cause_id = regexp_replace(cause_id, $2, $3, 'g') WHERE order_id = $1 AND cause_id ~ $2`,
		o.ID, e.CustomerID.Pattern(), e.Pseudonym)
}
