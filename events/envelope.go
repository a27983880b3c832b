package events

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// Envelope holds a message's CloudEvents 1.0 attributes and its undecoded data.
type Envelope struct {
	ID            string          `json:"id"`
	Source        string          `json:"source"`
	Type          Type            `json:"type"`
	Subject       string          `json:"subject"`
	Time          time.Time       `json:"time"`
	CorrelationID string          `json:"correlationid"`
	CausationID   string          `json:"causationid"`
	TraceParent   string          `json:"traceparent"`
	TraceState    string          `json:"tracestate"`
	Raw           json.RawMessage `json:"data"`
}

const specVersion = "1.0"

// Open reads the envelope of a record in binary or structured mode.
// With an error, it still returns the attributes that it could read.
func Open(r Record) (Envelope, error) {
	e, version := openHeaders(r)
	if r.Structured() {
		var err error
		e, version, err = openValue(r.Value, e)
		if err != nil {
			return Envelope{}, err
		}
	}
	switch {
	case version == "":
		return e, errors.New("not a CloudEvent: no specversion " +
			"(send the ce_ headers, or content-type application/cloudevents+json)")
	case version != specVersion:
		return e, fmt.Errorf("CloudEvents specversion is %.20q, not %s", version, specVersion)
	}
	return e, errors.Join(
		checkAttribute("id", e.ID),
		checkAttribute("source", e.Source),
		checkAttribute("type", string(e.Type)),
	)
}

// openHeaders reads the attributes of binary mode.
func openHeaders(r Record) (e Envelope, version string) {
	e.Raw = r.Value
	for _, h := range r.Headers {
		switch h.Key {
		case "ce_specversion":
			version = string(h.Value)
		case "ce_id":
			e.ID = string(h.Value)
		case "ce_source":
			e.Source = string(h.Value)
		case "ce_type":
			e.Type = Type(h.Value)
		case "ce_subject":
			e.Subject = string(h.Value)
		case "ce_time":
			e.Time, _ = time.Parse(time.RFC3339Nano, string(h.Value)) // optional, and decides nothing
		case "ce_correlationid":
			e.CorrelationID = string(h.Value)
		case "ce_causationid":
			e.CausationID = string(h.Value)
		case "traceparent", "ce_traceparent":
			e.TraceParent = string(h.Value)
		case "tracestate", "ce_tracestate":
			e.TraceState = string(h.Value)
		}
	}
	return e, version
}

// openValue reads a record in structured mode. Of its headers only the trace counts.
func openValue(value []byte, headers Envelope) (e Envelope, version string, _ error) {
	whole := struct {
		Envelope
		Version string `json:"specversion"`
		Time    string `json:"time"`
		Base64  []byte `json:"data_base64"`
	}{Envelope: Envelope{TraceParent: headers.TraceParent, TraceState: headers.TraceState}}
	if err := json.Unmarshal(value, &whole); err != nil {
		return Envelope{}, "", fmt.Errorf("not a structured CloudEvent: %w", err)
	}
	e = whole.Envelope
	e.Time, _ = time.Parse(time.RFC3339Nano, whole.Time)
	if whole.Base64 != nil {
		e.Raw = whole.Base64
	}
	return e, whole.Version, nil
}

// Structured reports whether the record's value is a whole CloudEvent, not only its data.
func (r Record) Structured() bool {
	return strings.HasPrefix(strings.ToLower(r.Headers.Get("content-type")), "application/cloudevents")
}

func checkAttribute(name, value string) error {
	const maxBytes = 8192
	return checkText("CloudEvents "+name, value, maxBytes)
}

func (e *Envelope) headers() Headers {
	const maxHeaderBytes = 1024
	headers := make(Headers, 0, 11)
	for _, h := range [...]struct{ name, value string }{
		{"ce_specversion", specVersion},
		{"ce_id", e.ID},
		{"ce_source", e.Source},
		{"ce_type", string(e.Type)},
		{"ce_subject", e.Subject},
		{"ce_time", e.Time.UTC().Format("2006-01-02T15:04:05.000000Z")},
		{"ce_correlationid", e.CorrelationID},
		{"ce_causationid", e.CausationID},
		{"content-type", "application/json"},
		{"traceparent", e.TraceParent},
		{"tracestate", e.TraceState},
	} {
		// Inherited attributes come from outside, and must not make a reply too large to send.
		if h.value != "" && len(h.value) <= maxHeaderBytes && utf8.ValidString(h.value) {
			headers = append(headers, Header{h.name, []byte(h.value)})
		}
	}
	return headers
}
