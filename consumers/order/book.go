package order

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// row is an order as stored.
type row struct {
	State
	placedAt, updatedAt time.Time
	// turnDue is when the limit ends of the step whose turn it is, if it is a step's.
	turnDue         *time.Time
	failure         *failure
	stored, changed bool
}

// Change is one change of an order, with the message that caused it.
type Change struct {
	At       time.Time   `json:"at"`
	Status   Status      `json:"status"`
	Awaiting Step        `json:"awaiting,omitempty"`
	Note     string      `json:"note,omitempty"`
	Cause    events.Type `json:"cause"`
	CauseID  string      `json:"cause_id"`

	order events.OrderID
}

type decider func(State, events.Payload, time.Time) (State, events.Payload, error)

// book is the orders of one batch. Its SQL is in load.go and store.go.
type book struct {
	service  *service
	messages []*events.Message
	decide   decider
	now      time.Time
	route    events.Route // of new orders

	orders  map[events.OrderID]*row
	changed []*row
	history []Change
}

// books returns what opens the book of each batch.
func (s *service) books(decide decider) func([]*events.Message) consumers.Book {
	return func(messages []*events.Message) consumers.Book { return s.openBook(messages, decide) }
}

func (s *service) openBook(messages []*events.Message, decide decider) *book {
	return &book{
		service: s, messages: messages, decide: decide, now: time.Now().UTC().Truncate(time.Microsecond),
		orders: make(map[events.OrderID]*row, len(messages)), history: make([]Change, 0, len(messages)),
	}
}

// get returns an empty row if there is no such order.
func (b *book) get(key string) *row {
	id := events.OrderID(key)
	if b.orders[id] == nil {
		b.orders[id] = &row{}
	}
	return b.orders[id]
}

// Decide implements consumers.Book. An error is a contradiction.
func (b *book) Decide(tx *consumers.Tx, m *events.Message) error {
	r := b.get(m.Data.Key())
	before := r.State
	if places(m) && before.Status == "" && len(b.route) > 0 {
		before.Route, before.TimeoutMillis = b.route, b.service.settings.Timeout.Milliseconds()
	}
	next, out, err := b.decide(before, m.Data, b.now.Add(b.service.settings.Timeout))
	if err != nil {
		return consumers.Permanent(err)
	}
	b.set(r, next, m)
	b.noteFailure(r, m.Data)
	if !isAdopted(m) {
		tx.Emit(m, paidNews(before, next))
	}
	tx.Emit(m, out)
	if next.Status.final() && !before.Status.final() {
		took := r.updatedAt.Sub(r.placedAt)
		status := string(next.Status) // or the closure would move the whole state to the heap
		tx.AfterCommit(func() { b.service.duration.WithLabelValues(status).Observe(took.Seconds()) })
	}
	if next.settled() && !before.settled() || next.Turn() != before.Turn() || next.Paid() != before.Paid() {
		id := next.Content.OrderID
		tx.AfterCommit(func() { b.service.waiters.wake(id, nil) })
	}
	return nil
}

// set records a state, if it is a new one.
func (b *book) set(r *row, next State, cause *events.Message) {
	note := cmp.Or(returnNote(r.State, next), limitNote(r.State, next), successNote(r.State, next), allocationNote(r.State, next))
	if next.Status == r.Status && next.Awaiting == r.Awaiting && note == "" {
		return
	}
	at := b.now
	if isAdopted(cause) {
		at = cause.Time.UTC().Truncate(time.Microsecond)
	}
	if r.Status == "" {
		r.placedAt = at
	}
	b.touch(r)
	if turn := next.Turn(); !turn.IsStep() {
		r.turnDue = nil
	} else if turn != r.Turn() {
		r.turnDue = new(at.Add(next.Route.Limit(turn)))
	} else if r.turnDue != nil {
		r.turnDue = new(r.turnDue.Add(next.Route.Limit(turn) - r.Route.Limit(turn)))
	}
	r.State, r.updatedAt = next, at
	b.history = append(b.history, Change{
		order: next.Content.OrderID, At: at, Status: next.Status, Awaiting: next.Awaiting,
		Note: note, Cause: cause.Type, CauseID: fmt.Sprintf("%.200s", cause.ID),
	})
}

// isAdopted reports whether a message is one that the order worker once sent, and a recovery reads again.
func isAdopted(m *events.Message) bool { return m.Source == source && m.CausationID != "" }

// limitNote describes what has become of a step's limit, if that leaves the order pending.
func limitNote(before, after State) string {
	if after.Status != Pending || before.Status == "" {
		return ""
	}
	for _, stage := range after.Route {
		switch name := stage.Name; {
		case after.isUnchecked(name) && !before.isUnchecked(name):
			return fmt.Sprintf("went on unchecked, as the limit of %s had ended", name)
		case before.isUnchecked(name) && !after.isUnchecked(name):
			return string(name) + " succeeded after its limit"
		case stage != before.Route.Stage(name):
			return fmt.Sprintf("the limit of %s is now %s", name, after.Route.Limit(name))
		}
	}
	return ""
}

// touch has a row stored.
func (b *book) touch(r *row) {
	if !r.changed {
		r.changed = true
		b.changed = append(b.changed, r)
	}
}

// returnNote describes the return that has changed, if one has.
func returnNote(before, after State) (note string) {
	for _, r := range after.Returns {
		if r.Status != before.Return(r.Reference).Status {
			note = fmt.Sprintf("return %s is %s: %.700s", r.Reference, r.Status, cmp.Or(r.Refusal, r.Refund.String()))
		}
	}
	return note
}

// successNote names who has succeeded, if that leaves the order pending.
func successNote(before, after State) (note string) {
	for _, name := range after.Succeeded {
		if after.Status == Pending && !before.hasSucceeded(name) {
			note = string(name) + " succeeded"
		}
	}
	return note
}

func (s Status) final() bool { return s == Confirmed || s == Cancelled }

func (o State) refunding() bool {
	return slices.ContainsFunc(o.Returns, func(r Return) bool { return r.Status == Refunding })
}

// settled is true once an order has its outcome, and no return waits for its refund.
func (o State) settled() bool { return o.Status.final() && !o.refunding() }
