package order

import (
	"context"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const (
	// mostReads leaves the saga most of the connections, however many clients ask.
	mostReads   = 3
	readTimeout = 10 * time.Second
)

// reader answers the API's questions about one order.
type reader struct {
	service *service
	worker  *consumers.Worker
	slots   chan struct{}
}

func (s *service) newReader(w *consumers.Worker) *reader {
	return &reader{service: s, worker: w, slots: make(chan struct{}, mostReads)}
}

// await returns an order once it is settled or wait has passed. Until then, an unknown one may be on its way through Kafka.
func (r *reader) await(ctx context.Context, id events.OrderID, wait time.Duration) (view, error) {
	if wait > 0 {
		woken, err := r.service.waiters.add(id, r.service.settings.maxWaiting())
		if err != nil {
			return view{}, err
		}
		defer r.service.waiters.remove(id, woken)
		waiting, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		for waiting.Err() == nil {
			order, history, err := r.read(ctx, id)
			if err != nil {
				return view{}, err
			}
			if order.settled() {
				return order.view(history), nil
			}
			select {
			case <-waiting.Done():
			case <-woken:
			}
		}
	}
	order, history, err := r.read(ctx, id)
	if err != nil {
		return view{}, err
	}
	if order.Status == "" {
		return view{}, errNoOrder
	}
	return order.view(history), nil
}

// read outlives its request's context, which also ends when the worker starts to drain.
func (r *reader) read(ctx context.Context, id events.OrderID) (*row, []historyEntry, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, errCrowded
	}
	defer func() { <-r.slots }()
	return readOrder(ctx, r.worker, id)
}
