package runtime

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Monitor logs a wait once, and not at every retry.
type Monitor struct {
	log        *slog.Logger
	stallAfter time.Duration

	mu       sync.Mutex
	problems map[loop.Part]*problem
	advice   map[loop.Part]advice
	working  map[*time.Time]bool // when each transaction in progress began
}

type problem struct {
	err           error
	since, logged time.Time
	// reasonSince is when it began to wait for this sort of thing.
	reasonSince time.Time
}

type advice struct {
	text          string
	given, logged time.Time
}

// Advise implements engine.Monitor.
func (h *Monitor) Advise(part loop.Part, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	a := advice{text: text, given: time.Now(), logged: h.advice[part].logged}
	if text != "" && time.Since(a.logged) > 5*time.Minute {
		h.log.Warn(text, "part", part)
		a.logged = a.given
	}
	h.advice[part] = a
}

// NewMonitor returns a monitor for which a transaction has stalled after so long.
func NewMonitor(log *slog.Logger, stallAfter time.Duration) *Monitor {
	return &Monitor{log: log, stallAfter: stallAfter, problems: map[loop.Part]*problem{}, working: map[*time.Time]bool{}, advice: map[loop.Part]advice{}}
}

// Expect makes the worker unready until a part first reports.
func (h *Monitor) Expect(part loop.Part) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.problems[part] = &problem{err: errStarting, since: time.Now(), reasonSince: time.Now()}
}

// Report records a part's latest result.
func (h *Monitor) Report(part loop.Part, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.problems[part]
	if err == nil {
		if p != nil && !p.logged.IsZero() {
			h.log.Info("working again", "part", part, "after", time.Since(p.since).Round(time.Millisecond).String())
		}
		delete(h.problems, part)
		return
	}
	if p == nil {
		p = &problem{err: err, since: time.Now(), reasonSince: time.Now()}
		h.problems[part] = p
	}
	if reasonOf(err) != reasonOf(p.err) {
		p.reasonSince = time.Now()
	}
	needsPerson := errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrOtherDeployment)
	changed := p.err.Error() != err.Error()
	if time.Since(p.logged) > time.Minute || changed && needsPerson {
		h.log.Warn("waiting", "part", part, "error", text.Safe(err.Error(), 4000))
		p.logged = time.Now()
	}
	p.err = err
}

// Busy marks a transaction as in progress until the returned function is called.
func (h *Monitor) Busy() (done func()) {
	began := time.Now()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.working[&began] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.working, &began)
	}
}

// stalls finds handlers that ignore their context, which only a restart can end.
func (h *Monitor) stalls() (lines []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for began := range h.working {
		if took := time.Since(*began); took > h.stallAfter {
			lines = append(lines, fmt.Sprintf("stalled: a handler has run for %s", took.Round(time.Second)))
		}
	}
	return lines
}

// waits lists what the worker waits for, in one part or in all.
func (h *Monitor) waits(only loop.Part) (lines []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, part := range slices.Sorted(maps.Keys(h.problems)) {
		if only == "" || only == part {
			lines = append(lines, string(part)+": "+text.Safe(h.problems[part].err.Error(), 4000))
		}
	}
	return lines
}

// Reporter returns Report for one part.
func (h *Monitor) Reporter(part loop.Part) func(error) {
	return func(err error) { h.Report(part, err) }
}

// Healthy reports whether no part is waiting or stalled.
func (h *Monitor) Healthy() bool { return len(h.waits(""))+len(h.stalls()) == 0 }

// Live ignores outages, which a restart would not cure.
func (h *Monitor) Live(w http.ResponseWriter, _ *http.Request) { answer(w, h.stalls()) }

// Ready lists what the worker waits for. The parameter "only" narrows that to one part.
func (h *Monitor) Ready(w http.ResponseWriter, r *http.Request) {
	answer(w, append(h.stalls(), h.waits(loop.Part(r.URL.Query().Get("only")))...))
}

func answer(w http.ResponseWriter, problems []string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if len(problems) == 0 {
		problems = []string{"ok"}
	} else {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	for _, line := range problems {
		fmt.Fprintln(w, line)
	}
}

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
	for part, a := range h.advice {
		if a.text != "" && time.Since(a.given) < time.Minute {
			all = append(all, control.Wait{Part: string(part), Reason: control.AsAdvice, Error: text.Safe(a.text, control.MaxWaitError)})
		}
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
