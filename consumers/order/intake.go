package order

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

var (
	errNoOrder = httpapi.Errorf(http.StatusNotFound, "there is no such order")
	errBacklog = httpapi.Errorf(http.StatusServiceUnavailable, "too many orders are open")
)

const (
	mostInGroup = 500
	// groupTimeout bounds the search for a group's culprit, while other requests wait.
	groupTimeout = 20 * time.Second
)

// request is a command from the API.
type request struct {
	message *events.Message
	order   row
	err     error
	done    chan struct{}
}

// intake commits concurrent requests together, and never waits to fill a group.
// Whichever request holds the turn commits for all that are queued.
type intake struct {
	service *service
	worker  *consumers.Worker
	turn    chan struct{}
	backlog backlog // only the holder of the turn uses it

	mu    sync.Mutex
	queue []*request
}

func (s *service) newIntake(w *consumers.Worker) *intake {
	return &intake{service: s, worker: w, turn: make(chan struct{}, 1), backlog: backlog{limit: s.settings.MaxBacklog}}
}

// submit returns the order as the message left it, or none if the message was overruled.
func (in *intake) submit(ctx context.Context, m *events.Message) (row, error) {
	mine := &request{message: m, done: make(chan struct{})}
	if !in.enqueue(mine) {
		return row{}, httpapi.ErrCrowded
	}
	for {
		select {
		case <-mine.done:
			return mine.order, mine.err
		case in.turn <- struct{}{}:
			in.takeTurn(ctx)
		case <-ctx.Done():
			if in.withdraw(mine) {
				return row{}, ctx.Err()
			}
			<-mine.done
		}
	}
}

func (in *intake) enqueue(r *request) (ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.queue) >= in.service.settings.maxWaiting() {
		return false
	}
	in.queue = append(in.queue, r)
	return true
}

// withdraw is false if the request is being committed already.
func (in *intake) withdraw(r *request) (ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	at := slices.Index(in.queue, r)
	if at >= 0 {
		in.queue = slices.Delete(in.queue, at, at+1)
	}
	return at >= 0
}

func (in *intake) nextGroup() []*request {
	in.mu.Lock()
	defer in.mu.Unlock()
	group := slices.Clone(in.queue[:min(len(in.queue), mostInGroup)])
	in.queue = slices.Delete(in.queue, 0, len(group))
	return group
}

func (in *intake) takeTurn(ctx context.Context) {
	defer func() { <-in.turn }()
	group := in.nextGroup()
	requests := make(map[*events.Message]*request, len(group))
	messages := make([]*events.Message, len(group))
	for i, r := range group {
		requests[r.message], messages[i] = r, r.message
	}
	// The others' fate must not hang on this client.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), groupTimeout)
	defer cancel()
	errs := in.worker.SubmitTo(ctx, messages, func(batch []*events.Message) consumers.Book {
		return intakeBook{in.service.openBook(batch, Decide), requests, &in.backlog}
	})
	for i, r := range group {
		r.err = errs[i]
		close(r.done)
	}
}

// intakeBook is the book of a group of requests.
type intakeBook struct {
	*book
	requests map[*events.Message]*request
	backlog  *backlog
}

func (b intakeBook) Load(queries *pgx.Batch) {
	b.book.Load(queries)
	if b.backlog.needsCount(len(b.messages)) {
		lookBacklog(queries, b.service.settings, b.backlog.set)
	}
}

func (b intakeBook) Decide(tx *consumers.Tx, m *events.Message) error {
	order := b.get(m.Data.Key())
	if err := b.admit(order.State, m.Data); err != nil {
		return consumers.Permanent(err)
	}
	// The API says itself that an answer is too early, once it has caught up.
	answer, answering := m.Data.(events.AnswerStep)
	if answering && order.FateOf(answer.Answer) == events.TooEarly {
		tx.Refuse(m, events.Overrule("the step's turn had not come"))
	} else if err := b.book.Decide(tx, m); err != nil {
		return err
	}
	b.requests[m].order = *order
	return nil
}

// admit refuses what Decide would take quietly from a topic, but a caller should be told of.
func (b intakeBook) admit(o State, message events.Payload) error {
	if _, placing := message.(events.PlaceOrder); o.Status == "" && placing {
		return b.backlog.admit()
	} else if o.Status == "" {
		return errNoOrder
	}
	switch m := message.(type) {
	case events.CancelOrder:
		if o.Status == Confirmed {
			return httpapi.Errorf(http.StatusConflict, "the order is confirmed, and can no longer be cancelled")
		}
	case events.AnswerStep:
		if !o.Route.Has(m.Step) {
			return errNoStep
		}
	case events.ExtendStep:
		if !o.Route.Has(m.Step) {
			return errNoStep
		} else if why := o.WhyNotExtend(m.Extension); why != "" {
			return httpapi.Errorf(http.StatusConflict, "%s", why)
		}
	case events.ReturnOrder: // refused here, it does not use up its reference
		if next, _, err := o.takeBack(m); err == nil && next.Return(m.Reference).Status == Refused {
			return httpapi.Errorf(http.StatusConflict, "%s", next.Return(m.Reference).Refusal)
		}
	}
	return nil
}

// backlog is the number of open orders that are not waiting for a step: as last counted, plus those placed since.
type backlog struct {
	limit, open int
	counted     time.Time
}

// needsCount is true if the number is old, or might refuse one of the next arrivals wrongly.
func (b *backlog) needsCount(arrivals int) bool {
	age := time.Since(b.counted)
	hasRoom := b.open+arrivals <= b.limit
	justFoundFull := b.open >= b.limit && age < 250*time.Millisecond
	return age >= 2*time.Second || !hasRoom && !justFoundFull
}

func (b *backlog) set(open int) { b.open, b.counted = open, time.Now() }

func (b *backlog) admit() error {
	if b.open >= b.limit {
		return errBacklog
	}
	b.open++
	return nil
}
