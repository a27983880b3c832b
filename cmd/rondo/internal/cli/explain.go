package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) explain() *cobra.Command {
	var asJSON bool
	run := func(ctx context.Context, t *toolbox.Tools, key string) error {
		report, err := t.Explain(ctx, key)
		switch {
		case err != nil:
			return err
		case asJSON:
			err = writeJSON(a.Out, report)
		default:
			err = a.printReport(report)
		}
		if err == nil && (report.Failed || !report.Known()) {
			return errReported
		}
		return err
	}
	const short = "Show what each consumer did with a key, what it waits for, and what would move it"
	cmd := a.commandWithArgument("explain KEY", short, run)
	describe(cmd, "It exits 1 if the key left no trace, or if a database or the brokers could not be read.")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (a *app) printReport(r toolbox.KeyReport) error {
	steps := listing[monitor.Step]{header: stepListing.header + "\tRECORD", cells: func(s monitor.Step) []string {
		return append(stepListing.cells(s), cmp.Or(s.Position, s.MessageID))
	}}
	err := steps.print(a, format{quiet: true}, r.Timeline, nil)
	if r.Order != nil {
		a.printAllocation(r.Order.Allocation)
	}
	for _, note := range r.Notes() {
		a.sayf("%s", note)
	}
	if len(r.Waits) > 0 {
		a.sayf("\nWaiting:")
	}
	for _, wait := range r.Waits {
		a.sayf("  - %s: %s", wait.Consumer, text.Safe(wait.Sentence(), 4000))
		if remedy := wait.Problem.Remedy; remedy.Lead() != "" {
			a.sayf("    %s", strings.TrimSpace(remedy.Lead()+" "+remedy.Line()))
		}
	}
	if len(r.Unseen) > 0 {
		a.sayf("\nCould not see:")
	}
	for _, unseen := range r.Unseen {
		a.sayf("  - %s", unseen)
	}
	a.sayf("\n%s", r.Sentence)
	return err
}

func (a *app) retry() *cobra.Command {
	const short = "Try a key's parked messages and failed calls now, without waiting out their backoff"
	var consumer string
	run := func(ctx context.Context, t *toolbox.Tools, keys []string) (err error) {
		var due int64
		switch {
		case (consumer == "") == (len(keys) == 0):
			return admin.Usagef("give either a key, or --consumer for all of one consumer's")
		case consumer == "":
			due, err = t.Switches.RetryNow(ctx, keys[0])
		default:
			due, err = t.Switches.RetryAll(ctx, consumer)
		}
		if a.note("due", due); due > 0 || err == nil {
			a.sayf("Made %s due.", text.Count(due, "waiting message"))
		}
		return err
	}
	cmd := a.command("retry [KEY]", short, run)
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Flags().StringVar(&consumer, "consumer", "", "in place of a key, all that this consumer has waiting")
	return cmd
}
