package cli

import (
	"context"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
)

var itemPattern = regexp.MustCompile(`^(.+)=(-?\d+)$`)

func (a *app) orderReturn() *cobra.Command {
	var r events.Return
	var lines []string
	var wait bool
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		r.OrderID = events.OrderID(id)
		for _, line := range lines {
			parts := itemPattern.FindStringSubmatch(line)
			if parts == nil {
				return admin.Usagef("--line %q is not SKU=QUANTITY", line)
			}
			r.Lines = append(r.Lines, events.Item{SKU: events.SKU(parts[1]), Quantity: quantity(parts[2])})
		}
		fresh, err := t.Returns.Send(ctx, r)
		switch {
		case err != nil:
			return err
		case fresh:
			a.sayf("Sent return %s of order %s.", r.Reference, r.OrderID)
		default:
			a.sayf("Return %s of order %s was already made. Nothing changed.", r.Reference, r.OrderID)
		}
		if !wait {
			return nil
		}
		made, err := t.Returns.Await(ctx, r)
		if err != nil {
			return err
		}
		a.sayf("Return %s is %s, for %s%s.", r.Reference, made.Status, made.Refund, saga.Including(made.Credit))
		return nil
	}
	cmd := a.commandWithArgument("return ID", "Take back part or all of a confirmed order, and refund it", run)
	cmd.Example = "  rondo order return A-1001 --ref RMA-7 --line 85123A=2 --with-tax --restock --wait\n" +
		"  rondo order return A-1001 --ref goodwill --amount 3.00"
	cmd.Flags().StringVar((*string)(&r.Reference), "ref", "",
		"a name for this return; the same one again changes nothing")
	cmd.Flags().StringArrayVar(&lines, "line", nil, "SKU=QUANTITY; repeat it for more lines")
	cmd.Flags().StringVar((*string)(&r.Amount), "amount", "", "what to refund (default: what the lines cost)")
	cmd.Flags().BoolVar(&r.WithTax, "with-tax", false, "also refund the lines' share of tax; or, the --amount includes tax")
	cmd.Flags().BoolVar(&r.WithShipping, "with-shipping", false, "also refund the shipping; or, the --amount includes it")
	cmd.Flags().BoolVar(&r.Restock, "restock", false, "make the lines' units available again")
	cmd.Flags().StringVar((*string)(&r.Location), "location", "", "where to restock them (default: where they came from)")
	cmd.Flags().BoolVar(&wait, "wait", false, "return when it is refunded and restocked")
	return required(cmd, "ref")
}
