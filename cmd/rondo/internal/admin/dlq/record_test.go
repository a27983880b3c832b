package dlq

import (
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

func TestACorrectionKeepsOrReplacesTheEnvelope(t *testing.T) {
	binary := Record{Value: []byte(`{"n":1}`), Headers: events.Headers{
		{Key: "ce_specversion", Value: []byte("1.0")}, {Key: "ce_id", Value: []byte("old")},
		{Key: "ce_source", Value: []byte("s")}, {Key: "ce_type", Value: []byte("t")},
	}}
	structured := Record{
		Value:   []byte(`{"specversion":"1.0","id":"old","source":"s","type":"t","data":{"n":1}}`),
		Headers: events.Headers{{Key: "content-type", Value: []byte("application/cloudevents+json")}},
	}
	const whole = `{"specversion":"1.0","id":"new","source":"s","type":"t","data":{"n":2}}`
	for _, c := range []struct {
		name          string
		record        Record
		typed, wantID string
	}{
		{"data for binary mode", binary, `{"n":2}`, "old"},
		{"data for structured mode", structured, `{"n":2}`, "old"},
		{"a whole event for binary mode", binary, whole, "new"},
		{"a whole event for rubbish", Record{Value: []byte("rubbish")}, whole, "new"},
	} {
		corrected, err := c.record.correct([]byte(c.typed))
		envelope, _ := events.Open(corrected)
		if err != nil || envelope.ID != c.wantID || !strings.Contains(string(corrected.Value), `{"n":2}`) {
			t.Errorf("%s: got the id %q and %s (%v), want %q and the new data", c.name, envelope.ID, corrected.Value, err, c.wantID)
		}
	}
	for typed, cause := range map[string]string{"[]": "must be a JSON object", `{"n":2}`: "the envelope is still not valid"} {
		if _, err := (Record{Value: []byte("rubbish")}).correct([]byte(typed)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave the error %v, want one with %q", typed, err, cause)
		}
	}
}
