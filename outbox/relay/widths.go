package relay

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// widths keeps each key on its partition when a topic gets more. Its next record could otherwise be read before its last.
type widths struct {
	db    *pg.DB
	kafka *kafka.Client

	mu      sync.Mutex
	stored  string
	byTopic kafka.Widths // replaced, and never changed
}

// note takes in what a transaction has read.
func (w *widths) note(gate control.Gate) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if gate.Widths != w.stored {
		w.stored, w.byTopic = gate.Widths, gate.TopicWidths()
	}
}

func (w *widths) current() kafka.Widths {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.byTopic
}

// of returns the widths for some records. A topic that is written for the first time is pinned as it is.
func (w *widths) of(ctx context.Context, records []events.Record) (kafka.Widths, error) {
	known, first := w.current(), kafka.Widths{}
	tried := map[events.Topic]bool{}
	for _, r := range records {
		if known[r.Topic] > 0 || tried[r.Topic] {
			continue
		}
		tried[r.Topic] = true
		if partitions, err := w.kafka.Partitions(ctx, r.Topic); err == nil { // or else the write fails too
			first[r.Topic] = len(partitions)
		}
	}
	if len(first) == 0 {
		return known, nil
	}
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var gate control.Gate
	err := w.db.Write(ctx, func(tx pgx.Tx) (err error) {
		gate, err = control.PinWidths(ctx, tx, first)
		return err
	})
	if err == nil {
		w.note(gate)
	}
	return gate.TopicWidths(), err
}
