package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) stockList() *cobra.Command {
	var f format
	var sku string
	cmd := a.command("list", "List each SKU's available, reserved and sold units", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		return columns[ops.Stock]{"SKU\tAVAILABLE\tRESERVED\tSOLD\tREMOVED", func(s ops.Stock) []string {
			return []string{string(s.SKU), itoa(s.Available), itoa(s.Reserved), itoa(s.Sold), itoa(s.Removed)}
		}}.stream(a, f, func(visit func(ops.Stock) error) error { return o.Stock(ctx, events.SKU(sku), f.fetch(), visit) })
	})
	cmd.Flags().StringVar(&sku, "sku", "", "only this SKU")
	return f.flags(cmd, 100)
}

func (a *app) accountList() *cobra.Command {
	var f format
	var customer string
	cmd := a.command("list", "List balances", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		return columns[ops.Account]{"CUSTOMER ID\tCURRENCY\tBALANCE", func(r ops.Account) []string {
			return []string{string(r.CustomerID), string(r.Currency), string(r.Balance)}
		}}.stream(a, f, func(visit func(ops.Account) error) error {
			return o.Accounts(ctx, events.CustomerID(customer), f.fetch(), visit)
		})
	})
	cmd.Flags().StringVar(&customer, "customer", "", "only this customer's")
	return f.flags(cmd, 100)
}

func (a *app) stockHistory() *cobra.Command {
	var f format
	return f.flags(a.command("history SKU", "List every change to a SKU with its cause, newest first; they sum to its counters", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		return columns[ops.StockChange]{"AT\tCAUSE\tREFERENCE\tAVAILABLE\tRESERVED\tSOLD\tREMOVED\tAVAILABLE AFTER\tNOTE", func(c ops.StockChange) []string {
			return []string{text.Stamp(c.At), c.Cause, string(c.Reference), itoa(c.Available), itoa(c.Reserved), itoa(c.Sold), itoa(c.Removed), itoa(c.AvailableAfter), c.Note}
		}}.stream(a, f, func(visit func(ops.StockChange) error) error {
			return o.StockHistory(ctx, events.SKU(args[0]), f.fetch(), visit)
		})
	}), 100)
}

func (a *app) accountHistory() *cobra.Command {
	var f format
	return f.flags(a.command("history CUSTOMER", "List every change to a customer's balances with its cause, newest first; they sum to the balances", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		return columns[ops.BalanceChange]{"AT\tCAUSE\tREFERENCE\tCURRENCY\tAMOUNT\tBALANCE AFTER\tNOTE", func(c ops.BalanceChange) []string {
			return []string{text.Stamp(c.At), c.Cause, string(c.Reference), string(c.Currency), string(c.Amount), string(c.BalanceAfter), c.Note}
		}}.stream(a, f, func(visit func(ops.BalanceChange) error) error {
			return o.AccountHistory(ctx, events.CustomerID(args[0]), f.fetch(), visit)
		})
	}), 100)
}
