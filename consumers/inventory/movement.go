package inventory

import (
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
)

type movementKind string

const (
	delivery   movementKind = "delivery"
	adjustment movementKind = "adjustment"
	count      movementKind = "count"
)

// movement is a change to a SKU's available units at one location that no order caused.
type movement struct {
	events.Correction
	kind          movementKind
	sku           events.SKU
	location      events.Location
	asked, change int64
	countedAt     time.Time
	// backdated is when it was first booked, if a recovery books it again.
	backdated *time.Time
	refusal   string
}

// sinceCount is what has reached or left a shelf since a count was taken, and when a later count was.
type sinceCount struct {
	change      int64
	recountedAt time.Time
}

func movementIn(message events.Payload) (_ movement, found bool) {
	switch m := message.(type) {
	case events.ReceiveStock:
		under := events.Correction{Reference: m.Reference}
		return movement{
			Correction: under, kind: delivery, sku: m.SKU, location: m.Location.OrDefault(),
			asked: m.Quantity, change: m.Quantity,
		}, true
	case events.StockReceived:
		return movementIn(events.ReceiveStock(m))
	case events.AdjustStock:
		return movementIn(events.StockAdjusted{AdjustStock: m})
	case events.StockAdjusted:
		kind := adjustment
		if m.Count {
			kind = count
		}
		return movement{
			Correction: m.Correction, kind: kind, sku: m.SKU, location: m.Location.OrDefault(),
			asked: m.Quantity, change: m.Change, refusal: m.Refusal, countedAt: m.CountedAt,
		}, true
	}
	return movement{}, false
}

func (s State) receive(m events.ReceiveStock) (Change, error) {
	if err := s.require(m.Location); err != nil {
		return Change{}, err
	}
	return s.record(m, events.StockReceived(m))
}

// adjust never takes the available units below zero. A count covers the reserved ones, which are still on the shelf.
func (s State) adjust(m events.AdjustStock) (Change, error) {
	if err := s.require(m.Location); err != nil {
		return Change{}, err
	}
	level := s.At(m.SKU, m.Location.OrDefault())
	out := events.StockAdjusted{AdjustStock: m, Change: m.Quantity}
	if m.Count {
		out.Change += s.sinceCount.change - level.Available - level.Reserved
	}
	left := level.Available + out.Change
	if later := s.sinceCount.recountedAt; m.Count && !later.IsZero() {
		out.Refusal, out.Change = "it was counted again at "+later.UTC().Format(time.RFC3339), 0
	} else if out.Change < 0 && left < 0 {
		out.Refusal = fmt.Sprintf("it would leave %d available, with %d reserved", left, level.Reserved)
		out.Change = 0
	}
	return s.record(m, out)
}

// record books what an event announces, once for its reference.
func (s State) record(cause, out events.Payload) (Change, error) {
	m, _ := movementIn(out)
	switch earlier := s.earlier; {
	case earlier.kind == adjustment && m.kind == adjustment && earlier.asked == m.asked && m.By != "" && earlier.By == m.By:
		return Change{}, nil // a recovery has adopted it, and it stays their decision
	case earlier.kind == m.kind && earlier.asked == m.asked:
		return Change{}, events.ErrRepeat
	case earlier.kind != "":
		used := fmt.Sprintf("reference %q was used for the %s of %d", m.Reference, earlier.kind, earlier.asked)
		return Change{}, events.Contradicts(cause, used)
	case m.refusal != "":
		return Change{movement: m, Out: out}, nil
	}
	change := Change{movement: m, Out: out}
	change.move(s, allAt(m.location, events.Item{SKU: m.sku, Quantity: m.change}), Level{Available: 1})
	return change, nil
}
