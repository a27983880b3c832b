package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// offerValues has a shell complete a command's flags and arguments.
func (a *app) offerValues(cmd *cobra.Command) {
	consumerNames := a.offering(func(ctx context.Context, t *toolbox.Tools) []string {
		all, _ := t.Consumers(ctx, "")
		return slices.DeleteFunc(pg.Column(all, func(c admin.Consumer) string { return c.Name }), func(name string) bool { return name == admin.Unlisted })
	})
	pending := deadletter.Filter{Status: deadletter.Pending}
	byFlag := map[string]cobra.CompletionFunc{
		"consumer": consumerNames,
		"cause": a.offering(func(ctx context.Context, t *toolbox.Tools) []string {
			all, _ := t.Letters.Causes(ctx, pending, "")
			return pg.Column(all, func(c dlq.Cause) string { return cobra.CompletionWithDesc(c.ID, text.Safe(c.Error, 80)) })
		}),
		"topic": a.offering(func(ctx context.Context, t *toolbox.Tools) []string {
			all, _ := t.Monitor.Feeds(ctx)
			return slices.Compact(slices.Sorted(slices.Values(pg.Column(all, func(f monitor.Feed) string { return string(f.Topic) }))))
		}),
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if c, isChoice := flag.Value.(interface{ choices() []string }); isChoice {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(c.choices(), cobra.ShellCompDirectiveNoFileComp))
		} else if offer := byFlag[flag.Name]; offer != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, offer) // it fails only for a flag that the command lacks
		}
	})
	switch path := cmd.CommandPath(); {
	case strings.HasPrefix(path, "rondo dlq") && strings.Contains(cmd.Use, "ID"):
		cmd.ValidArgsFunction = a.offering(func(ctx context.Context, t *toolbox.Tools) []string {
			all, _ := t.Letters.List(ctx, pending, deadletter.ByNewest, 50)
			return pg.Column(all, func(l deadletter.Summary) string {
				return cobra.CompletionWithDesc(l.ID.String(), text.Safe(l.LastError, 80))
			})
		})
	case slices.Contains([]string{"rondo pause", "rondo resume", "rondo waiting", "rondo handled", "rondo consumer retire"}, path):
		cmd.ValidArgsFunction = consumerNames
	}
}

// offering asks the deployment, and offers nothing if that is slow or down.
func (a *app) offering(list func(context.Context, *toolbox.Tools) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		settings, err := a.settings()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
		defer cancel()
		tools := toolbox.Open(admin.Config{Settings: settings})
		defer tools.Close()
		return list(ctx, tools), cobra.ShellCompDirectiveNoFileComp
	}
}
