package saga

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

func wantTurnedAway(t *testing.T, answer CrowdAnswer) {
	t.Helper()
	Equal(t, "status of "+answer.Body, answer.Status, http.StatusServiceUnavailable)
	Equal(t, "has Retry-After", answer.RetryAfter != "", true)
}

func waitingCrowd(ctx context.Context, w *Worker, size int, path string) *Crowd {
	clients := &Crowd{Addr: w.Addr}
	for range size {
		clients.Ask(ctx, http.MethodGet, path, "")
	}
	return clients
}

func TestAPITurnsAwayClientsPastItsLimitOfWaiting(t *testing.T) {
	s := NewShop(t)
	w := spawnAPI(s, "RONDO_API_MAX_WAITING=5")
	a := NewAPI(w)
	a.Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))

	clients := waitingCrowd(t.Context(), w, 8, "/v1/orders/A?wait=60s")
	for _, answer := range s.AwaitAnswers(clients, 3) {
		wantTurnedAway(t, answer)
	}
	a.Call(503, "GET", "/v1/orders/A?wait=60s", "")
	a.Call(200, "GET", "/v1/orders/A", "")
	a.Call(202, "POST", "/v1/orders", Body(Purchase("B", "rich")))

	s.Send(CaptureOf(Purchase("A", "rich")))
	for _, answer := range s.AwaitAnswers(clients, 8)[3:] {
		Contains(t, answer.Body, `"status":"CONFIRMED"`)
	}
	a.Call(200, "GET", "/v1/orders/B?wait=10ms", "")
}

func TestClientThatHangsUpGivesBackItsPlaceToWait(t *testing.T) {
	s := NewShop(t)
	w := spawnAPI(s, "RONDO_API_MAX_WAITING=2")
	NewAPI(w).Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))
	patient, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	clients := waitingCrowd(patient, w, 3, "/v1/orders/A?wait=60s")
	wantTurnedAway(t, s.AwaitAnswers(clients, 1)[0])

	hangUp()
	Until(t, "room to wait", func() (bool, string) {
		response, answer := w.Request(http.MethodGet, "/v1/orders/A?wait=10ms", "")
		return response.StatusCode == http.StatusOK, answer
	})
}

func TestAPITurnsAwayRequestsPastItsLimitOfQueued(t *testing.T) {
	const limit, requests = 5, 30
	s := NewShop(t)
	// With so long a timeout, no request is refused for having waited.
	w := spawnAPI(s, "RONDO_API_MAX_WAITING=5", "RONDO_HANDLER_TIMEOUT=1h")
	release := s.OccupyAPI(w)
	clients := &Crowd{Addr: w.Addr}
	for i := range requests {
		clients.Place(t.Context(), strconv.Itoa(i))
	}
	for _, answer := range s.AwaitAnswers(clients, requests-limit) {
		wantTurnedAway(t, answer)
	}

	release()
	accepted := CountStatus(s.AwaitAnswers(clients, requests), http.StatusAccepted)
	Equal(t, "some were accepted", accepted > 0, true)
	s.Want(`SELECT count(*) FROM orders WHERE order_id <> 'first'`, strconv.Itoa(accepted))
	NewAPI(w).Call(202, "POST", "/v1/orders", Body(Purchase("afterwards", "rich")))
}

func TestWaitingClientsCauseNoQueriesWhileTheyWait(t *testing.T) {
	const clients, idleWorkersShare = 100, 600
	s := NewShop(t)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	t.Cleanup(proxy.Close)
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })
	var trips atomic.Int64
	proxy.DropReply.Store(new(func([]byte) bool {
		trips.Add(1)
		return false
	}))
	w := s.Start("order")["order"]
	NewAPI(w).Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))

	tripsToWait := func(wait string) int64 {
		before := trips.Load()
		answers := s.AwaitAnswers(waitingCrowd(t.Context(), w, clients, "/v1/orders/A?wait="+wait), clients)
		Equal(t, "answers after "+wait, CountStatus(answers, http.StatusOK), clients)
		return trips.Load() - before
	}
	// Both read the order as they come and as they go.
	short, long := tripsToWait("200ms"), tripsToWait("5s")
	if long > 2*short+idleWorkersShare {
		t.Errorf("round trips to the database: %d for a short wait, %d for a long one", short, long)
	}
}

func TestWaitingClientHearsOfAnOrderThatAnotherCopyEnds(t *testing.T) {
	s := NewShop(t)
	copies := []*Worker{s.Start("order")["order"], s.Start("order")["order"]}
	NewAPI(copies[0]).Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))
	copies[1].AwaitReadiness("ok")
	var crowds []*Crowd
	// Their patience ends before the wait does, so only news of the outcome can answer them.
	ctx, cancel := context.WithTimeout(t.Context(), 55*time.Second)
	defer cancel()
	for _, w := range copies {
		crowds = append(crowds, waitingCrowd(ctx, w, 1, "/v1/orders/A?wait=60s"))
	}
	LetAPINotice()
	s.Send(CaptureOf(Purchase("A", "rich")))
	for _, clients := range crowds {
		Contains(t, s.AwaitAnswers(clients, 1)[0].Body, `"status":"CONFIRMED"`)
	}
}

func TestRequestAbandonedWhileQueuedIsNeverCommitted(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HandlerTimeout = time.Hour })
	w := s.Start("order")["order"]
	a := NewAPI(w)
	release := s.OccupyAPI(w)
	patient, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	client := &Crowd{Addr: w.Addr}
	client.Place(patient, "abandoned")
	LetAPINotice()
	hangUp()
	LetAPINotice()

	release()
	a.Call(202, "POST", "/v1/orders", Body(Purchase("later", "rich")))
	s.Want(`SELECT order_id FROM orders ORDER BY 1`, "first, later")
}

func TestPanicInOneRequestLeavesTheAPIWorking(t *testing.T) {
	s := NewShop(t)
	w := s.Start("order")["order"]
	NewAPI(w).Call(202, "POST", "/v1/orders", Body(Purchase("damaged", "rich")))
	s.Send(CaptureOf(Purchase("damaged", "rich")))
	s.Await(OrderStates, "CONFIRMED")
	// Pricing a return after this impossible one divides by zero.
	s.SQL(`UPDATE orders SET returns = '[{"order_id": "damaged", "reference": "old", "status": "RETURNED",
		"lines": [{"sku": "never sold", "quantity": -1}]}]'`)

	clients := &Crowd{Addr: w.Addr}
	clients.Ask(t.Context(), http.MethodPost, "/v1/orders/damaged/returns",
		`{"reference": "new", "lines": [{"sku": "B-201", "quantity": 1}]}`)
	if answer := s.AwaitAnswers(clients, 1)[0]; answer.Status != 0 && answer.Status < 500 {
		t.Fatalf("the damage no longer causes a panic, so find another: %v", answer)
	}
	clients.Place(t.Context(), "healthy")
	Equal(t, "the next request's status", s.AwaitAnswers(clients, 2)[1].Status, http.StatusAccepted)
}

// spawnAPI runs the shipped order worker, and waits until it is ready.
func spawnAPI(s *Shop, env ...string) *Worker {
	s.Helper()
	process := s.Spawn("order", env...)
	Check(s.T, process.Ready(s.Context()))
	return &Worker{T: s.T, Addr: process.Addr}
}
