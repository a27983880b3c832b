//go:build deploy

package scenarios

import (
	"testing"

	"github.com/rondo/rondo/events"
)

func timeOutLargestOrders(s *shop, count int) {
	s.sendCompressed(count, asPlaceOrder)
	s.prepareWith("order", allOrdersCount, count)
	s.sql(`UPDATE orders SET deadline = now()`)
	s.workUnderCap("order", timedOutCount, count)
}

func releaseLargestOrders(s *shop, count int) {
	s.stockLargestLines(count)
	s.sendCompressed(count, asOrderPlaced)
	s.prepareWith("inventory", reservedOrdersCount, count)
	s.sendCompressed(count, func(o events.Order) events.Payload {
		return events.ReleaseStock{Compensation: events.Compensation{ForOrder: events.ForOrder{OrderID: o.OrderID}}}
	})
	s.workUnderCap("inventory", `SELECT count(*) FROM reservations WHERE status = 'RELEASED'`, count)
}

// The first two are large messages. The others are small ones that make a worker load large orders.
func TestDeployHundredsOfLargestOrdersStayWithinTheMemoryPromised(t *testing.T) {
	t.Run("placed", func(t *testing.T) { placeLargestOrders(newShop(t), 600) })
	t.Run("reserved", func(t *testing.T) { reserveLargestOrders(newShop(t), 600) })
	t.Run("confirmed", func(t *testing.T) { confirmLargestOrders(newShop(t), 1000) })
	t.Run("timed out", func(t *testing.T) { timeOutLargestOrders(newShop(t), 1000) })
	t.Run("released", func(t *testing.T) { releaseLargestOrders(newShop(t), 1000) })
}
