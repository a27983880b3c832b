package progress

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

const (
	searchBudget = 2 * time.Second
	// clockSkew is how far ahead a record's time may be and still be believed.
	clockSkew = 5 * time.Second
)

// position is how far a consumer had read at some time.
type position struct {
	// state is nil for a participant that is not built on Rondo.
	state       *control.State
	checkpoints map[events.Partition]control.Checkpoint
	now         time.Time
}

// lastMove returns when the consumer last got on in a partition, or could first have begun it. It is zero if that is not known.
func (p position) lastMove(partition events.Partition) time.Time {
	checkpoint, begun := p.checkpoints[partition]
	if !begun && p.state != nil && p.state.StartedAt != nil {
		return *p.state.StartedAt
	}
	return checkpoint.At
}

// isWork is false for a record of a type that the consumer passes over.
func (p position) isWork(record events.Record) bool {
	if p.state == nil || p.state.RawTopics[record.Topic] != "" {
		return true
	}
	_, id, _ := inbox.Identify(record, func(t events.Type) bool { // a flawed record is work too
		return slices.Contains(p.state.Kinds, events.Kind{Type: t, Topic: record.Topic})
	})
	return id != uuid.Nil
}

// unreadSearch finds the oldest unread work of each partition. It remembers that, since a stall is looked at again and again.
type unreadSearch struct {
	client *kafka.Client

	mu     sync.Mutex
	oldest map[events.Partition]oldestUnread
}

// oldestUnread is the first work at or after an offset. Without any, none lies before To.
type oldestUnread struct {
	searched kafka.Range
	found    bool
	written  time.Time
}

func newUnreadSearch(client *kafka.Client) *unreadSearch {
	return &unreadSearch{client: client, oldest: map[events.Partition]oldestUnread{}}
}

// backlog measures the partitions in which work has waited longer than limit, while the checkpoint stood still.
func (u *unreadSearch) backlog(ctx context.Context, logs []kafka.Range, at position, limit time.Duration) (late pg.Backlog) {
	ctx, cancel := context.WithTimeout(ctx, searchBudget)
	defer cancel()
	for _, unread := range logs {
		unread.From = max(unread.From, at.checkpoints[unread.Partition].Next)
		since := at.lastMove(unread.Partition)
		if unread.From >= unread.To || at.now.Sub(since) <= limit {
			continue
		}
		// Where the brokers do not show the record, or its time cannot be true, the checkpoint's age must do.
		oldest, err := u.search(ctx, unread, at)
		if err == nil && !oldest.found {
			continue
		}
		if oldest.written.After(since) && oldest.written.Before(at.now.Add(clockSkew)) {
			since = oldest.written
		}
		if since.IsZero() || at.now.Sub(since) <= limit {
			continue
		}
		late.Count += unread.To - unread.From
		if late.Since.IsZero() || since.Before(late.Since) {
			late.Since = since
		}
	}
	return late
}

var errFound = errors.New("found")

func (u *unreadSearch) search(ctx context.Context, unread kafka.Range, at position) (oldestUnread, error) {
	u.mu.Lock()
	oldest := u.oldest[unread.Partition]
	u.mu.Unlock()
	if oldest.searched.From != unread.From || oldest.searched.To > unread.To {
		oldest = oldestUnread{searched: kafka.Range{From: unread.From, To: unread.From}}
	}
	if oldest.found {
		return oldest, nil
	}
	unread.From = oldest.searched.To
	err := u.client.Scan(ctx, []kafka.Range{unread}, func(chunk kafka.Chunk) error {
		first := slices.IndexFunc(chunk.Records, at.isWork)
		if first < 0 {
			oldest.searched.To = chunk.Next
			return nil
		}
		oldest.found = true
		oldest.written = chunk.Records[first].Time
		return errFound
	})
	u.mu.Lock()
	defer u.mu.Unlock()
	u.oldest[unread.Partition] = oldest
	if oldest.found {
		return oldest, nil
	}
	return oldest, err
}
