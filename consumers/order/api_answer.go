package order

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/rondo/rondo/events"
)

const (
	defaultAnswerWait = 10 * time.Second
	// answerPoll is how soon a request learns of an outcome that another copy committed.
	answerPoll = 250 * time.Millisecond
)

var errNoStep = errors.New("the order's route has no such step")

// answer forwards an answer to a step, and waits to say what became of it.
func (a *api) answer(w http.ResponseWriter, r *http.Request) {
	wait, ok := waitIn(w, r, defaultAnswerWait)
	if !ok {
		return
	}
	step := events.ForStep{Step: events.StepName(r.PathValue("name"))}
	step.OrderID = events.OrderID(r.PathValue("id"))
	if err := step.Validate(); err != nil {
		problem(w, http.StatusNotFound, err.Error())
		return
	}
	metered := a.meter(w, r)
	defer metered.release()
	command, ignored, ok := a.readBody(w, r.Header, metered, events.AnswerStep{Answer: events.Answer{ForStep: step}})
	if !ok {
		return
	}
	asked, _ := command.(events.AnswerStep)
	if asked.Step != step.Step {
		problem(w, http.StatusBadRequest, "step is not the one in the path")
		return
	}
	order, err := a.forward(r, asked)
	if err == nil {
		order, err = a.reader.awaitFate(r.Context(), order, asked.Answer, wait)
	}
	if err != nil {
		a.fail(w, err)
		return
	}
	a.ignored.Add(float64(len(ignored)))
	replyWithFate(w, order, asked.Answer, ignored)
}

// forward sends an answer on, unless it is too early even by all the news that has been sent.
func (a *api) forward(r *http.Request, asked events.AnswerStep) (row, error) {
	order, err := a.intake.submit(r.Context(), messageOf(r, asked))
	if err != nil || order.FateOf(asked.Answer) != events.TooEarly {
		return order, err
	}
	// The step may have heard of its turn before this service did.
	ctx, cancel := context.WithTimeout(r.Context(), readTimeout)
	defer cancel()
	if err := a.reader.worker.CatchUp(ctx, a.settings.newsTopics()...); err != nil {
		return row{}, fmt.Errorf("%w: %w", errBehind, err)
	}
	return a.intake.submit(r.Context(), messageOf(r, asked))
}

// awaitFate returns the order once an answer's fate is decided or wait has passed.
func (r *reader) awaitFate(ctx context.Context, order row, answer events.Answer, wait time.Duration) (row, error) {
	woken, err := r.service.waiters.add(answer.OrderID, r.service.settings.maxWaiting())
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
		latest, _, err := r.read(ctx, answer.OrderID)
		if err != nil {
			return row{}, err
		}
		order = *latest
	}
	return order, nil
}

func replyWithFate(w http.ResponseWriter, order row, answer events.Answer, ignored []string) {
	fate := order.FateOf(answer)
	shown := order.view(nil)
	shown.Answer, shown.IgnoredFields = fate, ignored
	refusal := newProblem(http.StatusConflict, "")
	refusal.Answer = fate
	switch fate {
	case events.Taken:
		reply(w, http.StatusOK, "application/json", shown)
		return
	case events.Undecided:
		reply(w, http.StatusAccepted, "application/json", shown)
		return
	case events.TooEarly:
		refusal.Detail = fmt.Sprintf("it is the turn of %s, not yet of %s", order.Turn(), answer.Step)
	case events.TooLate:
		refusal.Detail = fmt.Sprintf("the order was already being cancelled, as %s", order.Reason)
	case events.Overruled:
		refusal.Detail = fmt.Sprintf("%s had already been given another answer", answer.Step)
	}
	reply(w, refusal.Status, "application/problem+json", refusal)
}
