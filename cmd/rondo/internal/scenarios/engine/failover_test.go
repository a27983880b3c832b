//go:build long

package engine

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// shoppers place orders through the API until they are stopped, and cancel every third.
type shoppers struct {
	accepted atomic.Int64
	stop     func()
}

func startShoppers(s *Shop, api *Worker) *shoppers {
	var stopping atomic.Bool
	var all sync.WaitGroup
	var numbers atomic.Int64
	crowd := &shoppers{stop: sync.OnceFunc(func() { stopping.Store(true); all.Wait() })}
	s.Cleanup(crowd.stop)
	for range 4 {
		all.Go(func() {
			for !stopping.Load() {
				n := numbers.Add(1)
				id := fmt.Sprint("o-", n)
				if response, _ := api.Request(http.MethodPost, "/v1/orders", Body(Purchase(id, "rich"))); response.StatusCode != http.StatusAccepted {
					time.Sleep(20 * time.Millisecond) // as Retry-After asks, only sooner
				} else if crowd.accepted.Add(1); n%3 == 0 {
					api.Request(http.MethodPost, "/v1/orders/"+id+"/cancel", `{"by": "ann"}`)
				}
			}
		})
	}
	return crowd
}

func (c *shoppers) awaitMore(t *testing.T, count int64) {
	target := c.accepted.Load() + count
	Until(t, "more orders", func() (bool, string) { return c.accepted.Load() >= target, "" })
}

// wantBooksOfWhatWasPublished requires one outcome for each order that reached Kafka, and stock and money to match.
func wantBooksOfWhatWasPublished(s *Shop) {
	s.Await(`SELECT count(*) FROM orders WHERE status NOT IN ('CONFIRMED', 'CANCELLED')`, "0")
	s.Drain()
	told := map[events.Type]map[string]bool{}
	for _, record := range s.Read(events.OrderEvents) {
		kind := Must(events.Open(record)).Type
		if told[kind] == nil {
			told[kind] = map[string]bool{}
		}
		told[kind][string(record.Key)] = true
	}
	placed, confirmed, cancelled := told["rondo.order.placed"], told["rondo.order.confirmed"], told["rondo.order.cancelled"]
	for id := range placed {
		Equal(s.T, id+" was announced as confirmed or else as cancelled", confirmed[id] != cancelled[id], true)
	}
	for _, record := range s.Read(events.PaymentCommands) {
		if Must(events.Open(record)).Type == "rondo.payment.refund" {
			Equal(s.T, string(record.Key)+" was refunded and confirmed", confirmed[string(record.Key)], false)
		}
	}
	s.Want(`SELECT count(*), count(*) FILTER (WHERE status = 'CONFIRMED') FROM orders`, fmt.Sprint(len(placed), len(confirmed)))
	s.Want(StockLevel, fmt.Sprint(1_000_000-len(confirmed), 0, len(confirmed)))
	s.Want(`SELECT balance FROM accounts`, strconv.Itoa(10_000_000_000-8000*len(confirmed)))
	s.Rondo("reconcile")
}

func TestFailoverToAnAsynchronousStandbyHaltsUntilTheRecovery(t *testing.T) {
	var primary ownPostgres
	s := NewShop(t, primary.use)
	dir := Must(os.MkdirTemp("", "rondo"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	standby := Must(primary.StartStandby(t.Context(), dir))
	t.Cleanup(standby.Crash)
	s.Settings.URL = eitherServer(s.URL, standby)
	workers := s.Start()
	s.Supply(1_000_000, "100000000")
	crowd := startShoppers(s, workers["order"])
	crowd.awaitMore(t, 100)

	s.Await(`SELECT state FROM pg_stat_replication`, "streaming")
	standby.Stop()
	crowd.awaitMore(t, 200)
	s.Rondo("account adjust --customer rich --currency GBP --amount 1 --ref up --reason test --by bob")
	s.Rondo("account adjust --customer rich --currency GBP --amount -1 --ref down --reason test --by bob")
	primary.Crash()
	Check(t, standby.Start(t.Context()))
	Check(t, standby.Promote(t.Context()))
	s.URL = standby.URL

	for name, w := range workers {
		w.AwaitReadiness("rondo recover --consumer " + name)
	}
	s.Rondo("recover")
	crowd.awaitMore(t, 100)
	crowd.stop()
	wantBooksOfWhatWasPublished(s)
	s.Want(`SELECT actor, state FROM rondo_payment.rondo_decisions`, "bob taken, bob taken")
}

// eitherServer returns a URL that leads to whichever of two servers takes writes.
func eitherServer(primary string, standby *localstack.Postgres) string {
	return testkit.Rewrite(primary, func(u *url.URL) {
		u.Host += "," + Must(url.Parse(standby.URL)).Host
		u.RawQuery += "&target_session_attrs=read-write"
	})
}

func TestPlainCrashUnderTrafficHaltsNothing(t *testing.T) {
	var server ownPostgres
	s := NewShop(t, server.use)
	workers := s.Start()
	s.Supply(1_000_000, "100000000")
	crowd := startShoppers(s, workers["order"])
	for range 3 {
		crowd.awaitMore(t, 100)
		server.Crash()
		Check(t, server.Start(t.Context()))
	}
	crowd.awaitMore(t, 100)
	crowd.stop()
	wantBooksOfWhatWasPublished(s)
}
