package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/erased"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/letters"
)

// An erasure marks a customer's id, orders and references in the table of package erased. From then on each
// transaction looks for those marks with its first statements, under the locks of its keys, and scrubs the
// messages that they cover before any handler sees them. No copy remembers a mark, so a restore misleads none.

// errErasure starts a transaction again: it has scrubbed a message, or has learnt that it must look for marks.
var errErasure = errors.New("an erasure has changed the batch")

// erasing is a payload that carries an erasure.
type erasing interface{ Erases() events.Erasure }

func (d *Delivery) erases() bool {
	_, erases := d.Message.Data.(erasing)
	return erases
}

// cutAtErasure gives an erasure a batch of its own, so that the messages after it see its marks.
func cutAtErasure(batch []*Delivery) []*Delivery {
	if at := slices.IndexFunc(batch, (*Delivery).erases); at >= 0 {
		return batch[:max(at, 1)]
	}
	return batch
}

// erasedKeys returns the keys that a batch's erasure covers. Its transaction takes their locks.
func erasedKeys(batch []*Delivery) []string {
	carrier, erases := batch[0].Message.Data.(erasing)
	if !erases {
		return nil
	}
	e := carrier.Erases()
	return append(pg.Strings(e.Orders), string(e.CustomerID))
}

// Erase marks what an erasure covers, and takes the customer out of the runtime's tables.
func (tx *Tx) Erase(ctx context.Context, e events.Erasure) error {
	if err := control.BeginErasing(ctx, tx); err != nil {
		return err
	}
	for _, erase := range []func(context.Context, pgx.Tx, events.Erasure) error{
		erased.Record, letters.Erase, journal.Erase, control.Erase,
	} {
		if err := erase(ctx, tx, e); err != nil {
			return err
		}
	}
	return nil
}

// noticeErasures fails a transaction that should have looked for marks, and did not.
func (t *transaction) noticeErasures(state control.State) error {
	if state.HasErased && !t.looksForMarks {
		t.engine.hasErased.Store(true)
		return errErasure
	}
	return nil
}

// lookForMarks queues nothing for a consumer that has erased no one.
func (t *transaction) lookForMarks(queries *pgx.Batch) {
	t.looksForMarks = t.engine.hasErased.Load()
	if !t.looksForMarks {
		return
	}
	var subjects []subject
	var names []erased.Name
	for _, d := range t.batch {
		if d.mayBeScrubbed() {
			s := subjectOf(d)
			subjects = append(subjects, s)
			names = append(names, s.names()...)
		}
	}
	erased.Look(queries, names, func(marks map[erased.Name]erased.Mark) (again error) {
		for _, s := range subjects {
			e, old := s.erasure(marks)
			s.erasedBy = e
			if old && s.scrub(*e) {
				again = errErasure
			}
		}
		return again
	})
}

// mayBeScrubbed is false for a call, which has reached or must reach another system as it is.
func (d *Delivery) mayBeScrubbed() bool {
	return d.ForConsumer() && !d.scrubbed && !d.raw && !d.erases() && d.Record.Topic != calls.Topic
}

// subject is a delivery, with whom and what its data names.
type subject struct {
	*Delivery
	data      []byte
	customers []events.CustomerID
	// references are read only for a message whose key is a customer.
	references []events.Reference
}

func subjectOf(d *Delivery) subject {
	s := subject{Delivery: d, data: d.Message.Raw}
	if len(s.data) == 0 {
		s.data = d.Record.Value
	}
	if len(s.data) == 0 {
		s.data, _ = json.Marshal(d.Message.Data) // what is not JSON names no one
	}
	s.customers = erased.CustomersIn(s.data)
	if slices.Contains(s.customers, events.CustomerID(d.Key)) {
		s.references = erased.ReferencesIn(s.data)
	}
	return s
}

func (s subject) names() []erased.Name {
	names := append(pg.Column(s.customers, erased.Customer), erased.Order(events.OrderID(s.Key)))
	for _, reference := range s.references {
		names = append(names, erased.Reference(events.CustomerID(s.Key), reference))
	}
	return names
}

// erasure returns the one that the message came before, or nil. With old, its data must be scrubbed.
//
// Rondo's own messages are old by their order or reference, which an import made again keeps. Their time alone
// decides only how they are dead-lettered: an order that was on its way during the erasure must still be paid.
func (s subject) erasure(marks map[erased.Name]erased.Mark) (_ *events.Erasure, old bool) {
	order, isErasedOrder := marks[erased.Order(events.OrderID(s.Key))]
	for _, id := range s.customers {
		mark, found := marks[erased.Customer(id)]
		if !found {
			continue
		}
		e := &events.Erasure{CustomerID: id, Pseudonym: mark.Pseudonym}
		isErasedReference := func(reference events.Reference) bool {
			return marks[erased.Reference(id, reference)].Pseudonym == mark.Pseudonym
		}
		if order.Pseudonym == mark.Pseudonym || slices.ContainsFunc(s.references, isErasedReference) {
			return e, true
		}
		if cmp.Or(s.Message.Time, s.Record.Time).Before(mark.At) {
			return e, !strings.HasPrefix(string(s.Message.Type), "rondo.")
		}
	}
	if e := (events.Erasure{Pseudonym: order.Pseudonym}); isErasedOrder && erased.MayBeTheirs(e, s.customers) {
		return &e, true
	}
	return nil, false
}

// scrub changes the message in place, and reports whether there was anything to change. Its id in the inbox stays.
func (s subject) scrub(e events.Erasure) bool {
	data := e.Scrub(s.data)
	if bytes.Equal(data, s.data) || s.Message.Data == nil {
		return false
	}
	s.scrubbed = true
	s.Record = erased.Scrub(e, s.Record)
	m := s.Message
	m.Raw = data
	for _, attribute := range []*string{&m.ID, &m.Subject, &m.CorrelationID, &m.CausationID} {
		*attribute = e.Rename(*attribute)
	}
	like, _ := reflect.TypeAssert[events.Payload](reflect.Zero(reflect.TypeOf(m.Data)))
	m.Data = nil
	s.take(events.Decode(data, like))
	return true
}
