package source

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Replays reads old records again, beside live traffic and one request at a time. It moves no checkpoint.
type Replays struct {
	DB        *pg.DB
	Kafka     *kafka.Client
	Pipeline  *engine.Pipeline
	Routes    engine.Routes
	Instance  string
	BatchSize int
	// OthersKinds returns what this instance must leave to other builds.
	OthersKinds func(context.Context) ([]events.Kind, error)
}

// Step implements loop.Step.
func (r *Replays) Step(ctx context.Context) (time.Duration, error) {
	if others, err := r.OthersKinds(ctx); err != nil || len(others) > 0 {
		return loop.UntilWoken, err
	}
	j, err := r.take(ctx)
	if j == nil || err != nil {
		return loop.UntilWoken, err
	}
	err = r.run(ctx, j)
	switch {
	case errors.Is(err, engine.ErrOutdated):
		err = control.LeaveReplay(ctx, r.DB, j.ID)
	case errors.Is(err, kafka.ErrOutOfRange): // a restarting broker can deny a whole topic, so that is only an outage
		_, err = control.EndReplay(ctx, r.DB, j.ID, control.Failed, err.Error())
	}
	return unlessLeft(0, err)
}

// take returns nil if no replay waits.
func (r *Replays) take(ctx context.Context) (j *job, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := r.DB.Write(ctx, func(tx pgx.Tx) error {
		taken, err := control.TakeReplay(ctx, tx, r.Instance)
		if len(taken) > 0 {
			j = &job{reading: reading{Replay: taken[0]}, counted: taken[0].Counts}
			return j.prepare(ctx, tx)
		}
		return err
	})
	return j, err
}

func (r *Replays) run(ctx context.Context, j *job) error {
	size, limiter := r.BatchSize, rate.NewLimiter(rate.Inf, 0)
	if j.Rate > 0 {
		size = min(size, j.Rate/10+1)
		limiter = rate.NewLimiter(rate.Limit(j.Rate), size)
	}
	return r.Kafka.Scan(ctx, j.Remaining, func(chunk kafka.Chunk) error {
		deliveries, err := j.open(ctx, r.Routes, chunk)
		if err != nil {
			return err
		}
		for part := range slices.Chunk(deliveries, size) {
			if err := limiter.WaitN(ctx, len(part)); err != nil {
				return err
			}
			if _, err := r.Pipeline.Process(ctx, j, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// reading is how a replay, or its preview, turns records into deliveries.
type reading struct {
	control.Replay
	// corrected holds the records that were applied in place of some messages, for a rebuild.
	corrected map[uuid.UUID]events.Record
	abandoned map[uuid.UUID]bool
}

func (r *reading) prepare(ctx context.Context, tx pgx.Tx) (err error) {
	if r.abandoned, err = deadletter.AbandonedIDs(ctx, tx); err != nil || !r.Rebuild {
		return err
	}
	corrections, err := deadletter.Corrections(ctx, tx)
	r.corrected = map[uuid.UUID]events.Record{}
	for _, c := range corrections {
		r.corrected[c.ID] = c.Record
	}
	return err
}

func (r *reading) open(ctx context.Context, routes engine.Routes, chunk kafka.Chunk) ([]*engine.Delivery, error) {
	opened, err := routes.OpenChunk(ctx, chunk)
	var chosen []*engine.Delivery
	for i, d := range opened {
		record, found := r.corrected[d.ID]
		if !found {
			record, found = r.corrected[d.FormerID]
		}
		if found {
			corrected, err := routes.Open(ctx, record)
			if err != nil {
				return nil, err
			}
			corrected.Offsets = d.Offsets
			d = corrected
		}
		if r.Key == "" || d.Key == r.Key || r.Covers(d.Record) {
			chosen = append(chosen, d)
		} else if i == len(opened)-1 { // for the offsets
			chosen = append(chosen, &engine.Delivery{Message: &events.Message{}, Offsets: d.Offsets})
		}
	}
	return chosen, err
}

// rebuilds leaves out what was handled since the rebuild was asked for, by any source: that is in the new report already.
func (r *reading) rebuilds(_ *engine.Delivery, seen inbox.Entry) bool {
	return r.Rebuild && seen.Status == inbox.Applied && seen.At.Before(r.RequestedAt)
}

// count adds a record, given its outcome and the status that it then has.
func (r *reading) count(counts *control.Counts, d *engine.Delivery, outcome engine.Outcome, status inbox.Status) {
	switch {
	case d.Record.Topic == "": // offsets without a record of interest
	case outcome == engine.Ignored:
		counts.Ignored++
	case r.abandoned[d.ID]:
		counts.Abandoned++
	case status == inbox.Dead:
		counts.Dead++
	case status == inbox.Waiting:
		counts.Waiting++
	case outcome == engine.Duplicate:
		counts.Skipped++
	case outcome == engine.Repeated:
		counts.NoEffect++
	default:
		counts.Applied++
	}
}

// job is one replay, and the engine.Cursor of its records.
type job struct {
	reading
	mu sync.Mutex
	// counted has what lanes have committed beyond the replay's position too.
	counted control.Counts
	// settling is what the latest transaction adds if it commits.
	settling control.Counts
}

func (j *job) Rules() engine.Rules { return engine.Rules{Retakes: j.rebuilds, Background: true} }

func (j *job) Claim(queries *pgx.Batch, _ []*engine.Delivery) func(*engine.Delivery) bool {
	j.Replay.Claim(queries)
	return engine.AllOurs
}

func (j *job) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var counts control.Counts
	for _, v := range verdicts {
		s.Keep(v)
		j.count(&counts, v.Delivery, v.Outcome, s.Status(v.ID))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.settling = counts
	s.AfterCommit(func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.counted.Add(counts)
	})
}

func (j *job) Advance(s *engine.Settlement, settled []*engine.Delivery) {
	counts := j.counted
	counts.Add(j.settling)
	advanced := j.Replay.Advance(&s.Writes, settled[len(settled)-1].Offsets.To, counts)
	s.AfterCommit(func() { j.Replay = advanced })
}
