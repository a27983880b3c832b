package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) orderCancel() *cobra.Command {
	var wait, early bool
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		was, err := t.Intake.Cancel(ctx, events.OrderID(id), early)
		if err != nil {
			return err
		}
		if was.Status == "" || was.Status == order.Pending {
			a.sayf("Asked to cancel order %s.", id)
		} else {
			a.sayf("Order %s is already %s. Nothing changed.", id, was.Status)
		}
		if !wait {
			return nil
		}
		confirmed, err := a.awaitOrder(ctx, t, events.Order{OrderID: events.OrderID(id)})
		if confirmed {
			return fmt.Errorf("order %q was confirmed before the cancel reached it", id)
		}
		return err
	}
	cmd := a.commandWithArgument("cancel ID", "Cancel an order that is not yet confirmed", run)
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the order has ended")
	cmd.Flags().BoolVar(&early, "early", false,
		"cancel an order that has yet to arrive, so that it does nothing when it does")
	return cmd
}

var orderListing = listing[shop.Order]{
	header: "ORDER ID\tSTATUS\tREASON\tCUSTOMER ID\tTOTAL\tRETURNED\tCURRENCY\tPLACED AT",
	cells: func(r shop.Order) []string {
		return []string{
			string(r.OrderID), string(r.Status), string(r.Reason), string(r.CustomerID),
			string(r.Total), string(r.Returned), string(r.Currency), text.Stamp(r.PlacedAt),
		}
	},
}

func (a *app) orderList() *cobra.Command {
	var f format
	var filter shop.OrderFilter
	var placed dates
	cmd := a.command("list", "List orders, newest first", func(ctx context.Context, t *toolbox.Tools, _ []string) (err error) {
		if filter.Placed, err = placed.period(); err != nil {
			return err
		}
		columns := orderListing
		if filter.Step != "" {
			columns = waitingListing
		}
		return columns.stream(a, f, func(visit func(shop.Order) error) error {
			return t.Orders.List(ctx, filter, f.fetch(), visit)
		})
	})
	statuses := oneOf(&filter.Status, order.Pending, order.Confirmed, order.Cancelling, order.Cancelled,
		order.ManualPending)
	reasons := oneOf(&filter.Reason, events.OutOfStock, events.Declined, events.Requested, events.TimedOut,
		events.Refused)
	cmd.Flags().Var(statuses, "status", "only this state")
	cmd.Flags().Var(reasons, "reason", "only this reason for cancelling")
	cmd.Flags().StringVar((*string)(&filter.Customer), "customer", "", "only this customer's")
	cmd.Flags().StringVar((*string)(&filter.Step), "step", "", "only those that wait at this step, the most urgent first")
	cmd.Flags().StringVar((*string)(&filter.Location), "location", "", "with --step, only those with stock that leaves from here")
	placed.flags(cmd)
	return f.flags(cmd, 100)
}

var stepListing = listing[monitor.Step]{
	header: "TIME (UTC)\tTOOK\tSERVICE\tCAUSE\tWHAT HAPPENED",
	cells: func(s monitor.Step) []string {
		took := seconds(s.Seconds).Round(time.Millisecond)
		return []string{s.At.Format("2006-01-02 15:04:05.000"), took.String(), s.Service, string(s.Cause), s.What}
	},
}

func (a *app) orderExplain() *cobra.Command {
	var asJSON bool
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		story, err := t.Stories.Explain(ctx, events.OrderID(id))
		if err != nil {
			return err
		}
		if asJSON {
			return writeJSON(a.Out, story)
		}
		return a.printStory(story)
	}
	cmd := a.commandWithArgument("explain ID", "Show an order's timeline, what it waits for, and what would move it", run)
	cmd.Aliases = []string{"show"}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (a *app) printStory(story saga.Story) error {
	err := stepListing.print(a, format{quiet: true}, story.Timeline, nil)
	a.printRoute(story.Route)
	a.printAllocation(story.Allocation)
	for _, unseen := range story.Unseen {
		a.sayf("Could not see %s", unseen)
	}
	if risk := story.Problem.AtRisk; risk != "" {
		a.sayf("\nHeld up at %s: %s.", story.Problem.Consumer, risk)
	}
	a.sayf("\n%s", story.Sentence)
	for _, option := range story.Options {
		if option.Command != story.Closing {
			a.sayf("%s %s", option.Lead, option.Command)
		}
	}
	if len(story.Waits) > 0 {
		a.sayf("\nAlso waiting:")
	}
	for _, wait := range story.Waits {
		a.sayf("  - %s: %s", wait.Consumer, text.Safe(wait.Sentence(), 4000))
		if remedy := wait.Problem.Remedy; wait.Problem.Kind != "" {
			a.sayf("    %s %s", remedy.Lead(), remedy.Line())
		}
	}
	return err
}

func (a *app) orderRetry() *cobra.Command {
	const short = "Try an order's parked messages and failed calls now, without waiting out their backoff"
	return a.commandWithArgument("retry ID", short, func(ctx context.Context, t *toolbox.Tools, id string) error {
		due, err := t.Switches.RetryNow(ctx, id)
		if due > 0 || err == nil {
			a.sayf("Made %s due.", text.Count(due, "waiting message"))
		}
		return err
	})
}

// sayDecided says that a decision counts only once that is known.
func (a *app) sayDecided(what string, as events.Settlement, by string, taken bool) {
	if taken {
		a.sayf("Booked %s as %s, by %s.", what, as, by)
	} else {
		a.sayf("Sent your decision to book %s as %s. It counts once a worker has taken it; --wait shows that.", what, as)
	}
}

func (a *app) orderResolve() *cobra.Command {
	const settledOutside, writtenOff = "settled-outside", "written-off"
	var d saga.Decision
	var as string
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		d.Order = events.OrderID(id)
		d.As = events.SettledOutside
		if as == writtenOff {
			d.As = events.WrittenOff
		}
		made, err := t.Resolver.Resolve(ctx, d)
		if err == nil {
			a.sayDecided(made.Subject+" of order "+id, d.As, t.Actor, d.Wait)
		}
		return err
	}
	cmd := a.commandWithArgument("resolve ID", "End a compensation, or a return's refund, that can never run", run)
	describe(cmd, "The money does not return to the balance, nor the stock to what is available: "+
		"the books show it under your decision. The order then goes on to its next step.")
	cmd.Flags().Var(oneOf(&as, settledOutside, writtenOff), "as", "whether it was put right outside Rondo, or is a loss")
	cmd.Flags().StringVar(&d.Note, "reason", "", "why, for the record")
	cmd.Flags().StringVar((*string)(&d.Return), "ref", "", "the return whose refund is stuck")
	cmd.Flags().BoolVar(&d.StopCalls, "stop-calls", false,
		"first stop the order's calls to its card provider, if they fail for a missing or wrong key")
	cmd.Flags().BoolVar(&d.Wait, "wait", false, "return when the order has moved on")
	cmd.MarkFlagsMutuallyExclusive("ref", "stop-calls")
	return required(cmd, "as", "reason")
}
