package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/rondo/rondo/consumers/consumertest"
)

var seeds = flag.Uint64("seeds", 3, "how many stories to try")

// ledger is a bank that counts the charges that each trip holds.
type ledger struct {
	mu   sync.Mutex
	keys map[string]bool
	held map[string]int
}

func newLedger() *ledger { return &ledger{keys: map[string]bool{}, held: map[string]int{}} }

func (l *ledger) bank(_ context.Context, action, tripID, idempotencyKey string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.keys[idempotencyKey]:
	case action == "charge":
		l.held[tripID]++
	case l.held[tripID] > 0:
		l.held[tripID]--
	}
	l.keys[idempotencyKey] = true
	return nil
}

func TestATripHoldsAllOrNothing(t *testing.T) {
	cities := []string{"Lisbon", "Lisbon", "Venice", "Venice", "Venice", "Venice", "Venice", "Venice"} // Venice has two places
	l := newLedger()
	saga := consumertest.Saga{Consumers: services(l.bank)}
	for seed := range *seeds {
		saga.Seeds = append(saga.Seeds, seed+1)
	}
	for i, city := range cities {
		saga.Messages = append(saga.Messages, request{forTrip{fmt.Sprint("T-", i)}, city})
	}
	saga.Always = noneOverbooked
	saga.Invariant = func(workers map[string]*consumertest.Worker) error {
		l.mu.Lock()
		defer l.mu.Unlock()
		defer clear(l.keys) // for the next seed
		defer clear(l.held)
		for _, m := range saga.Messages {
			if err := allOrNothing(workers, forTrip{m.Key()}, l.held[m.Key()]); err != nil {
				return err
			}
		}
		return nil
	}
	consumertest.Shuffle(t, saga)
}

func noneOverbooked(workers map[string]*consumertest.Worker) error {
	for _, s := range suppliers {
		over := consumertest.Query[string](workers[string(s)], `SELECT city FROM cities c WHERE places < (SELECT count(*) FROM bookings WHERE city = c.city)`)
		if len(over) > 0 {
			return fmt.Errorf("%s has overbooked %v", s, over)
		}
	}
	return nil
}

func allOrNothing(workers map[string]*consumertest.Worker, t forTrip, charges int) error {
	isConfirmed := slices.Contains(consumertest.Emitted[confirmed](workers["trip"]), confirmed{t})
	isCancelled := slices.Contains(consumertest.Emitted[cancelled](workers["trip"]), cancelled{t})
	if isConfirmed == isCancelled {
		return fmt.Errorf("%s needs one ending, but confirmed is %t and cancelled is %t", t.TripID, isConfirmed, isCancelled)
	}
	if isConfirmed && charges != 1 || isCancelled && charges != 0 {
		return fmt.Errorf("the bank holds %d charges for %s, and confirmed is %t", charges, t.TripID, isConfirmed)
	}
	for _, s := range suppliers {
		held := consumertest.Query[string](workers[string(s)], `SELECT trip_id FROM bookings`)
		if slices.Contains(held, t.TripID) != isConfirmed {
			return fmt.Errorf("%s holds %v, but for %s confirmed is %t", s, held, t.TripID, isConfirmed)
		}
	}
	return nil
}

func TestATripEndsWithItsThirdBookingOrItsDeadline(t *testing.T) {
	quick, slow := forTrip{"quick"}, forTrip{"slow"}
	w := consumertest.Start(t, trip(newLedger().bank))
	w.Deliver(request{quick, "Lisbon"}, request{slow, "Lisbon"})
	w.Deliver(answer{quick, "flight", true}, answer{quick, "hotel", true}, answer{quick, "car", true})
	w.Deliver(answer{slow, "flight", true}, answer{slow, "hotel", true})
	w.SkipAhead(timeAllowed)

	if got := consumertest.Emitted[confirmed](w); !slices.Equal(got, []confirmed{{quick}}) {
		t.Errorf("confirmed %v", got)
	}
	if got := consumertest.Emitted[cancelled](w); !slices.Equal(got, []cancelled{{slow}}) {
		t.Errorf("cancelled %v", got)
	}
}
