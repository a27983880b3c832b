package inventory

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/text"
)

//go:embed queries.sql
var queriesFile string

// Query returns a statement of queries.sql by its name.
var Query = text.Definitions(queriesFile)

// Stored is what inventory has of one order.
type Stored struct {
	State
	Created, Updated time.Time
}

// Read returns an order's reservation, or pgx.ErrNoRows.
func Read(ctx context.Context, tx pgx.Tx, id events.OrderID) (s Stored, err error) {
	r := &s.Reservation
	err = tx.QueryRow(ctx, `SELECT status, items, short, coalesce(resolution, '{}'), restocks, allocation, refusal, created_at, updated_at
		FROM reservations WHERE order_id = $1`, id).
		Scan(&r.Status, &r.Items, &r.Short, &r.Resolution, &r.Restocks, &r.Allocation, &r.Refusal, &s.Created, &s.Updated)
	if err == nil {
		s.Compensated, err = inbox.IsClaimed(ctx, tx, events.ReleaseToken(id))
	}
	return s, err
}
