package scenarios

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// ownPostgres is a server that one test may stop.
type ownPostgres struct{ *localstack.Postgres }

func (p *ownPostgres) use(s *shop) {
	dir := must(os.MkdirTemp("", "rondo")) // the test's own directory is closed to the user that runs PostgreSQL
	p.Postgres = must(localstack.StartPostgres(s.Context(), dir, 0, "fsync=off"))
	s.url, s.settings.URL = p.URL, p.URL
	s.Cleanup(func() {
		p.Stop()
		os.RemoveAll(dir)
	})
}

func (s *shop) groupOffsets(consumer string) (sum int64) {
	for _, offset := range must(s.admin().FetchOffsets(s.Context(), s.settings.Group(consumer))).Sorted() {
		sum += offset.At
	}
	return sum
}

func TestDatabaseOutageSpendsNothing(t *testing.T) {
	var postgres ownPostgres
	s := newShop(t, postgres.use, func(s *shop) { s.settings.Attempts = 1 })
	var crashed atomic.Bool
	w := s.run(tally(func(context.Context, note) error {
		if !crashed.Swap(true) {
			postgres.Crash() // in the middle of the only attempt
		}
		return nil
	}))
	w.awaitReadiness("ok")
	s.send(notes(20, "n")...)
	w.awaitReadiness("consumer:")
	w.awaitReadiness("database:")
	equal(t, "liveness", w.get("/healthz"), "ok\n")
	w.stop() // commits whatever it thinks is done
	equal(t, "committed offsets", s.groupOffsets("tally"), 0)

	w = s.run(tally(nil))
	w.awaitReadiness("connection refused")
	check(t, postgres.Start(t.Context()))
	s.await(effectCount, "20")
	s.want(letterCount, "0")
	w.awaitReadiness("ok")
}

func TestLostReplyToCommitHasOneEffect(t *testing.T) {
	s := newShop(t)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	t.Cleanup(proxy.Close)
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })
	var armed, healed atomic.Bool
	proxy.DropReply.Store(new(func(sent []byte) bool {
		return bytes.Contains(sent, []byte("commit\x00")) && armed.Load() && !healed.Load()
	}))
	var calls atomic.Int32
	w := s.run(tally(func(context.Context, note) error {
		calls.Add(1)
		armed.Store(true) // every commit now goes unanswered
		return nil
	}))
	s.send(note{"a", "once"})
	s.await(effects, "once")
	w.awaitReadiness("consumer:")
	healed.Store(true)
	w.awaitCount("duplicate", 1)
	s.want(effects, "once")
	equal(t, "handler calls", calls.Load(), 1)
}

func TestWorkerWaitsForWhatIsMissing(t *testing.T) {
	var broker ownBroker
	s := bareShop(t, broker.use)
	broker.Close()
	name := s.settings.TopicPrefix + "_later"
	s.url = testkit.Rewrite(s.url, func(u *url.URL) { u.Path = name })
	s.settings.URL = s.url
	w := s.run(tally(nil))
	w.awaitReadiness(`database "` + name + `" does not exist`)
	must(testkit.NewDatabase(t.Context(), serverURL, name))
	w.awaitReadiness("run `rondo migrate`")
	if _, err := consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil)); err == nil {
		t.Fatal("migrate found a stopped broker")
	}
	w.awaitReadiness("consumer: kafka: dial tcp " + s.settings.Brokers[0])
	broker.start()
	w.awaitReadiness("topic " + s.topic("tally.commit-markers") + " does not exist")
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil)))
	s.send(note{"a", "at last"})
	s.await(effects, "at last")
	w.awaitReadiness("ok")
}

func TestFrozenHolderOfAHotSKULetsGo(t *testing.T) {
	s := newShop(t)
	s.start("order", "payment")
	frozen := s.spawn("inventory")
	s.supply(50, "100000")

	// The copy freezes while it holds the SKU's row.
	s.obstruct("UPDATE ON stock", waitAtBarrier)
	openBarrier := s.holdLock(closeBarrier)
	s.placeMany(1, 1, 1000)
	s.await(heldAtBarrier, "t")
	check(t, frozen.Process.Signal(syscall.SIGSTOP))
	openBarrier()

	s.start("inventory")
	s.placeMany(2, 19, 1000)
	s.await(stockLevel, "30 0 20")
	check(t, frozen.Process.Signal(syscall.SIGCONT))
	check(t, frozen.Ready(t.Context()))
	s.placeMany(21, 10, 1000)
	s.await(stockLevel, "20 0 30")
	s.want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
}

func TestSIGTERMDrainsAndExits(t *testing.T) {
	s := newShop(t)
	s.start("inventory", "payment")
	s.supply(5000, "1000000")
	first := s.spawn("order", "RONDO_BATCH_SIZE=10")
	s.placeMany(0, 2000, 5)
	s.await(`SELECT count(*) > 0 FROM orders`, "t")
	first.End(syscall.SIGTERM)
	equal(t, "exit code", first.ProcessState.ExitCode(), 0)
	s.want(`SELECT count(*) FROM rondo_order.rondo_outbox`, "0")
	s.want(`SELECT sum(next) FROM rondo_order.rondo_checkpoints`, fmt.Sprint(s.groupOffsets("order")))
	s.spawn("order")
	s.await(stockLevel, "3400 0 1600")
}

func TestStalledHandlerFailsLiveness(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HandlerTimeout = 100 * time.Millisecond })
	wake := make(chan bool)
	w := s.run(tally(func(context.Context, note) error { <-wake; return nil }))
	defer close(wake)
	s.send(note{"a", "deaf to its context"})
	until(t, "/healthz to fail", func() (bool, string) {
		response, body := w.request("GET", "/healthz", "")
		return response.StatusCode == 503 && strings.Contains(body, "stalled"), body
	})
}

func TestMissingTableIsAnOutage(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts = 1 })
	s.sql(`ALTER TABLE effects RENAME TO away`)
	w := s.run(tally(nil))
	s.send(note{"a", "waits"})
	w.awaitReadiness(`"effects" does not exist`)
	s.sql(`ALTER TABLE away RENAME TO effects`)
	s.await(effects, "waits")
	equal(t, "dead letters", len(s.read(events.DeadLetters)), 0)
}

func TestMissingTableOfOneTypeHoldsUpNoOther(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts = 1 })
	s.start()
	s.supply(5, "1000")
	s.sql(`ALTER TABLE stock_movements RENAME TO away`)
	second := delivery(10)
	second.Reference = "second"
	s.send(second, place("A", "rich"))
	s.await(stockLevel, "4 0 1")
	s.sql(`ALTER TABLE away RENAME TO stock_movements`)
	s.await(stockLevel, "14 0 1")
	s.want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
}
