package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/text"
)

// ErrSkip is a decoder's word that a record is not for this consumer.
var ErrSkip = errors.New("not for this consumer")

// Route is the handler of one kind, and a value to decode it like.
type Route struct {
	Handler *Handler
	Like    events.Payload
}

// Routes turns records into deliveries. Its topics have their full names.
type Routes struct {
	ByKind map[events.Kind]Route
	// Raw holds the topics that have decoders. They are tried in order, and get DecodeTimeout for each record.
	Raw           map[events.Topic][]Route
	DecodeTimeout time.Duration
	// UpgradedAt, if set, gives the time before which records were held to an earlier version's rules.
	UpgradedAt func() *time.Time
}

// Open decodes a record. An error is an outage of something that its decoder needs.
func (r Routes) Open(ctx context.Context, record events.Record) (*Delivery, error) {
	if routes, raw := r.Raw[record.Topic]; raw && wire.Unreadable(record) == nil {
		for _, route := range routes {
			if d, err := r.openRaw(ctx, route, record); err != nil || d.ForConsumer() {
				return d, err
			}
		}
		return &Delivery{Record: record, Message: &events.Message{}, Raw: true, unhandled: true}, nil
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
	if d.FormerID == stored.ID {
		d.ID = stored.ID
	}
	d.requireHandler(stored.ID)
	if d.Unusable != nil {
		d.Key = stored.About
	}
	if stored.GivenUp != "" {
		d.Unusable = GivenUp(stored.GivenUp)
	}
	return d, nil
}

// GivenUp is the failure of something that a person has given up.
func GivenUp(why string) *Failure {
	return &Failure{Err: errors.New(why), Class: deadletter.GivenUp, Final: true}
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
		d.spoil(deadletter.UnknownType, inbox.UnknownTypeError(d.Message.Type))
	}
}

// OpenChunk decodes a chunk's records. Between them, the deliveries account for all the chunk's offsets.
func (r Routes) OpenChunk(ctx context.Context, chunk kafka.Chunk) ([]*Delivery, error) {
	all := make([]*Delivery, 0, len(chunk.Records)+1)
	from := chunk.From
	for _, record := range chunk.Records {
		d, err := r.Open(ctx, record)
		if err != nil {
			return nil, err
		}
		d.Offsets = kafka.Range{Partition: chunk.Partition, From: from, To: record.Offset + 1}
		d.Epoch = chunk.Epoch
		all = append(all, d)
		from = d.Offsets.To
	}
	if from < chunk.Next {
		rest := kafka.Range{Partition: chunk.Partition, From: from, To: chunk.Next}
		all = append(all, &Delivery{Message: &events.Message{}, Offsets: rest, Epoch: chunk.Epoch})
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
	_, unknown := errors.AsType[inbox.UnknownTypeError](err)
	d.unhandled = unknown || id == uuid.Nil
	switch {
	case id == uuid.Nil:
	case unknown:
		d.spoil(deadletter.UnknownType, err)
	case err != nil:
		d.spoil(deadletter.Undecodable, err)
	default:
		if former := inbox.FormerID(envelope); former != id {
			d.FormerID = former
		}
		var upgradedAt *time.Time
		if r.UpgradedAt != nil {
			upgradedAt = r.UpgradedAt()
		}
		d.Take(inbox.Decoder(record, upgradedAt)(envelope.Raw, route.Like))
	}
	return d
}

// Take gives a delivery its data, which err says is invalid. A foreign producer may have set another key on the record, or none.
func (d *Delivery) Take(data events.Payload, err error) {
	if data != nil {
		d.Key = text.Key(data.Key())
	}
	if err != nil {
		d.spoil(deadletter.Invalid, err)
		return
	}
	d.Message.Data = data
}

func (d *Delivery) spoil(class deadletter.Class, err error) {
	d.Key = text.Key(cmp.Or(d.Key, string(d.Record.Key), d.Message.Subject))
	d.Unusable = &Failure{Err: err, Class: class, Final: true}
}

func (r Routes) openRaw(ctx context.Context, route Route, record events.Record) (*Delivery, error) {
	d := &Delivery{Record: record, ID: inbox.PositionID(record), Handler: route.Handler, Raw: true}
	if id := record.Headers.Get(events.IDHeader); id != "" { // with the content, since a stream processor may pass a header on
		d.ID, d.FormerID = events.DeriveID(id, string(route.Like.Kind().Type), string(record.Key), string(record.Value)), d.ID
	}
	d.Message = &events.Message{Envelope: events.Envelope{
		ID: d.ID.String(), Source: "kafka:" + string(record.Topic), Type: route.Like.Kind().Type, Time: record.Time, Raw: record.Value,
		TraceParent: record.Headers.Get("traceparent"), TraceState: record.Headers.Get("tracestate"),
	}}
	ctx, cancel := context.WithTimeout(ctx, r.DecodeTimeout)
	defer cancel()
	err := d.decodeRaw(ctx, route)
	switch hint, _ := errors.AsType[RetryHint](err); {
	case err == nil:
	case errors.Is(err, ErrSkip):
		d.ID, d.Handler = uuid.Nil, nil
	case hint.Outage || ctx.Err() != nil:
		return nil, fmt.Errorf("decode %s partition %d offset %d: %w", record.Topic, record.Partition, record.Offset, err)
	default:
		d.spoil(deadletter.Undecodable, err)
	}
	return d, nil
}

// decodeRaw runs all that is the user's code, any of which may panic on bytes from outside.
func (d *Delivery) decodeRaw(ctx context.Context, route Route) (err error) {
	defer recoverInto(&err)
	if route.Handler.matches != nil {
		if matches, err := route.Handler.matches(d.Record); err != nil || !matches {
			return cmp.Or(err, ErrSkip)
		}
	}
	data, err := route.Handler.Decode(ctx, d.Record)
	if err != nil {
		return err
	}
	if identified, ok := data.(events.Identified); ok && identified.Identity() != "" {
		d.ID, d.FormerID = events.DeriveID(string(d.Message.Type), data.Key(), identified.Identity()), uuid.Nil
		d.Message.ID = d.ID.String()
	}
	if checked, ok := data.(events.Validated); ok {
		err = checked.Validate()
	}
	d.Take(data, err)
	// Records without a key have no order to keep, and must not wait for each other.
	d.Key = cmp.Or(d.Key, d.Message.ID)
	d.Message.Subject = d.Key
	return nil
}
