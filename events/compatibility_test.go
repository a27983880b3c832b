package events

import (
	"bytes"
	"encoding/json"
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
func TestReleasedMessagesReadTheSame(t *testing.T) {
	files := must(filepath.Glob("../internal/e2e/migrate/testdata/releases/*/messages.jsonl"))
	if len(files) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, file := range files {
		for i, line := range slices.Collect(bytes.Lines(must(os.ReadFile(file)))) {
			var r recorded
			check(t, json.Unmarshal(line, &r))
			if diff := r.compareWithSample(t); diff != "" {
				t.Errorf("%s:%d (-recorded +now):\n%s", file, i+1, diff)
			}
		}
	}
}

// compareWithSample decodes the record, and returns how it differs from the sample that has its id.
func (r recorded) compareWithSample(t *testing.T) (diff string) {
	record := Record{Value: r.Value}
	for name, value := range r.Headers {
		record.Headers = append(record.Headers, Header{name, []byte(value)})
	}
	envelope, err := Open(record)
	check(t, err)
	for _, sample := range samples() {
		want := sampleMessage(sample)
		if want.ID != envelope.ID {
			continue
		}
		data, err := Decode(envelope.Raw, zeroOf(sample))
		check(t, err)
		envelope.Raw = nil
		return cmp.Diff(&Message{envelope, data}, want) + cmp.Diff(r.Topic, data.Kind().Topic) + cmp.Diff(r.Key, data.Key())
	}
	return "no sample has the id of this " + string(envelope.Type) + " any longer"
}

func zeroOf(data Payload) Payload { return reflect.Zero(reflect.TypeOf(data)).Interface().(Payload) }

// The samples are written in both modes of CloudEvents. With -v this prints them, which is how a release is recorded.
func TestSamplesReadTheSameInBothModes(t *testing.T) {
	for _, data := range samples() {
		for _, r := range inBothModes(must(sampleMessage(data).Encode())) {
			t.Logf("record: %s", must(json.Marshal(r)))
			if diff := r.compareWithSample(t); diff != "" {
				t.Errorf("-read +written:\n%s", diff)
			}
		}
	}
}

func inBothModes(r Record) []recorded {
	attribute := strings.NewReplacer("ce_", "", "content-type", "datacontenttype")
	binary := map[string]string{}
	whole := map[string]json.RawMessage{"data": r.Value}
	for _, h := range r.Headers {
		binary[h.Key] = string(h.Value)
		whole[attribute.Replace(h.Key)] = must(json.Marshal(string(h.Value)))
	}
	structured := map[string]string{"content-type": "application/cloudevents+json"}
	return []recorded{
		{r.Topic, string(r.Key), binary, r.Value},
		{r.Topic, string(r.Key), structured, must(json.Marshal(whole))},
	}
}

func TestEveryTypeHasASample(t *testing.T) {
	var declared, sampled []Type
	declaration := regexp.MustCompile(`Kind\{(?:Type: )?"(rondo\.[^"]+)"`)
	for _, file := range must(filepath.Glob("*.go")) {
		for _, found := range declaration.FindAllSubmatch(must(os.ReadFile(file)), -1) {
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
