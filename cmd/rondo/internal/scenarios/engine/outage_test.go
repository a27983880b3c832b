package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// ownPostgres is a server that one test may stop.
type ownPostgres struct{ *localstack.Postgres }

func (p *ownPostgres) use(s *Shop) {
	dir := Must(os.MkdirTemp("", "rondo")) // the test's own directory is closed to the user that runs PostgreSQL
	p.Postgres = Must(localstack.StartPostgres(s.Context(), dir, 0, "fsync=off"))
	s.URL, s.Settings.URL = p.URL, p.URL
	s.Cleanup(func() {
		p.Stop()
		os.RemoveAll(dir)
	})
}

func groupOffsets(s *Shop, consumer string) (sum int64) {
	for _, offset := range Must(s.Admin().FetchOffsets(s.Context(), s.Settings.Group(consumer))).Sorted() {
		sum += offset.At
	}
	return sum
}

func TestDatabaseOutageSpendsNothing(t *testing.T) {
	var postgres ownPostgres
	s := NewShop(t, postgres.use, func(s *Shop) { s.Settings.Attempts = 1 })
	var crashed atomic.Bool
	w := s.RunWorker(Tally(func(context.Context, Note) error {
		if !crashed.Swap(true) {
			postgres.Crash() // in the middle of the only attempt
		}
		return nil
	}))
	w.AwaitReadiness("ok")
	s.Send(Notes(20, "n")...)
	w.AwaitReadiness("consumer:")
	w.AwaitReadiness("database:")
	Equal(t, "liveness", w.Get("/healthz"), "ok\n")
	w.Stop() // commits whatever it thinks is done
	Equal(t, "committed offsets", groupOffsets(s, "tally"), 0)

	w = s.RunWorker(Tally(nil))
	w.AwaitReadiness("connection refused")
	Check(t, postgres.Start(t.Context()))
	s.Await(EffectCount, "20")
	s.Want(LetterCount, "0")
	w.AwaitReadiness("ok")
}

func TestLostReplyToCommitHasOneEffect(t *testing.T) {
	s := NewShop(t)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	t.Cleanup(proxy.Close)
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })
	var armed, healed atomic.Bool
	proxy.DropReply.Store(new(func(sent []byte) bool {
		return bytes.Contains(sent, []byte("commit\x00")) && armed.Load() && !healed.Load()
	}))
	var calls atomic.Int32
	w := s.RunWorker(Tally(func(context.Context, Note) error {
		calls.Add(1)
		armed.Store(true) // every commit now goes unanswered
		return nil
	}))
	s.Send(Note{About: "a", Text: "once"})
	s.Await(Effects, "once")
	w.AwaitReadiness("consumer:")
	healed.Store(true)
	w.AwaitCount("duplicate", 1)
	s.Want(Effects, "once")
	Equal(t, "handler calls", calls.Load(), 1)
}

func TestWorkerWaitsForWhatIsMissing(t *testing.T) {
	var broker OwnBroker
	s := BareShop(t, broker.Use)
	broker.Close()
	name := s.Settings.TopicPrefix + "_later"
	s.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = name })
	s.Settings.URL = s.URL
	w := s.RunWorker(Tally(nil))
	w.AwaitReadiness(`database "` + name + `" does not exist`)
	Must(testkit.NewDatabase(t.Context(), ServerURL, name))
	w.AwaitReadiness("run `rondo migrate`")
	if _, err := consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil)); err == nil {
		t.Fatal("migrate found a stopped broker")
	}
	w.AwaitReadiness("consumer: kafka: dial tcp " + s.Settings.Brokers[0])
	broker.Start()
	w.AwaitReadiness("topic " + s.Topic("tally.commit-markers") + " does not exist")
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil)))
	s.Send(Note{About: "a", Text: "at last"})
	s.Await(Effects, "at last")
	w.AwaitReadiness("ok")
}

