package source

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

const mostRedrives = 1000

// Redrives hands the engine the dead letters that a person has asked to try once more.
type Redrives struct {
	DB       *pg.DB
	Pipeline *engine.Pipeline
	Routes   engine.Routes
	Instance string
	LetterID func(*engine.Delivery) uuid.UUID
}

// Step implements loop.Step.
func (r *Redrives) Step(ctx context.Context) (wait time.Duration, _ error) {
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var rows []inbox.Stored
	var originals map[uuid.UUID]inbox.Stored
	err := r.DB.Write(query, func(tx pgx.Tx) (err error) {
		if wait, err = deadletter.NextRedrive(query, tx, loop.UntilWoken); err != nil || wait > 0 {
			return err
		}
		// After a restore, a letter's key first has to have all that it had when the letter was redriven.
		if whole, err := control.EndCatchUp(query, tx); !whole {
			wait = time.Second
			return err
		}
		if rows, err = deadletter.Redrives(query, tx, mostRedrives); err != nil {
			return err
		}
		originals, err = deadletter.Originals(query, tx, pg.Column(rows, func(row inbox.Stored) uuid.UUID {
			return r.LetterID(&engine.Delivery{Stored: row})
		}))
		return err
	})
	if err != nil {
		return 0, err
	}
	deliveries, err := reopen(ctx, r.Routes, rows)
	for _, d := range deliveries {
		if original, corrected := originals[d.Stored.ID]; corrected && err == nil {
			requireTodaysRules(d)
			err = r.requireSameKey(ctx, d, original)
		}
	}
	if err == nil {
		_, err = r.Pipeline.Process(ctx, &redriving{Redrives: r}, deliveries)
	}
	return unlessLeft(wait, err)
}

// requireTodaysRules holds a correction to them, however old its letter is.
func requireTodaysRules(d *engine.Delivery) {
	if d.Raw || d.Unusable != nil {
		return
	}
	if _, err := events.Decode(d.Message.Raw, d.Message.Data); err != nil {
		d.Message.Data = nil
		d.Take(nil, err)
	}
}

// requireSameKey refuses a correction that names another key. It would act on that one, unseen by anyone who looks there.
func (r *Redrives) requireSameKey(ctx context.Context, d *engine.Delivery, original inbox.Stored) error {
	first, err := r.Routes.Reopen(ctx, original)
	if err != nil || d.Unusable != nil {
		return err
	}
	keyless := first.Key == "" || d.Raw && (first.Unusable != nil || first.Key == first.Message.ID)
	if !keyless && d.Key != first.Key && d.Key != text.Key(string(original.Key)) && d.Key != original.About {
		d.Unusable = &engine.Failure{Class: deadletter.Invalid, Final: true, Err: fmt.Errorf(
			"the correction is about %q, and this letter about %q: keep the key, or abandon the letter and send a new message", d.Key, first.Key)}
		d.Key, d.Message.Data = original.About, nil
	}
	return nil
}

type redriving struct {
	*Redrives
	asked sync.Map // the deadletter.Redrive of each delivery, as its transaction found it
}

func (*redriving) Rules() engine.Rules {
	return engine.Rules{
		Redrives: true, Retries: engine.Never, Retakes: engine.OwnRow,
		PassesParked: true, PassesLetters: true, PassesBreaker: true, Unordered: true, Background: true,
	}
}

func (w *redriving) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	found := map[uuid.UUID]deadletter.Redrive{}
	deadletter.QueueLockRedrives(queries, pg.Column(batch, w.LetterID), found)
	return func(d *engine.Delivery) bool {
		asked, stillAsked := found[d.Stored.ID]
		asked.Blocked = asked.Blocked && stillAsked && asked.Version == d.Stored.Version
		w.asked.Store(d, asked)
		return stillAsked && asked.Version == d.Stored.Version && !asked.Blocked
	}
}

func (w *redriving) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	for _, v := range verdicts {
		stored, _ := w.asked.Load(v.Delivery)
		asked, _ := stored.(deadletter.Redrive)
		switch {
		case asked.Blocked:
			deadletter.LeaveOut(&s.Writes, w.LetterID(v.Delivery), w.Instance)
		case v.Outcome == engine.Ignored:
		case v.Outcome == engine.Parked:
			deadletter.PostponeRedrive(&s.Writes, w.LetterID(v.Delivery), s.Wait(v))
		case v.Outcome == engine.Applied && v.Record.Topic == calls.Topic: // it ends only with the call
			deadletter.ProlongRedrive(&s.Writes, w.LetterID(v.Delivery))
		default:
			s.Record(v)
			s.EndRedrive(v, asked.By)
		}
	}
}
