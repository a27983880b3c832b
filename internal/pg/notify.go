package pg

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNoNotifications says that there is no point in listening: a pooler passes none on, or Notify sends none.
var ErrNoNotifications = errors.New("no notifications will come")

// notifies is false where two-phase commit may be in use: a transaction that has notified cannot be prepared.
const notifies = `current_setting('max_prepared_transactions') = '0'`

// Notify queues a notification. Transactions that notify commit one at a time, so of those that overlap only the first does.
func Notify(batch *pgx.Batch, channel string) {
	batch.Queue(`SELECT pg_notify($1, '') WHERE `+notifies+` AND pg_try_advisory_xact_lock(hashtext($1))`, channel)
}

// Listen calls heard for each notification on a channel, until ctx ends or its own connection fails.
func (db *DB) Listen(ctx context.Context, channel string, heard func()) error {
	if db.Pooled() {
		return ErrNoNotifications
	}
	conn, err := db.connectApart(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for ctx.Err() == nil {
		if err := listen(ctx, conn, channel); err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, 30*time.Second)
		for {
			if _, err := conn.WaitForNotification(waiting); err != nil {
				break
			}
			heard()
		}
		cancel()
	}
	return ctx.Err()
}

// listen does no harm if it is repeated, and so shows up a connection that is closed or half-open.
func listen(ctx context.Context, conn *pgx.Conn, channel string) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var wanted bool
	if err := conn.QueryRow(ctx, `SELECT `+notifies).Scan(&wanted); err != nil {
		return err
	}
	if !wanted {
		return ErrNoNotifications
	}
	_, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{channel}.Sanitize())
	return err
}
