package payment

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// historyPosition is an entry of the ledger. A customer's are written under the lock on their accounts, so their ids
// follow their commits. It carries the balances before that entry, which spares a deep page the sum of all later ones.
type historyPosition struct {
	Entry    int64                     `json:"entry"`
	Balances map[events.Currency]int64 `json:"balances"`
}

func (p historyPosition) Validate() error {
	if p.Entry < 1 || p.Balances == nil {
		return errors.New("not an entry")
	}
	return nil
}

// occasion says when and why a balance changed. Its reference is an order's id, or that of a deposit or correction.
type occasion struct {
	At        time.Time        `json:"at"`
	Cause     string           `json:"cause"`
	Reference events.Reference `json:"reference"`
	Note      string           `json:"note"`
	Currency  events.Currency  `json:"currency"`
}

type storedChange struct {
	occasion
	Entry int64 `json:"entry"`
	Minor int64 `json:"minor"`
}

type changeView struct {
	occasion
	Amount       events.Decimal `json:"amount"`
	BalanceAfter events.Decimal `json:"balance_after"`
}

type changeList struct {
	Changes    []changeView `json:"changes"`
	NextCursor *string      `json:"next_cursor"`
}

func (a api) history(r *httpapi.Request) (httpapi.Reply, error) {
	customer, err := customerIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	page, err := httpapi.ReadPage[historyPosition](r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	position := historyPosition{Entry: math.MaxInt64}
	if page.After != nil {
		position = *page.After
	}
	changes, balances, err := a.readChanges(r.Context(), customer, position.Entry, page.Limit+1)
	if err != nil {
		return httpapi.Reply{}, err
	}
	if page.After == nil {
		position.Balances = balances
	}
	list := changeList{Changes: []changeView{}}
	for _, c := range changes[:min(len(changes), page.Limit)] {
		c.At = c.At.UTC()
		amount := events.Money{Minor: c.Minor, Currency: c.Currency}
		after := events.Money{Minor: position.Balances[c.Currency], Currency: c.Currency}
		list.Changes = append(list.Changes, changeView{c.occasion, amount.Decimal(), after.Decimal()})
		position.Entry = c.Entry
		position.Balances[c.Currency] -= c.Minor
	}
	if len(changes) > page.Limit {
		list.NextCursor = httpapi.Cursor(position)
	}
	return httpapi.OK(list), nil
}

// readChanges returns the entries before one, newest first, and the balances now. One statement reads both, so they agree.
func (a api) readChanges(
	ctx context.Context, customer events.CustomerID, before int64, most int,
) (changes []storedChange, balances map[events.Currency]int64, _ error) {
	err := a.server.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(Query("balance_changes_before"), pgx.NamedArgs{"customer": customer, "before": before, "limit": most}).
			QueryRow(func(found pgx.Row) error { return found.Scan(&balances, &changes) })
	})
	if err == nil && balances == nil {
		return nil, nil, errNoAccount
	}
	return changes, balances, err
}
