package step

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

const maxTraceBytes = 512 // what W3C Trace Context asks a service to pass on

// endpoint speaks HTTP to a shop's own service.
type endpoint struct {
	settings *Settings
	client   *http.Client
}

func newEndpoint(settings *Settings) endpoint { return endpoint{settings, consumers.NewHTTPClient()} }

type action string

const (
	actionDo   action = "do"
	actionUndo action = "undo"
)

// unexpected is a reply that ends nothing.
type unexpected struct {
	webhook.Reply
	to string
}

func (u unexpected) Error() string {
	return fmt.Sprintf("the endpoint answered %d to %s", u.Status, u.to)
}

func isDone(status int) bool {
	return status == http.StatusOK || status == http.StatusCreated || status == http.StatusNoContent
}

func (e endpoint) do(ctx context.Context, call events.Envelope, turn Turn) (Outcome, error) {
	r, err := e.post(ctx, call, actionDo, turn)
	switch {
	case err != nil:
		return Outcome{}, err
	case isDone(r.Status):
		return successIn(r)
	case r.Status == http.StatusAccepted:
		return Outcome{Verdict: Later}, nil
	case r.Status != http.StatusUnprocessableEntity:
		return Outcome{}, unexpected{r, "a do"}
	}
	cause, refused := r.Refusal()
	if !refused {
		return Outcome{}, unexpected{r, `a do, without the {"cause": "…"} of a refusal`}
	}
	return Refuse(cause), nil
}

func successIn(r webhook.Reply) (Outcome, error) {
	result := jsontext.Value(bytes.TrimSpace(r.Body))
	malformed := result.Compact() != nil
	plainText := malformed && !r.IsJSON && len(r.Body) < webhook.MaxReplyBytes // such as a framework's "OK"
	if len(result) == 0 || plainText {
		return Outcome{Verdict: Succeeded}, nil
	}
	if err := events.CheckResult([]byte(result)); err != nil {
		return Outcome{}, fmt.Errorf("the endpoint answered %d, but its %w", r.Status, err)
	}
	return Outcome{Verdict: Succeeded, Result: []byte(result)}, nil
}

func (e endpoint) undo(ctx context.Context, call events.Envelope, turn Turn) error {
	r, err := e.post(ctx, call, actionUndo, turn)
	if err == nil && !isDone(r.Status) {
		return unexpected{r, "an undo, which needs 200, 201 or 204"}
	}
	return err
}

func (e endpoint) post(ctx context.Context, call events.Envelope, what action, turn Turn) (webhook.Reply, error) {
	if e.settings.URL == "" {
		return webhook.Reply{}, errors.New("RONDO_STEP_URL is not set")
	}
	body, err := e.bodyOf(what, turn)
	if err != nil {
		return webhook.Reply{}, fmt.Errorf("encode the %s: %w", what, err)
	}
	r, err := webhook.Endpoint{Client: e.client, URL: e.settings.URL, Secret: e.settings.Secret}.Post(ctx, call.ID, body, traceOf(call))
	if err != nil {
		return r, fmt.Errorf("the endpoint %w", err)
	}
	return r, nil
}

func (e endpoint) bodyOf(what action, turn Turn) ([]byte, error) {
	type wholeOrder struct {
		events.Order
		Due events.Money `json:"total"`
	}
	encoded, err := json.Marshal(events.ForOrder{OrderID: turn.Order.OrderID})
	if len(turn.Order.Lines) > 0 {
		encoded, err = json.Marshal(wholeOrder{turn.Order, turn.Order.Total()})
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Action     action            `json:"action"`
		Step       events.StepName   `json:"step"`
		Order      jsontext.Value    `json:"order"`
		Results    events.Results    `json:"results"`
		Allocation events.Allocation `json:"allocation,omitempty"`
	}{what, e.settings.Name, encoded, turn.Results, turn.Allocation}, json.Deterministic(true))
}

// traceOf lets the endpoint join the order's trace. The context came from outside, so
// one that no header can hold is left out: it would fail every try.
func traceOf(call events.Envelope) http.Header {
	header := http.Header{}
	for name, value := range map[string]string{"Traceparent": call.TraceParent, "Tracestate": call.TraceState} {
		if value != "" && len(value) <= maxTraceBytes && !strings.ContainsFunc(value, unicode.IsControl) {
			header.Set(name, value)
		}
	}
	return header
}
