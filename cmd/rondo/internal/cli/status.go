package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) status() *cobra.Command {
	var asJSON bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		status, err := t.Overview.Status(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			err = writeJSON(a.Out, status)
		default:
			err = a.printStatus(status)
		}
		if err == nil && len(status.Problems) > 0 {
			return errReported
		}
		return err
	}
	cmd := a.command("status", "Show workers, queues and open orders; exits 1 if something needs a person", run)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func aged(count int64, oldestSeconds float64) string {
	if count == 0 {
		return "0"
	}
	return fmt.Sprintf("%d, oldest %s", count, text.Age(seconds(oldestSeconds)))
}

func timerCell(c monitor.ConsumerStatus) string {
	if c.Overdue == 0 {
		return itoa(c.Timers)
	}
	return fmt.Sprintf("%d, %d overdue", c.Timers, c.Overdue)
}

func stateCell(c monitor.ConsumerStatus) string {
	if c.Stalled && c.State == monitor.Running {
		return "stalled"
	}
	return string(c.State)
}

var consumerListing = listing[monitor.ConsumerStatus]{
	header: "CONSUMER\tSTATE\tWORKERS\tLAG\tOUTBOX\tPARKED\tCALLS\tDEAD LETTERS\tTIMERS",
	cells: func(c monitor.ConsumerStatus) []string {
		if c.State == monitor.Unreachable || c.Group != "" {
			return []string{c.Name, string(c.State), "-", optional(c.Lag), "-", "-", "-", "-", "-"}
		}
		return []string{
			c.Name, stateCell(c), itoa(len(c.Workers)), optional(c.Lag), aged(c.Outbox, c.OutboxSeconds),
			itoa(c.Parked), aged(c.Calls, c.CallSeconds), aged(c.DeadLetters, c.DeadSeconds), timerCell(c),
		}
	},
}

func (a *app) printStatus(status saga.Status) error {
	err := consumerListing.print(a, format{}, status.Consumers, nil)
	allSeen := true
	for _, c := range status.Consumers {
		if c.State == monitor.Paused {
			a.sayf("%s was paused %s", c.Name, c.Why)
		}
		for _, advice := range c.Advice {
			a.sayf("%s: %s.", c.Name, advice)
		}
		for _, skipped := range c.Skipped {
			a.sayf("%s has no handler for %s on %s, and has skipped %s.", c.Name,
				cmp.Or(text.Safe(skipped.Type, 200), "some records"), skipped.Topic, text.Count(skipped.Count, "record"))
		}
		if c.Group != "" {
			a.sayf("%s.", c.Why)
			allSeen = false
		}
	}
	if status.OrdersKnown {
		a.printOpenOrders(status)
	}
	if len(status.Problems) == 0 && !allSeen {
		a.sayf("\nNothing that can be seen needs a person.")
		return err
	}
	if len(status.Problems) == 0 {
		a.sayf("\nNothing needs a person.")
		return err
	}
	a.sayf("\nNeeds a person:")
	for _, problem := range status.Problems {
		a.sayf("  - %s", text.Safe(problem.String(), 4000))
	}
	return err
}

func (a *app) printOpenOrders(status saga.Status) {
	if len(status.Orders) == 0 {
		a.sayf("\nNo order is open.")
	} else {
		a.sayf("\nOpen orders:")
	}
	for _, open := range status.Orders {
		a.sayf("  %-15s %s", open.Status, aged(open.Count, open.OldestSeconds))
	}
	if status.Refunding > 0 {
		a.sayf("Returns are being refunded for %s.", text.Count(status.Refunding, "order"))
	}
	a.printSteps(status)
}
