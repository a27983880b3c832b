package cli

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) orderStep() *cobra.Command {
	var answer events.Answer
	var result string
	var wait, asJSON bool
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		answer.OrderID = events.OrderID(id)
		answer.Result = json.RawMessage(result)
		answered, err := t.Answers.Send(ctx, answer, wait)
		switch {
		case err != nil:
			return err
		case asJSON:
			err = writeJSON(a.Out, answered)
		default:
			a.sayf("%s", answered.Sentence)
		}
		if err == nil && answered.Failed() {
			return errReported
		}
		return err
	}
	cmd := a.commandWithArgument("step ID", "Answer for the step that an order waits at", run)
	describe(cmd, "It exits 1 if the order does not take the answer: the step's turn has not come, "+
		"the order was already being cancelled, or the step had another answer.")
	cmd.Example = "  rondo order step A-1001 --step dispatch --done --wait\n" +
		`  rondo order step A-1002 --step review --refuse "stolen card" --wait`
	flags := cmd.Flags()
	flags.StringVar((*string)(&answer.Step), "step", "", "the step's name on the order's route")
	flags.BoolVar(&answer.Done, "done", false, "let the order go on")
	flags.StringVar(&result, "result", "", "with --done, JSON to pass on with the order")
	flags.StringVar(&answer.Cause, "refuse", "", "cancel the order, for this cause")
	flags.BoolVar(&wait, "wait", false, "return when the order has taken the answer, or cannot")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.MarkFlagsOneRequired("done", "refuse")
	cmd.MarkFlagsMutuallyExclusive("done", "refuse")
	return required(cmd, "step")
}

func (a *app) orderExtend() *cobra.Command {
	var at events.ForStep
	var more time.Duration
	cmd := a.commandWithArgument("extend ID", "Give an open order more time at a step", func(ctx context.Context, t *toolbox.Tools, id string) error {
		at.OrderID = events.OrderID(id)
		said, err := t.Answers.Extend(ctx, at, more)
		if err == nil {
			a.sayf("%s", said)
		}
		return err
	})
	cmd.Example = "  rondo order extend A-1001 --for 48h"
	cmd.Flags().DurationVar(&more, "for", 0, "how much longer")
	cmd.Flags().StringVar((*string)(&at.Step), "step", "", "the step (default: the one whose turn it is)")
	return required(cmd, "for")
}

var waitingListing = listing[shop.Order]{
	header: "ORDER ID\tSTEP\tDUE AT\tCUSTOMER ID\tTOTAL\tCURRENCY\tPLACED AT",
	cells: func(r shop.Order) []string {
		return []string{
			string(r.OrderID), string(r.Turn), text.Stamp(*r.TurnDue), string(r.CustomerID),
			string(r.Total), string(r.Currency), text.Stamp(r.PlacedAt),
		}
	},
}

func (a *app) printSteps(status saga.Status) {
	for _, queue := range status.Steps {
		limit := "ends in " + text.Age(time.Until(queue.FirstDue))
		if queue.PastLimit > 0 {
			limit = "has ended"
		}
		a.sayf("At the step %s: %s. The first limit %s.", queue.Step, text.Count(queue.Orders, "order"), limit)
	}
}

func (a *app) printRoute(route []saga.Stage) {
	var stages []string
	for _, stage := range route {
		stages = append(stages, string(stage.Name)+" ("+string(stage.State)+")")
	}
	if len(stages) > 0 {
		a.sayf("\nRoute: %s", text.Join(stages))
	}
}
