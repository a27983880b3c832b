package payment

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

type accountID struct {
	customer events.CustomerID
	currency events.Currency
}

type movementID struct {
	accountID
	reference events.Reference
}

// posting is a row of the ledger.
type posting struct {
	Entry
	accountID
	kind              entryKind
	reference, detail string
}

// book is what one batch reads and changes. The runtime holds the locks of its orders.
type book struct {
	payments map[events.OrderID]Payment
	earlier  map[movementID]movement
	balances map[accountID]*int64
	tokens   inbox.Tokens

	changedOrders   map[events.OrderID]bool
	changedAccounts map[accountID]bool // true if it may be below zero
	movements       []movement
	postings        []posting
}

func (m movement) id() movementID {
	return movementID{accountID{m.customer, m.amount.Currency}, m.Reference}
}

// accountOf returns the account that a message may change.
func (b *book) accountOf(message events.Payload) accountID {
	if m, found := movementIn(message); found {
		return m.id().accountID
	}
	switch m := message.(type) {
	case events.StockReserved:
		return accountID{m.CustomerID, m.Total.Currency}
	case events.PaymentCaptured:
		return accountID{m.CustomerID, m.Total.Currency}
	}
	p := b.payments[events.OrderID(message.Key())]
	return accountID{p.Customer, p.Total.Currency}
}

func load(ctx context.Context, tx pgx.Tx, messages []*events.Message) (*book, error) {
	b := &book{
		payments: map[events.OrderID]Payment{}, earlier: map[movementID]movement{}, balances: map[accountID]*int64{},
		changedOrders: map[events.OrderID]bool{}, changedAccounts: map[accountID]bool{},
	}
	var orders []string
	var tokens []events.Token
	var movements []movement
	for _, message := range messages {
		if m, found := movementIn(message.Data); found {
			movements = append(movements, m)
			continue
		}
		orders = append(orders, message.Data.Key())
		switch m := message.Data.(type) {
		case events.RefundPayment, events.ResolvePayment, events.PaymentRefunded, cardCall, cardReply:
			tokens = append(tokens, events.RefundToken(events.OrderID(m.Key())))
		}
	}

	var batch pgx.Batch
	var order events.OrderID
	var p Payment
	batch.Queue(`SELECT order_id, status, customer_id, currency, total, fee, refunded, decline, coalesce(card, '{}'), undoing, returns FROM payments WHERE order_id = ANY($1)`, orders).
		Query(pg.Each(func() { b.payments[order], p = p, Payment{} },
			&order, &p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded, &p.Decline, &p.Card, &p.Undoing, &p.Returns))
	b.tokens.Load(&batch, tokens)
	if len(movements) > 0 {
		var m movement
		batch.Queue(`SELECT m.* FROM unnest($1::text[], $2::text[], $3::text[]) AS u (reference, customer_id, currency), LATERAL (
			SELECT reference, customer_id, currency, kind, amount FROM account_movements WHERE (reference, customer_id, currency) = (u.reference, u.customer_id, u.currency) LIMIT 1) AS m`,
			pg.Column(movements, func(m movement) string { return string(m.Reference) }),
			pg.Column(movements, func(m movement) string { return string(m.customer) }),
			pg.Column(movements, func(m movement) string { return string(m.amount.Currency) }),
		).Query(pg.Each(func() { b.earlier[m.id()] = m }, &m.Reference, &m.customer, &m.amount.Currency, &m.kind, &m.amount.Minor))
	}
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return nil, err
	}

	// Sorted, so that copies cannot deadlock. An account without a row is opened only under its customer's key lock.
	// With = ANY, PostgreSQL would go through the whole list again for each row that another copy had changed.
	customers := pg.Column(messages, func(m *events.Message) string { return string(b.accountOf(m.Data).customer) })
	slices.Sort(customers)
	rows, _ := tx.Query(ctx, `SELECT a.* FROM unnest($1::text[]) AS u (customer_id),
		LATERAL (SELECT customer_id, currency, balance FROM accounts WHERE customer_id = u.customer_id ORDER BY currency FOR UPDATE) AS a`, slices.Compact(customers))
	var id accountID
	var balance int64
	return b, pg.Each(func() { b.balances[id] = new(balance) }, (*string)(&id.customer), (*string)(&id.currency), &balance)(rows)
}

func (b *book) state(message events.Payload, fees map[events.Currency]events.Decimal) State {
	account := b.accountOf(message)
	s := State{Balance: b.balances[account], Now: time.Now().UTC()}
	if m, found := movementIn(message); found {
		s.earlier = b.earlier[m.id()]
		return s
	}
	order := events.OrderID(message.Key())
	s.Payment, s.Compensated = b.payments[order], b.tokens.Claimed(events.RefundToken(order))
	if fee, charged := fees[account.currency]; charged {
		s.Fee, _ = account.currency.Parse(fee) // checked at the start
	}
	return s
}

