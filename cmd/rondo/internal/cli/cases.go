package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) cases() *cobra.Command {
	return group("case", "List and close the failed refunds, dashboard refunds and disputes that Stripe told of",
		a.caseList(), a.caseClose())
}

var caseListing = listing[shop.Case]{
	header: "CASE\tORDER\tKIND\tSTATUS\tAMOUNT\tCAUSE\tSINCE\tSTATE",
	cells: func(c shop.Case) []string {
		return []string{
			string(c.ID), c.Key(), string(c.What), string(c.Status), c.Amount.String(), c.Cause,
			text.Stamp(c.UpdatedAt), c.State(),
		}
	},
}

func (a *app) caseList() *cobra.Command {
	var f format
	var filter shop.CaseFilter
	var all bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		filter.OnlyOpen, filter.Limit = !all, f.fetch()
		found, err := t.Cases.List(ctx, filter)
		return caseListing.print(a, f, found, err)
	}
	cmd := a.command("list", "List the cases that need a person, the oldest first", run)
	cmd.Flags().BoolVar(&all, "all", false, "also those that have ended, or await the bank")
	cmd.Flags().StringVar((*string)(&filter.Order), "order", "", "only this order's")
	return f.flags(cmd, 100)
}

func (a *app) caseClose() *cobra.Command {
	var d shop.CaseDecision
	var as string
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		d.Case = events.CaseID(id)
		d.As = events.Settlement(strings.ToUpper(strings.ReplaceAll(as, "-", "_")))
		c, err := t.Cases.Close(ctx, d)
		if err == nil {
			a.sayDecided(fmt.Sprintf("case %s of order %s", c.ID, c.OrderID), d.As, t.Actor, d.Wait)
		}
		return err
	}
	cmd := a.commandWithArgument("close ID", "End a case by your decision, which moves no money at Stripe", run)
	cmd.Flags().Var(oneOf(&as, "accepted", "settled-outside", "written-off"), "as",
		"whether it stays booked as a refund or a dispute, was put right outside Rondo, or is written off")
	cmd.Flags().StringVar(&d.Note, "reason", "", "why, for the record")
	cmd.Flags().BoolVar(&d.Wait, "wait", false, "return when the payment worker has booked it")
	return required(cmd, "as", "reason")
}
