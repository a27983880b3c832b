package console

import (
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/internal/text"
)

// chart has a bar for each minute of the last hour, in two rows with a scale each,
// so that a few failures show beside a great deal of work.
type chart struct {
	Bars                    []bar
	MostHandled, MostFailed int64
	// Caption says when the latest trouble began.
	Caption string
}

// bar is a minute. Its heights are shares of their row.
type bar struct {
	monitor.Minute
	Left, Width                          percent
	HandledShare, FailedShare, DeadShare percent
}

// troubled reports whether anything failed or was held up.
func troubled(m monitor.Minute) bool { return m.Failed+m.Dead > 0 || m.Waiting }

func plot(hour []monitor.Minute) (c chart) {
	for _, m := range hour {
		c.MostHandled = max(c.MostHandled, m.Handled)
		c.MostFailed = max(c.MostFailed, m.Failed+m.Dead)
	}
	slot := 100 / percent(max(1, len(hour)))
	for i, m := range hour {
		c.Bars = append(c.Bars, bar{
			Minute: m, Left: slot * percent(i), Width: slot * 0.8, HandledShare: share(m.Handled, c.MostHandled),
			FailedShare: share(m.Failed+m.Dead, c.MostFailed), DeadShare: share(m.Dead, c.MostFailed),
		})
	}
	c.Caption = caption(hour)
	return c
}

// share keeps the least of counts visible.
func share(n, most int64) percent {
	if n == 0 {
		return 0
	}
	return max(6, 100*percent(n)/percent(most))
}

// caption takes a pause of a few minutes for part of the same trouble, as retries back off.
func caption(hour []monitor.Minute) string {
	const longestLull = 5
	first, last := -1, -1
	for i, m := range hour {
		if !troubled(m) {
			continue
		}
		if last < 0 || i-last > longestLull {
			first = i
		}
		last = i
	}
	if last < 0 {
		return "No worker reported a failure or a wait."
	}
	began := "at " + hour[first].At.Format("15:04")
	if first == 0 {
		began = "an hour or more ago"
	}
	return fmt.Sprintf("The latest trouble began %s, and was last seen at %s.", began, hour[last].At.Format("15:04"))
}

// Title is shown on pointing at the bar.
func (b bar) Title() string {
	title := fmt.Sprintf("%s: %s handled, %s failed, %s dead-lettered",
		b.At.Format("15:04"), text.Number(b.Handled), text.Number(b.Failed), text.Number(b.Dead))
	if b.Waiting {
		title += "; a worker was held up"
	}
	return title
}

// Ticks returns the times at the start, the middle and the end.
func (c chart) Ticks() (times []string) {
	for _, i := range []int{0, len(c.Bars) / 2, len(c.Bars) - 1} {
		times = append(times, c.Bars[i].At.Format("15:04"))
	}
	return times
}
