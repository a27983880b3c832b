package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

var stockListing = listing[books.Stock]{
	header: "SKU\tAVAILABLE\tRESERVED\tSOLD\tREMOVED",
	cells: func(s books.Stock) []string {
		return []string{string(s.SKU), itoa(s.Available), itoa(s.Reserved), itoa(s.Sold), itoa(s.Removed)}
	},
}

// stockColumns adds one for the units at closed locations, if there are such.
func stockColumns(ctx context.Context, t *toolbox.Tools) (listing[books.Stock], error) {
	sites, err := t.Books.Locations.List(ctx)
	if !slices.ContainsFunc(sites, func(s shop.Site) bool { return s.Closed }) {
		return stockListing, err
	}
	return listing[books.Stock]{
		header: stockListing.header + "\tUNAVAILABLE",
		cells:  func(s books.Stock) []string { return append(stockListing.cells(s), itoa(s.Unavailable)) },
	}, nil
}

func (a *app) stockList() *cobra.Command {
	var f format
	var sku events.SKU
	var location events.Location
	var byLocation bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		shown, err := stockColumns(ctx, t)
		if err != nil {
			return err
		}
		if byLocation || location != "" {
			located := withLocation(shown, 1, func(s books.Stock) events.Location { return s.Location })
			return located.stream(a, f, func(visit func(books.Stock) error) error {
				return t.Books.StockByLocation(ctx, sku, location, f.fetch(), visit)
			})
		}
		return shown.stream(a, f, func(visit func(books.Stock) error) error {
			return t.Books.Stock(ctx, sku, f.fetch(), visit)
		})
	}
	cmd := a.command("list", "List each SKU's available, reserved and sold units", run)
	cmd.Flags().StringVar((*string)(&sku), "sku", "", "only this SKU")
	cmd.Flags().BoolVar(&byLocation, "by-location", false, "a row for each location of a SKU, instead of its totals")
	cmd.Flags().StringVar((*string)(&location), "location", "", "only this location")
	return f.flags(cmd, 100)
}

var accountListing = listing[books.Account]{
	header: "CUSTOMER ID\tCURRENCY\tBALANCE",
	cells: func(r books.Account) []string {
		return []string{string(r.CustomerID), string(r.Currency), string(r.Balance)}
	},
}

func (a *app) accountList() *cobra.Command {
	var f format
	var customer events.CustomerID
	cmd := a.command("list", "List balances", func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		return accountListing.stream(a, f, func(visit func(books.Account) error) error {
			return t.Books.Accounts(ctx, customer, f.fetch(), visit)
		})
	})
	cmd.Flags().StringVar((*string)(&customer), "customer", "", "only this customer's")
	return f.flags(cmd, 100)
}

var stockChangeListing = listing[books.StockChange]{
	header: "AT\tCAUSE\tREFERENCE\tAVAILABLE\tRESERVED\tSOLD\tREMOVED\tAVAILABLE AFTER\tNOTE",
	cells: func(c books.StockChange) []string {
		return []string{
			text.Stamp(c.At), c.Cause, string(c.Reference),
			itoa(c.Available), itoa(c.Reserved), itoa(c.Sold), itoa(c.Removed), itoa(c.AvailableAfter), c.Note,
		}
	},
}

func (a *app) stockHistory() *cobra.Command {
	var f format
	var location events.Location
	run := func(ctx context.Context, t *toolbox.Tools, sku string) error {
		sites, err := t.Books.Locations.List(ctx)
		if err != nil {
			return err
		}
		changes := stockChangeListing
		if len(sites) > 1 {
			changes = withLocation(changes, 3, func(c books.StockChange) events.Location { return c.Location })
		}
		return changes.stream(a, f, func(visit func(books.StockChange) error) error {
			return t.Books.StockHistory(ctx, events.SKU(sku), location, f.fetch(), func(c books.StockChange) error {
				if len(sites) == 1 {
					c.Location = ""
				}
				return visit(c)
			})
		})
	}
	const short = "List every change to a SKU with its cause, newest first; they sum to its counters"
	cmd := a.commandWithArgument("history SKU", short, run)
	cmd.Flags().StringVar((*string)(&location), "location", "", "only the changes at this location")
	return f.flags(cmd, 100)
}

var balanceChangeListing = listing[books.BalanceChange]{
	header: "AT\tCAUSE\tREFERENCE\tCURRENCY\tAMOUNT\tBALANCE AFTER\tNOTE",
	cells: func(c books.BalanceChange) []string {
		return []string{
			text.Stamp(c.At), c.Cause, string(c.Reference), string(c.Currency), string(c.Amount),
			string(c.BalanceAfter), c.Note,
		}
	},
}

func (a *app) accountHistory() *cobra.Command {
	var f format
	run := func(ctx context.Context, t *toolbox.Tools, customer string) error {
		return balanceChangeListing.stream(a, f, func(visit func(books.BalanceChange) error) error {
			return t.Books.AccountHistory(ctx, events.CustomerID(customer), f.fetch(), visit)
		})
	}
	const short = "List every change to a customer's balances with its cause, newest first; they sum to the balances"
	return f.flags(a.commandWithArgument("history CUSTOMER", short, run), 100)
}
