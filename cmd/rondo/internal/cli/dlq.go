package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

const whereUsage = "only those whose payload passes this jq test, such as '.amount > 100'"

// search is the flags that choose letters.
type search struct {
	deadletter.Filter
	where string
}

// narrowed runs the jq test, if there is one.
func (f search) narrowed(ctx context.Context, a *app, t *toolbox.Tools) (deadletter.Filter, error) {
	filter, untested, err := t.Letters.Narrow(ctx, f.Filter, f.where)
	if untested.Count > 0 {
		a.notef("%s", untested.Say("could not be tested, and so did not match"))
	}
	return filter, err
}

func (f *search) flags(cmd *cobra.Command) {
	classes := oneOf(&f.Class, deadletter.Undecodable, deadletter.UnknownType, deadletter.Invalid, deadletter.Contradiction,
		deadletter.Permanent, deadletter.Failed, deadletter.Timeout, deadletter.Panic, deadletter.GivenUp, deadletter.Lost)
	flags := cmd.Flags()
	flags.StringVar(&f.Consumer, "consumer", "", "only this consumer's")
	flags.StringVar(&f.Type, "type", "", "only this message type, such as inventory.release")
	flags.StringVar(&f.Key, "order", "", "only this order's")
	flags.StringVar(&f.Key, "key", "", "only this key's; the same as --order")
	flags.StringVar(&f.Owner, "owner", "", "only those assigned to this person")
	flags.StringVar(&f.Error, "error", "", "only those whose last error holds this text")
	flags.StringVar(&f.where, "where", "", whereUsage)
	flags.Var(classes, "class", "only this class of error")
	flags.StringVar(&f.Cause, "cause", "", "only this cause, as the list's --group names it")
	flags.Var((*period)(&f.OlderThan), "older-than", "only those older than this")
	flags.Var((*period)(&f.NewerThan), "newer-than", "only those newer than this")
}

// letterListing has no column for stakes where there is no shop, and no letter has any.
func letterListing(f format, inShop bool, rows []deadletter.Summary) listing[deadletter.Summary] {
	key := "KEY"
	if f.csv && inShop { // whose columns programs rely on
		key = "ORDER ID"
	}
	l := listing[deadletter.Summary]{
		header: "ID\tAGE\tCONSUMER\tSTATUS\tTYPE\t" + key + "\tATTEMPTS\tHOLDS UP\tOWNER\tLAST ERROR",
		cells: func(l deadletter.Summary) []string {
			return []string{
				l.ID.String(), text.Age(time.Since(l.CreatedAt)), l.Consumer, l.State(), admin.ShortType(l.Type),
				l.Key, itoa(l.Attempts), held(l.HeldUnits, l.Held()), l.Owner, f.brief(l.LastError),
			}
		},
	}
	if !inShop && !slices.ContainsFunc(rows, func(l deadletter.Summary) bool { return l.HeldMinor+l.HeldUnits > 0 }) {
		return l.without("HOLDS UP")
	}
	return l
}

// withPayloads adds a column to the letters' own.
func withPayloads(l listing[deadletter.Summary]) listing[dlq.Exported] {
	return listing[dlq.Exported]{
		header: l.header + "\tPAYLOAD",
		cells:  func(e dlq.Exported) []string { return append(l.cells(e.Summary), string(e.Payload.Searched())) },
	}
}

func causeListing(f format, inShop bool, rows []dlq.Cause) listing[dlq.Cause] {
	l := listing[dlq.Cause]{
		header: "CAUSE\tLETTERS\tOLDEST\tCONSUMER\tTYPE\tHOLDS UP\tCLASS\tERROR\tEXAMPLE",
		cells: func(c dlq.Cause) []string {
			example := f.brief(c.Example)
			if example == f.brief(c.Error) && !f.csv {
				example = "(the same)"
			}
			return []string{
				c.ID, itoa(c.Letters), text.Age(time.Since(c.Oldest)), c.Consumer, admin.ShortType(c.Type),
				held(c.HeldUnits, c.Held...), string(c.Class), f.brief(c.Error), example,
			}
		},
	}
	if !inShop && !slices.ContainsFunc(rows, func(c dlq.Cause) bool { return len(c.Held) > 0 || c.HeldUnits > 0 }) {
		return l.without("HOLDS UP")
	}
	return l
}

