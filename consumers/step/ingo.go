package step

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Work is a step written in Go. Do and Undo run in the step's own transaction, so each takes effect once.
// An error rolls that back, and is retried and dead-lettered like any handler's.
type Work struct {
	// Name is the step's on the route. Its tables are in the schema rondo_<name>.
	Name events.StepName
	// Migrations holds its .sql files. It may be nil.
	Migrations fs.FS
	// Do returns [Succeed] or [Refuse]. A refusal commits too and is not undone, so write nothing before one.
	Do func(ctx context.Context, tx *consumers.Tx, turn Turn) (Outcome, error)
	// Undo runs only after a Do that succeeded. It may be nil.
	Undo func(ctx context.Context, tx *consumers.Tx, turn Turn) error
	// Erase takes a customer out of its tables, as for [consumers.OnErasure]. It may be nil.
	Erase func(ctx context.Context, tx *consumers.Tx, e events.Erasure) error
}

// InGo describes the worker of a step written in Go, for [consumers.Main].
func InGo(work Work) consumers.Consumer {
	settings, counted := &workSettings{name: work.Name}, newOutcomes()
	c := consumers.Consumer{Migrations: migrations, Settings: settings, Setup: func(w *consumers.Worker) error {
		warnIfOffRoute(w, work.Name, settings.RouteSetting)
		return w.Metrics().Register(counted)
	}}
	if work.Migrations != nil {
		c.Migrations = withOwn{work.Migrations}
	}
	participant{name: work.Name, way: work, outcomes: counted}.describe(&c)
	return c
}

// workSettings has a bad name or route refused at start.
type workSettings struct {
	events.RouteSetting
	name events.StepName
}

func (s *workSettings) Validate() error {
	if err := s.name.Validate(); err != nil {
		return err
	}
	return s.RouteSetting.Validate()
}

// Succeed lets the order go on. The result, unless it is nil, is passed on as JSON, of up to [events.MaxResultBytes].
func Succeed(result any) (Outcome, error) {
	if result == nil {
		return Outcome{Verdict: Succeeded}, nil
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return Outcome{}, consumers.Permanent(fmt.Errorf("encode the step's result: %w", err))
	}
	return Outcome{Verdict: Succeeded, Result: encoded}, consumers.Permanent(events.CheckResult(encoded))
}

// Refuse cancels the order. The cause is made one line, and cut to [events.MaxCauseBytes].
func Refuse(cause string) Outcome {
	return Outcome{Verdict: Vetoed, Cause: cmp.Or(events.OneLine(cause), "no cause given")}
}

func (w Work) do(
	ctx context.Context, tx *consumers.Tx, _ *events.Message, r DoRequest, turn Turn,
) (events.Payload, error) {
	outcome, err := w.Do(ctx, tx, turn)
	if err != nil {
		return nil, fmt.Errorf("do %s: %w", w.Name, err)
	}
	if outcome.Verdict != Succeeded && outcome.Verdict != Vetoed {
		return nil, consumers.Permanent(fmt.Errorf("the Do of %s must return step.Succeed or step.Refuse", w.Name))
	}
	return DoEnded{r.ForOrder, outcome}, nil
}

func (w Work) undo(
	ctx context.Context, tx *consumers.Tx, _ *events.Message, r UndoRequest, turn Turn,
) (events.Payload, error) {
	if w.Undo != nil {
		if err := w.Undo(ctx, tx, turn); err != nil {
			return nil, fmt.Errorf("undo %s: %w", w.Name, err)
		}
	}
	return UndoEnded{r.ForOrder}, nil
}
