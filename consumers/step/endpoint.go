package step

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const (
	maxReplyBytes = 64 << 10 // how much of a reply is read
	maxTraceBytes = 512      // what W3C Trace Context asks a service to pass on
)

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

// reply is an endpoint's answer, of any status.
type reply struct {
	status int
	isJSON bool // by its Content-Type
	body   []byte
}

func (e endpoint) do(ctx context.Context, call events.Envelope, turn Turn) (Outcome, error) {
	r, err := e.post(ctx, call, actionDo, turn)
	if err != nil {
		return Outcome{}, err
	}
	switch r.status {
	case http.StatusOK, http.StatusNoContent:
		return r.success()
	case http.StatusAccepted:
		return Outcome{Verdict: Later}, nil
	case http.StatusUnprocessableEntity:
		var refusal struct {
			Cause string `json:"cause"`
		}
		_ = json.Unmarshal(r.body, &refusal, jsontext.AllowInvalidUTF8(true)) // a refusal stands without its cause
		return Refuse(refusal.Cause), nil
	}
	return Outcome{}, fmt.Errorf("the endpoint answered %d to a do", r.status)
}

func (r reply) success() (Outcome, error) {
	result := jsontext.Value(bytes.TrimSpace(r.body))
	malformed := result.Compact() != nil
	plainText := malformed && !r.isJSON && len(r.body) < maxReplyBytes // such as a framework's "OK"
	if len(result) == 0 || plainText {
		return Outcome{Verdict: Succeeded}, nil
	}
	if err := events.CheckResult([]byte(result)); err != nil {
		return Outcome{}, fmt.Errorf("the endpoint answered %d, but its %w", r.status, err)
	}
	return Outcome{Verdict: Succeeded, Result: []byte(result)}, nil
}

func (e endpoint) undo(ctx context.Context, call events.Envelope, turn Turn) error {
	r, err := e.post(ctx, call, actionUndo, turn)
	if err == nil && r.status != http.StatusOK && r.status != http.StatusNoContent {
		return fmt.Errorf("the endpoint answered %d to an undo, which needs 200 or 204", r.status)
	}
	return err
}

func (e endpoint) post(ctx context.Context, call events.Envelope, what action, turn Turn) (reply, error) {
	if e.settings.URL == "" {
		return reply{}, errors.New("RONDO_STEP_URL is not set")
	}
	body, err := e.bodyOf(what, turn)
	if err != nil {
		return reply{}, fmt.Errorf("encode the %s: %w", what, err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.settings.URL, bytes.NewReader(body))
	if err != nil {
		return reply{}, fmt.Errorf("read RONDO_STEP_URL: %w", withoutURL(err))
	}
	request.Header.Set("Content-Type", "application/json")
	passTrace(request.Header, call)
	if err := e.sign(request.Header, call.ID, body); err != nil {
		return reply{}, fmt.Errorf("sign with RONDO_STEP_SECRET: %w", err)
	}
	response, err := e.client.Do(request)
	if err != nil {
		return reply{}, fmt.Errorf("the endpoint did not answer: %w", withoutURL(err))
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode, isJSON: strings.Contains(response.Header.Get("Content-Type"), "json")}
	r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return reply{}, fmt.Errorf("read the endpoint's answer: %w", err)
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

// passTrace lets the endpoint join the order's trace. The context came from outside, so
// one that no header can hold is left out: it would fail every try.
func passTrace(header http.Header, call events.Envelope) {
	for name, value := range map[string]string{"Traceparent": call.TraceParent, "Tracestate": call.TraceState} {
		if value != "" && len(value) <= maxTraceBytes && !strings.ContainsFunc(value, unicode.IsControl) {
			header.Set(name, value)
		}
	}
}

// sign sets the headers of Standard Webhooks.
func (e endpoint) sign(header http.Header, id string, body []byte) error {
	now := time.Now()
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if e.settings.Secret == "" {
		return nil
	}
	signer, err := webhooks.NewWebhook(e.settings.Secret)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(id, now, body)
	header.Set(webhooks.HeaderWebhookSignature, signature)
	return err
}

// withoutURL keeps the endpoint's URL, which may hold a token, out of an error.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
