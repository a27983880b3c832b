//go:build long

package scenarios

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

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// shoppers place orders through the API until they are stopped, and cancel every third.
type shoppers struct {
	accepted atomic.Int64
	stop     func()
}

func (s *shop) startShoppers(api *worker) *shoppers {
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
				if response, _ := api.request(http.MethodPost, "/v1/orders", body(purchase(id, "rich"))); response.StatusCode != http.StatusAccepted {
					time.Sleep(20 * time.Millisecond) // as Retry-After asks, only sooner
				} else if crowd.accepted.Add(1); n%3 == 0 {
					api.request(http.MethodPost, "/v1/orders/"+id+"/cancel", `{"by": "ann"}`)
				}
			}
		})
	}
	return crowd
}

func (c *shoppers) awaitMore(t *testing.T, count int64) {
	target := c.accepted.Load() + count
	until(t, "more orders", func() (bool, string) { return c.accepted.Load() >= target, "" })
}

// wantBooksOfWhatWasPublished requires one outcome for each order that reached Kafka, and stock and money to match.
func (s *shop) wantBooksOfWhatWasPublished() {
	s.await(`SELECT count(*) FROM orders WHERE status NOT IN ('CONFIRMED', 'CANCELLED')`, "0")
	s.drain()
	told := map[events.Type]map[string]bool{}
	for _, record := range s.read(events.OrderEvents) {
		kind := must(events.Open(record)).Type
		if told[kind] == nil {
			told[kind] = map[string]bool{}
		}
		told[kind][string(record.Key)] = true
	}
	placed, confirmed, cancelled := told["rondo.order.placed"], told["rondo.order.confirmed"], told["rondo.order.cancelled"]
	for id := range placed {
		equal(s.T, id+" was announced as confirmed or else as cancelled", confirmed[id] != cancelled[id], true)
	}
	for _, record := range s.read(events.PaymentCommands) {
		if must(events.Open(record)).Type == "rondo.payment.refund" {
			equal(s.T, string(record.Key)+" was refunded and confirmed", confirmed[string(record.Key)], false)
		}
	}
	s.want(`SELECT count(*), count(*) FILTER (WHERE status = 'CONFIRMED') FROM orders`, fmt.Sprint(len(placed), len(confirmed)))
	s.want(stockLevel, fmt.Sprint(1_000_000-len(confirmed), 0, len(confirmed)))
	s.want(`SELECT balance FROM accounts`, strconv.Itoa(10_000_000_000-8000*len(confirmed)))
	s.rondo("reconcile")
}

func TestFailoverToAnAsynchronousStandbyHaltsUntilTheRecovery(t *testing.T) {
	var primary ownPostgres
	s := newShop(t, primary.use)
	dir := must(os.MkdirTemp("", "rondo"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	standby := must(primary.StartStandby(t.Context(), dir))
	t.Cleanup(standby.Crash)
	s.settings.URL = eitherServer(s.url, standby)
	workers := s.start()
	s.supply(1_000_000, "100000000")
	crowd := s.startShoppers(workers["order"])
	crowd.awaitMore(t, 100)

	s.await(`SELECT state FROM pg_stat_replication`, "streaming")
	standby.Stop()
	crowd.awaitMore(t, 200)
	s.rondo("account adjust --customer rich --currency GBP --amount 1 --ref up --reason test --by bob")
	s.rondo("account adjust --customer rich --currency GBP --amount -1 --ref down --reason test --by bob")
	primary.Crash()
	check(t, standby.Start(t.Context()))
	check(t, standby.Promote(t.Context()))
	s.url = standby.URL

	for name, w := range workers {
		w.awaitReadiness("rondo recover --consumer " + name)
	}
	s.rondo("recover")
	crowd.awaitMore(t, 100)
	crowd.stop()
	s.wantBooksOfWhatWasPublished()
	s.want(`SELECT actor, state FROM rondo_payment.rondo_decisions`, "bob taken, bob taken")
}

// eitherServer returns a URL that leads to whichever of two servers takes writes.
func eitherServer(primary string, standby *localstack.Postgres) string {
	return testkit.Rewrite(primary, func(u *url.URL) {
		u.Host += "," + must(url.Parse(standby.URL)).Host
		u.RawQuery += "&target_session_attrs=read-write"
	})
}

func TestPlainCrashUnderTrafficHaltsNothing(t *testing.T) {
	var server ownPostgres
	s := newShop(t, server.use)
	workers := s.start()
	s.supply(1_000_000, "100000000")
	crowd := s.startShoppers(workers["order"])
	for range 3 {
		crowd.awaitMore(t, 100)
		server.Crash()
		check(t, server.Start(t.Context()))
	}
	crowd.awaitMore(t, 100)
	crowd.stop()
	s.wantBooksOfWhatWasPublished()
}
