package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) status() *cobra.Command {
	var asJSON bool
	cmd := a.command("status", "Show workers, queues and open orders; exits 1 if something needs a person", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		status, err := o.Status(ctx)
		switch {
		case err != nil:
		case asJSON:
			err = writeJSON(a.Out, status)
		default:
			err = a.printStatus(status)
		}
		if err == nil && len(status.Problems) > 0 {
			return errReported
		}
		return err
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (a *app) printStatus(status ops.Status) error {
	aged := func(n int64, oldest float64) string {
		if n == 0 {
			return "0"
		}
		return fmt.Sprintf("%d, oldest %s", n, text.Age(seconds(oldest)))
	}
	err := columns[ops.ConsumerStatus]{"CONSUMER\tSTATE\tWORKERS\tLAG\tOUTBOX\tPARKED\tCALLS\tDEAD LETTERS", func(c ops.ConsumerStatus) []string {
		if c.State == ops.Unreachable {
			return []string{c.Name, string(c.State), "-", "-", "-", "-", "-", "-"}
		}
		return []string{c.Name, string(c.State), itoa(len(c.Workers)), optional(c.Lag), aged(c.Outbox, c.OutboxSeconds), itoa(c.Parked),
			aged(c.Calls, c.CallSeconds), aged(c.DeadLetters, c.DeadSeconds)}
	}}.print(a, format{}, status.Consumers, nil)
	for _, c := range status.Consumers {
		if c.State == ops.Paused {
			a.sayf("%s was paused %s", c.Name, c.Why)
		}
	}
	if len(status.Orders) > 0 {
		a.sayf("\nOpen orders:")
	} else if status.Consumers[0].State != ops.Unreachable {
		a.sayf("\nNo order is open.")
	}
	for _, open := range status.Orders {
		a.sayf("  %-15s %s", open.Status, aged(open.Count, open.OldestSeconds))
	}
	if status.Refunding > 0 {
		a.sayf("Returns are being refunded for %s.", text.Count(status.Refunding, "order"))
	}
	if len(status.Problems) == 0 {
		a.sayf("\nNothing needs a person.")
	} else {
		a.sayf("\nNeeds a person:")
	}
	for _, problem := range status.Problems {
		a.sayf("  - %s", text.Safe(problem, 4000))
	}
	return err
}
