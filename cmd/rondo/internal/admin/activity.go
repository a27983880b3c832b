package admin

import (
	"context"
	"time"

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
	err := m.d.Each(ctx, "", func(c Consumer) error {
		minutes, err := Fetch(ctx, c.Schema, "read its last hour", control.Minutes)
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
