package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/loop"
)

// ErrOutdated says that this instance has met a type which only another build of its consumer handles, and has left it to that.
var ErrOutdated = errors.New("left to a newer instance")

// OutdatedError is an ErrOutdated that names the type.
type OutdatedError struct{ Kind events.Kind }

func (e OutdatedError) Error() string { return fmt.Sprintf("%s is %v", e.Kind.Type, ErrOutdated) }
func (OutdatedError) Unwrap() error   { return ErrOutdated }

// otherKinds are those that this instance must not skip, as during a rolling deploy that adds a handler.
type otherKinds struct {
	kinds atomic.Pointer[[]events.Kind]
	read  moment
}

// OthersKinds reads them anew.
func (e *Engine) OthersKinds(ctx context.Context) ([]events.Kind, error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var kinds []events.Kind
	err := e.DB.Batch(ctx, func(batch *pgx.Batch) { e.Instance.QueueOthersKinds(batch, &kinds) })
	if err == nil {
		e.others.kinds.Store(&kinds)
		e.others.read.mark()
	}
	return kinds, err
}

// leaveToOthers fails if a batch has such a kind. Live delivery skips types all the time, and goes by a recent reading:
// a new instance causes a rebalance before it is ready, and each session begins with one.
func (e *Engine) leaveToOthers(ctx context.Context, batch []*Delivery, rules Rules) error {
	if !slices.ContainsFunc(batch, func(d *Delivery) bool { return d.unhandled }) {
		return nil
	}
	if rules.Background || !e.others.read.within(250*time.Millisecond) {
		if _, err := e.OthersKinds(ctx); err != nil {
			return err
		}
	}
	for _, kind := range *e.others.kinds.Load() {
		theirs := func(d *Delivery) bool {
			return d.unhandled && d.Record.Topic == kind.Topic && (d.Raw || d.Message.Type == kind.Type)
		}
		if slices.ContainsFunc(batch, theirs) {
			return OutdatedError{kind}
		}
	}
	return nil
}