func (a *app) dlqList() *cobra.Command {
	const anyStatus deadletter.Status = "all"
	var f format
	var grouped, payloads bool
	var by deadletter.Sort
	filter := search{Filter: deadletter.Filter{Status: deadletter.Pending}}
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		if filter.Status == anyStatus {
			filter.Status = ""
		}
		narrowed, partial := filter.narrowed(ctx, a, t)
		if partial != nil && narrowed.Among == nil {
			return partial
		}
		if grouped {
			causes, err := t.Holds.Causes(ctx, narrowed, by)
			return causeListing(f, t.HasSaga(ctx), causes).print(a, f, causes, cmp.Or(partial, err))
		}
		found, err := t.Holds.List(ctx, narrowed, by, f.fetch())
		rows := letterListing(f, t.HasSaga(ctx), found)
		if !payloads {
			return rows.print(a, f, found, cmp.Or(partial, err))
		}
		return withPayloads(rows).stream(a, f, func(visit func(dlq.Exported) error) error {
			return cmp.Or(t.Letters.Export(ctx, found, visit), partial, err)
		})
	}
	cmd := a.command("list", "List the dead letters of all consumers", run)
	filter.flags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&payloads, "payloads", false, "add each letter's payload")
	statuses := oneOf(&filter.Status, deadletter.Pending, deadletter.Resolved, deadletter.Abandoned, anyStatus)
	flags.Var(statuses, "status", "only this status")
	flags.Var(oneOf(&by, deadletter.ByAge, deadletter.ByNewest, deadletter.ByMoney, deadletter.ByStock), "sort",
		"the oldest first, the newest, or those that hold up most (default age; groups by size)")
	flags.BoolVar(&grouped, "group", false, "one row for each cause")
	return f.flags(cmd, 100)
}

func (a *app) dlqShow() *cobra.Command {
	var asJSON, raw bool
	run := func(ctx context.Context, t *toolbox.Tools, id string) error {
		found, err := t.Letters.Find(ctx, id)
		if err != nil {
			return err
		}
		t.Holds.Update(ctx, found)
		detail, err := t.Letters.Detail(ctx, found[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return writeJSON(a.Out, detail)
		case raw && !isTerminal(a.Out):
			_, err = a.Out.Write(detail.Original())
			return err
		case raw:
			a.sayf("%s", detail.Original())
		default:
			a.printLetter(detail)
		}
		return nil
	}
	cmd := a.commandWithArgument("show ID", "Show all that is known of a dead letter", run)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every byte")
	cmd.Flags().BoolVar(&raw, "value", false, "print only the record's value, byte for byte unless to a terminal")
	return cmd
}

// subjectLabel heads what a letter is about, apart from its record's own key.
func subjectLabel(t events.Type) string {
	if subject := shop.SubjectOf(t); subject != shop.AboutKey {
		return subject.Label()
	}
	return "About"
}

func (a *app) printLetter(d dlq.LetterDetail) {
	field := func(name string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				a.sayf("%-16s %s", name, text.Safe(line, 16<<10))
				name = ""
			}
		}
	}
	field("Dead letter", d.ID.String())
	field("Status", d.State())
	if d.FirstLetter != uuid.Nil {
		field("Came back", "after dead letter "+d.FirstLetter.String()+" was sent back")
	}
	if f := d.Failure; f != nil && f.Topic != "" {
		field("Failed on", fmt.Sprintf("%s partition %s offset %s", f.Topic, optional(f.Partition), optional(f.Offset)))
	}
	field("Reason", d.Reason)
	field("Owner", cmp.Or(d.Owner, "nobody"))
	field("Consumer", d.Consumer+", version "+d.WorkerVersion)
	field("Failed step", string(d.Type))
	field(subjectLabel(d.Type), d.Key)
	field("Holds up", held(d.HeldUnits, d.Held()))
	field("Idempotency key", d.IdempotencyKey)
	field("Attempts", fmt.Sprintf("%d, from %s to %s",
		d.Attempts, text.Stamp(d.FirstFailedAt), text.Stamp(d.LastFailedAt)))
	field("Error", string(d.Class)+": "+d.LastError)
	if d.Overtaken > 0 {
		field("Overtaken", "by "+text.Count(d.Overtaken, "later message")+" of its key, so a redrive needs --insist")
	}
	field("Stack", strings.Split(d.Stack, "\n")...)
	field("Record", fmt.Sprintf("%s partition %d offset %d, written %s",
		d.Topic, d.Partition, d.Offset, text.Stamp(d.Record.Time)))
	field("Key", string(d.Record.Key))
	field("Headers", pg.Column(d.Record.Headers,
		func(h events.Header) string { return h.Key + ": " + string(h.Value) })...)
	field("Value", string(d.Record.Value))
	field("Decoded", string(d.Decoded))
	if d.Corrected != nil {
		field("Corrected value", string(d.Corrected.Value))
	}
	field("Actions", pg.Column(d.Actions, func(x deadletter.Action) string {
		return strings.TrimSuffix(fmt.Sprintf("%s %s by %s: %s", text.Stamp(x.At), x.Action, x.Actor, x.Note), ": ")
	})...)
}
