//go:build long

package scenarios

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
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestExplainFindsAnOrderStrandedAtEveryHop(t *testing.T) {
	t.Parallel()
	for _, h := range hops() {
		t.Run(string(h.like.Kind().Type), func(t *testing.T) { strand(newShop(t, onePartition), h) })
	}
}

// strand takes one message through every place where it can stop. Each time, the command that explain suggests must move it on.
func strand(s *shop, h hop) {
	kind := h.like.Kind().Type
	var trouble atomic.Pointer[error]
	start := func(name string) *worker {
		return s.run(s.faulty(name, func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if err := trouble.Load(); err != nil && name == h.to && m.Type == kind {
				return *err
			}
			return nil
		}))
	}
	workers := map[string]*worker{"order": start("order"), "inventory": start("inventory"), "payment": start("payment")}
	follow := func(at monitor.Place, command string) {
		s.Helper()
		story := s.awaitStory(kind, at)
		contains(s.T, story.Command, command)
		contains(s.T, story.Sentence, story.Command)
		if story.Problem.Kind == admin.WorkerMissing {
			workers[story.Problem.Consumer] = start(story.Problem.Consumer)
		} else {
			s.rondo(strings.TrimPrefix(story.Command, "rondo "))
		}
	}
	s.supply(1, "100")
	// A row that is set aside stays in the outbox, which is how this one is held until its sender has stopped.
	s.sql(fmt.Sprintf(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.retry_at = 'infinity'; RETURN NEW; END $$;
		CREATE TRIGGER hold BEFORE INSERT ON rondo_%s.rondo_outbox FOR EACH ROW WHEN (position('%c%s' IN NEW.headers) > 0) EXECUTE FUNCTION hold()`, h.from, len(kind), kind))
	_, cancels := h.then.(events.CancelOrder)
	if cancels {
		s.rondo("pause order")
		s.send(h.order, h.then)
		s.rondo("resume order")
	} else if s.send(h.order); h.then != nil {
		s.await(stockLevel, "0 0 1")
		s.send(h.then)
	}
	s.awaitStory(kind, monitor.InOutbox)
	workers[h.from].stop()
	s.sql(`DROP FUNCTION hold CASCADE; UPDATE rondo_` + h.from + `.rondo_outbox SET retry_at = NULL`)
	s.rondo("pause " + h.to)
	follow(monitor.InOutbox, h.from+"-worker")

	s.awaitStory(kind, monitor.Unread)
	s.rondo(fmt.Sprintf("offsets reset --consumer %s --topic %s --to-latest --skip-unread --execute", h.to, h.like.Kind().Topic))
	follow(monitor.Lost, "rondo reconcile")

	trouble.Store(new(consumers.RetryAfter(time.Hour, errors.New("busy"))))
	follow(monitor.Unread, "rondo resume")

	s.awaitStory(kind, monitor.Parked)
	trouble.Store(new(consumers.Permanent(errors.New("broken"))))
	follow(monitor.Parked, "rondo order retry")

	s.awaitStory(kind, monitor.DeadLettered)
	if cancels || strings.Contains(string(kind), "release") {
		s.await(`SELECT status FROM orders`, "MANUAL_PENDING")
	}
	trouble.Store(nil)
	follow(monitor.DeadLettered, "rondo dlq redrive")

	s.await(orderStates, h.end)
	s.drain()
	contains(s.T, s.explain("A").Sentence, "waits for nothing")
	s.rondo("reconcile --older-than 0s")
}
