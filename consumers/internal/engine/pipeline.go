package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

const (
	// A transaction begins no handler after timeBox, so that slow ones commit as they go and hold their locks briefly.
	timeBox           = 250 * time.Millisecond
	backgroundTimeBox = 5 * time.Millisecond
	// After a handler has failed with something written, batches take savepoints for so long.
	// They are kept under the 64 past which PostgreSQL slows sharply.
	wary           = 5 * time.Second
	mostSavepoints = 60
)

// Pipeline takes one source's deliveries through as few transactions as will succeed.
// A batch that fails or overruns gets smaller, until it passes or its culprit stands alone.
type Pipeline struct {
	engine *Engine
	size   *loop.Size
	part   loop.Part
	// paced is how many messages that are handled one at a time have been fitting the time box.
	paced atomic.Int64
}

// NewPipeline returns a pipeline that reports a strained server under the given part.
func (e *Engine) NewPipeline(part loop.Part) *Pipeline {
	p := &Pipeline{engine: e, size: loop.NewSize(e.Settings.BatchSize), part: part}
	p.paced.Store(control.FewKeys)
	return p
}

// Process settles deliveries, each key's in order, and returns how many of the first it did. An error is an outage: no message is to blame.
func (p *Pipeline) Process(ctx context.Context, source Source, all []*Delivery) (done int, err error) {
	rules := source.Rules()
	if err := p.engine.leaveToOthers(ctx, all, rules); err != nil {
		return 0, err
	}
	if !rules.Background && len(all) > 0 {
		p.engine.lastLiveMessage.mark()
	}
	if p.engine.Lanes > 1 && !rules.Unrecorded && slices.ContainsFunc(all, runsSQL) {
		return p.inLanes(ctx, source, all)
	}
	return lane{p, source, true}.process(ctx, all)
}

// lane is one run of transactions, one after another.
type lane struct {
	*Pipeline
	source Source
	// only says that no other lane has deliveries from the source.
	only bool
}

func (l lane) process(ctx context.Context, all []*Delivery) (done int, err error) {
	for done < len(all) && err == nil {
		var n int
		n, err = l.try(ctx, l.nextBatch(all[done:]))
		done += n
	}
	return done, err
}

func runsSQL(d *Delivery) bool { return d.mayBeHandled() && d.Handler.Handle != nil }

func singly(d *Delivery) bool { return d.mayBeHandled() && d.Handler.singly }

// yields reports whether the source's batches must be short, as live messages are about.
func (l lane) yields() bool {
	return l.source.Rules().Background && l.engine.lastLiveMessage.within(time.Second)
}

func (l lane) nextBatch(rest []*Delivery) []*Delivery {
	e := l.engine
	rest = rest[:min(len(rest), l.size.Limit())]
	most := len(rest)
	if slices.ContainsFunc(rest, singly) {
		most = min(int(l.paced.Load()), e.contention.most())
		if e.lastFailure.within(wary) {
			most = min(most, mostSavepoints)
		}
	}
	if l.yields() {
		most = min(most, control.FewKeys)
	}
	bytes := 0
	for i, d := range rest {
		bytes += len(d.Record.Value)
		if len(e.Screen.Covers(d)) > 0 {
			return rest[:max(i, 1)]
		}
		if d.ForConsumer() {
			most--
		}
		if i > 0 && (bytes > maxRecordBytes || most < 0) {
			return rest[:i]
		}
	}
	return rest
}

func (l lane) plan(batch []*Delivery) plan {
	e := l.engine
	p := plan{splittable: len(batch) > 1, advances: l.only, timeBox: min(timeBox, e.Settings.HandlerTimeout/10)}
	if l.yields() {
		p.timeBox = backgroundTimeBox
	}
	if len(batch) > 1 && slices.ContainsFunc(batch, runsSQL) {
		p.alone = e.contention.takesTurns()
		p.impatient = !p.alone && slices.ContainsFunc(batch, singly)
	}
	p.savepoints = e.lastFailure.within(wary) && !l.source.Rules().Unrecorded
	return p
}

