package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
)

func (a *app) stockAdjust() *cobra.Command {
	c := &correction[events.Delivery]{kind: books.Books.StockCorrections}
	cmd := c.command(a, "Add to or take from a SKU's available units")
	cmd.Example = `  rondo stock adjust --sku 85123A --quantity -2 --ref damage-17 --reason "broken on the shelf"`
	cmd.Flags().StringVar((*string)(&c.entry.SKU), "sku", "", "the SKU")
	cmd.Flags().Int64Var(&c.entry.Quantity, "quantity", 0, "the signed change")
	cmd.Flags().StringVar((*string)(&c.entry.Location), "location", "", "where (default: the default location)")
	return required(cmd, "sku", "quantity")
}

func (a *app) accountAdjust() *cobra.Command {
	c := &correction[events.Funds]{kind: books.Books.BalanceCorrections}
	cmd := c.command(a, "Add to or take from a balance")
	cmd.Example = `  rondo account adjust --customer c-17 --currency GBP --amount 5.00 --ref case-204 --reason "late delivery"`
	cmd.Flags().StringVar((*string)(&c.entry.CustomerID), "customer", "", "the customer's id")
	cmd.Flags().StringVar((*string)(&c.entry.Currency), "currency", "", "an ISO 4217 code")
	cmd.Flags().StringVar((*string)(&c.entry.Amount), "amount", "", "the signed change")
	return required(cmd, "customer", "currency", "amount")
}

// correction is one change to the books, given by flags.
type correction[Entry any] struct {
	kind   func(books books.Books, reason string) books.Receipts[Entry]
	entry  Entry
	ref    events.Reference
	reason string
	wait   bool
}

func (c *correction[Entry]) command(a *app, short string) *cobra.Command {
	cmd := a.command("adjust", short, func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		return c.run(ctx, a, t)
	})
	describe(cmd, "A change that would go below zero is refused. The same reference again changes nothing. "+
		"An unknown SKU or account starts at zero.")
	cmd.Flags().StringVar((*string)(&c.ref), "ref", "", "a name for this correction")
	cmd.Flags().StringVar(&c.reason, "reason", "", "why, for the record")
	cmd.Flags().BoolVar(&c.wait, "wait", true, "return when the worker has made or refused it")
	return required(cmd, "ref", "reason")
}

func (c *correction[Entry]) run(ctx context.Context, a *app, t *toolbox.Tools) error {
	receipts := c.kind(t.Books, c.reason)
	entries := []Entry{c.entry}
	command := receipts.Command(c.entry, c.ref)
	if _, err := admin.Command(command).Encode(); err != nil {
		return admin.Usagef("%w", err)
	}
	novelty, err := receipts.Compare(ctx, entries, c.ref, false)
	if err != nil {
		return err
	}
	outcome := "%s was already adjusted under %s. Nothing changed."
	switch novelty[0] {
	case shop.Conflicting:
		return fmt.Errorf("reference %q was already used for another change to %s", c.ref, command.Key())
	case shop.Fresh:
		if outcome, err = c.send(ctx, t.Sender, receipts.Consumer, command); err != nil {
			return err
		}
	case shop.Known:
	}
	if err := receipts.Refusals(ctx, entries, c.ref); err != nil {
		return err
	}
	a.sayf(outcome, command.Key(), c.ref)
	return nil
}

func (c *correction[Entry]) send(
	ctx context.Context, sender admin.Sender, consumer string, command events.Payload,
) (outcome string, _ error) {
	if err := sender.Send(ctx, consumer, command); err != nil || !c.wait {
		return "Asked to adjust %s under %s.", err
	}
	return "Adjusted %s under %s.", sender.AwaitApplied(ctx, consumer, command)
}
