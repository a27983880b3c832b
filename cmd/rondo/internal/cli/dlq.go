package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) dlqTail() *cobra.Command {
	var all, follow, asJSON bool
	var last uint16
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		onceAMinute := rate.Sometimes{Interval: time.Minute}
		tail := admin.Tail{Last: int(last), Follow: follow, Visit: a.printRecord, OnOutage: func(err error) {
			if err != nil {
				onceAMinute.Do(func() { a.notef("Waiting for the brokers: %v", err) })
			}
		}}
		if all {
			tail.Last = 0
		}
		if asJSON {
			tail.Visit = func(r admin.Record) error { return writeJSON(a.Out, r) }
		}
		return t.Letters.Tail(ctx, tail)
	}
	cmd := a.command("tail", "Read the dead-letter topic; needs only the brokers", run)
	cmd.Flags().BoolVar(&all, "from-beginning", false, "print all that the topic holds")
	cmd.Flags().Uint16Var(&last, "limit", 10, "print only the last so many; 0 for all")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on with new ones until interrupted")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line, with every byte")
	return cmd
}

func (a *app) printRecord(r admin.Record) error {
	if unreadable := kafka.Unreadable(events.Record(r)); unreadable != nil {
		a.sayf("%s  unreadable: %v", text.Stamp(r.Time), unreadable)
		return nil
	}
	about := func(name string) string { return text.Safe(r.Headers.Get("rondo_dlq_"+name), 2000) }
	a.sayf("%s  %s  %s", text.Stamp(r.Time), about("consumer"), about("id"))
	a.sayf("  from   %s partition %s offset %s", about("topic"), about("partition"), about("offset"))
	a.sayf("  type   %s", text.Safe(r.Headers.Get("ce_type"), 200))
	a.sayf("  error  %s, on attempt %s: %s", about("error_class"), about("attempts"), about("error"))
	a.sayf("  key    %s", text.Safe(r.Key, 200))
	a.sayf("  value  %s", text.Safe(r.Value, 2000))
	return nil
}

func filterFlags(cmd *cobra.Command, f *deadletter.Filter) {
	classes := oneOf(&f.Class, deadletter.Undecodable, deadletter.UnknownType, deadletter.Invalid, deadletter.Contradiction,
		deadletter.Permanent, deadletter.Failed, deadletter.Timeout, deadletter.Panic, deadletter.GivenUp, deadletter.Lost)
	flags := cmd.Flags()
	flags.StringVar(&f.Consumer, "consumer", "", "only this consumer's")
	flags.StringVar(&f.Type, "type", "", "only this message type, such as inventory.release")
	flags.StringVar(&f.Key, "order", "", "only this order's")
	flags.StringVar(&f.Key, "key", "", "only this key's; the same as --order")
	flags.StringVar(&f.Owner, "owner", "", "only those assigned to this person")
	flags.StringVar(&f.Error, "error", "", "only those whose last error holds this text")
	flags.Var(classes, "class", "only this class of error")
	flags.StringVar(&f.Cause, "cause", "", "only this cause, as the list's --group names it")
	flags.Var((*period)(&f.OlderThan), "older-than", "only those older than this")
	flags.Var((*period)(&f.NewerThan), "newer-than", "only those newer than this")
}

func letterListing(f format) listing[deadletter.Summary] {
	key := "KEY"
	if f.csv { // whose columns programs rely on
		key = "ORDER ID"
	}
	return listing[deadletter.Summary]{
		header: "ID\tAGE\tCONSUMER\tSTATUS\tTYPE\t" + key + "\tATTEMPTS\tHOLDS UP\tOWNER\tLAST ERROR",
		cells: func(l deadletter.Summary) []string {
			return []string{
				l.ID.String(), text.Age(time.Since(l.CreatedAt)), l.Consumer, string(l.Status), admin.ShortType(l.Type),
				l.Key, itoa(l.Attempts), held(l.HeldUnits, l.Held()), l.Owner, f.brief(l.LastError),
			}
		},
	}
}

func causeListing(f format) listing[admin.Cause] {
	return listing[admin.Cause]{
		header: "CAUSE\tLETTERS\tOLDEST\tCONSUMER\tTYPE\tHOLDS UP\tCLASS\tERROR\tEXAMPLE",
		cells: func(c admin.Cause) []string {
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
}

func (a *app) dlqList() *cobra.Command {
	const anyStatus deadletter.Status = "all"
	var f format
	var grouped bool
	var by deadletter.Sort
	filter := deadletter.Filter{Status: deadletter.Pending}
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		if filter.Status == anyStatus {
			filter.Status = ""
		}
		if grouped {
			causes, err := t.Stakes.Causes(ctx, filter, by)
			return causeListing(f).print(a, f, causes, err)
		}
		found, err := t.Stakes.List(ctx, filter, by, f.fetch())
		return letterListing(f).print(a, f, found, err)
	}
	cmd := a.command("list", "List the dead letters of all services", run)
	filterFlags(cmd, &filter)
	flags := cmd.Flags()
	statuses := oneOf(&filter.Status, deadletter.Pending, deadletter.Resolved, deadletter.Abandoned, anyStatus)
	flags.Var(statuses, "status", "only this status")
	flags.Var(oneOf(&by, deadletter.ByAge, deadletter.ByNewest, deadletter.ByMoney, deadletter.ByStock), "sort",
		"the oldest first, the newest, or those that hold up most (default age; groups by size)")
	flags.BoolVar(&grouped, "group", false, "one row for each cause")
	return f.flags(cmd, 100)
}

func (a *app) dlqShow() *cobra.Command {
	var asJSON, raw bool
	run := func(ctx context.Context, t *shop.Tools, id string) error {
		found, err := t.Letters.Find(ctx, id)
		if err != nil {
			return err
		}
		t.Stakes.Update(ctx, found)
		detail, err := t.Letters.Detail(ctx, found[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return writeJSON(a.Out, detail)
		case raw && !isTerminal(a.Out):
			_, err = a.Out.Write(detail.Record.Value)
			return err
		case raw:
			a.sayf("%s", detail.Record.Value)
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

func (a *app) printLetter(d admin.LetterDetail) {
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
