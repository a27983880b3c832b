package order

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

//go:embed queries.sql
var queriesFile string

// Query returns a statement of queries.sql by its name.
var Query = text.Definitions(queriesFile)

// Stored is an order as its tables have it.
type Stored struct {
	State
	History []Change
	// Archived says that its lines and its history are in the archive.
	Archived bool
	// TurnDue is when the limit ends of the step whose turn it is, if it is a step's.
	TurnDue *time.Time
}

const selectOrder = `SELECT ` + rowColumns + `, content, (SELECT json_agg(h ORDER BY seq) FROM history h WHERE order_id = $1), content IS NULL
	FROM orders WHERE order_id = $1`

// Read returns an order, or pgx.ErrNoRows.
func Read(ctx context.Context, tx pgx.Tx, id events.OrderID) (s Stored, _ error) {
	r, err := scanRow(tx.QueryRow(ctx, selectOrder, string(id)), &s.History, &s.Archived)
	s.State, s.TurnDue = r.State, r.turnDue
	return s, err
}
