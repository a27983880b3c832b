package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
)

func TestBackoffDoublesUpToItsCap(t *testing.T) {
	s := NewShop(t, func(s *Shop) {
		s.Settings.Backoff, s.Settings.MaxBackoff, s.Settings.Attempts = 50*time.Millisecond, time.Second, 100
	})
	var mu sync.Mutex
	var calls []time.Time
	s.RunWorker(Tally(func(context.Context, Note) error {
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, time.Now())
		if time.Since(calls[0]) < 2*time.Second {
			return errors.New("not yet")
		}
		return nil
	}))
	s.Send(Note{About: "a", Text: "in the end"})
	s.Await(Effects, "in the end")
	mu.Lock()
	defer mu.Unlock()
	// A slow machine can only make for fewer attempts.
	if len(calls) < 3 || len(calls) > 8 {
		t.Errorf("%d attempts, want about 7", len(calls))
	}
}

func TestParkedKeyKeepsItsOrderAcrossARestart(t *testing.T) {
	s := NewShop(t, OnePartition)
	var fixed atomic.Bool
	slow := Tally(Failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later"))))
	s.Send(Note{About: "a", Text: "bad 1"}, Note{About: "a", Text: "2"}, Note{About: "b", Text: "other"})
	w := s.RunWorker(slow)
	s.Await(Effects, "other")
	w.Stop()
	s.RunWorker(slow)
	s.Send(Note{About: "a", Text: "3"}, Note{About: "b", Text: "flows"})
	s.Await(Effects, "other, flows")
	s.Want(`SELECT attempts, due_at > now() + interval '50 minutes' FROM rondo_parked ORDER BY seq`, "1 t, 0 f, 0 f")
	fixed.Store(true)
	Contains(t, s.Rondo("order retry a"), "3 waiting messages")
	s.Await(Effects, "other, flows, bad 1, 2, 3")
}

func TestPanicIsRetriedByItsTypesBudgetAndKeepsItsStack(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.AttemptsByType = map[string]int{"test.note": 3} })
	s.RunWorker(Tally(func(_ context.Context, n Note) error {
		if n.Text == "bad" {
			panic("boom")
		}
		return nil
	}))
	s.Send(Note{About: "a", Text: "bad"}, Note{About: "a", Text: "freed"})
	s.Await(Effects, "freed")
	shown := s.Rondo("dlq show " + s.SQL(`SELECT id FROM rondo_dead_letters`))
	Contains(t, shown, "panic: boom", "retry_test.go", "Attempts         3, from")
}

func TestBreakerParksABadDeployInsteadOfBuryingIt(t *testing.T) {
	s := NewShop(t)
	var fixed atomic.Bool
	w := s.RunWorker(Tally(Failing(&fixed, consumers.Permanent(errors.New("bad deploy")))))
	s.Send(Notes(200, "bad")...)
	s.Await(`SELECT count(*), max(attempts) FROM rondo_parked`, "180 0")
	s.Await(`SELECT count(probed_at) >= 2 FROM rondo_parked`, "t") // with different keys
	s.Want(LetterCount, "20")
	Contains(t, s.RondoFails(1, "status"), "tally has stopped trying test.note")
	Contains(t, w.Get("/metrics"), `rondo_open_breakers{consumer="tally"} 1`)
	fixed.Store(true)
	s.Await(EffectCount, "180")
	s.Want(`SELECT count(*) FROM rondo_breakers`, "0")
}

func TestPoisonAmongHealthyMessagesNeverOpensTheBreaker(t *testing.T) {
	s := NewShop(t, OnePartition)
	w := s.RunWorker(Tally(Failing(nil, errors.New("poison"))))
	for i, poison := range Notes(30, "bad") {
		s.Send(append(Notes(3, fmt.Sprint("good", i, "-")), poison)...)
	}
	s.Await(LetterCount, "30")
	s.Want(EffectCount, "90")
	Equal(t, "held", w.Counted("held"), 0)
}

func TestTriggerThatRefusesOneOrderDelaysNoOther(t *testing.T) {
	s := NewShop(t)
	s.SQL(`ALTER TABLE reservations ADD CONSTRAINT not_this CHECK (order_id <> '17')`)
	s.Start()
	s.Supply(100, "100000")
	s.PlaceMany(1, 100, 1000)
	s.Await(StockLevel, "1 0 99")
	s.Want(`SELECT key, error_class, attempts FROM rondo_inventory.rondo_dead_letters`, "17 permanent 1")
}

func TestPoisonThatABreakerHeldDoesNotOpenItAgain(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("poison")))))
	s.Send(Notes(100, "bad")...)
	s.Await(`SELECT count(*) FROM rondo_parked`, "80")
	s.Send(Note{About: "a", Text: "healthy"})
	s.Await(LetterCount, "100")
	s.Want(Effects, "healthy")
}

func TestSlowHandlerIsGivenSmallerBatches(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HandlerTimeout, s.Settings.Attempts = 2*time.Second, 1 })
	s.Send(Notes(30, "slow")...)
	s.RunWorker(Tally(func(context.Context, Note) error { time.Sleep(150 * time.Millisecond); return nil }))
	s.Await(EffectCount, "30")
}
