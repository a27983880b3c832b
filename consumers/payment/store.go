package payment

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Load implements consumers.Book.
func (b *book) Load(queries *pgx.Batch) {
	n := needsOf(b.messages)
	if len(n.orders) > 0 {
		b.loadPayments(queries, n.orders)
	}
	b.tokens.Load(queries, n.tokens)
	b.cases.load(queries, b.messages)
	if len(n.movements) > 0 {
		b.loadMovements(queries, n.movements)
	}
	b.lockAccounts(queries, n.customers, n.paidOrders)
}

func (b *book) loadPayments(queries *pgx.Batch, orders []string) {
	var order events.OrderID
	var p Payment
	queries.Queue(`SELECT `+paymentColumns+`, order_id FROM payments WHERE order_id = ANY($1)`, orders).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, p.fields(&order), func() error {
			b.payments[order] = p
			p = Payment{}
			return nil
		})
		return err
	})
}

func (b *book) loadMovements(queries *pgx.Batch, wanted []movement) {
	var references, customers, currencies []string
	for _, m := range wanted {
		references = append(references, string(m.Reference))
		customers = append(customers, string(m.customer))
		currencies = append(currencies, string(m.amount.Currency))
	}
	var m movement
	queries.Queue(`SELECT m.* FROM unnest($1::text[], $2::text[], $3::text[]) AS u (reference, customer_id, currency), LATERAL (
			SELECT reference, customer_id, currency, kind, amount, actor FROM account_movements
			WHERE (reference, customer_id, currency) = (u.reference, u.customer_id, u.currency) LIMIT 1) AS m`,
		references, customers, currencies).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&m.Reference, &m.customer, &m.amount.Currency, &m.kind, &m.amount.Minor, &m.By}, func() error {
			b.earlier[m.id()] = m
			return nil
		})
		return err
	})
}

// lockAccounts takes those of some customers and of some orders' payers, sorted, so that copies cannot deadlock.
// An account without a row is opened only under its customer's key lock.
func (b *book) lockAccounts(queries *pgx.Batch, customers, orders []string) {
	var id accountID
	var balance int64
	// With = ANY on accounts, PostgreSQL would go through the whole list again for each row that another copy had changed.
	queries.Queue(`SELECT a.* FROM (
			SELECT unnest($1::text[]) COLLATE "C" AS customer_id
			UNION SELECT customer_id FROM payments WHERE order_id = ANY($2)
			ORDER BY customer_id) AS wanted,
		LATERAL (SELECT customer_id, currency, balance FROM accounts WHERE customer_id = wanted.customer_id ORDER BY currency FOR UPDATE) AS a`,
		customers, orders).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{(*string)(&id.customer), (*string)(&id.currency), &balance}, func() error {
			b.balances[id] = new(balance)
			return nil
		})
		return err
	})
}

// Store implements consumers.Book.
func (b *book) Store(writes *pgx.Batch) {
	b.storePayments(writes)
	b.storeBalances(writes)
	b.insertPostings(writes)
	b.insertMovements(writes)
	b.tokens.Store(writes)
	b.cases.store(writes)
}

func (b *book) storePayments(writes *pgx.Batch) {
	var orders, statuses, customers, currencies, declines []string
	var totals, fees, refunded []int64
	var parts partColumns
	var resolutions, cards, returns [][]byte
	var undoing []bool
	var created, updated []time.Time
	for order, changed := range b.changedOrders {
		created, updated = append(created, changed.first), append(updated, changed.last)
		p := b.payments[order]
		orders = append(orders, string(order))
		statuses = append(statuses, string(p.Status))
		customers = append(customers, string(p.Customer))
		currencies = append(currencies, string(p.Total.Currency))
		totals = append(totals, p.Total.Minor)
		fees = append(fees, p.Fee)
		refunded = append(refunded, p.Refunded)
		declines = append(declines, string(p.Decline))
		resolutions = append(resolutions, jsonIf(p.Resolution.As != "", p.Resolution))
		cards = append(cards, jsonIf(p.payer() == Card, p.Card))
		undoing = append(undoing, p.Undoing)
		returns = append(returns, jsonIf(p.Returns != nil, p.Returns))
		parts.add(p.Parts)
	}
	if len(orders) == 0 {
		return
	}
	writes.Queue(`INSERT INTO payments (order_id, status, customer_id, currency, total, fee, refunded, decline,
			resolution, card, undoing, returns, goods, discount, tax, shipping, surcharges, created_at, updated_at)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[],
			$9::json[], $10::json[], $11::boolean[], $12::json[], $13::bigint[], $14::bigint[], $15::bigint[], $16::bigint[], $17::bigint[],
			$18::timestamptz[], $19::timestamptz[])
		ON CONFLICT (order_id) DO UPDATE SET status = excluded.status, refunded = excluded.refunded, decline = excluded.decline,
			resolution = excluded.resolution, card = excluded.card, undoing = excluded.undoing, returns = excluded.returns,
			created_at = CASE WHEN payments.status = 'CHARGING' THEN excluded.created_at ELSE payments.created_at END,
			updated_at = excluded.updated_at`,
		orders, statuses, customers, currencies, totals, fees, refunded, declines, resolutions, cards, undoing, returns,
		parts.goods, parts.discount, parts.tax, parts.shipping, parts.surcharges, created, updated)
}

