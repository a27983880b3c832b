package payment

import (
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
)

// entryKind says what some entries of the ledger are for. A payment's have the status that it took.
type entryKind string

const (
	deposit    entryKind = "DEPOSIT"
	adjustment entryKind = "ADJUSTMENT"
	returned   entryKind = "RETURN"
)

// movement is a change to a balance that no order caused.
type movement struct {
	events.Correction
	kind     entryKind
	customer events.CustomerID
	amount   events.Money
	refusal  string
	// backdated is when it was first booked, if a recovery books it again.
	backdated *time.Time
}

func movementIn(message events.Payload) (_ movement, found bool) {
	switch m := message.(type) {
	case events.Deposit:
		under := events.Correction{Reference: m.Reference}
		return movement{Correction: under, kind: deposit, customer: m.CustomerID, amount: m.Money()}, true
	case events.Deposited:
		return movementIn(events.Deposit(m))
	case events.AdjustBalance:
		return movementIn(events.BalanceAdjusted{AdjustBalance: m})
	case events.BalanceAdjusted:
		return movement{
			Correction: m.Correction, kind: adjustment, customer: m.CustomerID, amount: m.Money(), refusal: m.Refusal,
		}, true
	}
	return movement{}, false
}

// adjust never takes a balance below zero.
func (s State) adjust(m events.AdjustBalance) (Change, error) {
	out := events.BalanceAdjusted{AdjustBalance: m}
	left := m.Money()
	if s.Balance != nil {
		left.Minor += *s.Balance
	}
	if m.Money().Minor < 0 && left.Minor < 0 {
		out.Refusal = "it would leave " + left.String()
	}
	return s.record(m, out)
}

// record books what an event announces, once for its reference.
func (s State) record(cause, out events.Payload) (Change, error) {
	const maxBalance = 1000 * events.MaxMinor // far from overflow, refunds included
	m, _ := movementIn(out)
	switch earlier := s.earlier; {
	case earlier.kind == m.kind && earlier.amount == m.amount && m.By != "" && earlier.By == m.By:
		return Change{}, nil // a recovery has adopted it, and it stays their decision
	case earlier.kind == m.kind && earlier.amount == m.amount:
		return Change{}, events.ErrRepeat
	case earlier.kind != "":
		used := fmt.Sprintf("reference %q was used for the %s of %s", m.Reference, earlier.kind, earlier.amount)
		return Change{}, events.Contradicts(cause, used)
	case s.Balance != nil && *s.Balance > maxBalance && m.amount.Minor > 0:
		return Change{}, events.Contradicts(cause, "the balance is at its limit")
	case m.refusal != "":
		return Change{movement: m, Out: out}, nil
	}
	from := Funding
	if m.kind == adjustment {
		from = Corrections
	}
	return Change{movement: m, Entries: transfer(from, Customer, m.amount.Minor), Out: out}, nil
}
