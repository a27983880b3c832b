// Package books lists the stock and the balances, imports changes to them, and reports on the ledger.
package books

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Books lists the stock and the balances, and how they came to be. A limit of 0 means all.
type Books struct {
	Tools     *general.Tools
	Locations shop.Locations
}

// Stock is a row of the stock list. Without a location it is the total of all.
type Stock struct {
	SKU       events.SKU      `json:"sku"`
	Location  events.Location `json:"location,omitempty"`
	Available int64           `json:"available"`
	Reserved  int64           `json:"reserved"`
	Sold      int64           `json:"sold"`
	Removed   int64           `json:"removed"`
	// Unavailable units are at a closed location.
	Unavailable int64 `json:"unavailable,omitempty"`
}

var stockLevels = shop.Query[Stock]{
	Service: inventory.Name, Doing: "list the stock",
	SQL: inventory.Query("stock_levels"),
}

// Stock visits one SKU, or all in order.
func (b Books) Stock(ctx context.Context, sku events.SKU, limit int, visit func(Stock) error) error {
	if err := b.Tools.RequireWhole(ctx, inventory.Name); err != nil {
		return err
	}
	return stockLevels.Each(ctx, b.Tools, pgx.NamedArgs{"sku": sku, "limit": limit}, visit)
}

var stockByLocation = shop.Query[Stock]{
	Service: inventory.Name, Doing: "list the stock",
	SQL: inventory.Query("stock_by_location"),
}

// StockByLocation visits one SKU or all, at one location or at each.
func (b Books) StockByLocation(
	ctx context.Context, sku events.SKU, location events.Location, limit int, visit func(Stock) error,
) error {
	if err := cmp.Or(b.Tools.RequireWhole(ctx, inventory.Name), b.Locations.Check(ctx, location)); err != nil {
		return err
	}
	return stockByLocation.Each(ctx, b.Tools, pgx.NamedArgs{"sku": sku, "location": location, "limit": limit}, visit)
}

// StockChange is one change to a SKU's counters. Its reference is an order's id, or that of a delivery or correction.
type StockChange struct {
	At             time.Time        `json:"at"`
	Cause          string           `json:"cause"`
	Reference      events.Reference `json:"reference"`
	Note           string           `json:"note"`
	Available      int64            `json:"available"`
	Reserved       int64            `json:"reserved"`
	Sold           int64            `json:"sold"`
	Removed        int64            `json:"removed"`
	AvailableAfter int64            `json:"available_after"`
	Location       events.Location  `json:"location,omitempty"`
}

var stockHistory = shop.Query[StockChange]{
	Service: inventory.Name, Doing: "read a SKU's history", SQL: inventory.Query("stock_history"),
}

// StockHistory visits a SKU's changes at one location or at all, newest first.
func (b Books) StockHistory(
	ctx context.Context, sku events.SKU, location events.Location, limit int, visit func(StockChange) error,
) error {
	if err := cmp.Or(b.Tools.RequireWhole(ctx, inventory.Name), b.Locations.Check(ctx, location)); err != nil {
		return err
	}
	return stockHistory.Each(ctx, b.Tools, pgx.NamedArgs{"sku": sku, "location": location, "limit": limit}, visit)
}

// Difference is a counted SKU beside its counters.
type Difference struct {
	Stock
	Counted, Change int64
}

var countDifferences = shop.Query[Difference]{
	Service: inventory.Name, Doing: "compare a count",
	SQL: inventory.Query("count_differences"),
}

// Differences returns the SKUs that a count would change if it were applied now.
func (b Books) Differences(ctx context.Context, count []events.Delivery, takenAt time.Time) ([]Difference, error) {
	return countDifferences.All(ctx, b.Tools, pgx.NamedArgs{
		"at":         takenAt,
		"skus":       pg.Column(count, events.Delivery.Key),
		"locations":  pg.Column(count, func(d events.Delivery) string { return string(d.Location.OrDefault()) }),
		"quantities": pg.Column(count, func(d events.Delivery) int64 { return d.Quantity }),
	})
}

// Account is a row of the account list.
type Account struct {
	CustomerID events.CustomerID `json:"customer_id"`
	Currency   events.Currency   `json:"currency"`
	Balance    events.Decimal    `json:"balance" db:"-"`
	Minor      int64             `json:"-"`
}

