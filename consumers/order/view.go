package order

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// view is an order as the API shows it.
type view struct {
	OrderID     events.OrderID      `json:"order_id"`
	Status      Status              `json:"status"`
	Reason      events.Reason       `json:"reason"`
	Awaiting    Step                `json:"awaiting,omitempty"`
	CustomerID  events.CustomerID   `json:"customer_id"`
	Currency    events.Currency     `json:"currency"`
	Total       events.Decimal      `json:"total"`
	Lines       []events.Line       `json:"lines,omitempty"`
	Adjustments []events.Adjustment `json:"adjustments,omitempty"`
	Metadata    json.RawMessage     `json:"metadata,omitempty"`
	PlacedAt    time.Time           `json:"placed_at"`
	UpdatedAt   time.Time           `json:"updated_at"`
	History     []historyEntry      `json:"history,omitempty"`
}

type historyEntry struct {
	At       time.Time   `json:"at"`
	Status   Status      `json:"status"`
	Awaiting Step        `json:"awaiting,omitempty"`
	Cause    events.Type `json:"cause"`
	CauseID  string      `json:"cause_id"`
}

func (r row) view() view {
	o := r.Content
	return view{o.OrderID, r.Status, r.Reason, r.Awaiting, o.CustomerID, o.Currency, o.Total().Decimal(), o.Lines, o.Adjustments, o.Metadata, r.placedAt.UTC(), r.updatedAt.UTC(), nil}
}

// read returns an order with its history, once it has an outcome or wait has passed.
func (s *service) read(ctx context.Context, w *consumers.Worker, id events.OrderID, wait time.Duration) (v view, err error) {
	woken, forget := s.waiters.add(id)
	defer forget()
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for {
		last := waiting.Err() != nil
		err = w.Read(context.WithoutCancel(ctx), func(ctx context.Context, tx pgx.Tx) error {
			b, err := load(ctx, tx, map[string]bool{string(id): true})
			if err != nil {
				return err
			}
			if v = b.get(string(id)).view(); last || v.Status.final() {
				v.History, err = pg.Rows[historyEntry](ctx, tx, `SELECT at, status, awaiting, cause, cause_id FROM history WHERE order_id = $1 ORDER BY seq`, id)
			}
			return err
		})
		if err == nil && last && v.Status == "" { // until then, it may be on its way through Kafka
			err = errNoOrder
		}
		if err != nil || last || v.Status.final() {
			return v, err
		}
		select {
		case <-waiting.Done():
		case <-woken:
		case <-time.After(250 * time.Millisecond): // another copy may end it
		}
	}
}

// waiters are requests that wait for orders to end.
type waiters struct {
	mu      sync.Mutex
	byOrder map[events.OrderID][]chan struct{}
}

func (w *waiters) add(id events.OrderID) (woken chan struct{}, forget func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byOrder == nil {
		w.byOrder = map[events.OrderID][]chan struct{}{}
	}
	woken = make(chan struct{}, 1)
	w.byOrder[id] = append(w.byOrder[id], woken)
	return woken, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.byOrder[id] = slices.DeleteFunc(w.byOrder[id], func(c chan struct{}) bool { return c == woken }); len(w.byOrder[id]) == 0 {
			delete(w.byOrder, id)
		}
	}
}

func (w *waiters) wake(id events.OrderID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, woken := range w.byOrder[id] {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}
