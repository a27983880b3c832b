package source

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
)

// Calls makes a consumer's calls to other systems, each on a goroutine of its own and outside any transaction.
// Only its step touches the fields that have no lock.
type Calls struct {
	DB          *pg.DB
	Guard       *marker.Guard
	Pipeline    *engine.Pipeline
	Routes      engine.Routes
	Call        func(ctx context.Context, request *events.Message, since time.Time) (reply events.Payload, err error)
	Reply       *engine.Handler
	Concurrency int
	Timeout     time.Duration
	Wake        loop.Wakeup
	Monitor     engine.Monitor
	// OthersKinds returns what this instance must leave to other builds.
	OthersKinds func(context.Context) ([]events.Kind, error)

	running sync.WaitGroup
	// busy counts the calls in progress, and busyNew those in the half of the slots that take the newest first.
	// A healthy call then does not queue behind thousands that hang.
	busy, busyNew int
	unsaved       []ended
	except        []events.Type

	mu      sync.Mutex
	done    []ended
	replies map[string]int // how many are in hand, by key
}

// ended is a call whose reply or failure is a delivery, so that it takes the same path as a message.
type ended struct {
	*engine.Delivery
	request  events.Payload
	redriven bool // it has a pending dead letter
	newSlot  bool
	answered bool
}

// HasReply reports whether a key's call has been answered, and that is not stored yet. The receiver may be nil.
func (c *Calls) HasReply(key string) bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.replies[key] > 0
}

// Step settles the calls that have ended, and starts as many as there is room for.
func (c *Calls) Step(ctx context.Context) (time.Duration, error) {
	wait, err := loop.UntilWoken, c.settle(ctx)
	if err == nil && c.busy < c.Concurrency {
		wait, err = c.start(ctx)
	}
	return unlessLeft(wait, err)
}

func (c *Calls) settle(ctx context.Context) error {
	c.mu.Lock()
	for _, call := range c.done {
		c.unsaved = append(c.unsaved, call)
		if !call.answered {
			c.Monitor.Advise(CallPart, "")
		} else if call.Stored.Attempts > 0 {
			c.Monitor.Advise(CallPart, control.CallsHealed)
		}
		if c.busy--; call.newSlot {
			c.busyNew--
		}
	}
	c.done = nil
	c.mu.Unlock()

	source := &ending{calls: map[*engine.Delivery]ended{}}
	for _, call := range c.unsaved {
		source.calls[call.Delivery] = call
	}
	saved, err := c.Pipeline.Process(ctx, source, pg.Column(c.unsaved, func(call ended) *engine.Delivery { return call.Delivery }))
	if errors.Is(err, engine.ErrOutdated) { // their leases run out
		c.except, saved, err = c.othersTypes(ctx), len(c.unsaved), nil
	}
	c.mu.Lock()
	for _, call := range c.unsaved[:saved] {
		if call.answered {
			if c.replies[call.Key]--; c.replies[call.Key] == 0 {
				delete(c.replies, call.Key)
			}
		}
	}
	c.mu.Unlock()
	c.unsaved = c.unsaved[saved:]
	if errors.Is(err, control.ErrStopped) {
		c.noteAnswered(ctx)
	}
	return err
}