func TestRelayThatStartsInAnOutageWaits(t *testing.T) {
	var postgres ownPostgres
	var broker OwnBroker
	s := BareShop(t, postgres.use, broker.Use)
	postgres.Crash()
	broker.Close()
	relay := Must(s.Deployment().Serve(t.Context(), "relay", "--name", "bank", "--publishes", "bank.deposits"))
	defer relay.End(syscall.SIGTERM)
	awaitNote := func(cause string) {
		Check(t, testkit.Until(t.Context(), *Patience, "the relay to say "+cause, func() (bool, error) {
			said, err := os.ReadFile(relay.Log)
			return regexp.MustCompile("waiting to start: .*" + cause).Match(said), err
		}))
	}
	awaitNote("failed to connect")
	Check(t, postgres.Start(t.Context()))
	awaitNote("kafka: ")
	broker.Start()
	Check(t, relay.Ready(t.Context()))
}

func TestFrozenHolderOfAHotSKULetsGo(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "payment")
	frozen := s.Spawn("inventory")
	s.Supply(50, "100000")

	// The copy freezes while it holds the SKU's row.
	s.Obstruct("UPDATE ON stock", WaitAtBarrier)
	openBarrier := s.HoldLock(CloseBarrier)
	s.PlaceMany(1, 1, 1000)
	s.Await(HeldAtBarrier, "t")
	Check(t, frozen.Process.Signal(syscall.SIGSTOP))
	openBarrier()

	s.Start("inventory")
	s.PlaceMany(2, 19, 1000)
	s.Await(StockLevel, "30 0 20")
	Check(t, frozen.Process.Signal(syscall.SIGCONT))
	Check(t, frozen.Ready(t.Context()))
	s.PlaceMany(21, 10, 1000)
	s.Await(StockLevel, "20 0 30")
	s.Want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
}

func TestSIGTERMDrainsAndExits(t *testing.T) {
	s := NewShop(t)
	s.Start("inventory", "payment")
	s.Supply(5000, "1000000")
	first := s.Spawn("order", "RONDO_BATCH_SIZE=10")
	s.PlaceMany(0, 2000, 5)
	s.Await(`SELECT count(*) > 0 FROM orders`, "t")
	first.End(syscall.SIGTERM)
	Equal(t, "exit code", first.ProcessState.ExitCode(), 0)
	s.Want(`SELECT count(*) FROM rondo_order.rondo_outbox`, "0")
	s.Want(`SELECT sum(next) FROM rondo_order.rondo_checkpoints`, fmt.Sprint(groupOffsets(s, "order")))
	s.Spawn("order")
	s.Await(StockLevel, "3400 0 1600")
}

func TestStalledHandlerFailsLiveness(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HandlerTimeout = 100 * time.Millisecond })
	wake := make(chan bool)
	w := s.RunWorker(Tally(func(context.Context, Note) error { <-wake; return nil }))
	defer close(wake)
	s.Send(Note{About: "a", Text: "deaf to its context"})
	Until(t, "/healthz to fail", func() (bool, string) {
		response, body := w.Request("GET", "/healthz", "")
		return response.StatusCode == 503 && strings.Contains(body, "stalled"), body
	})
}

func TestMissingTableIsAnOutage(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts = 1 })
	s.SQL(`ALTER TABLE effects RENAME TO away`)
	w := s.RunWorker(Tally(nil))
	s.Send(Note{About: "a", Text: "waits"})
	w.AwaitReadiness(`"effects" does not exist`)
	s.SQL(`ALTER TABLE away RENAME TO effects`)
	s.Await(Effects, "waits")
	Equal(t, "dead letters", len(s.Read(events.DeadLetters)), 0)
}

func TestMissingTableOfOneTypeHoldsUpNoOther(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts = 1 })
	s.Start()
	s.Supply(5, "1000")
	s.SQL(`ALTER TABLE stock_movements RENAME TO away`)
	second := Delivery(10)
	second.Reference = "second"
	s.Send(second, Place("A", "rich"))
	s.Await(StockLevel, "4 0 1")
	s.SQL(`ALTER TABLE away RENAME TO stock_movements`)
	s.Await(StockLevel, "14 0 1")
	s.Want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
}
