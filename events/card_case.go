package events

import (
	"cmp"
	"errors"
	"fmt"
)

// CaseKind says what happened to a card payment without Rondo's doing.
type CaseKind string

// The kinds of case.
const (
	// FailedRefund is a refund of Rondo's that failed after it had been booked.
	FailedRefund CaseKind = "FAILED_REFUND"
	// FailedAttempt is one that failed before. Its call tells a person, so it is kept only for the record.
	FailedAttempt CaseKind = "FAILED_ATTEMPT"
	// OutsideRefund was made by someone else, as in Stripe's dashboard.
	OutsideRefund CaseKind = "OUTSIDE_REFUND"
	// Dispute is a chargeback, or a bank's inquiry before one.
	Dispute CaseKind = "DISPUTE"
)

// CaseID is Stripe's id of a refund or a dispute.
type CaseID string

// CaseStatus is Stripe's status of a refund or a dispute, such as succeeded, failed, needs_response or lost.
type CaseStatus string

// CardCase is a refund or a dispute at Stripe, as it stands.
type CardCase struct {
	ForOrder
	ID     CaseID     `json:"case_id"`
	What   CaseKind   `json:"kind"`
	Status CaseStatus `json:"status"`
	Amount Money      `json:"amount"`
	// Cause is Stripe's code for why a refund was made or has failed, or why the customer disputes.
	Cause string `json:"cause,omitempty"`
	// Unbooked says that the books never had the charge that it is about, so it moves nothing in them.
	Unbooked bool `json:"unbooked,omitzero"`
	// Movements counts the times that Stripe has taken or given back a dispute's money. Taken is what those come to.
	Movements int   `json:"movements,omitzero"`
	Taken     Money `json:"taken,omitzero"`
}

// Identity makes each status of a case, and each movement of its money, one message.
func (c CardCase) Identity() string {
	if c.Movements > 0 {
		return fmt.Sprintf("%s\n%s\n%d", c.ID, c.Status, c.Movements)
	}
	return fmt.Sprintf("%s\n%s", c.ID, c.Status)
}

// Validate requires all but the cause.
func (c CardCase) Validate() error {
	return cmp.Or(
		c.ForOrder.Validate(), checkName("case_id", c.ID), checkName("kind", c.What), checkName("status", c.Status),
		c.Amount.check("amount"), checkOptional("cause", c.Cause, maxNameBytes),
	)
}

// CaseUpdated says that Stripe has told of a case, or of its next status, and that the books follow it.
type CaseUpdated struct{ CardCase }

// Accepted ends a case and leaves its money as it was booked: as a refund, or as lost to a dispute.
const Accepted Settlement = "ACCEPTED"

// CaseEnd is a person's decision about a case. It holds only while the case has the status that they saw.
type CaseEnd struct {
	ForOrder
	ID     CaseID     `json:"case_id"`
	Status CaseStatus `json:"status"`
	// Movements, if set, is the case's as they saw it.
	Movements int `json:"movements,omitzero"`
	// Resolution may also be ACCEPTED.
	Resolution Resolution `json:"resolution"`
}

// Identity makes another decision another message.
func (e CaseEnd) Identity() string {
	return fmt.Sprintf("%s\n%v", CardCase{ID: e.ID, Status: e.Status, Movements: e.Movements}.Identity(), e.Resolution)
}

// Validate requires the case, and who decided, what and why.
func (e CaseEnd) Validate() error {
	r := e.Resolution
	if r.As != Accepted && r.As != SettledOutside && r.As != WrittenOff {
		return errors.New("resolution is not ACCEPTED, SETTLED_OUTSIDE or WRITTEN_OFF")
	}
	return cmp.Or(
		e.ForOrder.Validate(), checkName("case_id", e.ID), checkName("status", e.Status),
		checkName("by", r.By), checkText("note", r.Note, maxNoteBytes),
	)
}

// CloseCase asks payment to end a case as a person decided.
type CloseCase struct{ CaseEnd }

// CaseClosed says that a person has ended a case.
type CaseClosed struct{ CaseEnd }

func (CloseCase) Kind() Kind   { return Kind{"rondo.payment.close_case", PaymentCommands} }
func (CaseUpdated) Kind() Kind { return Kind{"rondo.payment.case_updated", PaymentEvents} }
func (CaseClosed) Kind() Kind  { return Kind{"rondo.payment.case_closed", PaymentEvents} }
