package events

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"

	"github.com/invopop/jsonschema"
)

// The parts of AsyncAPI 3.0 that the contract uses.
type (
	asyncAPI struct {
		Version     string                 `json:"asyncapi"`
		Info        apiInfo                `json:"info"`
		ContentType string                 `json:"defaultContentType"`
		Channels    map[Topic]apiChannel   `json:"channels"`
		Operations  map[Topic]apiOperation `json:"operations"`
		Components  apiComponents          `json:"components"`
	}
	apiInfo struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	}
	apiChannel struct {
		Address    Topic                   `json:"address"`
		Parameters map[string]apiParameter `json:"parameters"`
		Messages   map[Type]apiReference   `json:"messages"`
	}
	apiParameter struct {
		Description string `json:"description"`
		Default     string `json:"default"`
	}
	apiOperation struct {
		Action  string       `json:"action"`
		Channel apiReference `json:"channel"`
	}
	apiComponents struct {
		Messages map[Type]apiMessage    `json:"messages"`
		Schemas  jsonschema.Definitions `json:"schemas"`
	}
	apiMessage struct {
		Name    Type               `json:"name"`
		Summary string             `json:"summary"`
		Headers *jsonschema.Schema `json:"headers"`
		Payload apiReference       `json:"payload"`
	}
	apiReference struct {
		To string `json:"$ref"`
	}
)

// generateAsyncAPI describes every type that has a sample, from its Go type and doc comments.
func generateAsyncAPI() ([]byte, error) {
	reflector := jsonschema.Reflector{AllowAdditionalProperties: true, Mapper: schemaOfCustomJSON}
	if err := reflector.AddGoComments(reflect.TypeFor[Kind]().PkgPath(), "."); err != nil {
		return nil, err
	}
	document := asyncAPI{
		Version: "3.0.0",
		Info: apiInfo{Title: "Rondo", Version: "1", Description: "The order saga on Kafka, as CloudEvents in binary mode. " +
			"Generated from the Go types. messages.md has the rules for keys, ids and replies."},
		ContentType: "application/json",
		Channels:    map[Topic]apiChannel{},
		Operations:  map[Topic]apiOperation{},
		Components:  apiComponents{map[Type]apiMessage{}, jsonschema.Definitions{"CloudEvent": cloudEventHeaders()}},
	}
	for _, sample := range samples() {
		document.addChannel(sample.Kind().Topic)
		document.addMessage(sample, reflector.Reflect(sample).Definitions)
	}
	text, err := json.MarshalIndent(document, "", "  ")
	text = bytes.ReplaceAll(text, []byte("#/$defs/"), []byte("#/components/schemas/"))
	return append(text, '\n'), err
}

func (d *asyncAPI) addChannel(topic Topic) {
	if _, added := d.Channels[topic]; added {
		return
	}
	d.Channels[topic] = apiChannel{
		Address:    topic.In("{prefix}"),
		Parameters: map[string]apiParameter{"prefix": {Description: "RONDO_TOPIC_PREFIX", Default: "rondo"}},
		Messages:   map[Type]apiReference{},
	}
	action := "send"
	if topic.IsCommands() {
		action = "receive"
	}
	d.Operations[topic] = apiOperation{action, apiReference{"#/channels/" + string(topic)}}
}

func (d *asyncAPI) addMessage(sample Payload, schemas jsonschema.Definitions) {
	kind, name := sample.Kind(), reflect.TypeOf(sample).Name()
	ownType := objectOf(field{"ce_type", &jsonschema.Schema{Const: kind.Type}})
	maps.Copy(d.Components.Schemas, schemas)
	d.Components.Messages[kind.Type] = apiMessage{
		Name:    kind.Type,
		Summary: schemas[name].Description,
		Headers: &jsonschema.Schema{Type: "object", AllOf: []*jsonschema.Schema{{Ref: "#/$defs/CloudEvent"}, ownType}},
		Payload: apiReference{"#/$defs/" + name},
	}
	d.Channels[kind.Topic].Messages[kind.Type] = apiReference{"#/components/messages/" + string(kind.Type)}
}

func cloudEventHeaders() *jsonschema.Schema {
	text := &jsonschema.Schema{Type: "string"}
	headers := objectOf(field{"ce_specversion", &jsonschema.Schema{Const: specVersion}}, field{"ce_id", text}, field{"ce_source", text})
	for _, optional := range []string{"ce_subject", "ce_time", "ce_correlationid", "ce_causationid", "traceparent", "tracestate"} {
		headers.Properties.Set(optional, text)
	}
	return headers
}

// schemaOfCustomJSON covers the types that Go's own shape would describe wrongly or too loosely.
func schemaOfCustomJSON(t reflect.Type) *jsonschema.Schema {
	amount := &jsonschema.Schema{Type: "string", Pattern: `^-?[0-9]+(\.[0-9]+)?$`}
	currency := &jsonschema.Schema{Type: "string", Pattern: `^[A-Z]{3}$`}
	switch t {
	case reflect.TypeFor[Decimal]():
		return amount
	case reflect.TypeFor[Currency]():
		return currency
	case reflect.TypeFor[Money]():
		return objectOf(field{"amount", amount}, field{"currency", currency})
	case reflect.TypeFor[Settlement]():
		return &jsonschema.Schema{Type: "string", Enum: []any{SettledOutside, WrittenOff, Accepted}}
	case reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{Description: "JSON of the shop's own."}
	}
	return nil
}

type field struct {
	name   string
	schema *jsonschema.Schema
}

func objectOf(required ...field) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, f := range required {
		object.Properties.Set(f.name, f.schema)
		object.Required = append(object.Required, f.name)
	}
	return object
}