func (b *book) apply(message events.Payload, c Change, adopting bool) {
	account, order := b.accountOf(message), events.OrderID(message.Key())
	row := posting{accountID: account, kind: entryKind(c.Payment.Status), reference: string(order)}
	for reference, refund := range c.Payment.Returns {
		if refund != b.payments[order].Returns[reference] {
			row.kind, row.detail = returned, string(reference)
		}
	}
	if c.Payment.Status != "" {
		b.payments[order], b.changedOrders[order] = c.Payment, true
		row.accountID = accountID{c.Payment.Customer, c.Payment.Total.Currency}
	}
	if c.ClaimToken {
		b.tokens.Claim(events.RefundToken(order))
	}
	m := c.movement
	if m.kind != "" {
		row.kind, row.reference = m.kind, string(m.Reference)
		b.earlier[m.id()], b.movements = m, append(b.movements, m)
	}
	for _, entry := range c.Entries {
		if row.Entry = entry; entry.Amount != 0 {
			b.postings = append(b.postings, row)
		}
		if entry.Account == Customer && (entry.Amount != 0 || m.kind == deposit) {
			balance := *cmp.Or(b.balances[account], new(int64)) + entry.Amount
			b.balances[account], b.changedAccounts[account] = &balance, balance < 0 && (adopting || entry.Amount >= 0)
		}
	}
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	var batch pgx.Batch
	if orders := slices.Collect(maps.Keys(b.changedOrders)); len(orders) > 0 {
		rows := pg.Column(orders, func(id events.OrderID) Payment { return b.payments[id] })
		batch.Queue(`INSERT INTO payments (order_id, status, customer_id, currency, total, fee, refunded, decline, resolution, card, undoing, returns, created_at, updated_at)
			SELECT *, $13, $13 FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[], $9::json[], $10::json[], $11::boolean[], $12::json[])
			ON CONFLICT (order_id) DO UPDATE SET status = excluded.status, refunded = excluded.refunded, decline = excluded.decline,
				resolution = excluded.resolution, card = excluded.card, undoing = excluded.undoing, returns = excluded.returns,
				created_at = CASE WHEN payments.status = 'CHARGING' THEN excluded.created_at ELSE payments.created_at END, updated_at = excluded.updated_at`,
			pg.Strings(orders),
			pg.Column(rows, func(p Payment) string { return string(p.Status) }),
			pg.Column(rows, func(p Payment) string { return string(p.Customer) }),
			pg.Column(rows, func(p Payment) string { return string(p.Total.Currency) }),
			pg.Column(rows, func(p Payment) int64 { return p.Total.Minor }),
			pg.Column(rows, func(p Payment) int64 { return p.Fee }),
			pg.Column(rows, func(p Payment) int64 { return p.Refunded }),
			pg.Column(rows, func(p Payment) string { return string(p.Decline) }),
			pg.Column(rows, func(p Payment) []byte { return pg.JSON(p.Resolution) }),
			pg.Column(rows, func(p Payment) []byte { return pg.JSON(p.Card) }),
			pg.Column(rows, func(p Payment) bool { return p.Undoing }),
			pg.Column(rows, func(p Payment) []byte { return pg.JSON(p.Returns) }),
			time.Now())
	}
	if accounts := slices.Collect(maps.Keys(b.changedAccounts)); len(accounts) > 0 {
		batch.Queue(`INSERT INTO accounts (customer_id, currency, balance, owing) SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::boolean[])
			ON CONFLICT (customer_id, currency) DO UPDATE SET balance = excluded.balance, owing = excluded.owing`,
			pg.Column(accounts, func(a accountID) string { return string(a.customer) }),
			pg.Column(accounts, func(a accountID) string { return string(a.currency) }),
			pg.Column(accounts, func(a accountID) int64 { return *b.balances[a] }),
			pg.Column(accounts, func(a accountID) bool { return b.changedAccounts[a] }))
	}
	if len(b.postings) > 0 {
		batch.Queue(`INSERT INTO ledger (amount, account, kind, reference, detail, customer_id, currency)
			SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[])`,
			pg.Column(b.postings, func(p posting) int64 { return p.Amount }),
			pg.Column(b.postings, func(p posting) string { return string(p.Account) }),
			pg.Column(b.postings, func(p posting) string { return string(p.kind) }),
			pg.Column(b.postings, func(p posting) string { return p.reference }),
			pg.Column(b.postings, func(p posting) string { return p.detail }),
			pg.Column(b.postings, func(p posting) string { return string(p.customer) }),
			pg.Column(b.postings, func(p posting) string { return string(p.currency) }))
	}
	if len(b.movements) > 0 {
		batch.Queue(`INSERT INTO account_movements (reference, customer_id, currency, kind, amount, reason, actor, refusal)
			SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::text[])`,
			pg.Column(b.movements, func(m movement) string { return string(m.Reference) }),
			pg.Column(b.movements, func(m movement) string { return string(m.customer) }),
			pg.Column(b.movements, func(m movement) string { return string(m.amount.Currency) }),
			pg.Column(b.movements, func(m movement) string { return string(m.kind) }),
			pg.Column(b.movements, func(m movement) int64 { return m.amount.Minor }),
			pg.Column(b.movements, func(m movement) string { return m.Reason }),
			pg.Column(b.movements, func(m movement) string { return m.By }),
			pg.Column(b.movements, func(m movement) string { return m.refusal }))
	}
	b.tokens.Store(&batch)
	return pg.Send(ctx, tx, &batch)
}
