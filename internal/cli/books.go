package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/ops"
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
