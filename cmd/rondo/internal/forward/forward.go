// Package forward is the consumer behind `rondo forward`. It makes a call of each record, which posts it to an endpoint.
package forward

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/internal/webhook"
)

// Settings are its own variables.
type Settings struct {
	URL    string `envconfig:"RONDO_FORWARD_URL" secret:"true" desc:"The endpoint that rondo forward posts each record to."`
	Secret string `envconfig:"RONDO_FORWARD_SECRET" secret:"true" desc:"Signs those requests, as Standard Webhooks does. Beyond loopback it is required."`
}

// Validate reports every setting that is missing or malformed.
func (s *Settings) Validate() error {
	if s.URL == "" {
		return errors.New("RONDO_FORWARD_URL: not set")
	}
	return webhook.CheckSettings("RONDO_FORWARD", s.URL, s.Secret)
}

// backlog is how many records may wait in PostgreSQL for the endpoint. The rest wait on Kafka.
const backlog = 5000

// New describes the consumer. The service behind the endpoint may send to publishes through its outbox.
func New(name string, reads, publishes []events.Topic, settings *Settings) consumers.Consumer {
	e := endpoint{Settings: settings, client: consumers.NewHTTPClient()}
	c := consumers.Consumer{
		Name: name, Publishes: publishes, Settings: settings,
		Caller: consumers.Caller{Of: []events.Payload{Post{}}, Call: e.post, Backlog: backlog},
	}
	for _, topic := range reads {
		handler := consumers.OnRecord(func(_ context.Context, r events.Record) (received, error) { return received{topic, r}, nil }, ask)
		handler.Of = []events.Payload{received{topic: topic}}
		c.Handlers = append(c.Handlers, handler)
	}
	return c
}

// Received is the type under which the tools show a record.
const Received events.Type = "forward.record"

// received is a record as it was read.
type received struct {
	topic  events.Topic
	record events.Record
}

func (r received) Kind() events.Kind { return events.Kind{Type: Received, Topic: r.topic} }
func (r received) Key() string       { return string(r.record.Key) }
func (received) Validate() error     { return nil }

func ask(_ context.Context, tx *consumers.Tx, m *events.Message, in received) error {
	r := in.record
	p := Post{ID: m.ID, Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Time, RecordKey: r.Key, Tombstone: r.Value == nil}
	p.Headers, _ = r.Headers.BytesValue() // packing cannot fail
	tx.Call(m, p.WithBody(r.Value))
	return nil
}

// Post is the call for one record.
type Post struct {
	ID        string       `json:"id"`
	Topic     events.Topic `json:"topic"`
	Partition int32        `json:"partition"`
	Offset    int64        `json:"offset"`
	Time      time.Time    `json:"time"`
	RecordKey []byte       `json:"key,omitempty"`
	Headers   []byte       `json:"headers,omitempty"`
	Tombstone bool         `json:"tombstone,omitempty"`
	// Text is the value if that is UTF-8, and Bytes any other.
	Text  string `json:"value,omitempty"`
	Bytes []byte `json:"value_base64,omitempty"`
}

// Kind implements events.Payload.
func (Post) Kind() events.Kind { return events.Kind{Type: "forward.post"} }

// Key gives a record without one a key of its own, so that it holds up no other.
func (p Post) Key() string { return cmp.Or(text.Key(string(p.RecordKey)), p.ID) }

// Identity makes the call's id, and so the webhook-id, that of the record.
func (p Post) Identity() string { return p.ID }

// Validate implements events.Payload.
func (Post) Validate() error { return nil }

// Body is the record's value.
func (p Post) Body() []byte { return append([]byte(p.Text), p.Bytes...) }

// WithBody returns the call with another value.
func (p Post) WithBody(body []byte) Post {
	p.Text, p.Bytes = text.OrBytes(body)
	p.Tombstone = p.Tombstone && len(body) == 0
	return p
}

type endpoint struct {
	*Settings
	client *http.Client
}

func (e endpoint) post(ctx context.Context, call *events.Message, _ time.Time) (events.Payload, error) {
	p, _ := call.Data.(Post)
	body := p.Body()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, webhook.WithoutURL(err)
	}
	request.Header = p.header(body)
	if err := webhook.Sign(request.Header, e.Secret, call.ID, body); err != nil {
		return nil, fmt.Errorf("sign with RONDO_FORWARD_SECRET: %w", err)
	}
	reply, err := webhook.Post(e.client, request)
	switch cause, refused := reply.Refusal(); {
	case err != nil:
		return nil, fmt.Errorf("the endpoint %w", err)
	case refused:
		return nil, consumers.Permanent(errors.New(cmp.Or(cause, "the endpoint refused it")))
	case reply.Status/100 != 2:
		return nil, consumers.RetryAfter(reply.RetryAfter, fmt.Errorf("the endpoint answered %d: %s", reply.Status, text.Safe(reply.Body, 200)))
	}
	return nil, nil
}

func (p Post) header(body []byte) http.Header {
	h := http.Header{
		"Content-Type": {"application/octet-stream"}, "Rondo-Topic": {string(p.Topic)}, "Rondo-Time": {p.Time.UTC().Format(time.RFC3339Nano)},
		"Rondo-Partition": {strconv.Itoa(int(p.Partition))}, "Rondo-Offset": {strconv.FormatInt(p.Offset, 10)},
	}
	if json.Valid(body) {
		h.Set("Content-Type", "application/json")
	}
	if len(p.RecordKey) > 0 {
		h.Set("Rondo-Key", escape(p.RecordKey, inValue))
	}
	if p.Tombstone {
		h.Set("Rondo-Tombstone", "true")
	}
	var own events.Headers
	_ = own.ScanBytes(p.Headers) // ask packed them
	for _, one := range own {
		// Proxies and frameworks drop a header with an underscore in its name.
		h.Add("Rondo-Header-"+escape([]byte(strings.ReplaceAll(one.Key, "_", "-")), inName), escape(one.Value, inValue))
		if one.Key == "traceparent" || one.Key == "tracestate" {
			h.Set(one.Key, escape(one.Value, inValue))
		}
	}
	return h
}

func inValue(b byte) bool { return b > ' ' && b <= '~' && b != '%' }

func inName(b byte) bool {
	return b == '-' || b == '.' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// escape percent-encodes what a header cannot carry, and leaves the rest readable.
func escape(raw []byte, fits func(byte) bool) string {
	var out strings.Builder
	for _, b := range raw {
		if fits(b) {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
