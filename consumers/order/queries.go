package order

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// readOrder returns an order with its history, or an empty row if there is none.
func readOrder(ctx context.Context, s *httpapi.Server, id events.OrderID) (r *row, history []Change, _ error) {
	err := s.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(selectOrder, string(id)).QueryRow(func(found pgx.Row) (err error) {
			r, err = scanRow(found, &history, nil)
			if errors.Is(err, pgx.ErrNoRows) {
				return nil
			}
			return err
		})
	})
	if err != nil {
		return nil, nil, fmt.Errorf("read the order: %w", err)
	}
	return r, history, nil
}

// paidOrEndedAmong returns, without their content, those of some orders that have ended or may be paid.
func paidOrEndedAmong(ctx context.Context, w *consumers.Worker, ids []string) (found []*row, _ error) {
	err := w.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(`SELECT `+rowColumns+`, NULL FROM orders WHERE order_id = ANY($1) AND (NOT (`+isOpen+`) OR turn_due IS NOT NULL)`, ids).
			Query(func(rows pgx.Rows) (err error) {
				found, err = pgx.CollectRows(rows, func(from pgx.CollectableRow) (*row, error) { return scanRow(from) })
				return err
			})
	})
	return found, err
}

// isRouted matches the index orders_routed.
const isRouted = `progress IS NOT NULL AND ` + isOpen

// queueBacklog counts the open orders, without those that await a step within its limit. It must not even read
// those, as they may be very many: their deadlines lie beyond any that an order without steps can have.
func queueBacklog(queries *pgx.Batch, settings *Settings) *pgx.QueuedQuery {
	const clockSkew = 5 * time.Second
	now := time.Now()
	return queries.Queue(`SELECT (SELECT count(*) FROM orders WHERE `+isOpen+` AND deadline <= $2 AND progress IS NULL)
		+ (SELECT count(*) FROM orders WHERE `+isRouted+` AND turn_due IS NULL)
		+ (SELECT count(*) FROM orders WHERE `+isRouted+` AND turn_due < $1)`, now, now.Add(settings.Timeout+clockSkew))
}

func lookBacklog(queries *pgx.Batch, settings *Settings, counted func(int)) {
	queueBacklog(queries, settings).QueryRow(func(found pgx.Row) error {
		var open int
		if err := found.Scan(&open); err != nil {
			return err
		}
		counted(open)
		return nil
	})
}

func readGauges(ctx context.Context, tx pgx.Tx, set func(name, help string, value float64)) error {
	var open, manual, still float64
	err := tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE status = 'MANUAL_PENDING'),
			coalesce(extract(epoch FROM now() - min(updated_at) FILTER (WHERE status <> 'MANUAL_PENDING' AND turn_due IS NULL)), 0)::float8
		FROM orders WHERE `+isOpen).Scan(&open, &manual, &still)
	if err == nil {
		set("rondo_orders_open", "Orders that are neither confirmed nor cancelled.", open)
		set("rondo_orders_manual_pending", "Orders whose compensation waits for a person.", manual)
		set("rondo_order_longest_still_seconds", "How long the stillest open order has not changed, of those that await no step and no person.", still)
	}
	return err
}

func readStepGauges(ctx context.Context, tx pgx.Tx, set func(name, help string, value float64)) error {
	var waiting, late float64
	err := tx.QueryRow(ctx, `SELECT coalesce(sum(orders), 0), coalesce(sum(past_limit), 0) FROM (`+Query("waiting_by_step")+`) AS s`).
		Scan(&waiting, &late)
	if err == nil {
		set("rondo_orders_waiting", "Open orders that await a step within its limit.", waiting-late)
		set("rondo_orders_past_limit", "Orders that await a step past its limit.", late)
	}
	return err
}