// try settles the first of a batch, or only learns what to try next.
func (l lane) try(ctx context.Context, batch []*Delivery) (done int, _ error) {
	t, err := l.transact(ctx, batch)
	if err == nil {
		l.passed(t)
		return len(t.verdicts), nil
	}
	if ctx.Err() != nil { // a shutdown or a rebalance must not spend an attempt
		return 0, ctx.Err()
	}
	failure := judge(err)
	if failure == nil {
		return 0, err
	}
	if t.met(err) {
		l.engine.noteContention(err, len(batch))
		return 0, nil
	}
	l.engine.EvictFrozen(ctx, err)
	culprit := t.culprit()
	if !failure.sharedByBatch() {
		l.engine.lastFailure.mark()
	}
	switch {
	case len(batch) == 1:
		return l.record(ctx, batch[0], failure)
	case culprit >= 0 && (!failure.sharedByBatch() || t.suspect != nil && failure.ofOneStatement()):
		return l.around(ctx, batch, culprit, failure)
	case failure.sharedByBatch():
		l.showSlowSearch(err)
		l.size.Overran(len(batch))
		return 0, nil
	}
	half := len(batch) / 2
	done, err = l.process(ctx, batch[:half])
	if err != nil {
		return done, err
	}
	done, err = l.process(ctx, batch[half:])
	return half + done, err
}

// passed sizes the next batch by how long this one took.
func (l lane) passed(t *transaction) {
	l.size.Passed(len(t.batch))
	handled := 0
	for _, v := range t.verdicts {
		if v.Handled() || v.Cause != nil {
			handled++
		}
	}
	if handled == 0 || t.book != nil {
		if len(t.batch) >= int(l.paced.Load()) {
			l.paced.Store(min(4*l.paced.Load(), int64(l.engine.Settings.BatchSize)))
		}
		return
	}
	each := max(t.handling/time.Duration(handled), time.Microsecond)
	l.paced.Store(max(1, min(int64(t.timeBox/each), 4*l.paced.Load(), int64(l.engine.Settings.BatchSize))))
	l.engine.contention.passed(each)
}

// transact runs a batch, and again at once if it collides with another transaction.
func (l lane) transact(ctx context.Context, batch []*Delivery) (t *transaction, err error) {
	const tries = 10
	for range tries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		err = l.engine.Guard.Admitted(ctx, func() error {
			t = l.engine.newTransaction(l.source, batch, l.plan(batch))
			return t.run(ctx)
		})
		withoutBrokers := t.rules.Unrecorded && kafka.IsFailure(err) && l.engine.Guard.BrokersDown()
		if t.met(err) || !collided(err) && !withoutBrokers {
			break
		}
	}
	return t, err
}

// around settles what comes before a known culprit, and then the culprit.
func (l lane) around(ctx context.Context, batch []*Delivery, culprit int, failure *Failure) (done int, err error) {
	done, err = l.process(ctx, batch[:culprit])
	if err != nil {
		return done, err
	}
	recorded, err := l.record(ctx, batch[culprit], failure)
	return done + recorded, err
}

// record settles a lone delivery's failure. If even that fails, the fault was not the message's.
func (l lane) record(ctx context.Context, d *Delivery, failure *Failure) (done int, _ error) {
	if !d.mayBeHandled() {
		return 0, failure.Err
	}
	d.failure = failure
	if l.source.Rules().Unrecorded {
		return 1, nil
	}
	if _, err := l.transact(ctx, []*Delivery{d}); err != nil {
		d.failure = nil
		return 0, err
	}
	return 1, nil
}

// showSlowSearch tells why the loop makes no progress, if each halving takes a timeout. The loop's next result replaces that.
func (p *Pipeline) showSlowSearch(err error) {
	if p.part != "" && (pg.Classify(err) == pg.Strain || errors.Is(err, errSlowTransaction)) {
		p.engine.Monitor.Report(p.part, err)
	}
}

// EvictFrozen ends the transactions of frozen instances, if err says that a lock was waited for in vain.
func (e *Engine) EvictFrozen(ctx context.Context, err error) {
	if pg.Code(err) == pg.LockTimeout {
		ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		defer cancel()
		_ = e.DB.EvictFrozen(ctx, TimeoutsOf(e.Settings).Idle) // tried again at the next timeout
	}
}
