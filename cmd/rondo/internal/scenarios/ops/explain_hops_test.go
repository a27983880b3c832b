//go:build long

package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestExplainFindsAnOrderStrandedAtEveryHop(t *testing.T) {
	t.Parallel()
	for _, h := range hops() {
		t.Run(string(h.like.Kind().Type), func(t *testing.T) { strand(NewShop(t, OnePartition), h) })
	}
}

// strand takes one message through every place where it can stop. Each time, the command that explain suggests must move it on.
func strand(s *Shop, h hop) {
	kind := h.like.Kind().Type
	var trouble atomic.Pointer[error]
	start := func(name string) *Worker {
		return s.RunWorker(s.Faulty(name, func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if err := trouble.Load(); err != nil && name == h.to && m.Type == kind {
				return *err
			}
			return nil
		}))
	}
	workers := map[string]*Worker{"order": start("order"), "inventory": start("inventory"), "payment": start("payment")}
	follow := func(at monitor.Place, command string) {
		s.Helper()
		story := s.AwaitStory(kind, at)
		Contains(s.T, story.Command, command)
		Contains(s.T, story.Sentence, story.Command)
		if story.Problem.Kind == admin.WorkerMissing {
			workers[story.Problem.Consumer] = start(story.Problem.Consumer)
		} else {
			s.Rondo(strings.TrimPrefix(story.Command, "rondo "))
		}
	}
	s.Supply(1, "100")
	// A row that is set aside stays in the outbox, which is how this one is held until its sender has stopped.
	s.SQL(fmt.Sprintf(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.retry_at = 'infinity'; RETURN NEW; END $$;
		CREATE TRIGGER hold BEFORE INSERT ON rondo_%s.rondo_outbox FOR EACH ROW WHEN (position('%c%s' IN NEW.headers) > 0) EXECUTE FUNCTION hold()`, h.from, len(kind), kind))
	_, cancels := h.then.(events.CancelOrder)
	if cancels {
		s.Rondo("pause order")
		s.Send(h.order, h.then)
		s.Rondo("resume order")
	} else if s.Send(h.order); h.then != nil {
		s.Await(StockLevel, "0 0 1")
		s.Send(h.then)
	}
	s.AwaitStory(kind, monitor.InOutbox)
	workers[h.from].Stop()
	s.SQL(`DROP FUNCTION hold CASCADE; UPDATE rondo_` + h.from + `.rondo_outbox SET retry_at = NULL`)
	s.Rondo("pause " + h.to)
	follow(monitor.InOutbox, h.from+"-worker")

	s.AwaitStory(kind, monitor.Unread)
	s.Rondo(fmt.Sprintf("offsets reset --consumer %s --topic %s --to-latest --skip-unread --execute", h.to, h.like.Kind().Topic))
	follow(monitor.Lost, "rondo reconcile")

	trouble.Store(new(consumers.RetryAfter(time.Hour, errors.New("busy"))))
	follow(monitor.Unread, "rondo resume")

	s.AwaitStory(kind, monitor.Parked)
	trouble.Store(new(consumers.Permanent(errors.New("broken"))))
	follow(monitor.Parked, "rondo order retry")

	s.AwaitStory(kind, monitor.DeadLettered)
	if cancels || strings.Contains(string(kind), "release") {
		s.Await(`SELECT status FROM orders`, "MANUAL_PENDING")
	}
	trouble.Store(nil)
	follow(monitor.DeadLettered, "rondo dlq redrive")

	s.Await(OrderStates, h.end)
	s.Drain()
	Contains(s.T, s.Explain("A").Sentence, "waits for nothing")
	s.Rondo("reconcile --older-than 0s")
}
