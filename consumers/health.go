package consumers

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// The parts of a worker that report from more than one place.
const (
	partDatabase = "database"
	partConsumer = "consumer"
	partFetch    = "fetch"
)

// health knows what each part of a worker waits for, and logs that once and not at every retry.
type health struct {
	log        *slog.Logger
	stallAfter time.Duration

	mu       sync.Mutex
	problems map[string]*problem
	working  map[*time.Time]bool // when each transaction in progress began
}

type problem struct {
	err           error
	since, logged time.Time
}

func newHealth(log *slog.Logger, stallAfter time.Duration) *health {
	return &health{log: log, stallAfter: stallAfter, problems: map[string]*problem{}, working: map[*time.Time]bool{}}
}

// expect makes the worker unready until a part first reports.
func (h *health) expect(part string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.problems[part] = &problem{err: errors.New("starting"), since: time.Now()}
}

// report records a part's latest result.
func (h *health) report(part string, err error) {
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
		p = &problem{err: err, since: time.Now()}
		h.problems[part] = p
	}
	changed, stopped := p.err.Error() != err.Error(), errors.Is(err, control.ErrStopped)
	if quiet := time.Since(p.logged); quiet > time.Minute || changed && stopped {
		h.log.Warn("waiting", "part", part, "error", text.Safe(err.Error(), 4000))
		p.logged = time.Now()
	}
	p.err = err
}

// busy marks a transaction as in progress until the returned function is called.
func (h *health) busy() (done func()) {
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
func (h *health) stalls() (lines []string) {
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
func (h *health) waits(only string) (lines []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, part := range slices.Sorted(maps.Keys(h.problems)) {
		if only == "" || only == part {
			lines = append(lines, part+": "+text.Safe(h.problems[part].err.Error(), 4000))
		}
	}
	return lines
}

// live ignores outages, which a restart would not cure.
func (h *health) live(w http.ResponseWriter, _ *http.Request) { answer(w, h.stalls()) }

func (h *health) ready(w http.ResponseWriter, r *http.Request) {
	answer(w, append(h.stalls(), h.waits(r.URL.Query().Get("only"))...))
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
