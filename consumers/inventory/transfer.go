package inventory

import (
	"fmt"

	"github.com/rondo/rondo/events"
)

// transfer moves only available units, and all that were asked for or none.
func (s State) transfer(m events.TransferStock) (Change, error) {
	if err := s.require(m.From, m.To); err != nil {
		return Change{}, err
	}
	out := events.StockTransferred{TransferStock: m}
	if available := s.At(m.SKU, m.From).Available; available < m.Quantity {
		out.Refusal = fmt.Sprintf("%s had %d available", m.From, available)
	}
	return s.recordTransfer(m, out)
}

// recordTransfer books what an event announces, once for its reference.
func (s State) recordTransfer(cause events.Payload, out events.StockTransferred) (Change, error) {
	switch earlier := s.Transferred; {
	case earlier.Identity() == out.Identity():
		return Change{}, events.ErrRepeat
	case earlier.Reference != "":
		used := fmt.Sprintf("reference %q was used for the transfer of %d from %s to %s",
			earlier.Reference, earlier.Quantity, earlier.From, earlier.To)
		return Change{}, events.Contradicts(cause, used)
	}
	change := Change{Transfer: &out, Out: out}
	if out.Refusal == "" {
		item := events.Item{SKU: out.SKU, Quantity: out.Quantity}
		change.move(s, allAt(out.From, item), Level{Available: -1})
		change.move(s, allAt(out.To, item), Level{Available: 1})
	}
	return change, nil
}
