package consumers

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// failure is an error that a message is to blame for. Every other error is an outage.
type failure struct {
	error
	class inbox.Class
	final bool          // no retry can cure it
	after time.Duration // the wait that the handler asked for
	stack string
}

func (f *failure) Unwrap() error { return f.error }

// text is bounded and clean: an error that quotes its payload would otherwise fail to be stored, for ever.
func (f *failure) text() string { return cmp.Or(text.Safe(f.Error(), 2000), "(no error text)") }

// blame returns a *failure, unless err is no message's fault.
func blame(err error) error {
	fault := pg.Classify(err)
	if fault == pg.Outage || fault == pg.Strain || collided(err) || errors.Is(err, control.ErrReplayMoved) {
		return err
	}
	steer, _ := errors.AsType[steered](err)
	if steer.permanent || fault == pg.BadData || errors.Is(err, events.ErrContradiction) {
		return refusal(err)
	}
	return &failure{error: err, class: inbox.Failed, after: steer.after}
}

func refusal(err error) *failure {
	if errors.Is(err, events.ErrContradiction) {
		return &failure{error: err, class: inbox.Contradiction, final: true}
	}
	return &failure{error: err, class: inbox.Permanent, final: true}
}

func collided(err error) bool { return pg.Classify(err) == pg.Collision || inbox.Raced(err) }

// afterFailure decides between another attempt and a dead letter.
func (a *attempt) afterFailure(v verdict) outcome {
	allowed := cmp.Or(a.settings.AttemptsByType[string(v.message.Type)], a.settings.Attempts)
	if a.way != probe && (a.way == redrive || v.cause.final || a.way != called && v.stored.Attempts+1 >= allowed) {
		return dead
	}
	return parked
}

func (a *attempt) parking(v verdict) inbox.Parking {
	p := inbox.Parking{ID: v.rowID(), Key: v.key, Type: v.message.Type, Record: v.record, Attempts: v.stored.Attempts, Probed: a.way == probe}
	if v.outcome == parked {
		p.Error = v.cause.text()
		if a.way != probe {
			p.Attempts++
			p.Wait = cmp.Or(v.cause.after, backoff(p.Attempts, a.settings.Backoff, a.settings.MaxBackoff))
		}
	}
	return p
}

// rowID is the id under which a delivery is parked or buried.
func (d *delivery) rowID() uuid.UUID { return cmp.Or(d.stored.ID, d.id) }

// backoff doubles with each failure, with a fifth of jitter either way.
func backoff(failures int, first, longest time.Duration) time.Duration {
	wait := first
	for ; failures > 1 && wait < longest; failures-- {
		wait *= 2
	}
	return min(longest, time.Duration(float64(min(wait, longest))*(0.8+0.4*rand.Float64())))
}
