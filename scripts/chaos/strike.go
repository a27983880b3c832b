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

// storm deals out faults in waves. Those of one wave overlap, and the next begins once orders flow again.
type storm struct {
	dealer
	hand []fault
	// recovered has a time for each fault that struck: that of its wave.
	recovered map[string][]time.Duration
	struck    int
	waves     []time.Duration
}

// strike goes on until enough faults, and one of every kind, have struck while work was in flight.
// It returns as missed a recovery that took too long.
func strike(ctx context.Context, w *world, c *client) (missed, err error) {
	if w.faults == 0 {
		return nil, nil
	}
	s := &storm{dealer: dealer{world: w, client: c, random: rand.New(rand.NewPCG(w.seed, 2))}, recovered: map[string][]time.Duration{}}
	for s.struck < w.faults || s.lacksAKind() {
		if err := s.runWave(ctx); err != nil {
			return nil, err
		}
	}
	if longest := slices.Max(s.waves); longest > w.recoverWithin {
		missed = fmt.Errorf("a recovery took %.1fs, over %s", longest.Seconds(), w.recoverWithin)
	}
	return missed, s.print()
}

func (s *storm) lacksAKind() bool {
	return slices.ContainsFunc(s.hand, func(f fault) bool { return len(s.recovered[f.kind]) == 0 })
}

// wave is the faults that overlap. Each has its target to itself for the whole wave.
type wave struct {
	striking errgroup.Group
	targets  map[string]bool

	mu          sync.Mutex
	hit, missed []fault
}

func (s *storm) runWave(ctx context.Context) error {
	w := &wave{targets: map[string]bool{}}
	for len(w.targets) < s.wave && !w.targets[everything] && ctx.Err() == nil {
		s.allowOrders(s.struck + len(w.targets) + 1)
		pause(ctx, s.gap)
		if !s.inFlight(ctx, s.client) {
			continue
		}
		f, found := s.draw(w.targets)
		if !found {
			break
		}
		log.Printf("%4d: %s", s.struck+len(w.targets)+1, f.kind)
		w.start(ctx, f)
	}
	if err := w.striking.Wait(); err != nil {
		return err
	}
	healed := time.Now()
	if err := s.client.probe(ctx, len(s.waves)); err != nil {
		return err
	}
	s.note(w, time.Since(healed))
	for _, f := range w.hit {
		if f.settle == nil {
			continue
		}
		if err := f.settle(ctx); err != nil {
			return fmt.Errorf("after %s: %w", f.kind, err)
		}
	}
	return nil
}

// allowOrders spreads the orders over the faults. Some are kept back, to trickle on for faults that had missed.
func (s *storm) allowOrders(faults int) {
	share := int64(0.9 * float64(s.orders) * float64(min(faults, s.faults)) / float64(s.faults))
	s.client.allowed.Store(max(share, s.client.allowed.Load()+5))
}

// draw takes the first fault in hand whose target is free.
func (s *storm) draw(taken map[string]bool) (_ fault, found bool) {
	isFree := func(f fault) bool { return !taken[f.target] && (f.target != everything || len(taken) == 0) }
	if !slices.ContainsFunc(s.hand, isFree) && s.struck+len(taken) < s.faults {
		s.hand = append(s.hand, s.deck()...)
	}
	at := slices.IndexFunc(s.hand, func(f fault) bool { return f.target == everything && isFree(f) })
	if at < 0 || len(s.waves)%2 == 0 && slices.ContainsFunc(s.hand, func(f fault) bool { return f.target != everything }) {
		at = slices.IndexFunc(s.hand, isFree)
	}
	if at < 0 {
		return fault{}, false
	}
	f := s.hand[at]
	s.hand = slices.Delete(s.hand, at, at+1)
	return f, true
}

func (w *wave) start(ctx context.Context, f fault) {
	w.targets[f.target] = true
	w.striking.Go(func() error {
		err := f.strike(ctx)
		w.mu.Lock()
		defer w.mu.Unlock()
		switch {
		case errors.Is(err, errMissed):
			w.missed = append(w.missed, f)
		case err != nil:
			return fmt.Errorf("%s: %w", f.kind, err)
		default:
			w.hit = append(w.hit, f)
		}
		return nil
	})
}

func (s *storm) note(w *wave, recovery time.Duration) {
	log.Printf("orders flowed again after %.1fs", recovery.Seconds())
	s.waves = append(s.waves, recovery)
	s.struck += len(w.hit)
	s.hand = append(s.hand, w.missed...)
	for _, f := range w.hit {
		s.recovered[f.kind] = append(s.recovered[f.kind], recovery)
	}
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

func (s *storm) print() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(what string, struck int, times []time.Duration) {
		slices.Sort(times)
		fmt.Fprintf(table, "%s\t%d\t%.1fs\t%.1fs\n", what, struck, times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
	}
	fmt.Fprintln(table, "FAULT\tSTRUCK IN FLIGHT\tMEDIAN RECOVERY OF ITS WAVES\tLONGEST")
	for _, kind := range slices.Sorted(maps.Keys(s.recovered)) {
		row(kind, len(s.recovered[kind]), s.recovered[kind])
	}
	row(fmt.Sprintf("all, in %d waves", len(s.waves)), s.struck, s.waves)
	return table.Flush()
}
