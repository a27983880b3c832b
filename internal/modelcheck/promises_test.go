package modelcheck

import (
	"errors"
	"fmt"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// safe holds in every state.
func (x *explorer) safe(b books) error {
	stock, money := x.stocks.values[b.stock], x.moneys.values[b.money]
	level, balance, sales, sum := inventory.Level{Available: x.units}, int64(opening), int64(0), int64(0)
	for who, id := range b.orders {
		o, held, paid := x.orders.values[id], stock.Reservations[who].Status, money.Payments[who].Status
		n, back := x.orderOf(who).Lines[0].Quantity, restocked(stock.Reservations[who])
		switch held { //nolint:exhaustive // the rest hold nothing
		case inventory.Reserved:
			level.Available, level.Reserved = level.Available-n, level.Reserved+n
		case inventory.Sold:
			level.Available, level.Sold = level.Available-n+back, level.Sold+n-back
		case inventory.Status(events.WrittenOff):
			level.Available, level.Removed = level.Available-n, level.Removed+n
		}
		switch {
		case paid == payment.Captured:
			balance, sales = balance-price-fee, sales+price
		case paid == payment.Status(events.WrittenOff):
			balance -= price + fee
		case paid == payment.Refunded && !x.givesFeeBack(o.Reason):
			balance -= fee
		}
		for _, refund := range money.Payments[who].Returns {
			sales -= refund.Amount
			if refund.Resolution.As == "" {
				balance += refund.Amount
			}
		}
		if err := returnsAgree(o, stock.Reservations[who], money.Payments[who]); err != nil {
			return err
		}
		hasStock := held == inventory.Reserved || held == inventory.Sold
		switch {
		case o.Status == order.Cancelled && (hasStock || paid == payment.Captured):
			return fmt.Errorf("a cancelled order holds something: reservation %q, payment %q", held, paid)
		case o.Status == order.Confirmed && (paid != payment.Captured || !hasStock):
			return fmt.Errorf("a confirmed order lacks something: reservation %q, payment %q", held, paid)
		case held == inventory.Sold && o.Status != order.Confirmed:
			return errors.New("stock was sold before the pivot")
		case stock.Tokens[who] && paid == payment.Captured:
			return errors.New("stock was released before the money was refunded")
		}
	}
	for _, amount := range money.Ledger {
		sum += amount
	}
	switch {
	case level.Available < 0 || level.Sold < 0 || balance < 0 || sales < 0:
		return errors.New("oversold or overdrawn")
	case stock.Level != level:
		return fmt.Errorf("the stock is %+v, but its reservations give %+v", stock.Level, level)
	case money.Ledger[payment.Customer] != balance || money.Ledger[payment.Sales] != sales || sum != opening:
		return fmt.Errorf("the ledger is %v, but the payments give a balance of %d and sales of %d",
			money.Ledger, balance, sales)
	case x.located:
		return x.locationsAreSafe(b)
	case x.routed():
		return x.stepsAreSafe(b)
	}
	return nil
}

func (x *explorer) givesFeeBack(reason events.Reason) bool {
	return reason == events.TimedOut || reason == events.Refused && !x.isUnaware(till)
}

// canEnd checks that an unfinished order has a way forward, even if every forward message is dead-lettered
// and never redriven. Only so many messages are ever sent, so taking those ways always comes to an end.
func (x *explorer) canEnd(w world, who int) error {
	var waitsForPerson, selling bool
	undoing := x.awaitsItsDo(w.books)
	for slot, l := range x.letters[who].values {
		f := w.mail[who].fate(slot)
		_, sale := l.Data.(events.OrderConfirmed)
		undoing = undoing || f == onItsWay && l.Compensates
		waitsForPerson = waitsForPerson || f == deadLettered
		selling = selling || f == onItsWay && sale
	}
	switch status := x.orders.values[w.orders[who]].Status; {
	case status == order.Pending && x.effect(w.orders[who], moveOf(who, expirySlot, happened)).sends == nil:
		return errors.New("a pending order ignores its deadline")
	case status == order.Cancelling && !undoing:
		return errors.New("an order is cancelling with nothing on its way, and is not marked for a person")
	case status == order.ManualPending && !undoing && !waitsForPerson:
		return errors.New("an order waits for a person, who has no dead letter to redrive")
	case status == order.Confirmed && !selling && x.stocks.values[w.stock].Reservations[who].Status != inventory.Sold:
		return errors.New("a confirmed order will never be sold")
	}
	return x.returnsCanEnd(w, who)
}
