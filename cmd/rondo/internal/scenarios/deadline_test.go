package scenarios

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestDeadlineCancelsWithoutAFeeEvenAfterALateCapture(t *testing.T) {
	s := newShop(t, withFee)
	s.chargedUnheard()
	// The capture is on the topic but this worker cannot act on it, as if it came just after the deadline.
	deaf := s.faulty("order", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
		if _, captured := m.Data.(events.PaymentCaptured); captured {
			return consumers.Permanent(errors.New("late"))
		}
		return nil
	})
	s.sql(`UPDATE orders SET deadline = now()`)
	first, second := s.run(deaf), s.run(deaf)
	s.await(orderStates, "CANCELLED timed_out")
	first.stop()
	second.stop()
	s.start("order")
	s.rondo("dlq redrive --all --execute --wait")
	s.drain()
	s.want(`SELECT o.status, balance, available FROM orders o, accounts, stock`, "CANCELLED 1000000 1")
	s.want(`SELECT count(*) FROM history`, "4")
}

func TestDeadlineHoldsWhileTheAnswerIsUnread(t *testing.T) {
	s := newShop(t)
	s.chargedUnheard()
	s.sql(`UPDATE orders SET deadline = now() - interval '1 hour'`)
	// The handler is held up with the answer in hand, while the deadline loop comes round several times.
	// Had that tried to cancel the order, it would be waiting for the order's lock.
	stuck := make(chan bool)
	release := sync.OnceFunc(func() { close(stuck) })
	defer release()
	s.order.Timeout = 200 * time.Millisecond
	w := s.run(s.faulty("order", func(context.Context, *consumers.Tx, *events.Message) error { <-stuck; return nil }))
	w.awaitReadiness("ok")
	s.await(`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction' AND xact_start < now() - interval '1 second'`, "t")
	s.want(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, "0")
	release()
	s.await(orderStates, "CONFIRMED")
}

func TestPauseLetsWaitingOrdersTimeOutButNotTheirCompensation(t *testing.T) {
	s := newShop(t, func(s *shop) { s.order.Timeout = time.Second })
	s.start()
	s.start("payment")
	s.supply(1, "100")
	contains(t, s.rondo("pause --consumer payment --reason upgrade --by ada"), "Paused payment", "time out")
	s.send(place("A", "rich"))
	s.await(orderStates, "CANCELLING timed_out")
	contains(t, s.rondo("status"), "payment was paused by ada", "upgrade", "CANCELLING      1")
	s.await(`SELECT now() - updated_at > interval '2 seconds', status FROM orders`, "t CANCELLING")
	s.rondo("resume --consumer payment")
	s.await(orderStates, "CANCELLED timed_out")
	s.drain()
	s.want(`SELECT p.status, balance, available FROM payments p, accounts, stock`, "VOID 10000 1")
}

func TestStatusFailsForWaitingWorkWithoutAWorker(t *testing.T) {
	s := newShop(t)
	contains(t, s.rondo("status"), "Nothing needs a person")
	s.send(place("A", "rich"))
	contains(t, s.rondoFails(1, "status"), "order has work waiting and no worker")
}
