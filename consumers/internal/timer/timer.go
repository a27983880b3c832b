// Package timer hands a consumer the messages that it asked to get later.
// Any copy may fire any timer: the row's lock settles who does.
package timer

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/timers"
)

// Part is what the loop reports under.
const Part health.Part = "timers"

const mostAtOnce = 1000

// Loop fires the timers that are due.
type Loop struct {
	engine   *engine.Engine
	pipeline *engine.Pipeline
}

// NewLoop returns a loop for one copy.
func NewLoop(e *engine.Engine) *Loop { return &Loop{e, e.NewPipeline(Part)} }

// Step implements loop.Step.
func (l *Loop) Step(ctx context.Context) (time.Duration, error) {
	due, wait, err := l.findDue(ctx)
	if err != nil {
		return 0, err
	}
	way, keys := firing{}, map[string]bool{}
	var deliveries []*engine.Delivery
	for _, row := range due {
		if key := string(row.Key); !keys[key] { // a key's first timer may cancel its second
			keys[key] = true
			d := l.engine.Routes.OpenOwn(row.Record)
			way[d] = row.ID
			deliveries = append(deliveries, d)
		}
	}
	_, err = l.pipeline.Process(ctx, way, deliveries)
	if errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	}
	return wait, err
}

func (l *Loop) findDue(ctx context.Context) (due []inbox.Stored, wait time.Duration, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := l.engine.DB.Write(ctx, func(tx pgx.Tx) (err error) {
		if wait, err = timers.NextDue(ctx, tx, loop.UntilWoken); err != nil || wait > 0 {
			return err
		}
		due, err = timers.Due(ctx, tx, mostAtOnce)
		return err
	})
	return due, wait, err
}

// firing is the engine.Way of timers. It has each delivery's timer.
type firing map[*engine.Delivery]uuid.UUID

func (firing) Rules() engine.Rules { return engine.Rules{Quick: true} }

// Claim leaves a timer that was cancelled or set anew since it was read.
func (w firing) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	ids := make([]uuid.UUID, len(batch))
	for i, d := range batch {
		ids[i] = w[d]
	}
	stillSet := map[uuid.UUID]bool{}
	timers.Lock(queries, ids, stillSet)
	return func(d *engine.Delivery) bool { return stillSet[d.ID] }
}

func (w firing) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var fired []uuid.UUID
	for _, v := range verdicts {
		if v.Outcome == engine.Ignored {
			continue
		}
		fired = append(fired, w[v.Delivery])
		if !v.Handled() { // otherwise the end of its row is its only guard, and needs no pruning
			s.Keep(v)
		}
	}
	timers.Delete(&s.Writes, fired)
}
