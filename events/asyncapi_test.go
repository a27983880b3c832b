package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const asyncAPIFile = "../docs/asyncapi.json"

var generate = flag.Bool("generate", false, "write "+asyncAPIFile)

func TestAsyncAPIDocumentIsWhatTheTypesGive(t *testing.T) {
	generated := must(generateAsyncAPI())
	if *generate {
		check(t, os.WriteFile(asyncAPIFile, generated, 0o644))
	}
	if diff := cmp.Diff(string(must(os.ReadFile(asyncAPIFile))), string(generated)); diff != "" {
		t.Errorf("run `go test ./events -generate` (-stored +generated):\n%s", diff)
	}
}

func TestRecordedAndNewMessagesFitTheAsyncAPIDocument(t *testing.T) {
	var records []recorded
	for _, file := range must(filepath.Glob("../internal/e2e/migrate/testdata/releases/*/messages.jsonl")) {
		for line := range bytes.Lines(must(os.ReadFile(file))) {
			var r recorded
			check(t, json.Unmarshal(line, &r))
			if r.Headers["ce_type"] != "" {
				records = append(records, r)
			}
		}
	}
	if len(records) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, data := range samples() {
		records = append(records, inBinaryMode(data))
	}
	contract := openContract(t)
	for _, r := range records {
		if err := contract.admit(r); err != nil {
			t.Errorf("%s: %v", r.Headers["ce_type"], err)
		}
	}
}

func TestAsyncAPIDocumentRefusesABrokenMessage(t *testing.T) {
	contract := openContract(t)
	for fault, spoil := range map[string]func(*recorded){
		"another topic": func(r *recorded) { r.Topic = PaymentCommands },
		"no id":         func(r *recorded) { delete(r.Headers, "ce_id") },
		"no customer":   func(r *recorded) { r.Value = bytes.Replace(r.Value, []byte("customer_id"), []byte("who"), 1) },
		"a bad price":   func(r *recorded) { r.Value = bytes.Replace(r.Value, []byte("7.65"), []byte("7,65"), 1) },
	} {
		order := inBinaryMode(samples()[0])
		spoil(&order)
		if contract.admit(order) == nil {
			t.Errorf("an order with %s fits", fault)
		}
	}
}

func inBinaryMode(data Payload) recorded { return inBothModes(must(sampleMessage(data).Encode()))[0] }

// contract reads the stored document, with a validator that had no part in writing it.
type contract struct {
	compiler *jsonschema.Compiler
	Channels map[Topic]apiChannel `json:"channels"`
}

func openContract(t *testing.T) contract {
	c := contract{compiler: jsonschema.NewCompiler()}
	c.compiler.DefaultDraft(jsonschema.Draft7)
	check(t, json.Unmarshal(must(os.ReadFile(asyncAPIFile)), &c))
	return c
}

func (c contract) admit(r recorded) error {
	message, listed := c.Channels[r.Topic].Messages[Type(r.Headers["ce_type"])]
	if !listed {
		return errors.New("not a message of " + string(r.Topic))
	}
	return errors.Join(
		c.validate(message.To+"/headers", string(must(json.Marshal(r.Headers)))),
		c.validate(message.To+"/payload", string(r.Value)),
	)
}

func (c contract) validate(pointer, value string) error {
	return c.compiler.MustCompile(asyncAPIFile + pointer).Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(value))))
}
