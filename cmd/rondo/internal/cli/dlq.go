package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) dlqTail() *cobra.Command {
	var all, follow, asJSON bool
	var last uint16
	cmd := a.command("tail", "Read the dead-letter topic; needs only the brokers", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if all {
			last = 0
		}
		now := rate.Sometimes{Interval: time.Minute}
		return o.Tail(ctx, int(last), follow, func(r ops.Record) error {
			if asJSON {
				return writeJSON(a.Out, r)
			}
			about := func(name string) string { return text.Safe(r.Headers.Get("rondo_dlq_"+name), 2000) }
			a.sayf("%s  %s  %s\n  from   %s partition %s offset %s\n  type   %s\n  error  %s, on attempt %s: %s\n  key    %s\n  value  %s\n",
				text.Stamp(r.Time), about("consumer"), about("id"), about("topic"), about("partition"), about("offset"), text.Safe(r.Headers.Get("ce_type"), 200),
				about("error_class"), about("attempts"), about("error"), text.Safe(r.Key, 200), text.Safe(r.Value, 2000))
			return nil
		}, func(err error) {
			if err != nil {
				now.Do(func() { a.notef("Waiting for the brokers: %v", err) })
			}
		})
	})
	cmd.Flags().BoolVar(&all, "from-beginning", false, "print all that the topic holds")
	cmd.Flags().Uint16Var(&last, "limit", 10, "print only the last so many; 0 for all")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on with new ones until interrupted")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line, with every byte")
	return cmd
}

func filterFlags(cmd *cobra.Command, f *ops.LetterFilter) {
	flags := cmd.Flags()
	flags.StringVar(&f.Consumer, "consumer", "", "only this consumer's")
	flags.StringVar(&f.Type, "type", "", "only this message type, such as inventory.release")
	flags.StringVar(&f.OrderID, "order", "", "only this order's")
	flags.StringVar(&f.Owner, "owner", "", "only those assigned to this person")
	flags.StringVar(&f.Error, "error", "", "only those whose last error holds this text")
	flags.Var(oneOf(&f.Class, inbox.Undecodable, inbox.UnknownType, inbox.Invalid, inbox.Contradiction, inbox.Permanent, inbox.Failed, inbox.Timeout, inbox.Panic), "class", "only this class of error")
	flags.StringVar(&f.Cause, "cause", "", "only this cause, as the list's --group names it")
	flags.Var((*period)(&f.OlderThan), "older-than", "only those older than this")
	flags.Var((*period)(&f.NewerThan), "newer-than", "only those newer than this")
}

func held(units int64, money ...events.Money) string {
	var parts []string
	for _, m := range money {
		if m.Minor > 0 {
			parts = append(parts, m.String())
		}
	}
	if units > 0 {
		parts = append(parts, text.Count(units, "unit"))
	}
	return text.Join(parts)
}

func shortType(t events.Type) string { return strings.TrimPrefix(string(t), "rondo.") }

func (a *app) dlqList() *cobra.Command {
	var f format
	var grouped bool
	var by ops.LetterOrder
	filter := ops.LetterFilter{Status: ops.Pending}
	cmd := a.command("list", "List the dead letters of all services", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if filter.Status == "all" {
			filter.Status = ""
		}
		if grouped {
			causes, err := o.Causes(ctx, filter, by)
			return columns[ops.Cause]{"CAUSE\tLETTERS\tOLDEST\tCONSUMER\tTYPE\tHOLDS UP\tCLASS\tERROR", func(c ops.Cause) []string {
				return []string{c.ID, itoa(c.Letters), text.Age(time.Since(c.Oldest)), c.Consumer, shortType(c.Type), held(c.HeldUnits, c.Held...), string(c.Class), f.brief(c.Error)}
			}}.print(a, f, causes, err)
		}
		letters, err := o.Letters(ctx, filter, by, f.fetch())
		return a.printLetters(f, letters, err)
	})
	filterFlags(cmd, &filter)
	cmd.Flags().Var(oneOf(&filter.Status, ops.Pending, ops.Resolved, ops.Abandoned, "all"), "status", "only this status")
	cmd.Flags().Var(oneOf(&by, ops.ByAge, ops.ByMoney, ops.ByStock), "sort", "the oldest first, or those that hold up most (default age; groups by size)")
	cmd.Flags().BoolVar(&grouped, "group", false, "one row for each cause")
	return f.flags(cmd, 100)
}

func (a *app) printLetters(f format, letters []ops.Letter, err error) error {
	return columns[ops.Letter]{"ID\tAGE\tCONSUMER\tSTATUS\tTYPE\tORDER ID\tATTEMPTS\tHOLDS UP\tOWNER\tLAST ERROR", func(l ops.Letter) []string {
		return []string{
			l.ID.String(), text.Age(time.Since(l.CreatedAt)), l.Consumer, string(l.Status), shortType(l.Type), l.OrderID,
			itoa(l.Attempts), held(l.HeldUnits, l.Held()), l.Owner, f.brief(l.LastError),
		}
	}}.print(a, f, letters, err)
}

func (a *app) dlqShow() *cobra.Command {
	var asJSON, raw bool
	cmd := a.command("show ID", "Show all that is known of a dead letter", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		letters, err := o.Find(ctx, args)
		if err != nil {
			return err
		}
		d, err := o.Dossier(ctx, letters[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return writeJSON(a.Out, d)
		case raw && !isTerminal(a.Out):
			_, err = a.Out.Write(d.Record.Value)
			return err
		case raw:
			a.sayf("%s", d.Record.Value)
		default:
			a.printDossier(d)
		}
		return nil
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every byte")
	cmd.Flags().BoolVar(&raw, "value", false, "print only the record's value, byte for byte unless to a terminal")
	return cmd
}

func (a *app) printDossier(d ops.Dossier) {
	field := func(name string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				a.sayf("%-16s %s", name, text.Safe(line, 16<<10))
				name = ""
			}
		}
	}
	field("Dead letter", d.ID.String())
	field("Status", string(d.Status))
	field("Reason", d.Reason)
	field("Owner", cmp.Or(d.Owner, "nobody"))
	field("Consumer", d.Consumer+", version "+d.WorkerVersion)
	field("Failed step", string(d.Type))
	field("Order", d.OrderID)
	field("Holds up", held(d.HeldUnits, d.Held()))
	field("Idempotency key", d.IdempotencyKey)
	field("Attempts", fmt.Sprintf("%d, from %s to %s", d.Attempts, text.Stamp(d.FirstFailedAt), text.Stamp(d.LastFailedAt)))
	field("Error", string(d.Class)+": "+d.LastError)
	field("Stack", strings.Split(d.Stack, "\n")...)
	field("Record", fmt.Sprintf("%s partition %d offset %d, written %s", d.Topic, d.Partition, d.Offset, text.Stamp(d.Record.Time)))
	field("Key", string(d.Record.Key))
	field("Headers", pg.Column(d.Record.Headers, func(h events.Header) string { return h.Key + ": " + string(h.Value) })...)
	field("Value", string(d.Record.Value))
	if d.Corrected != nil {
		field("Corrected value", string(d.Corrected.Value))
	}
	field("Actions", pg.Column(d.Actions, func(x ops.Action) string {
		return strings.TrimSuffix(fmt.Sprintf("%s %s by %s: %s", text.Stamp(x.At), x.Action, x.Actor, x.Note), ": ")
	})...)
}