var balances = shop.Query[Account]{
	Service: payment.Name, Doing: "list the balances", SQL: payment.Query("balances"),
}

// Accounts visits one customer's accounts, or all in order.
func (b Books) Accounts(ctx context.Context, customer events.CustomerID, limit int, visit func(Account) error) error {
	if err := b.Tools.RequireWhole(ctx, payment.Name); err != nil {
		return err
	}
	return balances.Each(ctx, b.Tools, pgx.NamedArgs{"customer": customer, "limit": limit}, func(a Account) error {
		a.Balance = events.Money{Minor: a.Minor, Currency: a.Currency}.Decimal()
		return visit(a)
	})
}

var currencies = shop.Query[struct{ Currency events.Currency }]{
	Service: payment.Name, Doing: "list the currencies", SQL: payment.Query("two_currencies"),
}

// OnlyCurrency returns the one that all accounts are known to have, or none.
func (b Books) OnlyCurrency(ctx context.Context) events.Currency {
	if found, _ := currencies.All(ctx, b.Tools, nil); len(found) == 1 {
		return found[0].Currency
	}
	return ""
}

// BalanceChange is one change to a balance. Its reference is an order's id, or that of a deposit or correction.
type BalanceChange struct {
	At           time.Time        `json:"at"`
	Cause        string           `json:"cause"`
	Reference    events.Reference `json:"reference"`
	Note         string           `json:"note"`
	Currency     events.Currency  `json:"currency"`
	Amount       events.Decimal   `json:"amount" db:"-"`
	BalanceAfter events.Decimal   `json:"balance_after" db:"-"`
	Minor, After int64            `json:"-"`
}

var balanceHistory = shop.Query[BalanceChange]{
	Service: payment.Name, Doing: "read a customer's history", SQL: payment.Query("balance_history"),
}

// AccountHistory visits the changes to a customer's balances, newest first.
func (b Books) AccountHistory(
	ctx context.Context, customer events.CustomerID, limit int, visit func(BalanceChange) error,
) error {
	args := pgx.NamedArgs{"customer": customer, "limit": limit}
	if err := b.Tools.RequireWhole(ctx, payment.Name); err != nil {
		return err
	}
	return balanceHistory.Each(ctx, b.Tools, args, func(c BalanceChange) error {
		c.Amount = events.Money{Minor: c.Minor, Currency: c.Currency}.Decimal()
		c.BalanceAfter = events.Money{Minor: c.After, Currency: c.Currency}.Decimal()
		return visit(c)
	})
}

// Totals sums the books.
type Totals struct {
	Sold, Reserved int64
	Captured       []events.Money
}

var capturedTotals = shop.Query[events.Money]{
	Service: payment.Name, Doing: "sum the payments", SQL: payment.Query("captured_totals"),
}

// Totals returns the units sold and reserved, and the money captured in each currency.
func (b Books) Totals(ctx context.Context) (Totals, error) {
	var t Totals
	err := b.Stock(ctx, "", 0, func(s Stock) error {
		t.Sold += s.Sold
		t.Reserved += s.Reserved
		return nil
	})
	if err != nil {
		return t, err
	}
	t.Captured, err = capturedTotals.All(ctx, b.Tools, nil)
	return t, err
}

// Knows says where the books have a key as a SKU or a customer's id. It leaves out a service that cannot be read.
func (b Books) Knows(ctx context.Context, key string) (all []string) {
	say := func(found bool, what, command string) {
		if found {
			all = append(all, fmt.Sprintf("It is %s: `%s`.", what, command))
		}
	}
	stock, _ := stockLevels.All(ctx, b.Tools, pgx.NamedArgs{"sku": key, "limit": 1})
	say(len(stock) > 0, "a SKU", "rondo stock history "+admin.LastArgument(key))
	accounts, _ := balances.All(ctx, b.Tools, pgx.NamedArgs{"customer": key, "limit": 1})
	say(len(accounts) > 0, "a customer with a balance", "rondo account history "+admin.LastArgument(key))
	orders, _ := shop.CustomerOrders.All(ctx, b.Tools, pgx.NamedArgs{"names": []string{key}})
	say(len(orders) > 0, "a customer with "+text.Count(len(orders), "order"), "rondo order list --customer="+admin.ShellWord(key))
	return all
}
