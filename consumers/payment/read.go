package payment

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

const paymentColumns = `status, customer_id, currency, total, fee, refunded, decline, coalesce(card, '{}'), undoing, returns, coalesce(resolution, '{}')`

// fields are what paymentColumns are read into.
func (p *Payment) fields(more ...any) []any {
	return append([]any{
		&p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded, &p.Decline, &p.Card, &p.Undoing, &p.Returns, &p.Resolution,
	}, more...)
}

// Stored is what payment has of one order.
type Stored struct {
	State
	Created, Updated time.Time
}

// Read returns an order's payment, or pgx.ErrNoRows.
func Read(ctx context.Context, tx pgx.Tx, id events.OrderID) (s Stored, err error) {
	err = tx.QueryRow(ctx, `SELECT `+paymentColumns+`, created_at, updated_at FROM payments WHERE order_id = $1`, id).
		Scan(s.Payment.fields(&s.Created, &s.Updated)...)
	if err == nil {
		s.Compensated, err = inbox.IsClaimed(ctx, tx, events.RefundToken(id))
	}
	return s, err
}
