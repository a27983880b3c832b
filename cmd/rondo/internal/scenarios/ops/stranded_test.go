//go:build long

package ops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// stranding is a shop in which the message of one hop can be stopped.
type stranding struct {
	*Shop
	hop
	builders map[string]func() consumers.Consumer
	workers  map[string]*Worker
	// trouble is what the reader's handler makes of that message.
	trouble atomic.Pointer[error]
}

// stepHops are those of a route with the step fraud, and userHop is that into a user's consumer.
func stepHops() []hop {
	paid, poor := Place("A", "rich"), Place("A", "poor")
	return []hop{
		{like: events.StockReserved{}, from: "inventory", to: "fraud", order: paid, end: "CONFIRMED"},
		{like: events.StepSucceeded{}, from: "fraud", to: "payment", order: paid, end: "CONFIRMED"},
		{like: events.UndoStep{}, from: "order", to: "fraud", order: poor, end: "CANCELLED payment_declined"},
		{like: events.StepUndone{}, from: "fraud", to: "order", order: poor, end: "CANCELLED payment_declined"},
	}
}

func userHop() hop {
	return hop{like: events.OrderConfirmed{}, from: "order", to: "tally", order: Place("A", "rich"), end: "CONFIRMED"}
}

func confirmationTally() consumers.Consumer {
	c := Tally(nil)
	c.Handlers = []consumers.Handler{
		consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, o events.OrderConfirmed) error {
			_, err := tx.Exec(ctx, `INSERT INTO effects (about) VALUES ($1)`, o.Key())
			return err
		}),
	}
	return c
}

func newStranding(t *testing.T, h hop) *stranding {
	hasStep := h.from == "fraud" || h.to == "fraud"
	changes := []func(*Shop){OnePartition, StallsSoon}
	if hasStep {
		changes = append(changes, OnRoute("inventory,fraud,payment"))
	}
	s := &stranding{Shop: NewShop(t, changes...), hop: h, workers: map[string]*Worker{}}
	s.builders = map[string]func() consumers.Consumer{}
	for _, name := range Participants {
		s.builders[name] = func() consumers.Consumer { return s.Consumer(name) }
	}
	if hasStep {
		server := endpoint.Start(ApproveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{} })
		t.Cleanup(server.Close)
		s.builders["fraud"] = func() consumers.Consumer {
			return step.New(&step.Settings{
				RouteSetting: s.Order.RouteSetting, Name: "fraud", URL: server.URL, Secret: endpoint.Secret,
			})
		}
	}
	if h.to == "tally" {
		s.builders["tally"] = confirmationTally
	}
	for name, build := range s.builders {
		Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, build()))
		s.launch(name)
	}
	s.Supply(1, "100")
	return s
}

func (s *stranding) launch(name string) {
	c := s.builders[name]()
	if c.Configure != nil { // a step has its handlers only afterwards
		c.Configure(&c)
		c.Configure = nil
	}
	for i := range c.Handlers {
		handle := TakeHandle(&c.Handlers[i])
		c.Handlers[i].Handle = func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
			for _, m := range messages {
				if err := s.trouble.Load(); err != nil && name == s.to && m.Type == s.like.Kind().Type {
					return *err
				}
			}
			return handle(ctx, tx, messages)
		}
	}
	s.workers[name] = s.RunWorker(c)
}

