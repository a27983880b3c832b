package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/registry"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// The framing is a zero byte, the schema's id in four bytes, and then the Avro.
const framingBytes = 5

// decoder asks the registry once for each schema.
type decoder struct{ registry *registry.Client }

func (d *decoder) decode(ctx context.Context, record events.Record) (r reading, _ error) {
	if record.Value == nil { // a tombstone: what was used stays used
		return r, consumers.ErrSkip
	}
	if len(record.Value) < framingBytes || record.Value[0] != 0 {
		return r, errors.New("not in a schema registry's framing")
	}
	schema, err := d.schema(ctx, int(binary.BigEndian.Uint32(record.Value[1:])))
	if err != nil {
		return r, err
	}
	// Unlike avro.Unmarshal, a reader reports a record that is cut short.
	reader := avro.NewReader(nil, 0).Reset(record.Value[framingBytes:])
	reader.ReadVal(schema, &r)
	return r, reader.Error
}

// schema blames the record only if the registry itself says that it has no such schema.
func (d *decoder) schema(ctx context.Context, id int) (avro.Schema, error) {
	const noSuchSchema = 40403
	schema, err := d.registry.GetSchema(ctx, id)
	refusal, _ := errors.AsType[registry.Error](err)
	switch {
	case refusal.StatusCode == http.StatusNotFound && refusal.Code == noSuchSchema:
		return nil, fmt.Errorf("the registry has no schema %d", id)
	case err != nil:
		return nil, consumers.Outage(fmt.Errorf("ask the registry for schema %d: %w", id, err))
	}
	return schema, nil
}
