package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
)

// Caller makes the calls to other systems that handlers ask for with [Tx.Call], outside any transaction.
type Caller struct {
	// Of holds a zero value of each request. Their kinds need no topic.
	Of []events.Payload
	// Call may run again for a request that took effect, so it should use request.ID as an idempotency key.
	// An error is retried for as long as it takes, unless it is [Permanent]: then the request becomes a dead letter.
	// Since is when the request was made, or last redriven.
	Call func(ctx context.Context, request *events.Message, since time.Time) (reply events.Payload, err error)
	// Reply, if set, runs in the transaction that ends calls. Its messages are the requests, with each reply as the Data.
	Reply HandleFunc
	// Review, if set, sees each redriven request before it is made again, and may [Tx.Refuse] one that is no longer wanted.
	Review HandleFunc
}

// Call has the consumer's [Caller] make a request once the transaction commits. Its id is derived
// from its content, and its cause is m. Calls run side by side, in no order, even for one key.
func (tx *Tx) Call(m *events.Message, request events.Payload) { tx.call(tx.caused(m, request), false) }

func (tx *Tx) call(request *events.Message, redriven bool) {
	record, err := request.Encode()
	if err == nil && tx.routes[events.Kind{Type: request.Type, Topic: calls.Topic}].like == nil {
		err = fmt.Errorf("%s is not in the Of of the consumer's Caller", request.Type)
	}
	tx.emitErr = cmp.Or(tx.emitErr, Permanent(err))
	tx.calls = append(tx.calls, calls.Row{
		ID: inbox.ID(request.Envelope), Key: string(record.Key), Type: request.Type, Value: record.Value, Headers: record.Headers, Redriven: redriven,
	})
}

// callAgain handles the redrive of dead-lettered requests.
func (c Caller) callAgain(ctx context.Context, tx *Tx, requests []*events.Message) error {
	if c.Review != nil {
		if err := c.Review(ctx, tx, requests); err != nil {
			return err
		}
	}
	for _, request := range requests {
		if tx.refused[request] == nil {
			tx.call(request, true)
		}
	}
	return nil
}

// dialer is one copy's calls in progress. Only its loop touches the fields; each call reports on done.
type dialer struct {
	*Worker
	reply   Handler
	done    chan *delivery
	running sync.WaitGroup
	busy    int
	ended   []*delivery
}

func (w *Worker) newDialer() *dialer {
	d := &dialer{Worker: w, reply: Handler{Handle: w.consumer.Caller.Reply}, done: make(chan *delivery, w.settings.CallConcurrency)}
	if d.reply.Handle == nil {
		d.reply.Handle = func(context.Context, *Tx, []*events.Message) error { return nil }
	}
	return d
}

// step settles the calls that have ended, and starts as many as there is room for.
func (d *dialer) step(ctx context.Context) (wait time.Duration, err error) {
	if !d.positioned.Load() {
		return 200 * time.Millisecond, nil
	}
	var leased []calls.Row
	if wait, err = untilWoken, d.settle(ctx); err == nil && d.busy < cap(d.done) {
		query, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		err = d.db.Write(query, func(tx pgx.Tx) (err error) {
			var gate pgx.Batch
			control.RequireRunning(&gate)
			if err = pg.Send(query, tx, &gate); err == nil {
				leased, wait, err = calls.Lease(query, tx, cap(d.done)-d.busy, d.settings.CallTimeout+2*time.Second, untilWoken)
			}
			return err
		})
	}
	if errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	} else if err != nil {
		return 0, err
	}
	for _, row := range leased {
		d.busy++
		d.running.Go(func() {
			d.done <- d.call(ctx, row)
			d.callWake.ring()
		})
	}
	return wait, nil
}

func (d *dialer) settle(ctx context.Context) (err error) {
	for range len(d.done) {
		d.ended, d.busy = append(d.ended, <-d.done), d.busy-1
	}
	if len(d.ended) > 0 {
		if err = d.process(ctx, batch{way: called, deliveries: d.ended}); err == nil {
			d.ended = nil
		}
	}
	return err
}

// call returns the reply or the failure as a delivery, so that it takes the same path as a message.
func (d *dialer) call(ctx context.Context, row calls.Row) (out *delivery) {
	record := events.Record{Topic: calls.Topic, Time: row.Since, Key: []byte(row.Key), Value: row.Value, Headers: row.Headers}
	out = d.reopen(inbox.Stored{ID: row.ID, Record: record, Attempts: row.Attempts, Since: row.Since})
	if out.handler, out.request, out.redriven = &d.reply, out.message.Data, row.Redriven; out.flaw != nil {
		return out
	}
	defer func() {
		if cause := recover(); cause != nil {
			out.flaw = &failure{error: fmt.Errorf("panic: %v", cause), class: inbox.Panic, stack: string(debug.Stack()), final: true}
		}
	}()
	timed, cancel := context.WithTimeout(ctx, d.settings.CallTimeout)
	defer cancel()
	reply, err := d.consumer.Caller.Call(timed, &out.message, row.Since)
	switch steer, _ := errors.AsType[steered](err); {
	case err != nil && ctx.Err() != nil: // another copy can go on at once
		out.flaw = &failure{error: errors.New("the worker stopped during the call"), after: time.Millisecond}
	case err != nil:
		out.flaw = &failure{error: err, class: inbox.Permanent, final: steer.permanent, after: steer.after}
	case reply != nil:
		out.message.Data = reply
	}
	return out
}

// hangUp records the calls that a shutdown has ended. If it cannot, their leases run out.
func (d *dialer) hangUp(ctx context.Context) {
	d.running.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = d.settle(ctx)
}

// endCall stores the verdict on a call.
func (a *attempt) endCall(s *settlement, v verdict) {
	if v.outcome == duplicate { // it outlasted its lease, and was made twice
		return
	}
	if v.outcome == parked {
		calls.Postpone(&s.writes, v.stored.ID, a.parking(v).Wait, v.cause.text())
		return
	}
	if s.called = append(s.called, v.stored.ID); v.outcome == dead || v.redriven {
		asked := *v.delivery // the original keeps its reply, in case the transaction runs again
		asked.message.Data, v.delivery = v.request, &asked
		a.claim(s, v)
		a.store(s, v)
	}
}
