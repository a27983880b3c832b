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

type depositID struct {
	accountID
	reference events.Reference
}

// posting is a row of the ledger.
type posting struct {
	Entry
	accountID
	kind, reference string
}

// book is what one batch reads and changes. The runtime holds the locks of its orders.
type book struct {
	payments  map[events.OrderID]Payment
	deposited map[depositID]*int64
	balances  map[accountID]*int64
	tokens    inbox.Tokens

	changedOrders   map[events.OrderID]bool
	changedAccounts map[accountID]bool // true if it may be below zero
	deposits        []events.Funds
	postings        []posting
}

func depositIn(message events.Payload) (id depositID, found bool) {
	switch m := message.(type) {
	case events.Deposit:
		return depositID{accountID{m.CustomerID, m.Currency}, m.Reference}, true
	case events.Deposited:
		return depositIn(events.Deposit(m))
	}
	return id, false
}

// accountOf returns the account that a message may change.
func (b *book) accountOf(message events.Payload) accountID {
	if deposit, found := depositIn(message); found {
		return deposit.accountID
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
		payments: map[events.OrderID]Payment{}, deposited: map[depositID]*int64{}, balances: map[accountID]*int64{},
		changedOrders: map[events.OrderID]bool{}, changedAccounts: map[accountID]bool{},
	}
	var orders []string
	var tokens []events.Token
	var deposits []depositID
	for _, message := range messages {
		if id, found := depositIn(message.Data); found {
			deposits = append(deposits, id)
			continue
		}
		orders = append(orders, message.Data.Key())
		switch m := message.Data.(type) {
		case events.RefundPayment, events.ResolvePayment, events.PaymentRefunded:
			tokens = append(tokens, events.RefundToken(events.OrderID(m.Key())))
		}
	}

	var batch pgx.Batch
	var order events.OrderID
	var p Payment
	batch.Queue(`SELECT order_id, status, customer_id, currency, total, fee, refunded FROM payments WHERE order_id = ANY($1)`, orders).
		Query(pg.Each(func() { b.payments[order] = p }, &order, &p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded))
	b.tokens.Load(&batch, tokens)
	var id depositID
	var amount *int64
	if len(deposits) > 0 {
		batch.Queue(`SELECT u.*, (SELECT amount FROM deposits d WHERE (d.reference, d.customer_id, d.currency) = (u.reference, u.customer_id, u.currency))
			FROM unnest($1::text[], $2::text[], $3::text[]) AS u (reference, customer_id, currency)`,
			pg.Column(deposits, func(d depositID) string { return string(d.reference) }),
			pg.Column(deposits, func(d depositID) string { return string(d.customer) }),
			pg.Column(deposits, func(d depositID) string { return string(d.currency) }),
		).Query(pg.Each(func() { b.deposited[id] = amount }, &id.reference, &id.customer, &id.currency, &amount))
	}
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return nil, err
	}

	// Sorted, so that copies cannot deadlock. An account without a row is opened only under its customer's key lock.
	rows, _ := tx.Query(ctx, `SELECT customer_id, currency, balance FROM accounts WHERE customer_id = ANY($1) ORDER BY customer_id, currency FOR UPDATE`,
		pg.Column(messages, func(m *events.Message) string { return string(b.accountOf(m.Data).customer) }))
	var balance int64
	return b, pg.Each(func() { b.balances[id.accountID] = new(balance) }, (*string)(&id.customer), (*string)(&id.currency), &balance)(rows)
}

func (b *book) state(message events.Payload, fees map[events.Currency]events.Decimal) State {
	account := b.accountOf(message)
	s := State{Balance: b.balances[account], Now: time.Now()}
	if id, found := depositIn(message); found {
		s.Deposited = b.deposited[id]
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
	kind, reference := string(c.Payment.Status), string(order)
	if c.Payment.Status != "" {
		b.payments[order], b.changedOrders[order] = c.Payment, true
	}
	if c.ClaimToken {
		b.tokens.Claim(events.RefundToken(order))
	}
	opens := c.Deposit.Reference != ""
	if opens {
		kind, reference = "DEPOSIT", string(c.Deposit.Reference)
		b.deposited[depositID{account, c.Deposit.Reference}], b.deposits = new(c.Deposit.Money().Minor), append(b.deposits, c.Deposit)
	}
	for _, entry := range c.Entries {
		if entry.Amount != 0 {
			b.postings = append(b.postings, posting{entry, account, kind, reference})
		}
		if entry.Account == Customer && (entry.Amount != 0 || opens) {
			balance := *cmp.Or(b.balances[account], new(int64)) + entry.Amount
			b.balances[account], b.changedAccounts[account] = &balance, balance < 0 && (adopting || entry.Amount >= 0)
		}
	}
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	var batch pgx.Batch
	if orders := slices.Collect(maps.Keys(b.changedOrders)); len(orders) > 0 {
		rows := pg.Column(orders, func(id events.OrderID) Payment { return b.payments[id] })
		batch.Queue(`INSERT INTO payments (order_id, status, customer_id, currency, total, fee, refunded, decline, resolution, created_at, updated_at)
			SELECT *, $10, $10 FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[], $9::json[])
			ON CONFLICT (order_id) DO UPDATE SET status = excluded.status, refunded = excluded.refunded, resolution = excluded.resolution, updated_at = excluded.updated_at`,
			pg.Strings(orders),
			pg.Column(rows, func(p Payment) string { return string(p.Status) }),
			pg.Column(rows, func(p Payment) string { return string(p.Customer) }),
			pg.Column(rows, func(p Payment) string { return string(p.Total.Currency) }),
			pg.Column(rows, func(p Payment) int64 { return p.Total.Minor }),
			pg.Column(rows, func(p Payment) int64 { return p.Fee }),
			pg.Column(rows, func(p Payment) int64 { return p.Refunded }),
			pg.Column(rows, func(p Payment) string { return string(p.Decline) }),
			pg.Column(rows, func(p Payment) []byte { return pg.JSON(p.Resolution) }),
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
		batch.Queue(`INSERT INTO ledger (amount, account, kind, reference, customer_id, currency)
			SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[])`,
			pg.Column(b.postings, func(p posting) int64 { return p.Amount }),
			pg.Column(b.postings, func(p posting) string { return string(p.Account) }),
			pg.Column(b.postings, func(p posting) string { return p.kind }),
			pg.Column(b.postings, func(p posting) string { return p.reference }),
			pg.Column(b.postings, func(p posting) string { return string(p.customer) }),
			pg.Column(b.postings, func(p posting) string { return string(p.currency) }))
	}
	if len(b.deposits) > 0 {
		batch.Queue(`INSERT INTO deposits (reference, customer_id, currency, amount) SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[])`,
			pg.Column(b.deposits, func(f events.Funds) string { return string(f.Reference) }),
			pg.Column(b.deposits, func(f events.Funds) string { return string(f.CustomerID) }),
			pg.Column(b.deposits, func(f events.Funds) string { return string(f.Currency) }),
			pg.Column(b.deposits, func(f events.Funds) int64 { return f.Money().Minor }))
	}
	b.tokens.Store(&batch)
	return pg.Send(ctx, tx, &batch)
}
