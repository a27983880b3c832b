package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rondo/rondo/consumers/consumertest"
)

func TestATripHoldsAllOrNothing(t *testing.T) {
	cities := []string{"Lisbon", "Lisbon", "Venice", "Venice", "Venice", "Venice"} // Venice has two places
	saga := consumertest.Saga{Consumers: services(), Seeds: []uint64{1, 2, 3}}
	for i, city := range cities {
		saga.Messages = append(saga.Messages, request{forTrip{fmt.Sprint("T-", i)}, city})
	}
	saga.Invariant = func(workers map[string]*consumertest.Worker) error {
		for _, m := range saga.Messages {
			if err := allOrNothing(workers, forTrip{m.Key()}); err != nil {
				return err
			}
		}
		return nil
	}
	consumertest.Shuffle(t, saga)
}

func allOrNothing(workers map[string]*consumertest.Worker, t forTrip) error {
	isConfirmed := slices.Contains(consumertest.Emitted[confirmed](workers["trip"]), confirmed{t})
	isCancelled := slices.Contains(consumertest.Emitted[cancelled](workers["trip"]), cancelled{t})
	if isConfirmed == isCancelled {
		return fmt.Errorf("%s needs one ending, but confirmed is %t and cancelled is %t", t.TripID, isConfirmed, isCancelled)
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
	w := consumertest.Start(t, trip)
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
