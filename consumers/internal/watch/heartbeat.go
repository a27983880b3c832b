package watch

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/store/control"
)

// Heartbeat tells the database that a copy is alive, what it waits for, and what it has done. It travels with a poll.
type Heartbeat struct {
	Worker string
	Waits  func() []control.Wait
	// Totals counts all that the copy has done since its start.
	Totals func() control.Activity

	last     time.Time
	recorded control.Activity
}

// queue adds a heartbeat if one is due. The function that it returns is called if that commits.
func (h *Heartbeat) queue(batch *pgx.Batch) (committed func()) {
	if time.Since(h.last) <= control.HeartbeatEvery {
		return func() {}
	}
	waits := h.Waits()
	totals := h.Totals()
	control.Heartbeat(batch, h.Worker, config.Version(), waits)
	troubled := slices.ContainsFunc(waits, func(w control.Wait) bool { return w.Reason != control.ForStart })
	if troubled || totals != h.recorded {
		control.AddActivity(batch, control.Activity{
			Handled: totals.Handled - h.recorded.Handled,
			Failed:  totals.Failed - h.recorded.Failed,
			Dead:    totals.Dead - h.recorded.Dead,
		}, troubled)
	}
	return func() {
		h.last = time.Now()
		h.recorded = totals
	}
}
