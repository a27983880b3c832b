package admin

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
)

// candidate is a record as the inbox would see it. Its id is nil if the consumer does not handle its type.
type candidate struct {
	id         uuid.UUID
	unreadable bool
}

func (c Consumer) identify(record events.Record) candidate {
	handles := func(t events.Type) bool { return slices.Contains(c.Kinds, events.Kind{Type: t, Topic: record.Topic}) }
	_, id, err := inbox.Identify(record, handles)
	return candidate{id: id, unreadable: err != nil}
}

// forecast counts, for each partition, what the consumer would do if it read some ranges again. It changes nothing.
func (r reading) forecast(
	ctx context.Context, plan control.Replay, w Waiter,
) (map[events.Partition]control.Counts, error) {
	all := map[events.Partition]control.Counts{}
	applied := map[uuid.UUID]bool{} // by an earlier record of these ranges
	var read int64
	err := r.client.Scan(ctx, plan.Remaining, func(chunk kafka.Chunk) error {
		var candidates []candidate
		var ids []uuid.UUID
		for _, record := range chunk.Records {
			if plan.Covers(record) {
				c := r.identify(record)
				candidates = append(candidates, c)
				ids = append(ids, c.id)
			}
		}
		statuses, err := r.Schema.InboxStatus(ctx, ids)
		if err != nil {
			return err
		}
		counts := all[chunk.Partition]
		for _, c := range candidates {
			switch status := statuses[c.id]; {
			case c.id == uuid.Nil:
				counts.Ignored++
			case status == inbox.Dead, status == "" && c.unreadable:
				counts.Dead++
			case status == inbox.Waiting:
				counts.Waiting++
			case applied[c.id], status == inbox.Applied && !plan.Rebuild:
				counts.Skipped++
			default:
				counts.Applied++
				applied[c.id] = true
			}
		}
		all[chunk.Partition] = counts
		read += chunk.Next - chunk.From
		w.Progress("Reading", read, plan.Left())
		return nil
	})
	return all, err
}
