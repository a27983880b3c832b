package order

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

const (
	defaultAnswerWait = 10 * time.Second
	// answerPoll is how soon a request learns of an outcome that another copy committed.
	answerPoll     = 250 * time.Millisecond
	catchUpTimeout = 10 * time.Second
)

var (
	errNoStep = httpapi.Errorf(http.StatusNotFound, "the order's route has no such step")
	errBehind = httpapi.Errorf(http.StatusServiceUnavailable, "the order service is behind with its news")
)

// answer forwards an answer to a step, and waits to say what became of it.
func (a *api) answer(r *httpapi.Request) (httpapi.Reply, error) {
	wait, err := waitIn(r, defaultAnswerWait)
	if err != nil {
		return httpapi.Reply{}, err
	}
	asked, err := answerIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	order, overruled, err := a.forward(r, asked)
	if err != nil {
		return httpapi.Reply{}, err
	}
	order, err = a.reader.awaitFate(r.Context(), order, asked.Answer, wait)
	if err != nil {
		return httpapi.Reply{}, err
	}
	fate := order.FateOf(asked.Answer)
	if overruled && fate == events.Undecided {
		fate = events.Overruled
	}
	return replyWithFate(order, asked.Answer, fate, r.Ignored)
}

func (a *api) extend(r *httpapi.Request) (httpapi.Reply, error) {
	step, err := stepIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	asked, err := httpapi.Decode(r, events.ExtendStep{Extension: events.Extension{ForStep: step}})
	if err = cmp.Or(err, requireStep(asked.Step, step)); err != nil {
		return httpapi.Reply{}, err
	}
	return a.send(r, asked)
}

func answerIn(r *httpapi.Request) (events.AnswerStep, error) {
	step, err := stepIn(r)
	if err != nil {
		return events.AnswerStep{}, err
	}
	asked, err := httpapi.Decode(r, events.AnswerStep{Answer: events.Answer{ForStep: step}})
	return asked, cmp.Or(err, requireStep(asked.Step, step))
}

func stepIn(r *httpapi.Request) (events.ForStep, error) {
	step := events.ForStep{Step: events.StepName(r.PathValue("name"))}
	step.OrderID = events.OrderID(r.PathValue("id"))
	if err := step.Validate(); err != nil {
		return step, httpapi.Errorf(http.StatusNotFound, "%v", err)
	}
	return step, nil
}

func requireStep(inBody events.StepName, inPath events.ForStep) error {
	if inBody != inPath.Step {
		return httpapi.Errorf(http.StatusBadRequest, "step is not the one in the path")
	}
	return nil
}

// forward sends an answer on, unless it is too early even by all the news that has been sent.
func (a *api) forward(r *httpapi.Request, asked events.AnswerStep) (_ row, overruled bool, _ error) {
	order, overruled, err := a.submit(r, asked)
	if err != nil || order.FateOf(asked.Answer) != events.TooEarly {
		return order, overruled, err
	}
	// The step may have heard of its turn before this service did.
	ctx, cancel := context.WithTimeout(r.Context(), catchUpTimeout)
	defer cancel()
	if err := a.worker.CatchUp(ctx, newsTopics...); err != nil {
		return row{}, false, fmt.Errorf("%w: %w", errBehind, err)
	}
	return a.submit(r, asked)
}

// awaitFate returns the order once an answer's fate is decided or wait has passed.
func (r *reader) awaitFate(ctx context.Context, order row, answer events.Answer, wait time.Duration) (row, error) {
	woken, err := r.service.waiters.add(answer.OrderID, State.settled, r.service.settings.maxWaiting())
	if err != nil {
		return row{}, err
	}
	defer r.service.waiters.remove(answer.OrderID, woken)
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for order.FateOf(answer) == events.Undecided && waiting.Err() == nil {
		select {
		case <-waiting.Done():
		case <-woken:
		case <-time.After(answerPoll):
		}
		latest, _, err := readOrder(ctx, r.server, answer.OrderID)
		if err != nil {
			return row{}, err
		}
		order = *latest
	}
	return order, nil
}

func replyWithFate(order row, answer events.Answer, fate events.Fate, ignored []string) (httpapi.Reply, error) {
	shown := order.view(nil)
	shown.Answer, shown.IgnoredFields = fate, ignored
	var why string
	switch fate {
	case events.Taken:
		return httpapi.OK(shown), nil
	case events.Undecided:
		return httpapi.Reply{Status: http.StatusAccepted, Body: shown}, nil
	case events.TooEarly:
		why = fmt.Sprintf("it is the turn of %s, not yet of %s", order.Turn(), answer.Step)
	case events.TooLate:
		why = fmt.Sprintf("the order was already being cancelled, as %s", order.Reason)
		if order.Status == Confirmed {
			why = fmt.Sprintf("the order went on without %s, and is confirmed; a refusal goes to a person", answer.Step)
		}
	case events.Overruled:
		why = fmt.Sprintf("%s had already been given another answer", answer.Step)
	}
	refusal := httpapi.Errorf(http.StatusConflict, "%s", why)
	refusal.Answer = fate
	return httpapi.Reply{}, refusal
}
