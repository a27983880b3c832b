package events

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "record the samples anew")

const recordsFile = "testdata/records.jsonl"

// recorded is a topic record, as text.
type recorded struct {
	Topic   Topic             `json:"topic"`
	Key     string            `json:"key"`
	Headers map[string]string `json:"headers"`
	Value   json.RawMessage   `json:"value"`
}

func sampleMessage(data Payload) *Message {
	m := New("shop", data)
	m.Time, m.CausationID = time.Date(2030, 1, 1, 0, 0, 0, 1000, time.UTC), "cause"
	m.TraceParent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	return m
}

// Topics, parked messages and dead letters outlive a version. So do inbox rows, which is why the ids must match too.
func TestRecordedMessagesReadTheSame(t *testing.T) {
	if *update {
		recordSamples(t)
	}
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(recordsFile))))
	if len(lines) != 2*len(samples()) {
		t.Fatalf("%d records for %d samples in two modes; record a new sample with -update", len(lines), len(samples()))
	}
	for i, line := range lines {
		var r recorded
		check(t, json.Unmarshal(line, &r))
		record, want := Record{Value: r.Value}, sampleMessage(samples()[i/2])
		for name, value := range r.Headers {
			record.Headers = append(record.Headers, Header{name, []byte(value)})
		}
		envelope, err := Open(record)
		check(t, err)
		data, err := Decode(envelope.Raw, zeroOf(want.Data))
		check(t, err)
		envelope.Raw = nil
		if diff := cmp.Diff(&Message{envelope, data}, want) + cmp.Diff(r.Topic, data.Kind().Topic) + cmp.Diff(r.Key, data.Key()); diff != "" {
			t.Errorf("line %d (-recorded +now):\n%s", i+1, diff)
		}
	}
}

func zeroOf(data Payload) Payload { return reflect.Zero(reflect.TypeOf(data)).Interface().(Payload) }

func recordSamples(t *testing.T) {
	var file bytes.Buffer
	for _, data := range samples() {
		r := must(sampleMessage(data).Encode())
		binary, whole := map[string]string{}, map[string]json.RawMessage{"data": r.Value}
		for _, h := range r.Headers {
			binary[h.Key] = string(h.Value)
			whole[strings.NewReplacer("ce_", "", "content-type", "datacontenttype").Replace(h.Key)] = must(json.Marshal(string(h.Value)))
		}
		structured := map[string]string{"content-type": "application/cloudevents+json"}
		check(t, json.NewEncoder(&file).Encode(recorded{r.Topic, string(r.Key), binary, r.Value}))
		check(t, json.NewEncoder(&file).Encode(recorded{r.Topic, string(r.Key), structured, must(json.Marshal(whole))}))
	}
	check(t, os.WriteFile(recordsFile, file.Bytes(), 0o644))
}

func TestEveryTypeHasASample(t *testing.T) {
	var declared, sampled []Type
	for _, file := range must(filepath.Glob("*.go")) {
		for _, found := range regexp.MustCompile(`Kind\{(?:Type: )?"(rondo\.[^"]+)"`).FindAllSubmatch(must(os.ReadFile(file)), -1) {
			declared = append(declared, Type(found[1]))
		}
	}
	for _, data := range samples() {
		sampled = append(sampled, data.Kind().Type)
	}
	slices.Sort(declared)
	slices.Sort(sampled)
	if diff := cmp.Diff(declared, slices.Compact(sampled)); diff != "" {
		t.Errorf("-declared +sampled:\n%s", diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
