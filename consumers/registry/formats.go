package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/bufbuild/protocompile"
	"github.com/hamba/avro/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/twmb/franz-go/pkg/sr"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// format decodes values of one schema. AfterID is what followed the id in a header, and is nil if the id was in the value.
type format func(afterID, value []byte, into any) error

func compile(ctx context.Context, schema sr.Schema, references []reference) (format, error) {
	switch schema.Type {
	case sr.TypeProtobuf:
		return protobufFormat(ctx, schema.Schema, references)
	case sr.TypeJSON:
		return jsonFormat(schema.Schema, references)
	default:
		return avroFormat(schema.Schema, references)
	}
}

// avroLimits keep a few bytes from claiming a vast array.
var avroLimits = avro.Config{MaxByteSliceSize: 8 << 20, MaxSliceAllocSize: 1 << 20}.Freeze()

func avroFormat(text string, references []reference) (format, error) {
	names := &avro.SchemaCache{} // of its own, as two versions of a type have one name
	for _, ref := range references {
		if _, err := avro.ParseWithCache(ref.text, "", names); err != nil {
			return nil, fmt.Errorf("%s: %w", ref.name, err)
		}
	}
	schema, err := avro.ParseWithCache(text, "", names)
	return func(_, value []byte, into any) error {
		// Unlike avro.Unmarshal, a reader reports a record that is cut short.
		reader := avro.NewReader(nil, 0, avro.WithReaderConfig(avroLimits)).Reset(value)
		reader.ReadVal(schema, into)
		return reader.Error
	}, err
}

func jsonFormat(text string, references []reference) (format, error) {
	const root = "registry:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a schema reaches no file and no host
	base, _ := url.Parse(root)
	var identified struct {
		ID string `json:"$id"`
	}
	if json.Unmarshal([]byte(text), &identified) == nil && identified.ID != "" {
		if own, err := base.Parse(identified.ID); err == nil {
			base = own
		}
	}
	for _, ref := range append(references, reference{root, text}) {
		name, badName := base.Parse(ref.name)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(ref.text))
		if err = errors.Join(badName, err); err == nil {
			err = compiler.AddResource(name.String(), document)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ref.name, err)
		}
	}
	schema, err := compiler.Compile(root)
	return func(_, value []byte, into any) error {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			return err
		}
		return json.Unmarshal(value, into)
	}, err
}

func protobufFormat(ctx context.Context, text string, references []reference) (format, error) {
	const root = "(schema).proto"
	sources := map[string]string{root: text}
	for _, ref := range references {
		sources[ref.name] = ref.text
	}
	resolver := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(sources)}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(resolver)}
	files, err := compiler.Compile(context.WithoutCancel(ctx), root)
	return func(afterID, value []byte, into any) (err error) {
		const deepest = 100
		var path []int
		if afterID == nil {
			path, value, err = new(sr.ConfluentHeader).DecodeIndex(value, deepest)
		} else if path = []int{0}; len(afterID) > 0 {
			path, _, err = new(sr.ConfluentHeader).DecodeIndex(afterID, deepest)
		}
		if err != nil {
			return fmt.Errorf("read which message it is: %w", err)
		}
		descriptor, err := messageAt(files[0].Messages(), path)
		if err != nil {
			return err
		}
		message := dynamicpb.NewMessage(descriptor)
		if err := (proto.UnmarshalOptions{RecursionLimit: deepest}).Unmarshal(value, message); err != nil {
			return err
		}
		encoded, err := json.Marshal(plainMessage(message))
		if err != nil {
			return err
		}
		return json.Unmarshal(encoded, into)
	}, err
}

func messageAt(among protoreflect.MessageDescriptors, path []int) (found protoreflect.MessageDescriptor, _ error) {
	for _, index := range path {
		if index < 0 || index >= among.Len() {
			found = nil
			break
		}
		found = among.Get(index)
		among = found.Messages()
	}
	if found == nil {
		return nil, fmt.Errorf("its schema has no message at %v", path)
	}
	return found, nil
}

// plainMessage differs from protojson in that a 64-bit integer is a number, as a Go field expects.
func plainMessage(m protoreflect.Message) any {
	fields := m.Descriptor().Fields()
	if m.Descriptor().FullName() == "google.protobuf.Timestamp" {
		return time.Unix(m.Get(fields.ByName("seconds")).Int(), m.Get(fields.ByName("nanos")).Int()).UTC()
	}
	plain := map[string]any{}
	for i := range fields.Len() {
		field := fields.Get(i)
		switch value := m.Get(field); {
		case field.HasPresence() && !m.Has(field):
		case field.IsList():
			list := make([]any, value.List().Len())
			for i := range list {
				list[i] = plainValue(field, value.List().Get(i))
			}
			plain[string(field.Name())] = list
		case field.IsMap():
			entries := map[string]any{}
			for key, entry := range value.Map().Range {
				entries[key.String()] = plainValue(field.MapValue(), entry)
			}
			plain[string(field.Name())] = entries
		default:
			plain[string(field.Name())] = plainValue(field, value)
		}
	}
	return plain
}

func plainValue(field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	switch {
	case field.Message() != nil:
		return plainMessage(value.Message())
	case field.Enum() == nil:
		return value.Interface()
	}
	if named := field.Enum().Values().ByNumber(value.Enum()); named != nil {
		return named.Name()
	}
	return fmt.Sprint(value.Enum())
}
