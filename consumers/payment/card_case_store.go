package payment

import (
	"github.com/jackc/pgx/v5"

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
	case cardNews, events.CloseCase, events.CaseUpdated, events.CaseClosed, events.RefundReturn:
		return true
	case cardCall:
		return m.Step == credit
	case cardReply:
		return m.refund != ""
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
	var c Case
	columns := []any{
		&c.OrderID, &c.ID, &c.What, &c.Status, &c.Amount.Currency, &c.Amount.Minor, &c.Cause, &c.Unbooked, &c.Settled, &c.Resolution,
	}
	queries.Queue(`SELECT order_id, case_id, kind, status, currency, amount, cause, unbooked, settled, coalesce(resolution, '{}')
		FROM card_cases WHERE order_id = ANY($1)`, orders).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, columns, func() error {
			b.put(c)
			c = Case{}
			return nil
		})
		return err
	})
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
	if c.Status == b.cases.byOrder[c.OrderID][c.ID].Status {
		row.kind = caseClosed
	}
	b.cases.put(c)
	b.cases.changed[c.ID] = c
	return row
}

func (b *caseBook) store(writes *pgx.Batch) {
	for _, c := range b.changed {
		writes.Queue(`INSERT INTO card_cases AS old (
				order_id, case_id, kind, status, currency, amount, cause, settled, outflow, needs_person, resolution, unbooked, closed_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, CASE WHEN $11::json IS NOT NULL THEN now() END)
			ON CONFLICT (order_id, case_id) DO UPDATE SET status = excluded.status, amount = excluded.amount,
				cause = excluded.cause, settled = excluded.settled, outflow = excluded.outflow,
				needs_person = excluded.needs_person, resolution = excluded.resolution,
				updated_at = CASE WHEN excluded.status = old.status THEN old.updated_at ELSE now() END,
				closed_at = CASE WHEN excluded.closed_at IS NOT NULL THEN coalesce(old.closed_at, now()) END`,
			c.OrderID, c.ID, c.What, c.Status, c.Amount.Currency, c.Amount.Minor, c.Cause, c.Settled, c.Outflow(),
			c.NeedsPerson(), jsonIf(c.Resolution.As != "", c.Resolution), c.Unbooked)
	}
}
