package payment

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// caseBook is the part of a book that holds cases, by order.
type caseBook struct {
	byOrder map[events.OrderID]map[events.CaseID]Case
	changed map[events.CaseID]Case
}

// dependsOnCases is false for all that an order's way to its confirmation has, which so costs no query.
func dependsOnCases(message events.Payload) bool {
	switch m := message.(type) {
	case provider.News, events.CloseCase, events.CaseUpdated, events.CaseClosed, events.RefundReturn:
		return true
	case provider.Call:
		return m.Step == provider.Credit
	case provider.Reply:
		return m.Refund != ""
	}
	return false
}

func (b *caseBook) load(queries *pgx.Batch, messages []*events.Message) {
	var orders []string
	for _, m := range messages {
		if dependsOnCases(m.Data) {
			orders = append(orders, m.Data.Key())
		}
	}
	if orders == nil {
		return
	}
	b.byOrder = map[events.OrderID]map[events.CaseID]Case{}
	b.changed = map[events.CaseID]Case{}
	queries.Queue(`SELECT `+caseColumns+` FROM card_cases WHERE order_id = ANY($1)`, orders).Query(func(rows pgx.Rows) error {
		all, err := pgx.CollectRows(rows, scanCase)
		for _, c := range all {
			b.put(c.Case)
		}
		return err
	})
}

// StoredCase is a case, with when it took its status and when a person closed it.
type StoredCase struct {
	Case
	UpdatedAt time.Time
	ClosedAt  *time.Time
}

const caseColumns = `order_id, case_id, kind, status, currency, amount, cause, unbooked, movements, outflow, settled,
	coalesce(resolution, '{}'), updated_at, closed_at`

func scanCase(row pgx.CollectableRow) (c StoredCase, _ error) {
	var outflow int64
	err := row.Scan(&c.OrderID, &c.ID, &c.What, &c.Status, &c.Amount.Currency, &c.Amount.Minor, &c.Cause, &c.Unbooked,
		&c.Movements, &outflow, &c.Settled, &c.Resolution, &c.UpdatedAt, &c.ClosedAt)
	if c.Movements > 0 {
		c.Taken = events.Money{Minor: outflow, Currency: c.Amount.Currency}
	}
	return c, err
}

// CaseFilter chooses cases. Its zero value takes all.
type CaseFilter struct {
	Order    events.OrderID
	Case     events.CaseID
	OnlyOpen bool
	Limit    int
}

// ReadCases returns the oldest first. Payment's schema must be on the transaction's search path.
func ReadCases(ctx context.Context, tx pgx.Tx, f CaseFilter) ([]StoredCase, error) {
	rows, _ := tx.Query(ctx, `SELECT `+caseColumns+` FROM card_cases
		WHERE $1 IN ('', order_id) AND $2 IN ('', case_id) AND (needs_person OR NOT $3)
		ORDER BY updated_at, case_id LIMIT nullif($4::bigint, 0)`, f.Order, f.Case, f.OnlyOpen, f.Limit) // the error comes again
	return pgx.CollectRows(rows, scanCase)
}

func (b *caseBook) put(c Case) {
	if b.byOrder[c.OrderID] == nil {
		b.byOrder[c.OrderID] = map[events.CaseID]Case{}
	}
	b.byOrder[c.OrderID][c.ID] = c
}

// applyCase takes a change to a case, and returns what its entries have in common.
func (b *book) applyCase(c Case) posting {
	row := posting{
		accountID: accountID{b.payments[c.OrderID].Customer, c.Amount.Currency},
		kind:      entryKind(c.What),
		reference: string(c.OrderID),
		detail:    string(c.ID),
	}
	if c.CardCase == b.cases.byOrder[c.OrderID][c.ID].CardCase {
		row.kind = caseClosed
	}
	b.cases.put(c)
	b.cases.changed[c.ID] = c
	return row
}

func (b *caseBook) store(writes *pgx.Batch) {
	for _, c := range b.changed {
		writes.Queue(`INSERT INTO card_cases AS old (
				order_id, case_id, kind, status, currency, amount, cause, settled, outflow, needs_person, resolution, unbooked, movements, closed_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, CASE WHEN $11::json IS NOT NULL THEN now() END)
			ON CONFLICT (order_id, case_id) DO UPDATE SET status = excluded.status, amount = excluded.amount,
				cause = excluded.cause, settled = excluded.settled, outflow = excluded.outflow, movements = excluded.movements,
				needs_person = excluded.needs_person, resolution = excluded.resolution,
				updated_at = CASE WHEN excluded.status = old.status THEN old.updated_at ELSE now() END,
				closed_at = CASE WHEN excluded.closed_at IS NOT NULL THEN coalesce(old.closed_at, now()) END`,
			c.OrderID, c.ID, c.What, c.Status, c.Amount.Currency, c.Amount.Minor, c.Cause, c.Settled, c.Outflow(),
			c.NeedsPerson(), jsonIf(c.Resolution.As != "", c.Resolution), c.Unbooked, c.Movements)
	}
}
