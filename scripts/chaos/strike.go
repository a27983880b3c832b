package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"
)

// score is what the faults did.
type score struct {
	mu        sync.Mutex
	busy      map[string]bool
	struck    int // with work in flight, or in progress and expected to count
	recovered map[string][]time.Duration
}

// strike deals out faults, which overlap, until enough have struck while work was in flight.
func strike(ctx context.Context, w *world, c *client) error {
	s := &score{busy: map[string]bool{}, recovered: map[string][]time.Duration{}}
	r := rand.New(rand.NewPCG(w.seed, 2))
	striking, ctx := errgroup.WithContext(ctx)
	var hand []fault
	var sold, sinceProgress int64
	for n := 0; ctx.Err() == nil; n++ {
		s.mu.Lock()
		struck, settled := s.struck, len(s.busy) == 0
		s.mu.Unlock()
		if struck >= w.faults && settled {
			break
		}
		// A little is kept back for faults that take the place of missed ones.
		share := 0.95 * float64(struck+1) / float64(w.faults)
		c.allowed.Store(int64(min(w.orders, int(share*float64(w.orders))+10*n)))
		pause(ctx, w.gap)
		if struck >= w.faults {
			continue
		}
		// Faults pile up three deep at most, or they would strike a system that is standing still.
		if now := w.sold(ctx); now > sold {
			sold, sinceProgress = now, 0
		} else if sinceProgress >= 2 {
			continue
		}
		if len(hand) == 0 {
			hand = dealer{w, c, r}.deck()
		}
		f := hand[0]
		hand = hand[1:]
		if !w.inFlight(ctx, c) || !s.take(f.target) {
			continue
		}
		sinceProgress++
		log.Printf("%3d: %s", struck+1, f.kind)
		done := make(chan struct{})
		striking.Go(func() error {
			defer close(done)
			return s.run(ctx, f, func() error { return c.probe(ctx, n) })
		})
		if w.alone {
			<-done
		}
	}
	if err := striking.Wait(); err != nil {
		return err
	}
	return s.print()
}

// inFlight waits a moment for an order that is open, or sent and not yet stored.
func (w *world) inFlight(ctx context.Context, c *client) bool {
	for start := time.Now(); time.Since(start) < w.gap; pause(ctx, 5*time.Millisecond) {
		if c.unanswered.Load() > 0 {
			return true
		}
		open, err := w.exists(ctx, `SELECT FROM rondo_order.orders WHERE status IN ('PENDING', 'CANCELLING')`)
		if err == nil && open {
			return true
		}
	}
	return false
}

func (s *score) take(target string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy[target] {
		return false
	}
	s.busy[target] = true
	s.struck++
	return true
}

// run strikes, and times how long new orders take to get through once the fault is healed.
func (s *score) run(ctx context.Context, f fault, probe func() error) error {
	err := f.strike(ctx)
	healed, missed := time.Now(), errors.Is(err, errMissed)
	var after errgroup.Group
	if err == nil {
		after.Go(func() error {
			err := probe()
			s.mu.Lock()
			defer s.mu.Unlock()
			s.recovered[f.kind] = append(s.recovered[f.kind], time.Since(healed))
			return err
		})
		if f.settle != nil {
			err = f.settle(ctx)
		}
	}
	s.mu.Lock()
	delete(s.busy, f.target)
	if missed {
		s.struck--
		err = nil
	}
	s.mu.Unlock()
	if err = errors.Join(err, after.Wait()); err != nil {
		return fmt.Errorf("%s: %w", f.kind, err)
	}
	return nil
}

func (s *score) print() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FAULT\tSTRUCK IN FLIGHT\tMEDIAN RECOVERY\tLONGEST")
	for _, kind := range slices.Sorted(maps.Keys(s.recovered)) {
		times := slices.Sorted(slices.Values(s.recovered[kind]))
		median, longest := times[len(times)/2], times[len(times)-1]
		fmt.Fprintf(table, "%s\t%d\t%.1fs\t%.1fs\n", kind, len(times), median.Seconds(), longest.Seconds())
	}
	fmt.Fprintf(table, "all\t%d\t\t\n", s.struck)
	return table.Flush()
}
