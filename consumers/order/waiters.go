package order

import (
	"context"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// waiters are the requests that wait for orders. They make no queries while they wait.
type waiters struct {
	mu      sync.Mutex
	count   int
	byOrder map[events.OrderID]map[chan struct{}]goal
}

// add fails if so many are waiting already.
func (w *waiters) add(id events.OrderID, reached goal, most int) (woken chan struct{}, _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.count >= most {
		return nil, httpapi.ErrCrowded
	}
	if w.byOrder[id] == nil {
		w.byOrder[id] = map[chan struct{}]goal{}
	}
	woken = make(chan struct{}, 1)
	w.byOrder[id][woken] = reached
	w.count++
	return woken, nil
}

func (w *waiters) remove(id events.OrderID, woken chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.count--
	delete(w.byOrder[id], woken)
	if len(w.byOrder[id]) == 0 {
		delete(w.byOrder, id)
	}
}

// wake has all who wait for an order look at it. Given how it stands, it wakes only those whose goal that is.
func (w *waiters) wake(id events.OrderID, known *State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for woken, reached := range w.byOrder[id] {
		if known != nil && !reached(*known) {
			continue
		}
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}

func (w *waiters) orders() (ids []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id := range w.byOrder {
		ids = append(ids, string(id))
	}
	return ids
}

// poll wakes those whose orders another instance has moved on, with one query for all. This copy's own commits wake them at once.
func (w *waiters) poll(ctx context.Context, worker *consumers.Worker) (time.Duration, error) {
	const soonest = 100 * time.Millisecond
	ids := w.orders()
	if len(ids) == 0 {
		return soonest, nil
	}
	start := time.Now()
	moved, _ := paidOrEndedAmong(ctx, worker, ids) // each request reports an outage for itself, when its wait ends
	for _, o := range moved {
		w.wake(o.Content.OrderID, &o.State)
	}
	// However many wait, this takes a small share of a core.
	return min(max(soonest, 30*time.Since(start)), time.Second), nil
}