// partColumns are written only with a payment's first row, and are not loaded: the past never changes in a report.
type partColumns struct{ goods, discount, tax, shipping, surcharges []int64 }

func (c *partColumns) add(p events.Parts) {
	c.goods = append(c.goods, p.Goods)
	c.discount = append(c.discount, p.Discount)
	c.tax = append(c.tax, p.Tax)
	c.shipping = append(c.shipping, p.Shipping)
	c.surcharges = append(c.surcharges, p.Surcharges)
}

func (b *book) storeBalances(writes *pgx.Batch) {
	var customers, currencies []string
	var balances []int64
	var owing []bool
	for account, mayOwe := range b.changedAccounts {
		customers = append(customers, string(account.customer))
		currencies = append(currencies, string(account.currency))
		balances = append(balances, *b.balances[account])
		owing = append(owing, mayOwe)
	}
	if len(customers) > 0 {
		writes.Queue(`INSERT INTO accounts (customer_id, currency, balance, owing)
			SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::boolean[])
			ON CONFLICT (customer_id, currency) DO UPDATE SET balance = excluded.balance, owing = excluded.owing`,
			customers, currencies, balances, owing)
	}
}

func (b *book) insertPostings(writes *pgx.Batch) {
	var amounts []int64
	var times []*time.Time
	var accounts, kinds, references, details, customers, currencies []string
	for _, p := range b.postings {
		amounts = append(amounts, p.Amount)
		times = append(times, p.at)
		accounts = append(accounts, string(p.Account))
		kinds = append(kinds, string(p.kind))
		references = append(references, p.reference)
		details = append(details, p.detail)
		customers = append(customers, string(p.customer))
		currencies = append(currencies, string(p.currency))
	}
	if len(amounts) > 0 {
		writes.Queue(`INSERT INTO ledger (amount, account, kind, reference, detail, customer_id, currency, at)
			SELECT amount, account, kind, reference, detail, customer_id, currency, coalesce(at, now())
			FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::timestamptz[])
				AS u (amount, account, kind, reference, detail, customer_id, currency, at)`,
			amounts, accounts, kinds, references, details, customers, currencies, times)
	}
}

func (b *book) insertMovements(writes *pgx.Batch) {
	var references, customers, currencies, kinds, reasons, actors, refusals []string
	var amounts []int64
	var times []*time.Time
	for _, m := range b.movements {
		times = append(times, m.backdated)
		references = append(references, string(m.Reference))
		customers = append(customers, string(m.customer))
		currencies = append(currencies, string(m.amount.Currency))
		kinds = append(kinds, string(m.kind))
		amounts = append(amounts, m.amount.Minor)
		reasons = append(reasons, m.Reason)
		actors = append(actors, m.By)
		refusals = append(refusals, m.refusal)
	}
	if len(references) > 0 {
		writes.Queue(`INSERT INTO account_movements (reference, customer_id, currency, kind, amount, reason, actor, refusal, at)
			SELECT reference, customer_id, currency, kind, amount, reason, actor, refusal, coalesce(at, now())
			FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::text[], $9::timestamptz[])
			AS u (reference, customer_id, currency, kind, amount, reason, actor, refusal, at)`,
			references, customers, currencies, kinds, amounts, reasons, actors, refusals, times)
	}
}

// jsonIf returns a json column's value, or NULL.
func jsonIf[T events.Resolution | events.Card | map[events.Reference]Refund](present bool, value T) []byte {
	if !present {
		return nil
	}
	encoded, _ := json.Marshal(value) // plain data always encodes
	return encoded
}
