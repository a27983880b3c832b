package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Previews counts what a replay would do, with the consumer's own decoders and inbox. It works while the consumer is stopped.
type Previews struct {
	DB     *pg.DB
	Kafka  *kafka.Client
	Engine *engine.Engine
}

var errUnwanted = errors.New("nobody waits for the preview")

// Step implements loop.Step.
func (p *Previews) Step(ctx context.Context) (time.Duration, error) {
	if others, err := p.Engine.OthersKinds(ctx); err != nil || len(others) > 0 {
		return loop.UntilWoken, err
	}
	var r reading
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := p.DB.Write(query, func(tx pgx.Tx) (err error) {
		if r.Replay, err = control.TakePreview(query, tx, p.Engine.Instance.ID); err != nil || r.ID == 0 {
			return err
		}
		return r.prepare(query, tx)
	})
	if err != nil || r.ID == 0 {
		return loop.UntilWoken, err
	}
	done, err := p.count(ctx, &r)
	if errors.Is(err, errUnwanted) || ctx.Err() != nil {
		return 0, nil
	} else if err != nil {
		done = control.Preview{Error: text.Safe(err.Error(), 1000)}
	}
	_, err = done.Save(ctx, p.DB, r.ID)
	return 0, err
}

func (p *Previews) count(ctx context.Context, r *reading) (control.Preview, error) {
	const saveEvery = 200 * time.Millisecond
	foresight := p.Engine.Foresee(engine.Rules{Retakes: r.rebuilds})
	done, saved := control.Preview{Result: []control.Foreseen{}}, time.Now()
	err := p.Kafka.Scan(ctx, r.Remaining, func(chunk kafka.Chunk) error {
		deliveries, err := r.open(ctx, p.Engine.Routes, chunk)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(done.Result, func(f control.Foreseen) bool { return f.Partition == chunk.Partition })
		if at < 0 {
			at, done.Result = len(done.Result), append(done.Result, control.Foreseen{Partition: chunk.Partition})
		}
		found := &done.Result[at]
		err = foresight.Judge(ctx, deliveries, func(v engine.Verdict, status inbox.Status) {
			r.count(&found.Counts, v.Delivery, v.Outcome, status)
			if unreadable := wire.Unreadable(v.Record); unreadable != nil {
				found.Unreadable, found.Why = found.Unreadable+1, cmp.Or(found.Why, unreadable.Error())
			}
		})
		if done.Read += chunk.Next - chunk.From; err != nil || time.Since(saved) < saveEvery {
			return err
		}
		saved = time.Now()
		if wanted, err := (control.Preview{Read: done.Read}).Save(ctx, p.DB, r.ID); err != nil || !wanted {
			return cmp.Or(err, errUnwanted)
		}
		return nil
	})
	return done, err
}
