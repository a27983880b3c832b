package cli

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

// action is what a command does, with the deployment's tools and its own arguments.
type action func(ctx context.Context, t *toolbox.Tools, args []string) error

// command returns one that takes no arguments, unless its Args are set afterwards.
func (a *app) command(use, short string, run action) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.began = true
		settings, err := a.settings()
		if err != nil {
			return badSettings(err)
		}
		bar := meter{out: a.Err}
		defer bar.clear()
		tools := toolbox.Open(admin.Config{
			Settings: settings,
			Actor:    text.Safe(a.whoActs(), 100),
			Waiter:   admin.Waiter{Patience: a.patience, OnProgress: bar.show},
		})
		defer tools.Close()
		err = run(cmd.Context(), tools, args)
		if ofShop := cmd.Parent().GroupID == shopSection || cmd.Name() == "archive"; err != nil && ofShop && errors.Is(tools.Require(cmd.Context()), shop.ErrAbsent) {
			return shop.ErrAbsent
		}
		return err
	}
	return cmd
}

// commandWithArgument returns one that takes exactly one argument.
func (a *app) commandWithArgument(
	use, short string, run func(context.Context, *toolbox.Tools, string) error,
) *cobra.Command {
	cmd := a.command(use, short, func(ctx context.Context, t *toolbox.Tools, args []string) error {
		return run(ctx, t, args[0])
	})
	cmd.Args = cobra.ExactArgs(1)
	return cmd
}

func (a *app) whoActs() string {
	if a.actor != "" {
		return a.actor
	}
	if me, err := user.Current(); err == nil && me.Username != "" {
		return me.Username
	}
	return "unknown"
}

func badSettings(err error) error { return admin.Usagef("bad settings:\n%w", err) }

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		return fmt.Errorf("no command %q; choose one of %s", args[0], text.Join(names))
	}
	cmd.AddCommand(commands...)
	return cmd
}

// describe gives a command's help more lines, under its summary.
func describe(cmd *cobra.Command, lines ...string) {
	cmd.Long = cmd.Short + ".\n" + strings.Join(lines, "\n")
}

func required(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
	return cmd
}

// named lets a command take its consumer as an argument or as --consumer.
func named(cmd *cobra.Command, consumer *string, usage string) *cobra.Command {
	cmd.Flags().StringVar(consumer, "consumer", "", usage)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && *consumer == "" {
			*consumer = args[0]
			return nil
		}
		return cobra.NoArgs(cmd, args)
	}
	return cmd
}
