package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) dlqTail() *cobra.Command {
	var tail dlq.Tail
	var all, grouped, asJSON bool
	var last uint16
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		if grouped {
			causes, err := t.Letters.TopicCauses(ctx, tail)
			return topicCauseListing.print(a, format{json: asJSON}, causes, err)
		}
		onceAMinute := rate.Sometimes{Interval: time.Minute}
		tail.OnOutage = func(err error) {
			if err != nil {
				onceAMinute.Do(func() { a.notef("Waiting for the brokers: %v", err) })
			}
		}
		if tail.Visit = a.printRecord; asJSON {
			tail.Visit = func(r dlq.DeadRecord) error { return writeJSON(a.Out, r) }
		}
		if !all {
			tail.Last = int(last)
		}
		return t.Letters.Tail(ctx, tail)
	}
	cmd := a.command("tail", "Read a dead-letter topic; needs only the brokers", run)
	describe(cmd, "It knows the headers of Rondo, Spring Kafka, Kafka Connect, Kafka Streams and Watermill.")
	flags := cmd.Flags()
	flags.StringVar((*string)(&tail.Topic), "topic", "", "another topic than Rondo's own; with a leading / its exact name")
	flags.BoolVar(&all, "from-beginning", false, "print all that the topic holds")
	flags.Uint16Var(&last, "limit", 10, "print only the last so many; 0 for all")
	flags.BoolVarP(&tail.Follow, "follow", "f", false, "go on with new ones until interrupted")
	flags.BoolVar(&grouped, "group", false, "one row for each cause, over the whole topic")
	flags.StringVar(&tail.Consumer, "consumer", "", "only those of this consumer, group, connector or handler")
	flags.StringVar(&tail.Key, "key", "", "only this key's")
	flags.Var((*moment)(&tail.Since), "from-time", "only those since this time, or since so long ago")
	flags.Var((*moment)(&tail.Until), "to-time", "only those before this time")
	flags.StringVar(&tail.Where, "where", "", whereUsage)
	flags.BoolVar(&asJSON, "json", false, "print one JSON object a line, with every byte")
	cmd.MarkFlagsMutuallyExclusive("group", "follow")
	return cmd
}

var topicCauseListing = listing[dlq.TopicCause]{
	header: "RECORDS\tOLDEST\tFRAMEWORK\tCONSUMER\tTOPIC\tCLASS\tERROR\tEXAMPLE",
	cells: func(c dlq.TopicCause) []string {
		return []string{
			itoa(c.Records), text.Age(time.Since(c.Oldest)), cmp.Or(c.Framework, "unknown"), c.Consumer, string(c.Topic), c.Class,
			text.Safe(c.Error, 120), text.Safe(c.Example, 120),
		}
	},
}

func (a *app) printRecord(r dlq.DeadRecord) error {
	if unreadable := wire.Unreadable(events.Record(r.Record)); unreadable != nil {
		a.sayf("%s  unreadable: %v", text.Stamp(r.Time), unreadable)
		return nil
	}
	f := r.Failure
	own := func(name string) string { return text.Safe(r.Headers.Get(name), 200) }
	field := func(name, value string) {
		if value != "" {
			a.sayf("  %-6s %s", name, value)
		}
	}
	a.sayf("%s  %s  %s", text.Stamp(r.Time), f.Consumer, cmp.Or(own("rondo_dlq_id"), fmt.Sprintf("partition %d offset %d", r.Partition, r.Offset)))
	if f.Topic != "" {
		field("from", fmt.Sprintf("%s partition %s offset %s", f.Topic, optional(f.Partition), optional(f.Offset)))
	}
	field("type", own("ce_type"))
	if attempts := own("rondo_dlq_attempts"); attempts != "" {
		field("error", fmt.Sprintf("%s, on attempt %s: %s", f.Class, attempts, f.Error))
	} else {
		field("error", f.Words())
	}
	field("key", text.Safe(r.Key, 200))
	field("value", text.Safe(r.Value, 2000))
	return nil
}
