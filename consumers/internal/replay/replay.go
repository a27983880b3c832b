// Package replay reads old records again, beside live traffic. It moves no checkpoint.
package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
)

// Part is what the loop reports under.
const Part health.Part = "replay"

// Loop carries out the replays that people ask for, one at a time.
type Loop struct {
	engine   *engine.Engine
	pipeline *engine.Pipeline
	kafka    *kafka.Client
	worker   string
}

// NewLoop returns a loop that takes replays under the worker's id.
func NewLoop(e *engine.Engine, client *kafka.Client, worker string) *Loop {
	return &Loop{e, e.NewPipeline(Part), client, worker}
}

// Step implements loop.Step.
func (l *Loop) Step(ctx context.Context) (time.Duration, error) {
	j, err := l.take(ctx)
	if j == nil || err != nil {
		return loop.UntilWoken, err
	}
	err = l.run(ctx, j)
	switch {
	case errors.Is(err, control.ErrReplayMoved), errors.Is(err, control.ErrStopped):
		return time.Second, nil
	case errors.Is(err, kafka.ErrOutOfRange): // a restarting broker can deny a whole topic, so that is only an outage
		_, err = control.EndReplay(ctx, l.engine.DB, j.ID, control.Failed, err.Error())
	}
	return 0, err
}

// take returns nil if no replay waits.
func (l *Loop) take(ctx context.Context) (j *job, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := l.engine.DB.Write(ctx, func(tx pgx.Tx) error {
		taken, err := control.TakeReplay(ctx, tx, l.worker)
		if len(taken) == 0 {
			return err
		}
		j = &job{Replay: taken[0], corrected: map[uuid.UUID]events.Record{}}
		if !j.Rebuild {
			return nil
		}
		corrections, err := letters.Corrections(ctx, tx)
		for _, c := range corrections {
			j.corrected[c.ID] = c.Record
		}
		return err
	})
	return j, err
}

func (l *Loop) run(ctx context.Context, j *job) error {
	size, limiter := l.engine.Settings.BatchSize, rate.NewLimiter(rate.Inf, 0)
	if j.Rate > 0 {
		size = min(size, j.Rate/10+1)
		limiter = rate.NewLimiter(rate.Limit(j.Rate), size)
	}
	return l.kafka.Scan(ctx, j.Remaining, func(chunk kafka.Chunk) error {
		deliveries, err := j.open(ctx, l.engine.Routes, chunk)
		if err != nil {
			return err
		}
		for part := range slices.Chunk(deliveries, size) {
			if err := limiter.WaitN(ctx, len(part)); err != nil {
				return err
			}
			if _, err := l.pipeline.Process(ctx, j, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// job is one replay, and the engine.Way of its records.
type job struct {
	control.Replay
	// corrected holds the records that were applied in place of some messages, for a rebuild.
	corrected map[uuid.UUID]events.Record
}

func (j *job) open(ctx context.Context, routes engine.Routes, chunk kafka.Chunk) ([]*engine.Delivery, error) {
	deliveries, err := routes.OpenChunk(ctx, chunk, j.Covers)
	for i, d := range deliveries {
		record, found := j.corrected[d.ID]
		if !found {
			continue
		}
		corrected, err := routes.Open(ctx, record)
		if err != nil {
			return nil, err
		}
		corrected.Offsets = d.Offsets
		deliveries[i] = corrected
	}
	return deliveries, err
}

func (j *job) Rules() engine.Rules { return engine.Rules{Retakes: j.rebuilds} }

// rebuilds leaves out what was handled since the rebuild was asked for, by any way: that is in the new report already.
func (j *job) rebuilds(_ *engine.Delivery, seen inbox.Entry) bool {
	return j.Rebuild && seen.Status == inbox.Applied && seen.At.Before(j.RequestedAt)
}

func (j *job) Claim(queries *pgx.Batch, _ []*engine.Delivery) func(*engine.Delivery) bool {
	j.Replay.Claim(queries)
	return engine.AllOurs
}

func (j *job) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	counts := j.Counts
	for _, v := range verdicts {
		s.Keep(v)
		switch status := s.Status(v.ID); {
		case v.Record.Topic == "": // offsets without a record of interest
		case v.Outcome == engine.Ignored:
			counts.Ignored++
		case status == inbox.Dead:
			counts.Dead++
		case status == inbox.Waiting:
			counts.Waiting++
		case v.Outcome == engine.Duplicate:
			counts.Skipped++
		case v.Outcome == engine.Repeated:
			counts.NoEffect++
		default:
			counts.Applied++
		}
	}
	advanced := j.Advance(&s.Writes, verdicts[len(verdicts)-1].Offsets.To, counts)
	s.AfterCommit(func() { j.Replay = advanced })
}
