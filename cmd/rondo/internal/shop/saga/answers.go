package saga

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// Answers ends steps' turns by a person's word.
type Answers struct {
	Tools   *general.Tools
	Stories Stories
}

// Answered is what became of an answer.
type Answered struct {
	Fate     events.Fate  `json:"answer"`
	Status   order.Status `json:"status"`
	Sentence string       `json:"sentence"`
}

// Failed reports whether the order will never take the answer as it was sent.
func (a Answered) Failed() bool { return a.Fate != events.Taken && a.Fate != events.Undecided }

// Send sends an answer if it is its step's turn. With wait, it returns once the step has decided.
func (as Answers) Send(ctx context.Context, answer events.Answer, wait bool) (Answered, error) {
	answer.By = as.Tools.Actor
	if len(answer.Result) == 0 {
		answer.Result = nil // an empty one is not JSON
	}
	if err := answer.Validate(); err != nil {
		return Answered{}, admin.Usagef("%w", err)
	}
	f, err := as.atTurn(ctx, answer)
	if err != nil {
		return Answered{}, err
	}
	if f.order.FateOf(answer) != events.Undecided {
		return f.answered(answer), nil
	}
	made, err := as.Tools.Decisions.Make(ctx, order.Name, events.AnswerStep{Answer: answer})
	if first, forestalled := errors.AsType[admin.ForestalledError](err); forestalled {
		return Answered{Fate: events.Overruled, Status: f.order.Status, Sentence: f.name() + " did not take the answer: " + first.Error() + "."}, nil
	} else if err != nil {
		return Answered{}, err
	}
	if wait {
		return as.awaitFate(ctx, answer, made)
	}
	return f.answered(answer), nil
}

// Extend gives an open order so much more time at a step, by default the one whose turn it is. It returns once the order worker has judged that.
func (as Answers) Extend(ctx context.Context, at events.ForStep, more time.Duration) (said string, _ error) {
	f := as.Stories.gather(ctx, as.Tools.Describe(ctx, order.Name), at.OrderID)
	if err := f.requireOrder(); err != nil {
		return "", err
	}
	if at.Step = cmp.Or(at.Step, f.order.Turn()); !at.Step.IsStep() {
		return "", fmt.Errorf("%s is %s and waits at no step. Only a step's limit can be extended", f.name(), f.state())
	}
	e := events.Extension{ForStep: at, LimitMillis: (f.order.Route.Limit(at.Step) + more).Milliseconds(), By: as.Tools.Actor}
	if more < time.Millisecond {
		return "", admin.Usagef("the extension must be a duration such as 2h")
	} else if err := e.Validate(); err != nil {
		return "", admin.Usagef("%w", err)
	} else if why := f.order.WhyNotExtend(e); why != "" {
		return "", fmt.Errorf("%s was not extended, as %s", f.name(), why)
	}
	made, err := as.Tools.Decisions.Make(ctx, order.Name, events.ExtendStep{Extension: e})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s now has %s at %s.", f.name(), e.Limit(), at.Step), as.Tools.Decisions.Await(ctx, made)
}

// atTurn reads the order. A step may hear of its turn before the order service does, which is then waited for.
func (as Answers) atTurn(ctx context.Context, answer events.Answer) (*facts, error) {
	f, err := as.read(ctx, answer)
	if err != nil || !f.isBehind(answer) {
		return f, err
	}
	err = as.Tools.Waiter.Await(ctx, "Catching up", 1, func(bool) (admin.Remaining, error) {
		f, err = as.read(ctx, answer)
		if err != nil || !f.isBehind(answer) {
			return admin.Remaining{}, err
		}
		what := "the order service to hear of the step's turn, so nothing was sent; run: " + explainCommand(f.id)
		return admin.Remaining{Count: 1, What: what}, nil
	})
	return f, err
}

func (f *facts) isBehind(answer events.Answer) bool {
	_, hasBegun := f.steps[answer.Step].Answer(events.OrderPlaced{})
	return hasBegun && f.order.FateOf(answer) == events.TooEarly
}

func (as Answers) read(ctx context.Context, answer events.Answer) (*facts, error) {
	f := as.Stories.gather(ctx, as.Tools.Describe(ctx, order.Name), answer.OrderID)
	if err := f.requireOrder(); err != nil {
		return nil, err
	}
	if !f.order.Route.Has(answer.Step) {
		return nil, fmt.Errorf("order %q has no step %s; its route is %s",
			f.id, answer.Step, text.Join(f.order.Route.Names()))
	}
	return f, nil
}

func (as Answers) awaitFate(ctx context.Context, answer events.Answer, made admin.Decision) (Answered, error) {
	if err := as.Tools.Decisions.Await(ctx, made); err != nil {
		if f, _ := as.read(ctx, answer); f == nil || f.order.FateOf(answer) == events.Undecided {
			return Answered{}, err
		}
	}
	var result Answered
	err := as.Tools.Waiter.Await(ctx, "Answering", 1, func(stalled bool) (admin.Remaining, error) {
		f, err := as.read(ctx, answer)
		if err != nil {
			return admin.Remaining{}, err
		}
		result = f.answered(answer)
		if result.Fate != events.Undecided {
			return admin.Remaining{}, nil
		}
		left := admin.Remaining{Count: 1, What: "the answer, which was sent"}
		if stalled {
			left.What += "; run: " + explainCommand(f.id)
		}
		return left, nil
	})
	return result, err
}

func (f *facts) answered(answer events.Answer) Answered {
	a := Answered{Fate: f.order.FateOf(answer), Status: f.order.Status}
	name := f.name()
	switch a.Fate {
	case events.Taken:
		a.Sentence = fmt.Sprintf("%s took the answer for %s, and is %s.", name, answer.Step, f.state())
	case events.Undecided:
		a.Sentence = fmt.Sprintf("The answer for %s is sent. %s has yet to take it.", answer.Step, name)
	case events.TooEarly:
		a.Sentence = fmt.Sprintf("%s did not take the answer: it is the turn of %s, not yet of %s.",
			name, f.order.Turn(), answer.Step)
	case events.TooLate:
		a.Sentence = fmt.Sprintf("%s did not take the answer: it was already being cancelled, and is %s.", name, f.state())
		if f.order.Status == order.Confirmed {
			a.Sentence = fmt.Sprintf("%s did not take the answer: it is %s. `rondo order return` takes it back.", name, f.state())
		}
	case events.Overruled:
		had := "the opposite one"
		if answer.Done && f.order.CausedBy != answer.Step {
			had = "one with another result"
		}
		a.Sentence = fmt.Sprintf("%s did not take the answer: %s already had %s. It is %s.",
			name, answer.Step, had, f.state())
	}
	return a
}
