package payment

import (
	"cmp"
	"context"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

type accountID struct {
	customer events.CustomerID
	currency events.Currency
}

type movementID struct {
	accountID
	reference events.Reference
}

func (m movement) id() movementID {
	return movementID{accountID{m.customer, m.amount.Currency}, m.Reference}
}

// posting is a row of the ledger.
type posting struct {
	Entry
	accountID
	kind              entryKind
	reference, detail string
	at                *time.Time // nil for now
}

// book is what one batch reads and changes. Its SQL is in store.go.
type book struct {
	messages []*events.Message
	decide   func(State, events.Payload) (Change, error)
	fees     map[events.Currency]events.Decimal
	// adopting lets a balance go below zero: a recovery can adopt a charge before the deposit that covered it.
	adopting bool

	payments map[events.OrderID]Payment
	earlier  map[movementID]movement
	balances map[accountID]*int64
	tokens   inbox.Tokens
	cases    caseBook

	changedOrders   map[events.OrderID]lifetime
	changedAccounts map[accountID]bool // true if it may be below zero
	movements       []movement
	postings        []posting
}

// lifetime is when a batch first changed a payment, and when last.
type lifetime struct{ first, last time.Time }

// books returns what opens the book of each batch.
func (s *Settings) books(decide func(State, events.Payload) (Change, error), adopting bool) func([]*events.Message) consumers.Book {
	return func(messages []*events.Message) consumers.Book {
		return &book{
			messages: messages, decide: decide, fees: s.Fees, adopting: adopting,
			payments: map[events.OrderID]Payment{}, earlier: map[movementID]movement{}, balances: map[accountID]*int64{},
			changedOrders: map[events.OrderID]lifetime{}, changedAccounts: map[accountID]bool{},
		}
	}
}

// needs is the rows that some messages are decided on.
type needs struct {
	orders    []string
	customers []string
	// paidOrders are those whose customer only their payment can tell.
	paidOrders []string
	tokens     []events.Token
	movements  []movement
}

func needsOf(messages []*events.Message) (n needs) {
	for _, message := range messages {
		key := message.Data.Key()
		if account, named := accountIn(message.Data); named {
			n.customers = append(n.customers, string(account.customer))
		} else {
			n.paidOrders = append(n.paidOrders, key)
			n.tokens = append(n.tokens, events.RefundToken(events.OrderID(key)))
		}
		if m, found := movementIn(message.Data); found {
			n.movements = append(n.movements, m)
		} else {
			n.orders = append(n.orders, key)
		}
	}
	return n
}

// accountIn returns the account that a message names, if it names one.
func accountIn(message events.Payload) (_ accountID, named bool) {
	switch m := message.(type) {
	case events.StockReserved:
		return accountID{m.CustomerID, m.Total.Currency}, true
	case events.StepSucceeded:
		if m.Bill != nil {
			return accountID{m.Bill.CustomerID, m.Bill.Total.Currency}, true
		}
	case events.StepSkipped:
		return accountIn(m.StepSucceeded)
	case events.PaymentCaptured:
		return accountID{m.CustomerID, m.Total.Currency}, true
	}
	m, found := movementIn(message)
	return m.id().accountID, found
}

// accountOf returns the account that a message may change.
func (b *book) accountOf(message events.Payload) accountID {
	if account, named := accountIn(message); named {
		return account
	}
	p := b.payments[events.OrderID(message.Key())]
	return accountID{p.Customer, p.Total.Currency}
}

// Decide implements consumers.Book.
func (b *book) Decide(tx *consumers.Tx, m *events.Message) error {
	s := b.state(m.Data)
	var backdated *time.Time
	if b.adopting { // a recovery leaves each entry in its own day's books
		backdated = tx.Backdated(m)
		s.Now = *cmp.Or(backdated, &s.Now)
	}
	change, err := b.decide(s, m.Data)
	if err != nil {
		return consumers.Permanent(err)
	}
	b.apply(m.Data, change, s.Now, backdated)
	tx.Emit(m, change.Out)
	if call := change.call; call.Step != "" {
		call.Deployment, call.CopiedAt = tx.Deployment(), tx.CopiedAt()
		tx.Call(m, call)
	}
	return nil
}

func (b *book) state(message events.Payload) State {
	account := b.accountOf(message)
	s := State{Balance: b.balances[account], Now: time.Now().UTC()}
	if m, found := movementIn(message); found {
		s.earlier = b.earlier[m.id()]
		return s
	}
	order := events.OrderID(message.Key())
	s.Payment = b.payments[order]
	s.cases = b.cases.byOrder[order]
	s.Compensated = b.tokens.Claimed(events.RefundToken(order))
	if fee, charged := b.fees[account.currency]; charged {
		s.Fee, _ = account.currency.Parse(fee) // checked at the start
	}
	return s
}

func (b *book) apply(message events.Payload, c Change, now time.Time, backdated *time.Time) {
	account, order := b.accountOf(message), events.OrderID(message.Key())
	row := b.postingFor(order, account, c)
	if c.cardCase.ID != "" {
		row = b.applyCase(c.cardCase)
	}
	row.at = backdated
	if c.Payment.Status != "" {
		b.payments[order] = c.Payment
		b.changedOrders[order] = lifetime{cmp.Or(b.changedOrders[order].first, now), now}
	}
	if c.ClaimToken {
		b.tokens.Claim(events.RefundToken(order))
	}
	if m := c.movement; m.kind != "" {
		m.backdated = backdated
		b.earlier[m.id()] = m
		b.movements = append(b.movements, m)
	}
	for _, entry := range c.Entries {
		if entry.Amount != 0 {
			row.Entry = entry
			b.postings = append(b.postings, row)
		}
		opensAccount := c.movement.kind == deposit
		if entry.Account == Customer && (entry.Amount != 0 || opensAccount) {
			b.addToBalance(account, entry.Amount)
		}
	}
}

// postingFor returns what the entries of a change have in common.
func (b *book) postingFor(order events.OrderID, account accountID, c Change) posting {
	if m := c.movement; m.kind != "" {
		return posting{accountID: account, kind: m.kind, reference: string(m.Reference)}
	}
	p := c.Payment
	row := posting{accountID: accountID{p.Customer, p.Total.Currency}, kind: entryKind(p.Status), reference: string(order)}
	for reference, refund := range p.Returns {
		if refund != b.payments[order].Returns[reference] {
			row.kind, row.detail = returned, string(reference)
		}
	}
	return row
}

func (b *book) addToBalance(account accountID, amount int64) {
	balance := amount
	if before := b.balances[account]; before != nil {
		balance += *before
	}
	b.balances[account] = &balance
	b.changedAccounts[account] = balance < 0 && (b.adopting || amount >= 0)
}

// announceFailure tells the order worker that a refund waits for a person.
func announceFailure(_ context.Context, tx *consumers.Tx, messages []*events.Message) error {
	for _, m := range messages {
		call, _ := m.Data.(provider.Call)
		if _, refund := m.Data.(events.RefundPayment); refund || call.Step == provider.Reverse {
			tx.Emit(m, events.RefundFailed{ForOrder: events.ForOrder{OrderID: events.OrderID(m.Data.Key())}})
		}
	}
	return nil
}
