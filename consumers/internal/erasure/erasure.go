// Package erasure keeps erased customers out of what a consumer handles and stores.
package erasure

import (
	"bytes"
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/erased"
	"github.com/rondo/rondo/internal/store/journal"
)

// An erasure marks a customer's id, orders and references in the table of package erased. From then on each
// transaction looks for those marks with its first statements, under the locks of its keys, and scrubs the
// messages that they cover before any handler sees them. No copy remembers a mark, so a restore misleads none.

// Screen is the engine.Screen that does so.
type Screen struct{ hasErased atomic.Bool }

// Carrier is a payload that carries an erasure.
type Carrier interface{ Erases() events.Erasure }

// Covers gives an erasure a batch of its own, so that the messages after it see its marks, and the locks of its keys.
func (*Screen) Covers(d *engine.Delivery) []string {
	carrier, erases := d.Message.Data.(Carrier)
	if !erases {
		return nil
	}
	e := carrier.Erases()
	return append(pg.Strings(e.Orders), string(e.CustomerID))
}

// Erase marks what an erasure covers, and takes the customer out of the runtime's tables.
func Erase(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	for _, erase := range []func(context.Context, pgx.Tx, events.Erasure) error{
		erased.Record, deadletter.Erase, journal.Erase, control.Erase,
	} {
		if err := erase(ctx, tx, e); err != nil {
			return err
		}
	}
	return nil
}

// Queue queues nothing for a consumer that has erased no one. Its check fails a transaction that should have looked.
func (sc *Screen) Queue(queries *pgx.Batch, batch []*engine.Delivery) (check func(control.Gate) error) {
	looks := sc.hasErased.Load()
	if looks {
		queueMarks(queries, batch)
	}
	return func(gate control.Gate) error {
		if gate.HasErased && !looks {
			sc.hasErased.Store(true)
			return engine.ErrAgain
		}
		return nil
	}
}

func queueMarks(queries *pgx.Batch, batch []*engine.Delivery) {
	var subjects []subject
	var names []erased.Name
	for _, d := range batch {
		if mayBeScrubbed(d) {
			s := subjectOf(d)
			subjects = append(subjects, s)
			names = append(names, s.names()...)
		}
	}
	erased.QueueMarks(queries, names, func(marks map[erased.Name]erased.Mark) (again error) {
		for _, s := range subjects {
			e, old := s.erasure(marks)
			if s.Redact = nil; e != nil {
				s.Redact = func(l deadletter.Letter) deadletter.Letter { return l.Erased(*e) }
			}
			if old && s.scrub(*e) {
				again = engine.ErrAgain
			}
		}
		return again
	})
}

// mayBeScrubbed is false for a call, which has reached or must reach another system as it is.
func mayBeScrubbed(d *engine.Delivery) bool {
	_, erases := d.Message.Data.(Carrier)
	return d.ForConsumer() && !d.Screened && !d.Raw && !erases && d.Record.Topic != calls.Topic
}

// subject is a delivery, with whom and what its data names.
type subject struct {
	*engine.Delivery
	data      []byte
	customers []events.CustomerID
	// references are read only for a message whose key is a customer.
	references []events.Reference
}

func subjectOf(d *engine.Delivery) subject {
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
	s.Screened = true
	s.Record = erased.Scrub(e, s.Record)
	m := s.Message
	m.Raw = data
	for _, attribute := range []*string{&m.ID, &m.Subject, &m.CorrelationID, &m.CausationID} {
		*attribute = e.Rename(*attribute)
	}
	like, _ := reflect.TypeAssert[events.Payload](reflect.Zero(reflect.TypeOf(m.Data)))
	m.Data = nil
	s.Take(events.DecodeAccepted(data, like))
	return true
}
