// Package retry hands parked messages and redriven dead letters to the engine again.
// Any copy may take any of them: the key's lock and the row's version settle who does.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// Part is what the loop reports under.
const Part health.Part = "retries"

const (
	mostRetries  = 1000
	mostRedrives = 500
	probeEvery   = 2 * time.Second
)

// Loop makes the retries, redrives and probes that are due.
type Loop struct {
	engine   *engine.Engine
	pipeline *engine.Pipeline
	worker   string
}

// NewLoop returns a loop that signs redrives with the worker's id.
func NewLoop(e *engine.Engine, worker string) *Loop { return &Loop{e, e.NewPipeline(Part), worker} }

// due is the work of one step, or else the wait until there is some.
type due struct {
	retries, redrives, probes []inbox.Stored
	wait                      time.Duration
}

// Step implements loop.Step.
func (l *Loop) Step(ctx context.Context) (time.Duration, error) {
	work, err := l.findDue(ctx)
	if err != nil {
		return 0, err
	}
	l.engine.ReviewBlameless(work.wait)
	err = errors.Join(
		l.process(ctx, retrying{}, work.retries),
		l.process(ctx, redriving{l.engine, l.worker}, work.redrives),
		l.process(ctx, retrying{probing: true}, work.probes))
	if errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	}
	return work.wait, err
}

func (l *Loop) findDue(ctx context.Context) (work due, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := l.engine.DB.Write(ctx, func(tx pgx.Tx) (err error) {
		if work.wait, err = parked.NextDue(ctx, tx, loop.UntilWoken); err != nil {
			return err
		}
		if work.wait, err = letters.NextRedrive(ctx, tx, work.wait); err != nil || work.wait > 0 {
			return err
		}
		if work.retries, err = parked.DueWithFollowers(ctx, tx, mostRetries); err != nil {
			return err
		}
		if work.redrives, err = letters.Redrives(ctx, tx, mostRedrives); err != nil {
			return err
		}
		work.probes, err = parked.Probes(ctx, tx, probeEvery, l.engine.Settings.BreakerWindow)
		return err
	})
	return work, err
}

func (l *Loop) process(ctx context.Context, way engine.Way, rows []inbox.Stored) error {
	deliveries := make([]*engine.Delivery, len(rows))
	for i, row := range rows {
		d, err := l.engine.Routes.Reopen(ctx, row)
		if err != nil {
			return err
		}
		deliveries[i] = d
	}
	_, err := l.pipeline.Process(ctx, way, deliveries)
	return err
}
