package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/explain"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) explain() *cobra.Command {
	var asJSON bool
	run := func(ctx context.Context, t *shop.Tools, key string) error {
		report, err := explain.Key(ctx, t, key)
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

func (a *app) printReport(r explain.Report) error {
	err := stepListing.print(a, format{quiet: true}, r.Timeline, nil)
	for _, note := range r.Notes() {
		a.sayf("%s", note)
	}
	if len(r.Waits) > 0 {
		a.sayf("\nWaiting:")
	}
	for _, wait := range r.Waits {
		a.sayf("  - %s: %s", wait.Consumer, text.Safe(wait.Sentence(), 4000))
		if remedy := wait.Problem.Remedy; remedy.Line() != "" {
			a.sayf("    %s %s", remedy.Lead(), remedy.Line())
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
	return a.commandWithArgument("retry KEY", short, func(ctx context.Context, t *shop.Tools, key string) error {
		due, err := t.Switches.RetryNow(ctx, key)
		if due > 0 || err == nil {
			a.sayf("Made %s due.", text.Count(due, "waiting message"))
		}
		return err
	})
}
