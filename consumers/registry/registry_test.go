package registry

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

type reading struct {
	Meter struct {
		Name string `avro:"name" json:"name"`
	} `avro:"meter" json:"meter"`
	WattHours int64 `avro:"watt_hours" json:"watt_hours"`
}

func served(kind, text, referenceName, subject string) map[string]any {
	schema := map[string]any{"schemaType": kind, "schema": text}
	if subject != "" {
		schema["references"] = []any{map[string]any{"name": referenceName, "subject": subject, "version": 1}}
	}
	return schema
}

const (
	avroReading  = `{"type": "record", "name": "Reading", "fields": [{"name": "meter", "type": "Meter"}, {"name": "watt_hours", "type": "long"}]}`
	protoReading = `syntax = "proto3"; import "meter.proto"; message Other {} message Reading { Meter meter = 1; int64 watt_hours = 2; }`
	guid         = "00010203-0405-0607-0809-0a0b0c0d0e0f"
)

var schemas = map[string]map[string]any{
	"/schemas/ids/1": served("AVRO", avroReading, "Meter", "avro"),
	"/schemas/ids/2": served("PROTOBUF", protoReading, "meter.proto", "proto"),
	"/schemas/ids/3": served("JSON", `{"properties": {"meter": {"$ref": "meter.json"}}}`, "meter.json", "json"),
	"/schemas/ids/4": served("AVRO", `{"type": "nonsense"}`, "", ""),
	"/schemas/ids/5": served("AVRO", avroReading, "Meter", "gone"),
	"/schemas/ids/6": served("JSON", `{"$ref": "file:///etc/hostname"}`, "", ""),

	"/schemas/guids/" + guid: served("PROTOBUF", protoReading, "meter.proto", "proto"),

	"/subjects/avro/versions/1":  served("AVRO", `{"type": "record", "name": "Meter", "fields": [{"name": "name", "type": "string"}]}`, "", ""),
	"/subjects/proto/versions/1": served("PROTOBUF", `syntax = "proto3"; message Meter { string name = 1; }`, "", ""),
	"/subjects/json/versions/1":  served("JSON", `{"required": ["name"]}`, "", ""),
}

func serve(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	switch schema, known := schemas[r.URL.Path]; {
	case user != "ann" || password != "sesame":
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/schemas/ids/7":
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.URL.Path == "/schemas/ids/8":
		http.NotFound(w, r)
	case known:
		_ = json.NewEncoder(w).Encode(schema)
	default:
		http.Error(w, `{"error_code": 40403, "message": "not found"}`, http.StatusNotFound)
	}
}

func TestDecode(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	registry, err := New(strings.Replace(server.URL, "//", "//ann:sesame@", 1))
	if err != nil {
		t.Fatal(err)
	}
	const inProtobuf = "\x0a\x03\x0a\x01m\x10\x07"
	for name, c := range map[string]struct {
		header, value, refusal string
		outage                 bool
	}{
		"Avro with a reference":        {value: "\x00\x00\x00\x00\x01" + "\x02m\x0e"},
		"Protobuf's second message":    {value: "\x00\x00\x00\x00\x02" + "\x02\x02" + inProtobuf},
		"JSON Schema with a reference": {value: "\x00\x00\x00\x00\x03" + `{"meter": {"name": "m"}, "watt_hours": 7}`},
		"an id in a header":            {header: "\x00\x00\x00\x00\x01", value: "\x02m\x0e"},
		"a GUID in a header":           {header: "\x01\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f" + "\x02\x02", value: inProtobuf},

		"no framing":                {value: "{}", refusal: "framing"},
		"Avro that is cut short":    {value: "\x00\x00\x00\x00\x01" + "\x02m", refusal: "EOF"},
		"no such message":           {value: "\x00\x00\x00\x00\x02" + "\x02\x08" + inProtobuf, refusal: "no message at [4]"},
		"JSON against its schema":   {value: "\x00\x00\x00\x00\x03" + `{"meter": {}}`, refusal: "name"},
		"a broken schema":           {value: "\x00\x00\x00\x00\x04", refusal: "schema 4 cannot be read"},
		"a missing reference":       {value: "\x00\x00\x00\x00\x05", refusal: "lacks one that it refers to"},
		"a reference to a file":     {value: "\x00\x00\x00\x00\x06", refusal: "schema 6 cannot be read"},
		"an unknown id":             {value: "\x00\x00\x00\x00\x09", refusal: "has no schema 9"},
		"a registry that is down":   {value: "\x00\x00\x00\x00\x07", refusal: "ask the registry", outage: true},
		"a proxy that lost its way": {value: "\x00\x00\x00\x00\x08", refusal: "ask the registry", outage: true},
	} {
		t.Run(name, func(t *testing.T) {
			record := events.Record{Value: []byte(c.value), Headers: events.Headers{{Key: idHeader, Value: []byte(c.header)}}}
			got, err := Decoder[reading](registry)(t.Context(), record)
			hint, _ := errors.AsType[engine.RetryHint](err)
			switch {
			case c.refusal == "" && (err != nil || got.Meter.Name != "m" || got.WattHours != 7):
				t.Errorf("got %+v, %v", got, err)
			case c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal) || hint.Outage != c.outage):
				t.Errorf("got %v, as an outage: %t; want %q, %t", err, hint.Outage, c.refusal, c.outage)
			}
		})
	}
	if _, err := Decoder[reading](registry)(t.Context(), events.Record{}); !errors.Is(err, consumers.ErrSkip) {
		t.Errorf("a tombstone: %v", err)
	}
}
