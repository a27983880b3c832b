// Package registry decodes records that a schema registry's serializers wrote, in Avro, Protobuf or JSON Schema.
//
//	schemas, err := registry.New("https://user:password@registry:8081")
//	handler := consumers.OnRecord(registry.Decoder[reading](schemas), add)
//
// While the registry cannot be asked, the consumer waits. A bad record or schema is a dead letter.
package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

const (
	// idHeader has the schema's id, if the value does not begin with it.
	idHeader = "__value_schema_id"
	// mostReferences bounds the schemas that one may refer to, directly or not.
	mostReferences = 1000
	// refusalLasts keeps a flood of records with a bad id from being a flood of requests.
	refusalLasts = time.Second
)

// Registry asks once for each schema. It is safe for concurrent use.
type Registry struct {
	client *sr.Client
	known  sync.Map // a lookup for each schemaID
}

// schemaID has one of its fields.
type schemaID struct {
	number int
	guid   string
}

func (id schemaID) String() string {
	if id.guid != "" {
		return id.guid
	}
	return fmt.Sprint(id.number)
}

type lookup struct {
	format format
	err    error
	at     time.Time
}

// New connects to nothing yet. The URL may have a user and a password.
func New(address string) (*Registry, error) {
	if !consumers.IsWebURL(address) {
		return nil, errors.New("the schema registry's address is not an http or https URL")
	}
	parsed, _ := url.Parse(address)
	options := []sr.ClientOpt{sr.HTTPClient(consumers.NewHTTPClient())}
	if user := parsed.User; user != nil {
		password, _ := user.Password()
		options = append(options, sr.BasicAuth(user.Username(), password))
		parsed.User = nil
	}
	client, err := sr.NewClient(append(options, sr.URLs(parsed.String()))...)
	return &Registry{client: client}, err
}

// Decoder returns one for [consumers.OnRecord]. It skips tombstones.
// Avro fills T by its avro tags, and Protobuf and JSON Schema by its json tags.
func Decoder[T any](r *Registry) func(context.Context, events.Record) (T, error) {
	return func(ctx context.Context, record events.Record) (data T, err error) {
		err = r.Decode(ctx, record, &data)
		return data, err
	}
}

// Decode is a [Decoder]'s work, for a decoder of your own.
func (r *Registry) Decode(ctx context.Context, record events.Record, into any) error {
	if record.Value == nil {
		return consumers.ErrSkip
	}
	framed, inHeader := record.Value, record.Headers.Get(idHeader)
	if inHeader != "" {
		framed = []byte(inHeader)
	}
	var id schemaID
	var rest []byte
	var err error
	if id.number, id.guid, rest, err = new(sr.ConfluentHeader).DecodeIDOrGUID(framed); err != nil {
		return fmt.Errorf("not in a schema registry's framing: %w", err)
	}
	decode, err := r.formatOf(ctx, id)
	if err != nil {
		return err
	}
	if inHeader != "" {
		return decode(rest, record.Value, into)
	}
	return decode(nil, rest, into)
}

func (r *Registry) formatOf(ctx context.Context, id schemaID) (format, error) {
	stored, _ := r.known.Load(id)
	if l, found := stored.(lookup); found && (l.err == nil || time.Since(l.at) < refusalLasts) {
		return l.format, l.err
	}
	schema, references, err := r.fetch(ctx, id)
	if refusal, _ := errors.AsType[*sr.ResponseError](err); refusal != nil && isUnknown(refusal) {
		err = fmt.Errorf("the registry has no schema %s, or lacks one that it refers to", id)
	} else if err != nil && !errors.Is(err, errTooManyReferences) {
		return nil, consumers.Outage(fmt.Errorf("ask the registry for schema %s: %w", id, webhook.WithoutURL(err)))
	}
	l := lookup{err: err, at: time.Now()}
	if err == nil {
		if l.format, err = compile(ctx, schema, references); err != nil {
			l.err = fmt.Errorf("schema %s cannot be read: %w", id, err)
		}
	}
	if l.err != nil {
		time.AfterFunc(refusalLasts, func() { r.known.Delete(id) })
	}
	r.known.Store(id, l)
	return l.format, l.err
}

// isUnknown is true only if the registry itself says so. A proxy's 404 is an outage.
func isUnknown(refusal *sr.ResponseError) bool {
	return refusal.StatusCode == http.StatusNotFound && refusal.ErrorCode/100 == http.StatusNotFound
}

var errTooManyReferences = fmt.Errorf("a schema refers to over %d others", mostReferences)

// reference is a schema under the name by which another refers to it.
type reference struct{ name, text string }

// fetch returns each reference before those that need it.
func (r *Registry) fetch(ctx context.Context, id schemaID) (schema sr.Schema, references []reference, err error) {
	if id.guid == "" {
		schema, err = r.client.SchemaByID(ctx, id.number)
	} else {
		var found sr.SubjectSchema
		found, err = r.client.SchemaByGUID(ctx, id.guid)
		schema = found.Schema
	}
	if err != nil {
		return schema, nil, err
	}
	seen := map[string]bool{}
	var add func(needed []sr.SchemaReference) error
	add = func(needed []sr.SchemaReference) error {
		for _, ref := range needed {
			if seen[ref.Name] {
				continue
			}
			if seen[ref.Name] = true; len(seen) > mostReferences {
				return errTooManyReferences
			}
			found, err := r.client.SchemaByVersion(ctx, ref.Subject, ref.Version)
			if err == nil {
				err = add(found.References)
			}
			if err != nil {
				return err
			}
			references = append(references, reference{ref.Name, found.Schema.Schema})
		}
		return nil
	}
	err = add(schema.References)
	return schema, references, err
}
