package scenarios

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// What tests put in a worker's way, and the clients that then meet it.

// noteCall is a request of tally to another system.
type noteCall note

func (noteCall) Kind() events.Kind  { return events.Kind{Type: "test.note_call"} }
func (n noteCall) Key() string      { return n.About }
func (n noteCall) Identity() string { return n.Text }

// tallyThen is tally with more to do for each note.
func tallyThen(more func(context.Context, *consumers.Tx, *events.Message, note) error) consumers.Consumer {
	c := tally(nil)
	record := c.Handlers[0].Handle
	handle := func(ctx context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		if err := record(ctx, tx, []*events.Message{m}); err != nil {
			return err
		}
		return more(ctx, tx, m, n)
	}
	c.Handlers = []consumers.Handler{consumers.On(handle)}
	return c
}

// announcingTally emits each note again.
func announcingTally() consumers.Consumer {
	return tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		tx.Emit(m, noted(n))
		return nil
	})
}

// callingTally emits each note again, and also makes a call for it.
func callingTally(made *atomic.Int64) consumers.Consumer {
	c := tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		tx.Emit(m, noted(n))
		tx.Call(m, noteCall(n))
		return nil
	})
	c.Caller = countingCaller(noteCall{}, made)
	return c
}

func countingCaller(like events.Payload, made *atomic.Int64) consumers.Caller {
	return consumers.Caller{
		Of: []events.Payload{like},
		Call: func(context.Context, *events.Message, time.Time) (events.Payload, error) {
			made.Add(1)
			return nil, nil
		},
	}
}

// createObstacle makes the trigger function obstacle() out of some PL/pgSQL.
func (s *shop) createObstacle(statements string) {
	s.Helper()
	s.sql(`CREATE FUNCTION public.obstacle() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN ` + statements + `; RETURN coalesce(NEW, OLD); END $$`)
}

// obstruct runs some PL/pgSQL for each row of an event such as "INSERT ON rondo_inbox".
func (s *shop) obstruct(event, statements string) {
	s.Helper()
	s.createObstacle(statements)
	s.sql(`CREATE TRIGGER obstacle BEFORE ` + event + ` FOR EACH ROW EXECUTE FUNCTION public.obstacle()`)
}

func (s *shop) removeObstacle() {
	s.Helper()
	s.sql(`DROP FUNCTION public.obstacle CASCADE`)
}

// holdLock takes a lock in a transaction of its own.
func (s *shop) holdLock(statement string) (release func()) {
	s.Helper()
	conn := s.connect()
	s.sqlOn(conn, `BEGIN; `+statement)
	release = sync.OnceFunc(func() { conn.Close(context.Background()) })
	s.Cleanup(release)
	return release
}

// An obstacle can wait at a barrier that the test closes.
const (
	closeBarrier  = `SELECT pg_advisory_xact_lock(7)`
	waitAtBarrier = `PERFORM pg_advisory_xact_lock_shared(7)`
	barrierIsShut = `NOT pg_try_advisory_xact_lock_shared(7)`
	heldAtBarrier = `SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND objsubid = 1
		AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
)

// limitSessions gives the sessions of workers that start from now on a setting, as a DBA does for their role.
func (s *shop) limitSessions(setting, value string) {
	s.settings.URL = testkit.Rewrite(s.settings.URL, func(u *url.URL) {
		query := u.Query()
		query.Set(setting, value)
		u.RawQuery = query.Encode()
	})
}

// spawnAPI runs the shipped order worker, and waits until it is ready.
func (s *shop) spawnAPI(env ...string) *worker {
	s.Helper()
	process := s.spawn("order", env...)
	check(s.T, process.Ready(s.Context()))
	return &worker{T: s.T, addr: process.Addr}
}

// crowd is clients of the API that do not wait for one another.
type crowd struct {
	addr    string
	mu      sync.Mutex
	answers []crowdAnswer
}

// crowdAnswer has the status 0 if the request failed.
type crowdAnswer struct {
	status           int
	body, retryAfter string
}

func (c *crowd) ask(ctx context.Context, method, path, body string) {
	request := must(http.NewRequestWithContext(ctx, method, "http://"+c.addr+path, strings.NewReader(body)))
	go func() {
		answer := answerTo(request)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.answers = append(c.answers, answer)
	}()
}

func answerTo(request *http.Request) crowdAnswer {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return crowdAnswer{body: err.Error()}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return crowdAnswer{body: err.Error()}
	}
	return crowdAnswer{response.StatusCode, string(content), response.Header.Get("Retry-After")}
}

func (c *crowd) place(ctx context.Context, id string) {
	c.ask(ctx, http.MethodPost, "/v1/orders", body(purchase(id, "rich")))
}

// awaitAnswers returns the answers so far, in their order of arrival, once there are enough.
func (s *shop) awaitAnswers(c *crowd, atLeast int) (answers []crowdAnswer) {
	s.Helper()
	until(s.T, fmt.Sprint(atLeast, " answers"), func() (bool, string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		answers = c.answers
		return len(answers) >= atLeast, fmt.Sprint(answers)
	})
	return answers
}

func countStatus(answers []crowdAnswer, status int) (count int) {
	for _, answer := range answers {
		if answer.status == status {
			count++
		}
	}
	return count
}

// occupyAPI keeps the API in one request's transaction, for the order "first", so that later ones queue.
func (s *shop) occupyAPI(w *worker) (release func()) {
	s.Helper()
	s.sql(`CREATE FUNCTION public.barrier() RETURNS trigger LANGUAGE plpgsql AS $$
			BEGIN ` + waitAtBarrier + `; RETURN NEW; END $$;
		CREATE TRIGGER barrier BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION public.barrier()`)
	release = s.holdLock(closeBarrier)
	first := &crowd{addr: w.addr}
	first.place(s.Context(), "first")
	s.await(heldAtBarrier, "t")
	return release
}

// letAPINotice gives the API time to see a client come or go, which nothing outside it shows.
func letAPINotice() { time.Sleep(500 * time.Millisecond) }

// asForeignRecord is a message for another Kafka client than the product's to send.
func (s *shop) asForeignRecord(data events.Payload) *kgo.Record {
	r := encode(data)
	record := &kgo.Record{Topic: s.topic(r.Topic), Key: r.Key, Value: r.Value}
	for _, header := range r.Headers {
		record.Headers = append(record.Headers, kgo.RecordHeader(header))
	}
	return record
}

// captureOf is payment's reply for an order.
func captureOf(o events.Order) events.PaymentCaptured {
	charge := events.Charge{ForOrder: events.ForOrder{OrderID: o.OrderID}, CustomerID: o.CustomerID, Total: o.Total()}
	return events.PaymentCaptured{Charge: charge, Fee: events.Money{Currency: o.Currency}}
}
