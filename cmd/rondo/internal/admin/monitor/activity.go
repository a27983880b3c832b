package monitor

import (
	"context"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/control"
)

// Minute is what all the consumers did in one.
type Minute = control.Minute

// LastHour returns 60 minutes, of which the last is still running. With an Incomplete, they lack some consumers.
func (m Monitor) LastHour(ctx context.Context) ([]Minute, error) {
	hour := make([]Minute, 60)
	first := time.Now().UTC().Truncate(time.Minute).Add(-59 * time.Minute)
	for i := range hour {
		hour[i].At = first.Add(time.Duration(i) * time.Minute)
	}
	err := m.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		minutes, err := admin.Fetch(ctx, c.Schema, "read its last hour", control.Minutes)
		if err == nil {
			m.markStandstill(ctx, c, hour)
		}
		for _, minute := range minutes {
			if minute.At.Before(first) {
				continue
			}
			sum := &hour[min(int(minute.At.Sub(first)/time.Minute), len(hour)-1)] // its clock may be ahead
			sum.Handled += minute.Handled
			sum.Failed += minute.Failed
			sum.Dead += minute.Dead
			sum.Waiting = sum.Waiting || minute.Waiting
		}
		return err
	})
	return hour, err
}

// markStandstill marks the minutes in which a consumer's work has waited with no worker to report that.
func (m Monitor) markStandstill(ctx context.Context, c admin.Consumer, hour []Minute) {
	if running, err := admin.Fetch(ctx, c.Schema, "look for its workers", control.HasWorker); err != nil || running || c.Unused() {
		return
	}
	r, _ := m.Deployment.CurrentLogs(ctx, c) // without the brokers, the tables must do
	report, _ := m.Deployment.ProgressOf(ctx, c, r)
	since := time.Now()
	for _, stall := range report.Stalls {
		if stall.Since.Before(since) {
			since = stall.Since
		}
	}
	for i := range hour {
		hour[i].Waiting = hour[i].Waiting || r.Lag()+int64(len(report.Stalls)) > 0 && hour[i].At.Add(time.Minute).After(since)
	}
}
