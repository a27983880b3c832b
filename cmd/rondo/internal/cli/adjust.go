package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/events"
)

func (a *app) stockAdjust() *cobra.Command {
	var d events.Delivery
	cmd := adjust(a, "Add to or take from a SKU's available units", &d, func(o *ops.Ops, reason string) ops.Receipts[events.Delivery] {
		return o.StockCorrections(reason, false)
	})
	cmd.Example = `  rondo stock adjust --sku 85123A --quantity -2 --ref damage-17 --reason "broken on the shelf"`
	cmd.Flags().StringVar((*string)(&d.SKU), "sku", "", "the SKU")
	cmd.Flags().Int64Var(&d.Quantity, "quantity", 0, "the signed change")
	return required(cmd, "sku", "quantity")
}

func (a *app) accountAdjust() *cobra.Command {
	var f events.Funds
	cmd := adjust(a, "Add to or take from a balance", &f, (*ops.Ops).BalanceCorrections)
	cmd.Example = `  rondo account adjust --customer c-17 --currency GBP --amount 5.00 --ref case-204 --reason "late delivery"`
	cmd.Flags().StringVar((*string)(&f.CustomerID), "customer", "", "the customer's id")
	cmd.Flags().StringVar((*string)(&f.Currency), "currency", "", "an ISO 4217 code")
	cmd.Flags().StringVar((*string)(&f.Amount), "amount", "", "the signed change")
	return required(cmd, "customer", "currency", "amount")
}

func adjust[Entry interface{ Key() string }](a *app, short string, entry *Entry, corrections func(*ops.Ops, string) ops.Receipts[Entry]) *cobra.Command {
	var ref events.Reference
	var reason string
	var wait bool
	cmd := a.command("adjust", short, cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		kind, entries := corrections(o, reason), []Entry{*entry}
		command := kind.Command(*entry, ref)
		if _, err := events.New("cli", command).Encode(); err != nil {
			return ops.Usagef("%w", err)
		}
		novelty, err := kind.Compare(ctx, o, entries, ref, false)
		outcome := "Adjusted %s under %s."
		switch {
		case err != nil:
		case novelty[0] == ops.Conflicting:
			err = fmt.Errorf("reference %q was already used for another change to %s", ref, command.Key())
		case novelty[0] == ops.Known:
			outcome = "%s was already adjusted under %s. Nothing changed."
		case !wait:
			outcome, err = "Asked to adjust %s under %s.", o.Send(ctx, command)
		default:
			if err = o.Send(ctx, command); err == nil {
				err = o.AwaitApplied(ctx, kind.Consumer, []events.Payload{command})
			}
		}
		if err == nil {
			err = kind.Refusals(ctx, o, entries, ref)
		}
		if err == nil {
			a.sayf(outcome, command.Key(), ref)
		}
		return err
	})
	cmd.Long = short + ".\nA change that would go below zero is refused. The same reference again changes nothing. An unknown SKU or account starts at zero."
	cmd.Flags().StringVar((*string)(&ref), "ref", "", "a name for this correction")
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	cmd.Flags().BoolVar(&wait, "wait", true, "return when the worker has made or refused it")
	return required(cmd, "ref", "reason")
}
