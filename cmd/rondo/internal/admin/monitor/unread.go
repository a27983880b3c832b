package monitor

import (
	"context"
	"fmt"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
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
	asking, cancel := context.WithTimeout(ctx, admin.BrokerPatience)
	defer cancel()
	r, err := t.Deployment.ReadLogs(asking, h.Consumer, admin.Scope{})
	if err != nil {
		return found, err
	}
	ahead, err := rangesAhead(asking, r)
	if err != nil {
		return found, err
	}
	scanning, cancel := context.WithTimeout(ctx, searchBudget)
	defer cancel()
	about := control.Replay{Key: text.Key(key)}
	var opaque int64
	err = r.Client.Scan(scanning, ahead, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			if !about.Covers(record) {
				if r.Decodes(record.Topic) {
					opaque++
				}
				continue
			}
			isNew, err := isNew(scanning, r.Consumer, record)
			if err != nil {
				return err
			}
			if isNew {
				found.waits = append(found.waits, Wait{Consumer: h.Name, Type: typeOf(r.Consumer, record), Whereabouts: unreadAt(record)})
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
			h.Name, text.Count(r.Lag(), "unread record")))
		return found, nil
	}
	return found, err
}

// rangesAhead returns the part of each log that the consumer has yet to read.
func rangesAhead(ctx context.Context, r admin.Reading) (parts []kafka.Range, _ error) {
	next, err := r.NextOffsets(ctx)
	for _, log := range r.Logs {
		log.From = max(log.From, next[log.Partition])
		if log.From < log.To {
			parts = append(parts, log)
		}
	}
	return parts, err
}

// isNew is false for a record that the consumer will pass over: one of another type, or a copy of one that it has read.
func isNew(ctx context.Context, c admin.Consumer, record events.Record) (bool, error) {
	if c.IsExternal() {
		return true, nil
	}
	seen := c.Identify(record)
	if seen.Ignored() {
		return false, nil
	}
	statuses, err := c.StatusOf(ctx, []admin.Candidate{seen})
	return statuses[seen.ID] == "", err
}

func typeOf(c admin.Consumer, record events.Record) events.Type {
	if c.Decodes(record.Topic) {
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
			return at.Stuck(admin.BrokersUnreachable, "", seeStatus)
		case empty:
			at.Words += fmt.Sprintf(", and %s's group %s has no member", h.Name, h.External.Group)
			return at.Stuck(admin.WorkerMissing, h.Name, h.StartRemedy())
		}
		return unlessStalled(h.Consumer, at, report)
	}
}

// readingOf tells how a consumer is getting on with its topics, and whether it is external and has no member.
func (t Tracer) readingOf(ctx context.Context, c admin.Consumer) (empty bool, _ progress.Report, err error) {
	if c.IsExternal() {
		if empty, err = t.Deployment.GroupIsEmpty(ctx, c); empty || err != nil {
			return empty, progress.Report{}, err
		}
	}
	r, err := t.Deployment.CurrentLogs(ctx, c)
	if err != nil {
		return false, progress.Report{}, err
	}
	report, err := t.Deployment.ProgressOf(ctx, c, r)
	return false, report, err
}
