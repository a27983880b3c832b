package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// unread is what lies ahead of one consumer for a key.
type unread struct {
	waits []Wait
	// doubts say why there may be more.
	doubts []string
}

const (
	searchBudget = 2 * time.Second
	mostUnread   = 20
)

// unreadBy searches all that a consumer has yet to read. It takes every partition, since a foreign producer
// may place a key anywhere.
func (t Tracer) unreadBy(ctx context.Context, h *Holdings, key string) (found unread, _ error) {
	asking, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	r, err := t.d.read(asking, h.Consumer, Scope{})
	if err != nil {
		return found, err
	}
	ahead, err := r.ahead(asking)
	if err != nil {
		return found, err
	}
	scanning, cancel := context.WithTimeout(ctx, searchBudget)
	defer cancel()
	about := control.Replay{Key: text.Key(key)}
	var opaque int64
	err = r.client.Scan(scanning, ahead, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			if !about.Covers(record) {
				if r.decodes(record.Topic) {
					opaque++
				}
				continue
			}
			isNew, err := r.isNew(scanning, record)
			if err != nil {
				return err
			}
			if isNew {
				found.waits = append(found.waits, Wait{Consumer: h.Name, Type: r.typeOf(record), Whereabouts: unreadAt(record)})
			}
			if len(found.waits) == mostUnread {
				cancel()
				return scanning.Err()
			}
		}
		return nil
	})
	if len(found.waits) > 0 {
		explain := t.hindrance(ctx, h)
		for i, wait := range found.waits {
			found.waits[i].Whereabouts = explain(wait.Whereabouts)
		}
	}
	if opaque > 0 {
		found.doubts = append(found.doubts, fmt.Sprintf("%s has %s whose key only its decoder can tell",
			h.Name, text.Count(opaque, "other unread record")))
	}
	if err != nil && scanning.Err() != nil {
		found.doubts = append(found.doubts, fmt.Sprintf("%s has %s, of which only the oldest were searched",
			h.Name, text.Count(r.lag(), "unread record")))
		return found, nil
	}
	return found, err
}

// ahead returns the part of each log that the consumer has yet to read.
func (r reading) ahead(ctx context.Context) (parts []kafka.Range, _ error) {
	next, err := r.nextOffsets(ctx)
	for _, log := range r.logs {
		log.From = max(log.From, next[log.Partition])
		if log.From < log.To {
			parts = append(parts, log)
		}
	}
	return parts, err
}

// isNew is false for a record that the consumer will pass over: one of another type, or a copy of one that it has read.
func (c Consumer) isNew(ctx context.Context, record events.Record) (bool, error) {
	if c.IsExternal() {
		return true, nil
	}
	seen := c.identify(record)
	if seen.ignored() {
		return false, nil
	}
	statuses, err := c.statusOf(ctx, []candidate{seen})
	return statuses[seen.id] == "", err
}

func (c Consumer) typeOf(record events.Record) events.Type {
	if c.decodes(record.Topic) {
		return typesOn(c, record.Topic)[0]
	}
	envelope, _ := events.Open(record) // what it could read is enough
	return envelope.Type
}

func unreadAt(record events.Record) Whereabouts {
	return At(Unread, "unread on %s, partition %d, offset %d", record.Topic, record.Partition, record.Offset)
}

// hindrance returns Holdings.UnlessIdle for unread records. It asks the brokers too, and after an external participant's group.
func (t Tracer) hindrance(ctx context.Context, h *Holdings) func(Whereabouts) Whereabouts {
	if !h.IsExternal() && (!h.Running || h.Stopped() != nil) {
		return h.UnlessIdle
	}
	empty, report, err := t.readingOf(ctx, h.Consumer)
	return func(at Whereabouts) Whereabouts {
		switch {
		case err != nil:
			at.Words += fmt.Sprintf(", and whether %s is moving could not be read (%v)", h.Name, err)
			return at.Stuck(BrokersUnreachable, "", seeStatus)
		case empty:
			at.Words += fmt.Sprintf(", and %s's group %s has no member", h.Name, h.External.Group)
			return at.Stuck(WorkerMissing, h.Name, h.start())
		}
		return h.unlessStalled(at, report)
	}
}

// readingOf tells how a consumer is getting on with its topics, and whether it is external and has no member.
func (t Tracer) readingOf(ctx context.Context, c Consumer) (empty bool, _ progress.Report, err error) {
	if c.IsExternal() {
		if empty, err = t.d.groupIsEmpty(ctx, c); empty || err != nil {
			return empty, progress.Report{}, err
		}
	}
	r, err := t.d.currentLogs(ctx, c)
	if err != nil {
		return false, progress.Report{}, err
	}
	report, err := t.d.progressOf(ctx, c, r)
	return false, report, err
}
