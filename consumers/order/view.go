package order

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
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
	Card        *events.Card        `json:"card,omitempty"`
	Returns     []returnView        `json:"returns,omitempty"`
	Archived    bool                `json:"archived,omitempty"`
	PlacedAt    time.Time           `json:"placed_at"`
	UpdatedAt   time.Time           `json:"updated_at"`
	History     []historyEntry      `json:"history,omitempty"`
}

type returnView struct {
	Reference  events.Reference  `json:"reference"`
	Status     ReturnStatus      `json:"status"`
	Lines      []events.Item     `json:"lines,omitempty"`
	Restock    bool              `json:"restock"`
	Refund     events.Decimal    `json:"refund"`
	Refusal    string            `json:"refusal,omitempty"`
	Resolution events.Resolution `json:"resolution,omitzero"`
}

type historyEntry struct {
	At       time.Time   `json:"at"`
	Status   Status      `json:"status"`
	Awaiting Step        `json:"awaiting,omitempty"`
	Note     string      `json:"note,omitempty"`
	Cause    events.Type `json:"cause"`
	CauseID  string      `json:"cause_id"`
}

func (r row) view() view {
	o := r.Content
	returns := pg.Column(r.Returns, func(r Return) returnView {
		return returnView{r.Reference, r.Status, r.Lines, r.Restock, r.Refund.Decimal(), r.Refusal, r.Resolution}
	})
	return view{
		o.OrderID, r.Status, r.Reason, r.Awaiting, o.CustomerID, o.Currency, r.Total.Decimal(), o.Lines, o.Adjustments, o.Metadata, o.Card,
		returns, o.Lines == nil && r.Digest != uuid.Nil, r.placedAt.UTC(), r.updatedAt.UTC(), nil,
	}
}

func (v view) settled() bool {
	return v.Status.final() && !slices.ContainsFunc(v.Returns, func(r returnView) bool { return r.Status == Refunding })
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
			if v = b.get(string(id)).view(); last || v.settled() {
				v.History, err = pg.Rows[historyEntry](ctx, tx, `SELECT at, status, awaiting, note, cause, cause_id FROM history WHERE order_id = $1 ORDER BY seq`, id)
			}
			return err
		})
		if err == nil && last && v.Status == "" { // until then, it may be on its way through Kafka
			err = errNoOrder
		}
		if err != nil || last || v.settled() {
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
