package order

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

var (
	errNoOrder = errors.New("there is no such order")
	errBacklog = errors.New("too many orders are open")
)

// conflict is a request that the order's state refuses.
type conflict struct{ error }

// request is a command from the API.
type request struct {
	message *events.Message
	order   row
	err     error
	done    chan struct{}
}

// intake commits concurrent requests together, never waiting to fill.
type intake struct {
	*service
	worker *consumers.Worker

	mu      sync.Mutex
	waiting []*request

	turn    chan struct{} // its holder commits for all, and owns the fields below
	open    int           // as last counted, plus those placed since
	counted time.Time
}

// submit returns the order as the message left it.
func (in *intake) submit(ctx context.Context, m *events.Message) (row, error) {
	const most = 500
	mine := &request{message: m, done: make(chan struct{})}
	in.mu.Lock()
	in.waiting = append(in.waiting, mine)
	in.mu.Unlock()
	for {
		select {
		case <-mine.done:
			return mine.order, mine.err
		case in.turn <- struct{}{}:
		}
		in.mu.Lock()
		n := min(len(in.waiting), most)
		group := in.waiting[:n:n]
		in.waiting = in.waiting[n:]
		in.mu.Unlock()
		if n > 0 {
			in.commit(context.WithoutCancel(ctx), group) // the others' fate must not hang on this client
		}
		<-in.turn
	}
}

func (in *intake) commit(ctx context.Context, group []*request) {
	messages := pg.Column(group, func(r *request) *events.Message { return r.message })
	err := in.worker.Transact(ctx, messages, func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		b, err := load(ctx, tx, needs(messages))
		if err != nil {
			return err
		}
		if err := in.count(ctx, tx, len(group)); err != nil {
			return err
		}
		for _, r := range group {
			order := b.get(r.message.Data.Key())
			if r.err = in.admit(order.State, r.message.Data); r.err == nil {
				r.err = in.apply(tx, b, r.message, Decide)
			}
			r.order = *order
		}
		return b.store(ctx, tx)
	})
	if err != nil && len(group) > 1 && pg.Classify(err) != pg.Outage && !errors.Is(err, control.ErrStopped) {
		in.commit(ctx, group[:len(group)/2]) // one of them may be to blame
		in.commit(ctx, group[len(group)/2:])
		return
	}
	for _, r := range group {
		if err != nil {
			r.err = err
		}
		close(r.done)
	}
}

// count refreshes the number of open orders when it is old, or might refuse one of the next arrivals.
func (in *intake) count(ctx context.Context, tx *consumers.Tx, arrivals int) error {
	age, limit := time.Since(in.counted), in.settings.MaxBacklog
	if age < 2*time.Second && (in.open+arrivals <= limit || in.open >= limit && age < 250*time.Millisecond) {
		return nil
	}
	in.counted = time.Now()
	return tx.QueryRow(ctx, `SELECT count(*) FROM orders WHERE `+isOpen).Scan(&in.open)
}

// admit refuses what Decide would take quietly from a topic, but a caller should be told of.
func (in *intake) admit(o State, message events.Payload) error {
	if _, placing := message.(events.PlaceOrder); !placing && o.Status == "" {
		return errNoOrder
	}
	switch m := message.(type) {
	case events.CancelOrder:
		if o.Status == Confirmed {
			return conflict{errors.New("the order is confirmed, and can no longer be cancelled")}
		}
	case events.ReturnOrder: // refused here, it does not use up its reference
		if next, _, err := o.takeBack(m); err == nil && next.Return(m.Reference).Status == Refused {
			return conflict{errors.New(next.Return(m.Reference).Refusal)}
		}
	default:
		if o.Status == "" && in.open >= in.settings.MaxBacklog {
			return errBacklog
		} else if o.Status == "" {
			in.open++
		}
	}
	return nil
}
