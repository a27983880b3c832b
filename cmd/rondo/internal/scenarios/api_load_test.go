package scenarios

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/testkit"
)

func wantTurnedAway(t *testing.T, answer crowdAnswer) {
	t.Helper()
	equal(t, "status of "+answer.body, answer.status, http.StatusServiceUnavailable)
	equal(t, "has Retry-After", answer.retryAfter != "", true)
}

func waitingCrowd(ctx context.Context, w *worker, size int, path string) *crowd {
	clients := &crowd{addr: w.addr}
	for range size {
		clients.ask(ctx, http.MethodGet, path, "")
	}
	return clients
}

func TestAPITurnsAwayClientsPastItsLimitOfWaiting(t *testing.T) {
	s := newShop(t)
	w := s.spawnAPI("RONDO_API_MAX_WAITING=5")
	a := newAPI(w)
	a.call(202, "POST", "/v1/orders", body(purchase("A", "rich")))

	clients := waitingCrowd(t.Context(), w, 8, "/v1/orders/A?wait=60s")
	for _, answer := range s.awaitAnswers(clients, 3) {
		wantTurnedAway(t, answer)
	}
	a.call(503, "GET", "/v1/orders/A?wait=60s", "")
	a.call(200, "GET", "/v1/orders/A", "")
	a.call(202, "POST", "/v1/orders", body(purchase("B", "rich")))

	s.send(captureOf(purchase("A", "rich")))
	for _, answer := range s.awaitAnswers(clients, 8)[3:] {
		contains(t, answer.body, `"status":"CONFIRMED"`)
	}
	a.call(200, "GET", "/v1/orders/B?wait=10ms", "")
}

func TestClientThatHangsUpGivesBackItsPlaceToWait(t *testing.T) {
	s := newShop(t)
	w := s.spawnAPI("RONDO_API_MAX_WAITING=2")
	newAPI(w).call(202, "POST", "/v1/orders", body(purchase("A", "rich")))
	patient, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	clients := waitingCrowd(patient, w, 3, "/v1/orders/A?wait=60s")
	wantTurnedAway(t, s.awaitAnswers(clients, 1)[0])

	hangUp()
	until(t, "room to wait", func() (bool, string) {
		response, answer := w.request(http.MethodGet, "/v1/orders/A?wait=10ms", "")
		return response.StatusCode == http.StatusOK, answer
	})
}

func TestAPITurnsAwayRequestsPastItsLimitOfQueued(t *testing.T) {
	const limit, requests = 5, 30
	s := newShop(t)
	// With so long a timeout, no request is refused for having waited.
	w := s.spawnAPI("RONDO_API_MAX_WAITING=5", "RONDO_HANDLER_TIMEOUT=1h")
	release := s.occupyAPI(w)
	clients := &crowd{addr: w.addr}
	for i := range requests {
		clients.place(t.Context(), strconv.Itoa(i))
	}
	for _, answer := range s.awaitAnswers(clients, requests-limit) {
		wantTurnedAway(t, answer)
	}

	release()
	accepted := countStatus(s.awaitAnswers(clients, requests), http.StatusAccepted)
	equal(t, "some were accepted", accepted > 0, true)
	s.want(`SELECT count(*) FROM orders WHERE order_id <> 'first'`, strconv.Itoa(accepted))
	newAPI(w).call(202, "POST", "/v1/orders", body(purchase("afterwards", "rich")))
}

func TestWaitingClientsCauseNoQueriesWhileTheyWait(t *testing.T) {
	const clients, idleWorkersShare = 100, 600
	s := newShop(t)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	t.Cleanup(proxy.Close)
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })
	var trips atomic.Int64
	proxy.DropReply.Store(new(func([]byte) bool {
		trips.Add(1)
		return false
	}))
	w := s.start("order")["order"]
	newAPI(w).call(202, "POST", "/v1/orders", body(purchase("A", "rich")))

	tripsToWait := func(wait string) int64 {
		before := trips.Load()
		answers := s.awaitAnswers(waitingCrowd(t.Context(), w, clients, "/v1/orders/A?wait="+wait), clients)
		equal(t, "answers after "+wait, countStatus(answers, http.StatusOK), clients)
		return trips.Load() - before
	}
	// Both read the order as they come and as they go.
	short, long := tripsToWait("200ms"), tripsToWait("5s")
	if long > 2*short+idleWorkersShare {
		t.Errorf("round trips to the database: %d for a short wait, %d for a long one", short, long)
	}
}

func TestWaitingClientHearsOfAnOrderThatAnotherCopyEnds(t *testing.T) {
	s := newShop(t)
	copies := []*worker{s.start("order")["order"], s.start("order")["order"]}
	newAPI(copies[0]).call(202, "POST", "/v1/orders", body(purchase("A", "rich")))
	copies[1].awaitReadiness("ok")
	var crowds []*crowd
	// Their patience ends before the wait does, so only news of the outcome can answer them.
	ctx, cancel := context.WithTimeout(t.Context(), 55*time.Second)
	defer cancel()
	for _, w := range copies {
		crowds = append(crowds, waitingCrowd(ctx, w, 1, "/v1/orders/A?wait=60s"))
	}
	letAPINotice()
	s.send(captureOf(purchase("A", "rich")))
	for _, clients := range crowds {
		contains(t, s.awaitAnswers(clients, 1)[0].body, `"status":"CONFIRMED"`)
	}
}

func TestRequestAbandonedWhileQueuedIsNeverCommitted(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HandlerTimeout = time.Hour })
	w := s.start("order")["order"]
	a := newAPI(w)
	release := s.occupyAPI(w)
	patient, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	client := &crowd{addr: w.addr}
	client.place(patient, "abandoned")
	letAPINotice()
	hangUp()
	letAPINotice()

	release()
	a.call(202, "POST", "/v1/orders", body(purchase("later", "rich")))
	s.want(`SELECT order_id FROM orders ORDER BY 1`, "first, later")
}

func TestPanicInOneRequestLeavesTheAPIWorking(t *testing.T) {
	s := newShop(t)
	w := s.start("order")["order"]
	newAPI(w).call(202, "POST", "/v1/orders", body(purchase("damaged", "rich")))
	s.send(captureOf(purchase("damaged", "rich")))
	s.await(orderStates, "CONFIRMED")
	// Pricing a return after this impossible one divides by zero.
	s.sql(`UPDATE orders SET returns = '[{"order_id": "damaged", "reference": "old", "status": "RETURNED",
		"lines": [{"sku": "never sold", "quantity": -1}]}]'`)

	clients := &crowd{addr: w.addr}
	clients.ask(t.Context(), http.MethodPost, "/v1/orders/damaged/returns",
		`{"reference": "new", "lines": [{"sku": "B-201", "quantity": 1}]}`)
	if answer := s.awaitAnswers(clients, 1)[0]; answer.status != 0 && answer.status < 500 {
		t.Fatalf("the damage no longer causes a panic, so find another: %v", answer)
	}
	clients.place(t.Context(), "healthy")
	equal(t, "the next request's status", s.awaitAnswers(clients, 2)[1].status, http.StatusAccepted)
}
