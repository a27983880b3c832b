package monitor

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/decisions"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/outbox"
)

// Tracer finds the messages of one key.
type Tracer struct{ Deployment *admin.Deployment }

// Trail is what some consumers hold of one key.
type Trail struct {
	Key       string
	Consumers []*Holdings
}

// Holdings is where one consumer holds messages of a key.
type Holdings struct {
	admin.Consumer
	Running bool
	Unsent  []outbox.Summary
	Parked  []parked.Summary
	Calls   []calls.Summary
	// Letters are of every status, oldest first.
	Letters []deadletter.Summary
	Timers  []timers.Summary
	Decided []decisions.Decision
	// Journal holds the newest messages that it handled, oldest first, if it keeps one.
	Journal []journal.Handled

	// progress is that of the consumer's tables. It is read only if the key waits in one, or no worker runs.
	progress progress.Report
}

// mostSteps bounds what is read of one journal.
const mostSteps = 500

// Of returns one consumer's holdings, or nil if the trail does not cover it.
func (t Trail) Of(consumer string) *Holdings {
	for _, h := range t.Consumers {
		if h.Name == consumer {
			return h
		}
	}
	return nil
}

// Trail reads consumers in the order given. Own, if set, can read more of each, on the same snapshot.
// An external participant has no holdings that can be seen.
func (t Tracer) Trail(ctx context.Context, all []admin.Consumer, key string, own func(consumer string, tx pgx.Tx) error) Trail {
	trail := Trail{Key: key}
	for _, c := range all {
		h := &Holdings{Consumer: c}
		trail.Consumers = append(trail.Consumers, h)
		if c.Err != nil || c.IsExternal() {
			continue
		}
		h.Err = c.Schema.Read(ctx, "look for a key", func(tx pgx.Tx) error {
			if own != nil {
				if err := own(c.Name, tx); err != nil {
					return err
				}
			}
			return h.read(ctx, tx, key)
		})
		if h.Err == nil && (!h.Running || len(h.Unsent)+len(h.Parked)+len(h.Calls)+len(h.Timers) > 0) {
			h.progress, h.Err = t.Deployment.RecentProgressOf(ctx, c)
		}
	}
	return trail
}

func (h *Holdings) read(ctx context.Context, tx pgx.Tx, key string) (err error) {
	if h.Running, err = control.HasWorker(ctx, tx); err != nil {
		return err
	}
	if h.Unsent, err = outbox.OfKey(ctx, tx, key); err != nil {
		return err
	}
	if h.Parked, err = parked.OfKey(ctx, tx, key); err != nil {
		return err
	}
	if h.Calls, err = calls.OfKey(ctx, tx, key); err != nil {
		return err
	}
	if h.Timers, err = timers.OfKey(ctx, tx, key); err != nil {
		return err
	}
	if h.Decided, err = decisions.OfKey(ctx, tx, key); err != nil {
		return err
	}
	if h.Journals {
		if h.Journal, err = journal.OfKey(ctx, tx, key, mostSteps); err != nil {
			return err
		}
	}
	h.Letters, err = deadletter.List(ctx, tx, h.Name, deadletter.Filter{Key: key}, deadletter.ByAge, 0)
	return err
}

// LastAbandoned returns the newest letter of a type that a person gave up.
func (h *Holdings) LastAbandoned(kind events.Type) (last deadletter.Summary, found bool) {
	for _, letter := range h.Letters {
		if letter.Type == kind && letter.Status == deadletter.Abandoned {
			last, found = letter, true
		}
	}
	return last, found
}

// OpenCall returns the type of a call that is being made, or is a pending dead letter.
func (h *Holdings) OpenCall() (kind events.Type, found bool) {
	if len(h.Calls) > 0 {
		return h.Calls[0].Type, true
	}
	for _, letter := range h.Letters {
		if letter.Topic == calls.Topic && letter.Status == deadletter.Pending {
			return letter.Type, true
		}
	}
	return "", false
}

// Busy returns those of some keys that any consumer has a parked message, an open call or a pending dead letter for.
func (t Tracer) Busy(ctx context.Context, keys []string) (map[string]bool, error) {
	lookups := []func(context.Context, pgx.Tx, []string) ([]string, error){
		deadletter.KeysAmong, parked.KeysAmong, calls.KeysAmong,
	}
	busy := map[string]bool{}
	err := t.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "look for open work", func(tx pgx.Tx) error {
			for _, lookup := range lookups {
				found, err := lookup(ctx, tx, keys)
				if err != nil {
					return err
				}
				for _, key := range found {
					busy[key] = true
				}
			}
			return nil
		})
	})
	return busy, err
}
