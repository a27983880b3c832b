package ops

import (
	"context"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
)

// kept is what is left of a captured payment after its returns.
const kept = `total - (SELECT coalesce(sum((value->>'amount')::bigint), 0) FROM json_each(returns) WHERE (value->>'done')::boolean)`

// checkBooks compares each service's counters with its own records. Each check is one
// statement, and so one snapshot: live traffic cannot upset it.
func (o *Ops) checkBooks(ctx context.Context, found func(Finding) error) error {
	type row struct{ Subject, Detail string }
	for _, check := range []struct {
		kind         Mismatch
		service, sql string
	}{
		{StockCounters, inventory.Name, `SELECT sku, format('available, reserved, sold and removed are %s, but the history gives %s',
				row(coalesce(s.available, 0), coalesce(s.reserved, 0), coalesce(s.sold, 0), coalesce(s.removed, 0)), row(e.available, e.reserved, e.sold, e.removed))
			FROM stock s FULL JOIN (
				SELECT sku, sum(available) AS available, sum(reserved) AS reserved, sum(sold) AS sold, sum(removed) AS removed
				FROM ` + stockChanges + ` WHERE cause <> 'refused' GROUP BY sku) AS e USING (sku)
			WHERE s.available < 0 OR (s.available, s.reserved, s.sold, s.removed) IS DISTINCT FROM (e.available, e.reserved, e.sold, e.removed) ORDER BY sku`},
		{Balance, payment.Name, `SELECT customer_id, format('the %s balance is %s minor units, but the ledger gives %s', currency, coalesce(balance, 0), coalesce(total, 0))
			FROM accounts FULL JOIN (SELECT customer_id, currency, sum(amount) AS total FROM ledger WHERE account = 'CUSTOMER' GROUP BY 1, 2) AS l USING (customer_id, currency)
			WHERE balance < 0 OR coalesce(balance, 0) <> coalesce(total, 0) ORDER BY 1`},
		{Ledger, payment.Name, `SELECT currency, format('the entries sum to %s minor units, and should to 0; sales are %s, and captured payments less returns %s', coalesce(total, 0), coalesce(sales, 0), coalesce(captured, 0))
			FROM (SELECT currency, sum(amount) AS total, sum(amount) FILTER (WHERE account = 'SALES') AS sales FROM ledger GROUP BY 1) AS l
			FULL JOIN (SELECT currency, sum(` + kept + `) AS captured FROM payments WHERE status = 'CAPTURED' GROUP BY 1) AS p USING (currency)
			WHERE coalesce(total, 0) <> 0 OR coalesce(sales, 0) <> coalesce(captured, 0) ORDER BY 1`},
	} {
		if err := stream(ctx, o, check.service, func(r row) error {
			return found(Finding{Kind: check.kind, Subject: r.Subject, Detail: r.Detail})
		}, check.sql); err != nil {
			return err
		}
	}
	return nil
}
