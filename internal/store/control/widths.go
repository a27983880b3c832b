package control

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
)

// TopicWidths returns how many partitions the consumer uses of each topic that it has written, by its full name.
func (g Gate) TopicWidths() (widths kafka.Widths) {
	_ = json.Unmarshal([]byte(g.Widths), &widths) // only these functions write it
	return widths
}

// PinWidths records those that are not yet known, and returns all.
func PinWidths(ctx context.Context, tx pgx.Tx, first kafka.Widths) (g Gate, err error) {
	err = tx.QueryRow(ctx, `UPDATE rondo_consumer SET widths = $1::jsonb || widths RETURNING widths::text`, first).Scan(&g.Widths)
	return g, err
}

// HoldOutbox has the workers send nothing for so long.
func HoldOutbox(ctx context.Context, tx pgx.Tx, period time.Duration) error {
	if err := Drain(ctx, tx); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE rondo_consumer SET outbox_held_until = clock_timestamp() + $1::interval`, period)
	return err
}

// SetWidths changes some and ends the hold. It reports whether that had lasted, and changes nothing otherwise.
func SetWidths(ctx context.Context, tx pgx.Tx, widths kafka.Widths) (held bool, _ error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_consumer SET widths = widths || $1::jsonb, outbox_held_until = NULL
		WHERE outbox_held_until > now() + interval '1 second'`, widths)
	return tag.RowsAffected() == 1, err
}
