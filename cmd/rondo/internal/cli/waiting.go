package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/text"
)

var waitingKeyListing = listing[monitor.WaitingKey]{
	header: "CONSUMER\tKEY\tFOR\tSINCE\tWHAT\tUNTIL",
	cells: func(w monitor.WaitingKey) []string {
		until := ""
		if w.Until != nil {
			until = text.Stamp(*w.Until)
		}
		return []string{w.Consumer, w.Key, string(w.For), text.Stamp(w.Since), w.What, until}
	},
}

func (a *app) waiting() *cobra.Command {
	var f format
	var consumer string
	var only progress.Awaited
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		all, err := t.Monitor.Waiting(ctx, consumer, only, f.fetch())
		return waitingKeyListing.print(a, f, all, err)
	}
	cmd := a.command("waiting", "List the keys that wait for a timer, a call, a retry or a person, oldest first", run)
	cmd.Flags().Var(oneOf(&only, progress.AllAwaited()...), "for", "only those that wait for this")
	return named(f.flags(cmd, 100), &consumer, "only this consumer's")
}

var handledListing = listing[monitor.Handled]{
	header: "AT\tKEY\tTYPE\tRECORD\tBUILD\tWHAT HAPPENED",
	cells: func(h monitor.Handled) []string {
		return []string{text.Stamp(h.At), h.Key, string(h.Type), cmp.Or(h.Position, h.MessageID), h.Build, h.What}
	},
}

func (a *app) handled() *cobra.Command {
	var f format
	var consumer, build string
	var since moment
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		return handledListing.stream(a, f, func(visit func(monitor.Handled) error) error {
			return t.Monitor.Handled(ctx, consumer, build, time.Time(since), f.fetch(), visit)
		})
	}
	cmd := a.command("handled", "List what a consumer has handled, and with which build, oldest first", run)
	cmd.Flags().StringVar(&build, "build", "", "only what this build handled, as its --version prints it")
	cmd.Flags().Var(&since, "from-time", "only since this time, or since so long ago")
	return named(f.flags(cmd, 100), &consumer, "the consumer (required)")
}
