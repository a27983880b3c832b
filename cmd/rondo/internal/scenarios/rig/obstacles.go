package rig

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// What tests put in a worker's way, and the clients that then meet it.

// NoteCall is a request of tally to another system.
type NoteCall Note

func (NoteCall) Kind() events.Kind { return events.Kind{Type: "test.note_call"} }

func (n NoteCall) Key() string { return n.About }

func (n NoteCall) Identity() string { return n.Text }

// TallyThen is tally with more to do for each note.
func TallyThen(more func(context.Context, *consumers.Tx, *events.Message, Note) error) consumers.Consumer {
	c := Tally(nil)
	record := c.Handlers[0].Handle
	handle := func(ctx context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
		if err := record(ctx, tx, []*events.Message{m}); err != nil {
			return err
		}
		return more(ctx, tx, m, n)
	}
	c.Handlers = []consumers.Handler{consumers.On(handle)}
	return c
}

// AnnouncingTally emits each note again.
func AnnouncingTally() consumers.Consumer {
	return TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
		tx.Emit(m, Noted(n))
		return nil
	})
}

// CallingTally emits each note again, and also makes a call for it.
func CallingTally(made *atomic.Int64) consumers.Consumer {
	c := TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
		tx.Emit(m, Noted(n))
		tx.Call(m, NoteCall(n))
		return nil
	})
	c.Caller = CountingCaller(NoteCall{}, made)
	return c
}

func CountingCaller(like events.Payload, made *atomic.Int64) consumers.Caller {
	return consumers.Caller{
		Of: []events.Payload{like},
		Call: func(context.Context, *events.Message, time.Time) (events.Payload, error) {
			made.Add(1)
			return nil, nil
		},
	}
}

// CreateObstacle makes the trigger function obstacle() out of some PL/pgSQL.
func (s *Shop) CreateObstacle(statements string) {
	s.Helper()
	s.SQL(`CREATE FUNCTION public.obstacle() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN ` + statements + `; RETURN coalesce(NEW, OLD); END $$`)
}

// Obstruct runs some PL/pgSQL for each row of an event such as "INSERT ON rondo_inbox".
func (s *Shop) Obstruct(event, statements string) {
	s.Helper()
	s.CreateObstacle(statements)
	s.SQL(`CREATE TRIGGER obstacle BEFORE ` + event + ` FOR EACH ROW EXECUTE FUNCTION public.obstacle()`)
}

// HoldLock takes a lock in a transaction of its own.
func (s *Shop) HoldLock(statement string) (release func()) {
	s.Helper()
	conn := s.Connect()
	s.SQLOn(conn, `BEGIN; `+statement)
	release = sync.OnceFunc(func() { conn.Close(context.Background()) })
	s.Cleanup(release)
	return release
}

// An obstacle can wait at a barrier that the test closes.
const (
	CloseBarrier  = `SELECT pg_advisory_xact_lock(7)`
	WaitAtBarrier = `PERFORM pg_advisory_xact_lock_shared(7)`
	BarrierIsShut = `NOT pg_try_advisory_xact_lock_shared(7)`
	HeldAtBarrier = `SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND objsubid = 1
		AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
)

// Crowd is clients of the API that do not wait for one another.
type Crowd struct {
	Addr    string
	mu      sync.Mutex
	answers []CrowdAnswer
}

// CrowdAnswer has the status 0 if the request failed.
type CrowdAnswer struct {
	Status           int
	Body, RetryAfter string
}

func (c *Crowd) Ask(ctx context.Context, method, path, body string) {
	request := Must(http.NewRequestWithContext(ctx, method, "http://"+c.Addr+path, strings.NewReader(body)))
	go func() {
		answer := answerTo(request)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.answers = append(c.answers, answer)
	}()
}

func answerTo(request *http.Request) CrowdAnswer {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return CrowdAnswer{Body: err.Error()}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return CrowdAnswer{Body: err.Error()}
	}
	return CrowdAnswer{response.StatusCode, string(content), response.Header.Get("Retry-After")}
}

func (c *Crowd) Place(ctx context.Context, id string) {
	c.Ask(ctx, http.MethodPost, "/v1/orders", Body(Purchase(id, "rich")))
}

// AwaitAnswers returns the answers so far, in their order of arrival, once there are enough.
func (s *Shop) AwaitAnswers(c *Crowd, atLeast int) (answers []CrowdAnswer) {
	s.Helper()
	Until(s.T, fmt.Sprint(atLeast, " answers"), func() (bool, string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		answers = c.answers
		return len(answers) >= atLeast, fmt.Sprint(answers)
	})
	return answers
}

func CountStatus(answers []CrowdAnswer, status int) (count int) {
	for _, answer := range answers {
		if answer.Status == status {
			count++
		}
	}
	return count
}

// OccupyAPI keeps the API in one request's transaction, for the order "first", so that later ones queue.
func (s *Shop) OccupyAPI(w *Worker) (release func()) {
	s.Helper()
	s.SQL(`CREATE FUNCTION public.barrier() RETURNS trigger LANGUAGE plpgsql AS $$
			BEGIN ` + WaitAtBarrier + `; RETURN NEW; END $$;
		CREATE TRIGGER barrier BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION public.barrier()`)
	release = s.HoldLock(CloseBarrier)
	first := &Crowd{Addr: w.Addr}
	first.Place(s.Context(), "first")
	s.Await(HeldAtBarrier, "t")
	return release
}

// LetAPINotice gives the API time to see a client come or go, which nothing outside it shows.
func LetAPINotice() { time.Sleep(500 * time.Millisecond) }

// CaptureOf is payment's reply for an order.
func CaptureOf(o events.Order) events.PaymentCaptured {
	charge := events.Charge{ForOrder: events.ForOrder{OrderID: o.OrderID}, CustomerID: o.CustomerID, Total: o.Total()}
	return events.PaymentCaptured{Charge: charge, Fee: events.Money{Currency: o.Currency}}
}
