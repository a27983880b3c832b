package inventory

import (
	"context"
	"fmt"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// erase drops people's notes on a customer's orders. Inventory keeps nothing else that could name them.
func erase(ctx context.Context, tx *consumers.Tx, _ *events.Message, e events.Erasure) error {
	_, err := tx.Exec(ctx, `UPDATE reservations SET resolution = jsonb_set(resolution::jsonb, '{note}', to_jsonb($2::text))
		WHERE order_id = ANY($1) AND resolution IS NOT NULL`, e.Orders, events.ErasedText)
	if err != nil {
		return fmt.Errorf("erase from the reservations: %w", err)
	}
	return nil
}
