package health

import (
	"errors"
	"fmt"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

var errStarting = errors.New("starting")

// Waits returns what each part waits for, and any handler that has stalled, for the copy's heartbeat.
func (h *Monitor) Waits() (all []control.Wait) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for part, p := range h.problems {
		all = append(all, control.Wait{
			Part: string(part), Reason: reasonOf(p.err), Error: text.Safe(p.err.Error(), control.MaxWaitError),
			Seconds: time.Since(p.reasonSince).Seconds(),
		})
	}
	for began := range h.working {
		if took := time.Since(*began); took > h.stallAfter {
			all = append(all, control.Wait{
				Part: "handler", Reason: control.ForHandler, Seconds: took.Seconds(),
				Error: fmt.Sprintf("it has run for %s", took.Round(time.Second)),
			})
		}
	}
	return all
}

func reasonOf(err error) control.Reason {
	switch {
	case errors.Is(err, errStarting):
		return control.ForStart
	case errors.Is(err, control.ErrStopped):
		return control.ForPerson
	case pg.Code(err) == pg.LockTimeout:
		return control.ForLock
	case pg.RefusedWrite(err):
		return control.ForWrites
	case pg.Classify(err) != pg.Unknown:
		return control.ForDatabase
	case kafka.IsFailure(err):
		return control.ForBrokers
	}
	return control.ForOther
}
