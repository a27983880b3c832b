package consumers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// way is how a batch came to be handled. All of them take the same path.
type way int

const (
	live way = iota
	replay
	retry
	probe // a retry under an open breaker, which spends no attempt
	redrive
	called // the end of a call to another system, which no key's hold delays
)

// batch is deliveries to handle in order, in as few transactions as will succeed.
type batch struct {
	way        way
	deliveries []*delivery
	replay     *control.Replay
}

// delivery is one record on its way through a consumer.
type delivery struct {
	record  events.Record
	message events.Message
	id      uuid.UUID // in the inbox; nil if the record is not for this consumer
	key     string
	handler *Handler
	// flaw is why it cannot be decoded, or why its call failed; failure is why its handler just failed.
	flaw, failure *failure
	// offsets is the part of the log that it accounts for, if it was read from a topic.
	offsets kafka.Range
	// stored is its row, if it was read from the parked messages or the dead letters.
	stored inbox.Stored
	// redriven says that it has a pending dead letter, and request what a call asked.
	redriven bool
	request  events.Payload
}

// open decodes a record.
func open(table map[events.Kind]route, record events.Record) *delivery {
	var to route
	envelope, id, err := inbox.Identify(record, func(t events.Type) (handled bool) {
		to, handled = table[events.Kind{Type: t, Topic: record.Topic}]
		return handled
	})
	d := &delivery{record: record, message: events.Message{Envelope: envelope}, id: id, handler: to.handler}
	if id == uuid.Nil {
		return d
	}
	class := inbox.Undecodable
	if _, unknown := errors.AsType[inbox.UnknownTypeError](err); unknown {
		class = inbox.UnknownType
	} else if err == nil {
		class = inbox.Invalid
		d.message.Data, err = events.Decode(envelope.Raw, to.like)
	}
	if d.message.Data != nil { // a foreign producer may have set another key on the record, or none
		d.key = d.message.Data.Key()
	}
	if err != nil {
		d.key = text.Safe(cmp.Or(d.key, string(record.Key), envelope.Subject), 200)
		d.flaw, d.message.Data = &failure{error: err, class: class, final: true}, nil
	}
	return d
}

// deliveries opens the records of a chunk that wanted accepts. Between them they account for all its offsets.
func (w *Worker) deliveries(chunk kafka.Chunk, wanted func(events.Record) bool) []*delivery {
	all := make([]*delivery, 0, len(chunk.Records)+1)
	from := chunk.From
	for _, record := range chunk.Records {
		if wanted(record) {
			d := open(w.routes, record)
			d.offsets, from = kafka.Range{Partition: chunk.Partition, From: from, To: record.Offset + 1}, record.Offset+1
			all = append(all, d)
		}
	}
	if from < chunk.Next {
		all = append(all, &delivery{offsets: kafka.Range{Partition: chunk.Partition, From: from, To: chunk.Next}})
	}
	return all
}

// process handles a batch. A failing one is split until the culprit stands alone, and the parts
// run in order. An error is an outage: some parts may have committed, and no message is to blame.
func (w *Worker) process(ctx context.Context, b batch) error {
	for collisions := 0; ; {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		a := attempt{Worker: w, batch: b}
		err := a.run(ctx)
		failed, blamed := errors.AsType[*failure](err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil: // a shutdown or a rebalance must not spend an attempt
			return ctx.Err()
		case collided(err) && collisions < 10:
			collisions++
			continue
		case !blamed:
			for _, d := range b.deliveries {
				d.failure = nil // it may have been the first sign of this outage
			}
			return err
		}
		culprit := a.culprit()
		if failed.class == inbox.Timeout && len(a.handled) > 1 {
			culprit = nil // a batch shares its time, so a timeout proves nothing until the message runs alone
		}
		if culprit != nil {
			culprit.failure = failed
		}
		for _, part := range split(b.deliveries, culprit) {
			if b.deliveries = part; len(part) > 0 {
				if err := w.process(ctx, b); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// split cuts around a known culprit, or else in half.
func split(all []*delivery, culprit *delivery) [][]*delivery {
	if at := slices.Index(all, culprit); at >= 0 {
		return [][]*delivery{all[:at], all[at : at+1], all[at+1:]}
	}
	return [][]*delivery{all[:len(all)/2], all[len(all)/2:]}
}
