//go:build deploy

package scenarios

import (
	"fmt"
	"testing"

	"github.com/rondo/rondo/events"
)

func timeOutLargestOrders(s *shop, count int) {
	s.storeLargestOrders(count)
	s.sql(`UPDATE orders SET deadline = now()`)
	s.workUnderCap("order", timedOutCount, count)
}

func releaseLargestOrders(s *shop, count int) {
	s.stockLargestLines(count)
	s.sendCompressed(1, asOrderPlaced)
	s.prepareWith("inventory", reservedOrdersCount, 1)
	s.sql(fmt.Sprintf(`INSERT INTO reservations SELECT copy.* FROM reservations r, generate_series(1, %d) n,
			json_populate_record(r, json_build_object('order_id', n::text)) copy;
		UPDATE stock SET reserved = reserved + available, available = 0`, count-1))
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