// bringToOutbox has the order come as far as the hop's message, which stays in its sender's outbox until it is let go.
func (s *stranding) bringToOutbox() (letGo func()) {
	kind := s.like.Kind().Type
	s.SQL(fmt.Sprintf(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.retry_at = 'infinity'; RETURN NEW; END $$;
		CREATE TRIGGER hold BEFORE INSERT ON rondo_%s.rondo_outbox FOR EACH ROW
		WHEN (position('%c%s' IN NEW.headers) > 0) EXECUTE FUNCTION hold()`, s.from, len(kind), kind))
	switch s.then.(type) {
	case nil:
		s.Send(s.order)
	case events.CancelOrder:
		s.Rondo("pause order")
		s.Send(s.order, s.then)
		s.Rondo("resume order")
	default:
		s.Send(s.order)
		s.Await(StockLevel, "0 0 1")
		s.Send(s.then)
	}
	s.Await(`SELECT count(*) FROM rondo_`+s.from+`.rondo_outbox WHERE retry_at IS NOT NULL`, "1")
	return func() {
		s.SQL(`DROP FUNCTION hold CASCADE; UPDATE rondo_` + s.from + `.rondo_outbox SET retry_at = NULL`)
	}
}

// named waits until status and explain both name a problem, and returns that of status.
func (s *stranding) named(kind admin.ProblemKind, consumer string) admin.Problem {
	s.Helper()
	p := s.AwaitProblem(kind, consumer)
	awaitKeyProblem(s.Shop, "A", kind, consumer)
	return p
}

func (s *stranding) wantEnd() {
	s.Helper()
	s.Await(OrderStates, s.end)
	if s.to == "tally" {
		s.Await(EffectCount, "1")
	}
	s.AwaitNoProblem()
}

func eachStranding(t *testing.T, all []hop, test func(*stranding)) {
	t.Parallel()
	for _, h := range all {
		t.Run(fmt.Sprint(h.like.Kind().Type, " to ", h.to), func(t *testing.T) { test(newStranding(t, h)) })
	}
}

// Each remedy moves the message on, and into the next obstacle.
func TestStatusNamesAnOrderStrandedAtEveryHop(t *testing.T) {
	eachStranding(t, append(append(hops(), stepHops()...), userHop()), func(s *stranding) {
		letGo := s.bringToOutbox()
		s.named(admin.OutboxUnsent, s.from)

		s.workers[s.from].Stop()
		letGo()
		s.Rondo("pause " + s.to)
		remedy := s.named(admin.WorkerMissing, s.from).Remedy
		if s.from == "fraud" {
			Contains(s.T, remedy.Advice, "start step-worker with RONDO_STEP_NAME=fraud")
		} else {
			Equal(s.T, "the program to start", remedy.Program, s.from+"-worker")
		}
		s.launch(s.from)

		paused := s.named(admin.ConsumerPaused, s.to)
		s.HoldLock(`SELECT FROM rondo_` + s.to + `.rondo_checkpoints FOR UPDATE`)
		s.trouble.Store(new(consumers.RetryAfter(time.Hour, errors.New("busy"))))
		followAdvice(s.Shop, paused)

		blocked := s.named(admin.LockHeld, s.to)
		followAdvice(s.Shop, blocked)

		parked := s.named(admin.MessageParked, s.to)
		s.trouble.Store(new(consumers.Permanent(errors.New("broken"))))
		followAdvice(s.Shop, parked)

		followAdvice(s.Shop, s.AwaitProblem(admin.LettersPending, s.to)) // which only lists them
		s.trouble.Store(nil)
		followAdvice(s.Shop, awaitKeyProblem(s.Shop, "A", admin.LettersPending, s.to))
		s.wantEnd()
	})
}

// These causes stop a whole consumer, so one hop into each sort of consumer will do.
func TestStatusNamesAConsumerThatIsCutOffOrCannotWrite(t *testing.T) {
	eachStranding(t, []hop{hops()[1], stepHops()[0], userHop()}, func(s *stranding) {
		letGo := s.bringToOutbox()
		s.workers[s.to].Stop()
		brokers := s.Settings.Brokers
		s.Settings.Brokers = []string{nowhere()}
		s.launch(s.to)
		s.Settings.Brokers = brokers
		letGo()
		Contains(s.T, s.named(admin.BrokersRefused, s.to).Cause, "connection refused")
		awaitStallMetric(s.workers[s.to], admin.BrokersRefused)

		s.Rondo("pause " + s.to)
		s.workers[s.to].Stop()
		s.launch(s.to)
		s.Await(`SELECT count(*) FROM rondo_`+s.to+`.rondo_workers WHERE NOT stopped`, "1")
		awaitKeyProblem(s.Shop, "A", admin.ConsumerPaused, s.to)
		// The pause ends in the instant in which every session is ended. The heartbeat is aged, to spare the wait.
		s.SQL(fmt.Sprintf(`ALTER DATABASE %s SET default_transaction_read_only = on; COMMIT;
			SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid();
			UPDATE rondo_%[2]s.rondo_consumer SET paused_at = NULL;
			UPDATE rondo_%[2]s.rondo_workers SET seen_at = seen_at - interval '1 minute'`, s.Settings.TopicPrefix, s.to))
		readOnly := s.named(admin.DatabaseReadOnly, s.to)
		Contains(s.T, s.RondoFails(1, "status"), s.to+" can commit nothing", "database "+s.Settings.TopicPrefix)
		awaitStallMetric(s.workers[s.to], admin.DatabaseReadOnly)
		followAdvice(s.Shop, readOnly)
		s.wantEnd()
	})
}

// A message that was skipped or given up is in no queue, and its consumer looks idle and well.
func TestStatusNamesAnOrderWhoseMessageIsGone(t *testing.T) {
	placed, released, returned, undo := hops()[0], hops()[9], hops()[11], stepHops()[2]
	eachStranding(t, []hop{placed, released, returned, stepHops()[0], undo}, func(s *stranding) {
		letGo := s.bringToOutbox()
		s.Rondo("pause " + s.to)
		letGo()
		s.Await(`SELECT count(*) FROM rondo_`+s.from+`.rondo_outbox`, "0")
		awaitKeyProblem(s.Shop, "A", admin.ConsumerPaused, s.to)
		s.Rondo(fmt.Sprintf("offsets reset --consumer %s --topic %s --to-latest --skip-unread --execute", s.to, s.like.Kind().Topic))
		s.Rondo("resume " + s.to)

		lost := s.AwaitProblem(admin.MessageLost, s.to)
		Contains(s.T, lost.Cause, "Order A waits for "+admin.ShortType(s.like.Kind().Type))
		if s.then == nil && s.end != "CONFIRMED" { // a compensation that dies is MANUAL_PENDING, and needs no tracing
			followAdvice(s.Shop, lost)
			s.wantEnd()
			return
		}
		s.trouble.Store(new(consumers.Permanent(errors.New("broken"))))
		followAdvice(s.Shop, lost)
		s.AwaitProblem(admin.LettersPending, s.to)
		s.Rondo("dlq abandon --all --execute --reason mistake")
		s.trouble.Store(nil)
		followAdvice(s.Shop, s.AwaitProblem(admin.LetterAbandoned, s.to))
		s.wantEnd()
	})
}
