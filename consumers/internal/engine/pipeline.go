package engine

import (
	"context"
	"errors"

	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/pg"
)

// Pipeline takes one loop's deliveries through as few transactions as will succeed.
// A batch that fails or overruns gets smaller, until it passes or its culprit stands alone.
type Pipeline struct {
	engine *Engine
	size   *loop.Size
	part   health.Part
}

// NewPipeline returns a pipeline that reports a strained server under the given part.
func (e *Engine) NewPipeline(part health.Part) *Pipeline {
	return &Pipeline{engine: e, size: loop.NewSize(e.Settings.BatchSize), part: part}
}

// Process settles deliveries in order, and returns how many it did. An error is an outage: no message is to blame.
func (p *Pipeline) Process(ctx context.Context, way Way, all []*Delivery) (done int, err error) {
	for done < len(all) && err == nil {
		var n int
		n, err = p.process(ctx, way, p.nextBatch(all[done:]))
		done += n
	}
	return done, err
}

func (p *Pipeline) nextBatch(rest []*Delivery) []*Delivery {
	rest = cutAtErasure(rest[:min(len(rest), p.size.Limit())])
	bytes := 0
	for i, d := range rest {
		bytes += len(d.Record.Value)
		if bytes > maxRecordBytes && i > 0 {
			return rest[:i]
		}
	}
	return rest
}

// process settles a batch, or only lowers the size for the next try.
func (p *Pipeline) process(ctx context.Context, way Way, batch []*Delivery) (done int, _ error) {
	t, err := p.transact(ctx, way, batch)
	if err == nil {
		p.size.Passed(len(batch))
		return len(batch), nil
	}
	if ctx.Err() != nil { // a shutdown or a rebalance must not spend an attempt
		return 0, ctx.Err()
	}
	failure := judge(err)
	if failure == nil {
		return 0, err
	}
	p.engine.EvictFrozen(ctx, err)
	switch culprit := t.culprit(); {
	case len(batch) == 1:
		return p.record(ctx, way, batch[0], failure)
	case failure.sharedByBatch():
		p.showSlowSearch(err)
		p.size.Overran(len(batch))
		return 0, nil // Process goes on with a smaller batch
	case culprit >= 0:
		return p.around(ctx, way, batch, culprit, failure)
	}
	half := len(batch) / 2
	done, err = p.Process(ctx, way, batch[:half])
	if err != nil {
		return done, err
	}
	done, err = p.Process(ctx, way, batch[half:])
	return half + done, err
}

// transact runs a batch, and again at once if it collides with another transaction.
func (p *Pipeline) transact(ctx context.Context, way Way, batch []*Delivery) (t *transaction, err error) {
	const tries = 10
	for range tries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		t = p.engine.newTransaction(way, batch, len(batch) > 1)
		err = t.run(ctx)
		if !collided(err) {
			break
		}
	}
	return t, err
}

// around settles what comes before a known culprit, and then the culprit.
func (p *Pipeline) around(ctx context.Context, way Way, batch []*Delivery, culprit int, failure *Failure) (done int, err error) {
	done, err = p.Process(ctx, way, batch[:culprit])
	if err != nil {
		return done, err
	}
	recorded, err := p.record(ctx, way, batch[culprit], failure)
	return done + recorded, err
}

// record settles a lone delivery's failure. If even that fails, the fault was not the message's.
func (p *Pipeline) record(ctx context.Context, way Way, d *Delivery, failure *Failure) (done int, _ error) {
	if !d.mayBeHandled() {
		return 0, failure.Err
	}
	d.failure = failure
	if way.Rules().Unrecorded {
		return 1, nil
	}
	if _, err := p.transact(ctx, way, []*Delivery{d}); err != nil {
		d.failure = nil
		return 0, err
	}
	return 1, nil
}

// showSlowSearch tells why the loop makes no progress, if each halving takes a timeout. The loop's next result replaces that.
func (p *Pipeline) showSlowSearch(err error) {
	if p.part != "" && (pg.Classify(err) == pg.Strain || errors.Is(err, errSlowTransaction)) {
		p.engine.Health.Report(p.part, err)
	}
}

// EvictFrozen ends the transactions of frozen copies, if err says that a lock was waited for in vain.
func (e *Engine) EvictFrozen(ctx context.Context, err error) {
	if pg.Code(err) == pg.LockTimeout {
		ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		defer cancel()
		_ = e.DB.EvictFrozen(ctx, TimeoutsOf(e.Settings).Idle) // tried again at the next timeout
	}
}
