package step

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

// Check tests an endpoint for its two duties, and writes what it found to out. It makes up
// orders whose ids begin with rondo-check-, and undoes each. It needs no broker or database.
func Check(ctx context.Context, settings *Settings, out io.Writer) error {
	if settings.URL == "" {
		return errors.New("RONDO_STEP_URL is not set, so there is no endpoint to check")
	}
	e := newEndpoint(settings)
	defer e.client.CloseIdleConnections()
	return webhook.CheckDuties(ctx, out,
		webhook.Duty{Name: "a repeated id gets its first answer again (a small order)", Try: newTrial(e, "1.00").repeat},
		webhook.Duty{Name: "a repeated id gets its first answer again (a large order)", Try: newTrial(e, "999999.00").repeat},
		webhook.Duty{Name: "an undo that has no do is remembered", Try: newTrial(e, "1.00").undoFirst},
	)
}

// trial is one made-up order.
type trial struct {
	endpoint endpoint
	turn     Turn
}

func newTrial(e endpoint, price events.Decimal) trial {
	return trial{e, Turn{Order: events.Order{
		OrderID: events.OrderID("rondo-check-" + rand.Text()[:10]), CustomerID: "rondo-check", Currency: "GBP",
		Lines: []events.Line{{SKU: "rondo-check", Quantity: 1, UnitPrice: price}},
	}}}
}

func (t trial) call(what action) events.Envelope {
	return events.Envelope{ID: events.DeriveID(t.turn.Order.Key(), string(what)).String()}
}

func (t trial) repeat(ctx context.Context) (saw string, _ error) {
	first, err := t.doTwice(ctx)
	if undone := t.undoTwice(ctx); err == nil { // even after a failure, to leave nothing behind
		err = undone
	}
	return string(first.Verdict) + " twice, then undone twice", err
}

func (t trial) undoFirst(ctx context.Context) (saw string, _ error) {
	if err := t.undoTwice(ctx); err != nil {
		return "", err
	}
	late, err := t.doTwice(ctx)
	if err == nil && late.Verdict != Vetoed {
		err = fmt.Errorf("a do after its undo was answered %q, and must be refused with 422; "+
			"the endpoint may now hold something for %s", late.Verdict, t.turn.Order.OrderID)
	}
	return "its do was then refused, twice", err
}

func (t trial) doTwice(ctx context.Context) (Outcome, error) {
	first, err := t.endpoint.do(ctx, t.call(actionDo), t.turn)
	if err != nil {
		return first, err
	}
	second, err := t.endpoint.do(ctx, t.call(actionDo), t.turn)
	if err != nil {
		return first, fmt.Errorf("when repeated, %w", err)
	}
	if spell(first) != spell(second) {
		return first, fmt.Errorf("a do was answered %+.200q, and then %+.200q", spell(first), spell(second))
	}
	return first, nil
}

func (t trial) undoTwice(ctx context.Context) error {
	if err := t.endpoint.undo(ctx, t.call(actionUndo), t.turn); err != nil {
		return err
	}
	if err := t.endpoint.undo(ctx, t.call(actionUndo), t.turn); err != nil {
		return fmt.Errorf("when repeated, %w", err)
	}
	return nil
}

// spell writes an outcome so that the order of a result's names makes no difference.
func spell(o Outcome) string {
	result := jsontext.Value(o.Result).Clone()
	_ = result.Format(jsontext.ReorderRawObjects(true)) // it is valid, or empty
	return fmt.Sprintf("%s %s%s", o.Verdict, o.Cause, []byte(result))
}
