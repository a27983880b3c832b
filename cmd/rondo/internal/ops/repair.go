package ops

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
)

// Repair fills in what would mend a finding, and with execute sends it. It only ever sends an ordinary
// message again, and only where one reading is possible. Singled out, an order may also have an abandoned message sent again.
func (o *Ops) Repair(ctx context.Context, finding Finding, singledOut, execute bool) (Finding, error) {
	finding.Repair = "needs a person"
	if finding.OrderID == "" || slices.Contains([]Mismatch{NotPaid, OrphanReservation, OrphanPayment, ReturnsDisagree}, finding.Kind) {
		return finding, nil
	}
	all, err := o.participants(ctx)
	if err != nil {
		return finding, err
	}
	f, h, at := o.trace(ctx, all, finding.OrderID, 100*time.Millisecond)
	undo := f.order
	switch undo.Status = order.Cancelling; {
	case finding.Kind == HoldsMoney && !f.refunded && !f.archived && f.reservation.Status != inventory.Sold:
		undo.Awaiting = order.Refund
		h = hop{from: order.Name, to: payment.Name, data: undo.Announcement()}
	case finding.Kind == HoldsStock && !f.released && f.reservation.Status == inventory.Reserved:
		undo.Awaiting = order.Release
		h = hop{from: order.Name, to: inventory.Name, data: undo.Announcement()}
	case finding.Kind == HoldsMoney, finding.Kind == HoldsStock,
		finding.Kind == NotSold && (f.reservation.Status != inventory.Reserved || f.payment.Status != payment.Captured):
		return finding, nil
	case at.place == "":
		finding.Repair = "has ended meanwhile"
		return finding, nil
	case h.from == "" || at.place != Lost && (at.place != GivenUp || !singledOut):
		finding.Repair = short(h.kind()) + " is " + at.words
		if at.command != "" {
			finding.Repair += "; run: " + at.command
		}
		return finding, nil
	}
	if !singledOut && slices.ContainsFunc(f.services[h.to].letters, func(l Letter) bool { return l.Type == h.kind() && l.Status == Abandoned }) {
		finding.Repair = "needs a person, as someone abandoned its " + short(h.kind())
		return finding, nil
	}
	if held := f.held(h); held.place != "" {
		finding.Repair = short(h.kind()) + " is " + held.words
		return finding, nil
	}
	if slices.ContainsFunc(Participants(), func(name string) bool { return f.services[name].err != nil || f.services[name].Halt != "" }) {
		finding.Repair = "needs a person, as a service is halted or out of reach"
		return finding, nil
	}
	if finding.Repair = "would send " + short(h.kind()) + " again"; !execute {
		return finding, nil
	}
	finding.Repair, finding.Repaired = "sent "+short(h.kind())+" again", true
	return finding, o.resend(ctx, h)
}

// resend puts a message in its sender's outbox again. It takes a new id, since the inbox may hold
// the old one; the consumer's own rows and tokens make a repeat harmless.
func (o *Ops) resend(ctx context.Context, h hop) error {
	db, err := o.db(h.from)
	if err != nil {
		return err
	}
	m := events.New(h.from, h.data)
	m.CausationID, m.ID = m.ID, uuid.NewString()
	return inService(h.from, db.Write(ctx, func(tx pgx.Tx) error {
		var lock pgx.Batch
		control.Lock(&lock, []string{h.data.Key()})
		if err := pg.Send(ctx, tx, &lock); err != nil {
			return err
		}
		return outbox.Write(ctx, tx, h.from, m)
	}))
}
