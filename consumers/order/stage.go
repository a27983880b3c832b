package order

import (
	"slices"

	"github.com/rondo/rondo/events"
)

// StageState is what the order service has heard of a participant.
type StageState string

// The states.
const (
	StageToCome     StageState = "to come"
	StageInTurn     StageState = "in turn"
	StageDone       StageState = "done"
	StageUnchecked  StageState = "unchecked"
	StageRefused    StageState = "refused"
	StageNoUndo     StageState = "needs no undo"
	StageNotReached StageState = "not reached"
	StageToUndo     StageState = "to be undone"
	StageUndoing    StageState = "being undone"
	StageUndone     StageState = "undone"
)

// StageOf returns how far a participant on the route has come.
func (o State) StageOf(name events.StepName) StageState {
	switch {
	case o.Turn() == name:
		return StageInTurn
	case (o.Status == Confirmed || o.Status == Pending) && slices.Contains(o.Unchecked, name):
		return StageUnchecked
	case o.Status == Confirmed, o.Status == Pending && slices.Contains(o.Succeeded, name):
		return StageDone
	case o.Status == Pending:
		return StageToCome
	case name == o.SaidNo():
		return StageRefused
	case o.Awaiting.Participant() == name:
		return StageUndoing
	case o.Reason == events.OutOfStock:
		return StageNotReached
	case o.Route.Stage(name).NoUndo:
		return StageNoUndo
	case o.Awaiting != "" && o.Route.Index(name) < o.Route.Index(o.Awaiting.Participant()):
		return StageToUndo
	}
	return StageUndone
}

// SaidNo returns who rejected, declined or refused an order, if anyone did.
func (o State) SaidNo() events.StepName {
	switch o.Reason {
	case events.OutOfStock:
		return events.Inventory
	case events.Declined:
		return events.Payment
	case events.Refused:
		return o.CausedBy
	default:
		return ""
	}
}
