package dlq

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Record is a record whose JSON keeps every byte: what is not UTF-8 goes under a name ending in _base64.
type Record events.Record

type recordJSON struct {
	Topic     events.Topic `json:"topic"`
	Partition int32        `json:"partition"`
	Offset    int64        `json:"offset"`
	Time      string       `json:"time"`
	keyValue
	Headers []keyValue `json:"headers"`
}

type keyValue struct {
	Key         string `json:"key"`
	KeyBase64   []byte `json:"key_base64,omitempty"`
	Value       string `json:"value"`
	ValueBase64 []byte `json:"value_base64,omitempty"`
}

func lossless(key, value []byte) keyValue {
	var kv keyValue
	kv.Key, kv.KeyBase64 = text.OrBytes(key)
	kv.Value, kv.ValueBase64 = text.OrBytes(value)
	return kv
}

// MarshalJSON writes the position, the key, the value and the headers.
func (r Record) MarshalJSON() ([]byte, error) {
	return json.Marshal(recordJSON{
		Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Time.UTC().Format(time.RFC3339Nano),
		keyValue: lossless(r.Key, r.Value),
		Headers:  pg.Column(r.Headers, func(h events.Header) keyValue { return lossless([]byte(h.Key), h.Value) }),
	})
}

// withValue returns the record with other bytes.
func (r Record) withValue(value []byte) events.Record {
	r.Value = append([]byte{}, value...) // never nil, which would mean no correction
	return events.Record(r)
}

// correct returns the record with new data, or with a whole new CloudEvent if the JSON is one.
func (r Record) correct(data []byte) (events.Record, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil || len(data) > events.MaxRecordBytes {
		return events.Record{}, admin.Usagef("the corrected payload must be a JSON object of at most %d bytes",
			events.MaxRecordBytes)
	}
	corrected := events.Record(r)
	corrected.Value = data
	switch {
	case fields["specversion"] != nil:
		isAttribute := func(h events.Header) bool { return strings.HasPrefix(h.Key, "ce_") }
		structured := events.Header{Key: "content-type", Value: []byte("application/cloudevents+json")}
		corrected.Headers = append(slices.DeleteFunc(slices.Clone(r.Headers), isAttribute), structured)
	case corrected.Structured():
		whole := map[string]json.RawMessage{}
		_ = json.Unmarshal(r.Value, &whole) // a broken one is caught below
		if whole != nil {
			whole["data"] = data
			delete(whole, "data_base64")
		}
		corrected.Value = pg.JSON(whole)
	}
	if _, err := events.Open(corrected); err != nil {
		return corrected, admin.Usagef("the envelope is still not valid (%v); "+
			"give a whole CloudEvent in JSON, with specversion, id, source, type and data", err)
	}
	return corrected, nil
}
