package cli

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/internal/config"
)

func (a *app) root() *cobra.Command {
	root := group("rondo", "Run and look after Kafka consumers whose effects happen once")
	section := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	section("look", "See how things stand:", a.status(), a.explain(), a.waiting(), a.handled(), a.outbox(), a.reconcile(), a.doctor(), serves(a.console()))
	section("act", "Put things right:",
		group("dlq", "Inspect and redrive dead letters",
			a.dlqTail(), a.dlqList(), a.dlqShow(), a.dlqAssign(), a.dlqRedrive(), a.dlqAbandon(), a.dlqWatch()),
		a.replay(), group("offsets", "Show and move consumers' positions, and take over a group", a.offsetsShow(), a.offsetsReset()),
		a.retry(), a.giveUp(), a.pause(), a.resume(), a.recover())
	section("run", "Run beside your own service:", a.forward(), a.relay(), serves(a.sql()), serves(a.probe()),
		group("consumer", "List and retire consumers, and declare those that are not built on Rondo",
			a.consumerList(), a.consumerDeclare(), a.consumerUndeclare(), a.consumerRetire()),
		group("deployment", "Move schemas to another prefix or cluster, and use added partitions", a.deploymentMove(), a.deploymentSpread()))
	section(shopSection, "The shop:", serves(a.demo()), serves(a.dev()), a.migrate(),
		group("order", "Place, follow and end orders",
			a.orderPlace(), a.orderImport(), a.orderCancel(), a.orderStep(), a.orderExtend(), a.orderReturn(),
			a.orderList(), a.orderExplain(), a.orderRetry(), a.orderResolve()),
		group("stock", "Deliver, correct and list stock", a.stockImport(), a.stockAdjust(), a.stockTransfer(), a.stockList(), a.stockHistory()),
		a.location(),
		group("account", "Fund, correct and list accounts", a.accountImport(), a.accountAdjust(), a.accountList(), a.accountHistory()),
		group("report", "Print the books for a period", a.reportSales(), a.reportTrialBalance(), a.reportLedger()),
		group("customer", "Erase a customer", a.customerErase()),
		a.cases(), a.archive())
	root.AddCommand(&cobra.Command{Use: "settings", Short: "Every variable, its default and its meaning", Long: config.Help(allSettings()...)})

	root.Long = root.Short + "."
	root.SetUsageTemplate(root.UsageTemplate() + `{{if not .HasParent}}
Results go to standard output and progress to standard error. Exit codes: 0 fine, 1 failed or found a problem, 2 bad usage.

Settings, from the environment (` + "`rondo settings`" + ` adds the workers' own):
` + config.Help(&connection{}) + `{{end}}`)
	root.Version = config.Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("rondo {{.Version}}\n")
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.PersistentFlags().StringVar(&a.actor, "by", "", "who to record actions under (default: your login name)")
	root.PersistentFlags().DurationVar(&a.patience, "timeout", time.Minute, "how long a wait may go without progress")
	root.PersistentFlags().String("env-file", "", "read the settings that the environment lacks from this `FILE` of NAME=value") // Main does
	a.finish(root)
	return root
}

const shopSection = "shop"

// finish gives a command, and those under it, what all have.
func (a *app) finish(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		a.finish(sub)
	}
	a.offerValues(cmd)
	if cmd.RunE != nil && !cmd.HasSubCommands() && cmd.Flags().Lookup("json") == nil && cmd.Annotations["serves"] == "" {
		a.offerJSON(cmd)
	}
}

// serves marks a command that has no result to give as JSON.
func serves(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{"serves": "yes"}
	return cmd
}

// offerJSON lets an action give its outcome as one object: whether it worked, the figures that it noted, and what it would have said.
func (a *app) offerJSON(cmd *cobra.Command) {
	asJSON, run := cmd.Flags().Bool("json", false, "print the outcome as one JSON object"), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asJSON || cmd.Flags().Changed("dry-run") { // which prints JSON as it is
			return run(cmd, args)
		}
		var said bytes.Buffer
		out := a.Out
		a.Out = &said
		err := run(cmd, args)
		a.Out = out
		a.note("ok", err == nil)
		a.note("messages", strings.FieldsFunc(said.String(), func(c rune) bool { return c == '\n' }))
		if err != nil && !errors.Is(err, errReported) {
			a.note("error", err.Error())
		}
		return errors.Join(err, writeJSON(out, a.figures))
	}
}

// note keeps a figure of an action's outcome, for --json.
func (a *app) note(name string, value any) { a.figures[name] = value }

// connection is the settings that this command uses itself.
type connection struct {
	config.Kafka
	config.Databases
}

func (*connection) Validate() error { return nil }
