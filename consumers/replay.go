package consumers

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// runReplay carries out one requested replay, beside live traffic. It moves no checkpoint.
func (w *Worker) runReplay(ctx context.Context) (time.Duration, error) {
	if !w.positioned.Load() {
		return 200 * time.Millisecond, nil
	}
	var taken []control.Replay
	var corrections []inbox.Stored
	query, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err := w.db.Write(query, func(tx pgx.Tx) (err error) {
		if taken, err = control.TakeReplay(query, tx, w.id); len(taken) > 0 && taken[0].Rebuild {
			corrections, err = inbox.Corrections(query, tx)
		}
		return err
	})
	if err != nil || len(taken) == 0 {
		return untilWoken, err
	}
	job, corrected := &taken[0], pg.Group(corrections, func(s inbox.Stored) uuid.UUID { return s.ID })
	size, limiter := w.settings.BatchSize, rate.NewLimiter(rate.Inf, 0)
	if job.Rate > 0 {
		size = min(size, job.Rate/10+1)
		limiter = rate.NewLimiter(rate.Limit(job.Rate), size)
	}
	err = w.kafka.Scan(ctx, job.Remaining, func(chunk kafka.Chunk) error {
		deliveries := w.deliveries(chunk, job.Covers)
		for i, d := range deliveries {
			if fixed := corrected[d.id]; fixed != nil {
				deliveries[i] = open(w.routes, fixed[0].Record)
				deliveries[i].offsets = d.offsets
			}
		}
		for part := range slices.Chunk(deliveries, size) {
			if err := limiter.WaitN(ctx, len(part)); err != nil {
				return err
			}
			if err := w.process(ctx, batch{replay, part, job}); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case errors.Is(err, control.ErrReplayMoved), errors.Is(err, control.ErrStopped):
		return time.Second, nil
	case errors.Is(err, kafka.ErrOutOfRange): // a restarting broker can deny a whole topic, so that is only an outage
		_, err = control.EndReplay(ctx, w.db, job.ID, control.Failed, err.Error())
	}
	return 0, err
}

func (a *attempt) advanceReplay(writes *pgx.Batch) {
	counts := a.replay.Counts
	for _, v := range a.verdicts {
		switch status := a.entries[v.id].Status; {
		case v.record.Topic == "": // offsets without a record of interest
		case v.outcome == ignored:
			counts.Ignored++
		case status == inbox.Dead:
			counts.Dead++
		case status == inbox.Waiting:
			counts.Waiting++
		case v.outcome == duplicate:
			counts.Skipped++
		default:
			counts.Applied++
		}
	}
	advanced := a.replay.Advance(writes, a.verdicts[len(a.verdicts)-1].offsets.To, counts)
	a.tx.AfterCommit(func() { *a.replay = advanced })
}