// noteAnswered keeps other instances' timers from firing ahead of replies that wait out a pause.
func (c *Calls) noteAnswered(ctx context.Context) {
	var ids []uuid.UUID
	for _, call := range c.unsaved {
		if call.answered {
			ids = append(ids, call.Stored.ID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	_ = c.DB.Batch(ctx, func(batch *pgx.Batch) { calls.NoteAnswered(batch, ids) }) // tried again each second
}

func (c *Calls) othersTypes(ctx context.Context) []events.Type {
	others, _ := c.OthersKinds(ctx) // without them, a call that is not ours is found out again
	return pg.Column(others, func(kind events.Kind) events.Type { return kind.Type })
}

func (c *Calls) start(ctx context.Context) (wait time.Duration, _ error) {
	if len(c.except) > 0 {
		c.except = c.othersTypes(ctx)
	}
	room := c.Concurrency - c.busy
	lease := calls.Lease{Newest: min(room, c.Concurrency/2-c.busyNew), Period: c.Timeout + 2*time.Second, Except: c.except}
	lease.Oldest = room - lease.Newest
	leased, wait, err := c.lease(ctx, lease)
	if err != nil {
		return 0, err
	}
	for i, row := range leased {
		newSlot := len(leased)-i <= lease.Newest
		if c.busy++; newSlot {
			c.busyNew++
		}
		c.running.Go(func() {
			call := c.call(ctx, row)
			call.newSlot = newSlot
			c.mu.Lock()
			defer c.mu.Unlock()
			if c.done = append(c.done, call); call.answered {
				if c.replies == nil {
					c.replies = map[string]int{}
				}
				c.replies[call.Key]++
			}
			c.Wake.Signal()
		})
	}
	if len(c.except) > 0 {
		wait = max(wait, time.Second)
	}
	return max(wait, 10*time.Millisecond), nil
}

// lease returns requests once Kafka has the marker of their commit, so that no restore can hide that they were made.
func (c *Calls) lease(ctx context.Context, lease calls.Lease) (leased []calls.Row, wait time.Duration, _ error) {
	if err := c.Guard.Publish(ctx); err != nil { // or each try would take more of them out of reach
		return nil, 0, err
	}
	stamped := func() {}
	err := c.Guard.Admitted(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		defer cancel()
		return c.DB.Transact(ctx, pg.Transaction{
			First: func(batch *pgx.Batch) {
				control.QueueGate(batch, func(gate control.Gate) error { return cmp.Or(gate.Stopped(), c.Guard.Admit(gate)) })
				lease.Queue(batch, &leased)
				calls.QueueNextDue(batch, loop.UntilWoken, &wait)
			},
			Run: func(_ pgx.Tx, last *pgx.Batch) error {
				if len(leased) > 0 {
					stamped = c.Guard.Stamp(last)
				}
				return nil
			},
		})
	})
	if err != nil {
		return nil, 0, err
	}
	stamped()
	if err := c.Guard.Publish(ctx); err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.DB.Batch(ctx, func(batch *pgx.Batch) { calls.Release(batch, leased) }) // or else their leases run out
		return nil, 0, err
	}
	return leased, wait, nil
}

var errWithdrawn = errors.New("it was withdrawn")

func (c *Calls) call(ctx context.Context, row calls.Row) ended {
	record := events.Record{Topic: calls.Topic, Time: row.Since, Key: []byte(row.Key), Value: row.Value, Headers: row.Headers}
	d := c.Routes.OpenOwn(record)
	d.Stored = inbox.Stored{ID: row.ID, Record: record, Attempts: row.Attempts, Since: row.Since}
	d.Handler = c.Reply
	call := ended{Delivery: d, request: d.Message.Data, redriven: row.Redriven}
	switch {
	case d.Unusable != nil:
	case row.Withdrawn || row.GivenUp != "":
		d.Unusable = &engine.Failure{Err: errWithdrawn}
	default:
		d.Unusable = c.ask(ctx, d.Message, row.Since)
		call.answered = d.Unusable == nil
	}
	return call
}

// ask puts the reply, if there is one, in place of the request's data.
func (c *Calls) ask(ctx context.Context, request *events.Message, since time.Time) (failure *engine.Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = engine.Panicked(cause)
			failure.Final = true
		}
	}()
	timed, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	reply, err := c.Call(timed, request, since)
	switch hint, _ := errors.AsType[engine.RetryHint](err); {
	case err != nil && ctx.Err() != nil: // another instance can go on at once
		return &engine.Failure{Err: errors.New("the worker stopped during the call"), After: time.Millisecond}
	case err != nil:
		return &engine.Failure{Err: err, Class: deadletter.Permanent, Final: hint.Permanent, After: hint.After}
	case reply != nil:
		request.Data = reply
	}
	return nil
}

// Finish records the calls that a shutdown has ended. If it cannot, their leases run out.
func (c *Calls) Finish(ctx context.Context) {
	c.running.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = c.settle(ctx)
}

// ending is the source of calls that have ended.
type ending struct {
	calls     map[*engine.Delivery]ended
	standings sync.Map // the calls.Standing of each delivery, as its transaction found it
}

func (*ending) Rules() engine.Rules {
	return engine.Rules{
		Retries: engine.UnlessFinal, PassesParked: true, PassesLetters: true, PassesBreaker: true, Unordered: true, Quick: true,
		Retakes: func(*engine.Delivery, inbox.Entry) bool { return true }, // a call's row guards it, and not the inbox
	}
}

func (w *ending) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	open := map[uuid.UUID]calls.Standing{}
	calls.QueueLock(queries, engine.StoredIDs(batch), open)
	return func(d *engine.Delivery) bool {
		standing, isOpen := open[d.Stored.ID]
		w.standings.Store(d, standing)
		return isOpen
	}
}

func (w *ending) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var over []uuid.UUID
	var keys, deadKeys []string
	for _, v := range verdicts {
		call := w.calls[v.Delivery]
		stored, _ := w.standings.Load(v.Delivery)
		standing, _ := stored.(calls.Standing)
		failed := v.Outcome == engine.Parked || v.Outcome == engine.Dead
		switch {
		case v.Outcome == engine.Ignored || v.Outcome == engine.Duplicate: // it outlasted its lease, and was made twice
			continue
		case failed && standing.GivenUp != "":
			v.Outcome, v.Cause = engine.Dead, engine.GivenUp(standing.GivenUp)
		case failed && standing.Withdrawn && !call.answered:
			v.Outcome = engine.Repeated
		case v.Outcome == engine.Parked:
			calls.Postpone(&s.Writes, v.Stored.ID, s.Wait(v), v.Cause.Text(), call.answered)
			continue
		}
		over, keys = append(over, v.Stored.ID), append(keys, string(v.Record.Key))
		if v.Outcome == engine.Dead {
			deadKeys = append(deadKeys, v.Key)
		}
		settleLetter(s, v, call)
	}
	s.EndCalls(over, keys, deadKeys)
}

// settleLetter makes or ends the call's dead letter, which is about the request and not the reply.
func settleLetter(s *engine.Settlement, v engine.Verdict, call ended) {
	asked := *v.Delivery // the original keeps its reply, in case the transaction runs again
	asked.Message = &events.Message{Envelope: v.Message.Envelope, Data: call.request}
	v.Delivery = &asked
	if call.redriven {
		s.Record(v)
		s.EndRedrive(v, "")
	} else if v.Outcome == engine.Dead {
		s.Keep(v)
	}
}
