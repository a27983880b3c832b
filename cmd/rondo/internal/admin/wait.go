package admin

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// ChunkSize bounds each request and query over a long list.
const ChunkSize = 5000

// Waiter waits for the workers, and tells how far long work has come.
type Waiter struct {
	// Patience is how long a wait may go without progress.
	Patience time.Duration
	// OnProgress may be nil.
	OnProgress func(label string, done, total int64)
}

// Progress tells how far some work has come.
func (w Waiter) Progress(label string, done, total int64) {
	if w.OnProgress != nil {
		w.OnProgress(label, done, total)
	}
}

// Remaining is what a wait has left.
type Remaining struct {
	Count int64
	What  string
}

// Await polls until nothing remains. Once that stops shrinking it polls a last time, with
// stalled set, so that the poll can take the trouble to find out why.
func (w Waiter) Await(ctx context.Context, label string, total int64, poll func(stalled bool) (Remaining, error)) error {
	least := total + 1
	progressed := time.Now()
	pause := 20 * time.Millisecond
	for {
		stalled := time.Since(progressed) > w.Patience
		left, err := poll(stalled)
		switch {
		case err != nil && (stalled || ctx.Err() != nil):
			return err
		case err != nil: // the work goes on through an outage, and so does the wait
		case left.Count == 0:
			w.Progress(label, total, total)
			return nil
		case left.Count < least:
			least = left.Count
			progressed = time.Now()
			w.Progress(label, total-left.Count, total)
		case stalled:
			return fmt.Errorf("no progress for %s; still waiting for %s", w.Patience, left.What)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("interrupted; the workers go on with %s", cmp.Or(left.What, strings.ToLower(label)))
		case <-time.After(pause):
			pause = min(pause*3/2, 250*time.Millisecond)
		}
	}
}

// DropFinished returns the items that remain, reusing their slice, and asking unfinished about a chunk at a time.
// Work ends roughly in order, so unless it must check all, it stops at the first chunk that is mostly unfinished.
func DropFinished[Item any](items []Item, checkAll bool, unfinished func([]Item) ([]Item, error)) ([]Item, error) {
	var kept []Item
	var err error
	checked := 0
	for checked < len(items) {
		chunk := items[checked:min(checked+ChunkSize, len(items))]
		var left []Item
		left, err = unfinished(chunk)
		if err != nil {
			break
		}
		kept = append(kept, left...)
		checked += len(chunk)
		if !checkAll && 2*len(left) > len(chunk) {
			break
		}
	}
	remaining := items[checked-len(kept):]
	copy(remaining, kept)
	return remaining, err
}
