package dlq

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/forward"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// Payload is the part of a dead letter that its sender wrote: a message's data, a raw record's value, or what was to be forwarded.
type Payload struct {
	Value []byte
	// Verbatim says that the consumer gets these very bytes. Otherwise they are a message's data.
	Verbatim bool

	record    Record
	decoded   []byte
	kind      events.Type
	forwarded *forward.Post
}

func payloadOf(c admin.Consumer, b deadletter.Body) Payload {
	p := Payload{Value: b.Record.Value, record: Record(b.Record), Verbatim: c.Decodes(b.Record.Topic)}
	if string(b.Decoded) != "null" {
		p.decoded = b.Decoded
	}
	if p.Verbatim {
		return p
	}
	if envelope, err := events.Open(b.Record); err == nil {
		p.Value, p.kind = envelope.Raw, envelope.Type
	}
	if post := new(forward.Post); p.kind == post.Kind().Type && json.Unmarshal(p.Value, post) == nil {
		p.Value, p.Verbatim, p.forwarded = post.Body(), true, post
	}
	return p
}

// Searched is what a search sees: the decoded form, if there is one.
func (p Payload) Searched() []byte {
	if len(p.decoded) > 0 {
		return p.decoded
	}
	return p.Value
}

// With returns the letter's record with another payload. For a message, that may be a whole CloudEvent.
func (p Payload) With(value []byte) (events.Record, error) {
	switch {
	case len(value) > events.MaxRecordBytes:
		return events.Record{}, admin.Usagef("the corrected payload is over the limit of %d bytes", events.MaxRecordBytes)
	case p.forwarded != nil:
		return p.record.withValue(pg.JSON(p.forwarded.WithBody(value))), nil
	case p.Verbatim:
		return p.record.withValue(value), nil
	}
	return p.record.correct(value)
}

// ErrUncheckable says that only a letter's own consumer can tell whether a correction is valid.
var ErrUncheckable = errors.New("only its consumer can check it")

// CheckCorrection returns what a corrected record holds, or why its consumer would refuse it.
func CheckCorrection(cfg admin.Config, of Payload, corrected events.Record) (events.Payload, error) {
	envelope, _ := events.Open(corrected) // With has opened a message
	at := slices.IndexFunc(cfg.Payloads, func(like events.Payload) bool { return like.Kind().Type == envelope.Type })
	if of.Verbatim || at < 0 {
		return nil, ErrUncheckable
	}
	data, err := events.Decode(envelope.Raw, cfg.Payloads[at])
	if key := string(corrected.Key); err == nil && key != "" && data.Key() != key {
		return nil, fmt.Errorf("it is about %q, and this letter about %q", data.Key(), key)
	}
	return data, err
}

// Lines returns JSON with a line for each value, so that two payloads can be compared. Anything else stays as it is.
func Lines(value []byte, sorted bool) string {
	if sorted {
		var parsed any
		decoder := json.NewDecoder(bytes.NewReader(value))
		decoder.UseNumber()
		if json.Valid(value) && decoder.Decode(&parsed) == nil {
			var again bytes.Buffer
			encoder := json.NewEncoder(&again)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(parsed) // what was decoded can be encoded
			value = bytes.TrimSpace(again.Bytes())
		}
	}
	indent := "  "
	if len(value) > 8<<10 { // deep nesting would multiply its size
		indent = ""
	}
	var out bytes.Buffer
	if json.Indent(&out, value, "", indent) != nil {
		return string(value)
	}
	return out.String()
}
