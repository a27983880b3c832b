package console

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// answerPatience is how long a request waits to say what became of an answer. After that the order's page shows it.
const answerPatience = 4 * time.Second

// answering ends a step's turn.
type answering struct{ events.Answer }

func answeringOf(f *form, done bool) answering {
	about := events.ForOrder{OrderID: events.OrderID(f.Get("id"))}
	a := events.Answer{ForStep: events.ForStep{ForOrder: about, Step: events.StepName(f.Get("step"))}, Done: done}
	if done {
		a.Result = json.RawMessage(f.text("result"))
	} else {
		a.Cause = f.text("cause")
		f.check(a.Cause != "", "Say why the order is refused. Nothing was changed.")
	}
	err := a.Validate()
	f.check(err == nil, "The answer is not valid: %v.", err)
	return answering{Answer: a}
}

func (a answering) ask(p shop.Purchase) (question, error) {
	if p.Status != order.Pending {
		return question{}, orderChanged(p)
	}
	q := question{
		Title: fmt.Sprintf("Refuse order %s at %s?", p.OrderID, a.Step), Button: "Refuse this order",
		Lead: "It is cancelled, and all that was done for it is undone. The cause on record will be: " + a.Cause,
	}
	if a.Done {
		q = question{
			Title: fmt.Sprintf("Mark %s as done for order %s?", a.Step, p.OrderID), Button: "Let it go on",
			Lead: "The order goes on along its route. Once it is confirmed, it can no longer be cancelled.",
		}
	}
	if len(a.Result) > 0 {
		q.Lead += " The step's result will be: " + string(a.Result)
	}
	return q.listing(p.Money(), p.CustomerID, p.Content.Items()), nil
}

func (a answering) take(ctx context.Context, t *toolbox.Tools, _ shop.Purchase) (string, error) {
	answered, err := t.Answers.Send(ctx, a.Answer, false)
	if err == nil && answered.Fate == events.Undecided && a.awaitTurnsEnd(ctx, t) {
		answered, err = t.Answers.Send(ctx, a.Answer, false) // past the turn, this sends nothing and tells the fate
	}
	if err == nil && answered.Failed() {
		err = refusal{Status: http.StatusConflict, Title: "The answer was not taken", Detail: answered.Sentence}
	}
	return answered.Sentence, err
}

func (a answering) awaitTurnsEnd(ctx context.Context, t *toolbox.Tools) (ended bool) {
	err := admin.Waiter{Patience: answerPatience}.Await(ctx, "Answering", 1, func(bool) (admin.Remaining, error) {
		now, err := t.Orders.Find(ctx, a.OrderID)
		if now.Turn == a.Step {
			return admin.Remaining{Count: 1}, err
		}
		return admin.Remaining{}, err
	})
	return err == nil
}

// extending gives an order more time at a step.
type extending struct {
	step events.StepName
	more time.Duration
}

func extendingOf(f *form) extending {
	more, err := time.ParseDuration(f.text("for"))
	f.check(err == nil && more > 0, "Say how much longer, as in 30m or 48h.")
	return extending{events.StepName(f.Get("step")), more}
}

func (e extending) ask(p shop.Purchase) (question, error) {
	if p.Status != order.Pending {
		return question{}, orderChanged(p)
	}
	q := question{
		Title: fmt.Sprintf("Give order %s another %s at %s?", p.OrderID, e.more, e.step), Button: "Extend the limit",
		Lead: "It holds its stock, and any money that was taken, for that much longer.",
	}
	return q.listing(p.Money(), p.CustomerID, p.Content.StockItems()), nil
}

func (e extending) take(ctx context.Context, t *toolbox.Tools, p shop.Purchase) (string, error) {
	return t.Answers.Extend(ctx, events.ForStep{ForOrder: events.ForOrder{OrderID: p.OrderID}, Step: e.step}, e.more)
}
