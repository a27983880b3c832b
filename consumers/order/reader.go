package order

import (
	"context"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// reader answers the API's questions about one order.
type reader struct {
	service *service
	server  *httpapi.Server
}

// goal is what a request waits for.
type goal func(State) bool

func paidOrEnded(o State) bool { return o.Paid() || o.Status.final() }

// await returns an order once it has reached a goal or wait has passed. Until then, an unknown one may be on its way through Kafka.
func (r *reader) await(ctx context.Context, id events.OrderID, wait time.Duration, reached goal) (view, error) {
	if wait > 0 {
		woken, err := r.service.waiters.add(id, reached, r.service.settings.maxWaiting())
		if err != nil {
			return view{}, err
		}
		defer r.service.waiters.remove(id, woken)
		waiting, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		for waiting.Err() == nil {
			order, history, err := readOrder(ctx, r.server, id)
			if err != nil {
				return view{}, err
			}
			if reached(order.State) {
				return order.view(history), nil
			}
			select {
			case <-waiting.Done():
			case <-woken:
			}
		}
	}
	order, history, err := readOrder(ctx, r.server, id)
	if err != nil {
		return view{}, err
	}
	if order.Status == "" {
		return view{}, errNoOrder
	}
	return order.view(history), nil
}
