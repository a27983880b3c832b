package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/text"
)

// ErrSkip is a decoder's word that a record is not for this consumer.
var ErrSkip = errors.New("not for this consumer")

// Route is the handler of one kind, and a value to decode it like.
type Route struct {
	Handler *Handler
	Like    events.Payload
	// Decode is set for a topic whose records are not CloudEvents.
	Decode func(context.Context, events.Record) (events.Payload, error)
}

// Routes turns records into deliveries. Its topics have their full names.
type Routes struct {
	ByKind map[events.Kind]Route
	// Raw holds the topics that have a decoder, which gets DecodeTimeout for each record.
	Raw           map[events.Topic]Route
	DecodeTimeout time.Duration
}

// Open decodes a record. An error is an outage of something that its decoder needs.
func (r Routes) Open(ctx context.Context, record events.Record) (*Delivery, error) {
	if route, raw := r.Raw[record.Topic]; raw && kafka.Unreadable(record) == nil {
		return r.openRaw(ctx, route, record)
	}
	return r.OpenEvent(record), nil
}

// Reopen decodes a stored record.
func (r Routes) Reopen(ctx context.Context, stored inbox.Stored) (*Delivery, error) {
	d, err := r.Open(ctx, stored.Record)
	if err != nil {
		return nil, err
	}
	d.Stored = stored
	d.requireHandler(stored.ID)
	if d.Flaw != nil {
		d.Key = stored.About
	}
	return d, nil
}

// OpenOwn decodes a CloudEvent that the consumer wrote to itself.
func (r Routes) OpenOwn(record events.Record) *Delivery {
	d := r.OpenEvent(record)
	d.requireHandler(inbox.ID(d.Message.Envelope))
	return d
}

// requireHandler makes a dead letter of a message that was accepted once, and that this version no longer handles.
func (d *Delivery) requireHandler(id uuid.UUID) {
	if d.ID == uuid.Nil {
		d.ID = id
		d.spoil(letters.UnknownType, inbox.UnknownTypeError(d.Message.Type))
	}
}

// OpenChunk decodes the records that wanted accepts. Between them, the deliveries account for all the chunk's offsets.
func (r Routes) OpenChunk(ctx context.Context, chunk kafka.Chunk, wanted func(events.Record) bool) ([]*Delivery, error) {
	all := make([]*Delivery, 0, len(chunk.Records)+1)
	from := chunk.From
	for _, record := range chunk.Records {
		if !wanted(record) {
			continue
		}
		d, err := r.Open(ctx, record)
		if err != nil {
			return nil, err
		}
		d.Offsets = kafka.Range{Partition: chunk.Partition, From: from, To: record.Offset + 1}
		all = append(all, d)
		from = d.Offsets.To
	}
	if from < chunk.Next {
		rest := kafka.Range{Partition: chunk.Partition, From: from, To: chunk.Next}
		all = append(all, &Delivery{Message: &events.Message{}, Offsets: rest})
	}
	return all, nil
}

// OpenEvent decodes a CloudEvent.
func (r Routes) OpenEvent(record events.Record) *Delivery {
	var route Route
	envelope, id, err := inbox.Identify(record, func(t events.Type) (handled bool) {
		route, handled = r.ByKind[events.Kind{Type: t, Topic: record.Topic}]
		return handled
	})
	d := &Delivery{Record: record, Message: &events.Message{Envelope: envelope}, ID: id, Handler: route.Handler}
	switch _, unknown := errors.AsType[inbox.UnknownTypeError](err); {
	case id == uuid.Nil:
	case unknown:
		d.spoil(letters.UnknownType, err)
	case err != nil:
		d.spoil(letters.Undecodable, err)
	default:
		d.take(events.Decode(envelope.Raw, route.Like))
	}
	return d
}

// take gives a delivery its data, which err says is invalid. A foreign producer may have set another key on the record, or none.
func (d *Delivery) take(data events.Payload, err error) {
	if data != nil {
		d.Key = data.Key()
	}
	if err != nil {
		d.spoil(letters.Invalid, err)
		return
	}
	d.Message.Data = data
}

func (d *Delivery) spoil(class letters.Class, err error) {
	d.Key = text.Safe(cmp.Or(d.Key, string(d.Record.Key), d.Message.Subject), 200)
	d.Flaw = &Failure{Err: err, Class: class, Final: true}
}

func (r Routes) openRaw(ctx context.Context, route Route, record events.Record) (*Delivery, error) {
	d := &Delivery{Record: record, ID: inbox.PositionID(record), Handler: route.Handler, raw: true}
	d.Message = &events.Message{Envelope: events.Envelope{
		ID: d.ID.String(), Source: "kafka:" + string(record.Topic), Type: route.Like.Kind().Type, Time: record.Time, Raw: record.Value,
		TraceParent: record.Headers.Get("traceparent"), TraceState: record.Headers.Get("tracestate"),
	}}
	ctx, cancel := context.WithTimeout(ctx, r.DecodeTimeout)
	defer cancel()
	err := d.decodeRaw(ctx, route)
	switch steer, _ := errors.AsType[Steered](err); {
	case err == nil:
	case errors.Is(err, ErrSkip):
		d.ID, d.Handler = uuid.Nil, nil
	case steer.Outage || ctx.Err() != nil:
		return nil, fmt.Errorf("decode %s partition %d offset %d: %w", record.Topic, record.Partition, record.Offset, err)
	default:
		d.spoil(letters.Undecodable, err)
	}
	return d, nil
}

// decodeRaw runs all that is the user's code, any of which may panic on bytes from outside.
func (d *Delivery) decodeRaw(ctx context.Context, route Route) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panicked(cause)
		}
	}()
	data, err := route.Decode(ctx, d.Record)
	if err != nil {
		return err
	}
	if identified, ok := data.(interface{ Identity() string }); ok && identified.Identity() != "" {
		d.ID = events.DeriveID(string(d.Message.Type), data.Key(), identified.Identity())
		d.Message.ID = d.ID.String()
	}
	if checked, ok := data.(interface{ Validate() error }); ok {
		err = checked.Validate()
	}
	d.take(data, err)
	// Records without a key have no order to keep, and must not wait for each other.
	d.Key = cmp.Or(text.Safe(d.Key, 200), d.Message.ID)
	d.Message.Subject = d.Key
	return nil
}
