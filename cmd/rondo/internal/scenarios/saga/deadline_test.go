package saga

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestDeadlineCancelsWithoutAFeeEvenAfterALateCapture(t *testing.T) {
	s := NewShop(t, WithFee)
	s.ChargedUnheard()
	// The capture is on the topic but this worker cannot act on it, as if it came just after the deadline.
	deaf := s.Faulty("order", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
		if _, captured := m.Data.(events.PaymentCaptured); captured {
			return consumers.Permanent(errors.New("late"))
		}
		return nil
	})
	s.SQL(`UPDATE orders SET deadline = now()`)
	first, second := s.RunWorker(deaf), s.RunWorker(deaf)
	s.Await(OrderStates, "CANCELLED timed_out")
	first.Stop()
	second.Stop()
	s.Start("order")
	s.Rondo("dlq redrive --all --execute --wait")
	s.Drain()
	s.Want(`SELECT o.status, balance, available FROM orders o, accounts, stock`, "CANCELLED 1000000 1")
	s.Want(`SELECT count(*) FROM history`, "4")
}

func TestDeadlineHoldsWhileTheAnswerIsUnread(t *testing.T) {
	s := NewShop(t)
	s.ChargedUnheard()
	s.SQL(`UPDATE orders SET deadline = now() - interval '1 hour'`)
	// The handler is held up with the answer in hand, while the deadline loop comes round several times.
	// Had that tried to cancel the order, it would be waiting for the order's lock.
	stuck := make(chan bool)
	release := sync.OnceFunc(func() { close(stuck) })
	defer release()
	s.Order.Timeout = 200 * time.Millisecond
	w := s.RunWorker(s.Faulty("order", func(context.Context, *consumers.Tx, *events.Message) error { <-stuck; return nil }))
	w.AwaitReadiness("ok")
	s.Await(`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction' AND xact_start < now() - interval '1 second'`, "t")
	s.Want(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, "0")
	release()
	s.Await(OrderStates, "CONFIRMED")
}

func TestPauseLetsWaitingOrdersTimeOutButNotTheirCompensation(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Order.Timeout = time.Second })
	s.Start()
	s.Start("payment")
	s.Supply(1, "100")
	Contains(t, s.Rondo("pause --consumer payment --reason upgrade --by ada"), "Paused payment", "time out")
	s.Send(Place("A", "rich"))
	s.Await(OrderStates, "CANCELLING timed_out")
	Contains(t, s.Rondo("status"), "payment was paused by ada", "upgrade", "CANCELLING      1")
	s.Await(`SELECT now() - updated_at > interval '2 seconds', status FROM orders`, "t CANCELLING")
	s.Rondo("resume --consumer payment")
	s.Await(OrderStates, "CANCELLED timed_out")
	s.Drain()
	s.Want(`SELECT p.status, balance, available FROM payments p, accounts, stock`, "VOID 10000 1")
}

func TestStatusFailsForWaitingWorkWithoutAWorker(t *testing.T) {
	s := NewShop(t)
	Contains(t, s.Rondo("status"), "Nothing needs a person")
	s.Send(Place("A", "rich"))
	Contains(t, s.RondoFails(1, "status"), "order has work waiting and no worker")
}
