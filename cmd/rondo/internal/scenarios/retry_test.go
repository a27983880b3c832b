package scenarios

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
)

func TestBackoffDoublesUpToItsCap(t *testing.T) {
	s := newShop(t, func(s *shop) {
		s.settings.Backoff, s.settings.MaxBackoff, s.settings.Attempts = 50*time.Millisecond, time.Second, 100
	})
	var mu sync.Mutex
	var calls []time.Time
	s.run(tally(func(context.Context, note) error {
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, time.Now())
		if time.Since(calls[0]) < 2*time.Second {
			return errors.New("not yet")
		}
		return nil
	}))
	s.send(note{"a", "in the end"})
	s.await(effects, "in the end")
	mu.Lock()
	defer mu.Unlock()
	// A slow machine can only make for fewer attempts.
	if len(calls) < 3 || len(calls) > 8 {
		t.Errorf("%d attempts, want about 7", len(calls))
	}
}

func TestParkedKeyKeepsItsOrderAcrossARestart(t *testing.T) {
	s := newShop(t, onePartition)
	var fixed atomic.Bool
	slow := tally(failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later"))))
	s.send(note{"a", "bad 1"}, note{"a", "2"}, note{"b", "other"})
	w := s.run(slow)
	s.await(effects, "other")
	w.stop()
	s.run(slow)
	s.send(note{"a", "3"}, note{"b", "flows"})
	s.await(effects, "other, flows")
	s.want(`SELECT attempts, due_at > now() + interval '50 minutes' FROM rondo_parked ORDER BY seq`, "1 t, 0 f, 0 f")
	fixed.Store(true)
	contains(t, s.rondo("order retry a"), "3 waiting messages")
	s.await(effects, "other, flows, bad 1, 2, 3")
}

func TestPanicIsRetriedByItsTypesBudgetAndKeepsItsStack(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.AttemptsByType = map[string]int{"test.note": 3} })
	s.run(tally(func(_ context.Context, n note) error {
		if n.Text == "bad" {
			panic("boom")
		}
		return nil
	}))
	s.send(note{"a", "bad"}, note{"a", "freed"})
	s.await(effects, "freed")
	shown := s.rondo("dlq show " + s.sql(`SELECT id FROM rondo_dead_letters`))
	contains(t, shown, "panic: boom", "retry_test.go", "Attempts         3, from")
}

func TestBreakerParksABadDeployInsteadOfBuryingIt(t *testing.T) {
	s := newShop(t)
	var fixed atomic.Bool
	w := s.run(tally(failing(&fixed, consumers.Permanent(errors.New("bad deploy")))))
	s.send(notes(200, "bad")...)
	s.await(`SELECT count(*), max(attempts) FROM rondo_parked`, "180 0")
	s.await(`SELECT count(probed_at) >= 2 FROM rondo_parked`, "t") // with different keys
	s.want(letterCount, "20")
	contains(t, s.rondoFails(1, "status"), "tally has stopped trying test.note")
	contains(t, w.get("/metrics"), `rondo_open_breakers{consumer="tally"} 1`)
	fixed.Store(true)
	s.await(effectCount, "180")
	s.want(`SELECT count(*) FROM rondo_breakers`, "0")
}

func TestPoisonAmongHealthyMessagesNeverOpensTheBreaker(t *testing.T) {
	s := newShop(t, onePartition)
	w := s.run(tally(failing(nil, errors.New("poison"))))
	for i, poison := range notes(30, "bad") {
		s.send(append(notes(3, fmt.Sprint("good", i, "-")), poison)...)
	}
	s.await(letterCount, "30")
	s.want(effectCount, "90")
	equal(t, "held", w.counted("held"), 0)
}

func TestTriggerThatRefusesOneOrderDelaysNoOther(t *testing.T) {
	s := newShop(t)
	s.sql(`ALTER TABLE reservations ADD CONSTRAINT not_this CHECK (order_id <> '17')`)
	s.start()
	s.supply(100, "100000")
	s.placeMany(1, 100, 1000)
	s.await(stockLevel, "1 0 99")
	s.want(`SELECT key, error_class, attempts FROM rondo_inventory.rondo_dead_letters`, "17 permanent 1")
}

func TestPoisonThatABreakerHeldDoesNotOpenItAgain(t *testing.T) {
	s := newShop(t)
	s.run(tally(failing(nil, consumers.Permanent(errors.New("poison")))))
	s.send(notes(100, "bad")...)
	s.await(`SELECT count(*) FROM rondo_parked`, "80")
	s.send(note{"a", "healthy"})
	s.await(letterCount, "100")
	s.want(effects, "healthy")
}

func TestSlowHandlerIsGivenSmallerBatches(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HandlerTimeout, s.settings.Attempts = 2*time.Second, 1 })
	s.send(notes(30, "slow")...)
	s.run(tally(func(context.Context, note) error { time.Sleep(150 * time.Millisecond); return nil }))
	s.await(effectCount, "30")
}
