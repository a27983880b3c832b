package admin

import (
	"context"
	"slices"

	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// AwaitBatches waits until the batches that a consumer has in progress now have ended. It holds up no worker.
func (s Schema) AwaitBatches(ctx context.Context, w Waiter) error {
	const doing = "wait for its batches"
	open, err := Fetch(ctx, s, doing, control.BatchesInProgress)
	if err != nil || len(open) == 0 {
		return err
	}
	w.OnProgress = nil // it takes milliseconds, as a rule
	return w.Await(ctx, "Waiting", int64(len(open)), func(bool) (Remaining, error) {
		now, err := Fetch(ctx, s, doing, control.BatchesInProgress)
		if err != nil {
			return Remaining{}, err
		}
		open = slices.DeleteFunc(open, func(batch string) bool { return !slices.Contains(now, batch) })
		return Remaining{Count: int64(len(open)), What: text.Count(len(open), "open transaction") + " of " + s.name}, nil
	})
}
