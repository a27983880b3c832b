//go:build long

package engine

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

const (
	memoryCap     = 512 << 20 // a container's, past which the worker is killed
	memoryPromise = 256_000_000
)

// killPastCap does what a cgroup would, which a test may not be allowed to make. It returns the peak that it saw.
func killPastCap(p *testkit.Process) (peak int) {
	for {
		peak = max(peak, PeakMemory(p))
		if peak > memoryCap {
			p.End(syscall.SIGKILL)
		}
		select {
		case <-p.Exited:
			return peak
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// workUnderCap runs a shipped worker until a query has counted up to want, and judges its memory.
func workUnderCap(s *Shop, service, counting string, want int) {
	s.Helper()
	p := s.Spawn(service, "RONDO_ORDER_TIMEOUT=1h")
	peaks := make(chan int, 1)
	go func() { peaks <- killPastCap(p) }()
	awaitProgress(s, p, counting, want)
	p.End(syscall.SIGTERM)
	peak := <-peaks
	if peak == 0 || peak > memoryPromise {
		s.Fatalf("%s peaked at %d MB, having done %s of %d", service, peak/1e6, s.SQL(counting), want)
	}
	s.Logf("%s peaked at %d MB", service, peak/1e6)
	s.Want(counting, strconv.Itoa(want))
	s.Want(`SELECT count(*) FROM rondo_`+service+`.rondo_dead_letters`, "0")
}

// awaitProgress waits until the worker has done all or has exited. It is patient for as long as the count rises.
func awaitProgress(s *Shop, p *testkit.Process, counting string, want int) {
	s.Helper()
	conn := s.Connect()
	defer conn.Close(s.Context())
	for done := 0; done < want && PeakMemory(p) > 0; {
		before := done
		Until(s.T, fmt.Sprint(counting, " to pass ", before), func() (bool, string) {
			done = Must(strconv.Atoi(s.SQLOn(conn, counting)))
			return done > before || PeakMemory(p) == 0, strconv.Itoa(done)
		})
	}
}

// prepareWith has a worker without a cap set the scene.
func prepareWith(s *Shop, service, counting string, want int) {
	s.Helper()
	p := s.Spawn(service, "RONDO_ORDER_TIMEOUT=1h")
	awaitProgress(s, p, counting, want)
	p.End(syscall.SIGTERM)
	s.Want(counting, strconv.Itoa(want))
}

// largestLines bring an order close to its limits of lines and of bytes.
var largestLines = func() (lines []events.Line) {
	for i := range events.MaxLines {
		lines = append(lines, events.Line{SKU: events.SKU(fmt.Sprintf("%080d", i)), Quantity: 1, UnitPrice: "1"})
	}
	return lines
}()

func largestOrder(number int) events.Order {
	o := Purchase(strconv.Itoa(number), "rich")
	o.Lines = largestLines
	return o
}

// sendCompressed sends a message about each of some large orders, from a client that compresses with zstd.
func sendCompressed(s *Shop, orders int, about func(events.Order) events.Payload) {
	s.Helper()
	client := s.Foreign(kgo.ProducerBatchCompression(kgo.ZstdCompression()), kgo.ProducerLinger(0))
	for number := range orders {
		record := asForeignRecord(s, about(largestOrder(number)))
		Check(s.T, client.ProduceSync(s.Context(), record).FirstErr())
	}
}

func asPlaceOrder(o events.Order) events.Payload { return events.PlaceOrder{Order: o} }

func asOrderPlaced(o events.Order) events.Payload { return events.OrderPlaced{Order: o} }

const (
	allOrdersCount      = `SELECT count(*) FROM orders`
	reservedOrdersCount = `SELECT count(*) FROM reservations WHERE status = 'RESERVED'`
)

func stockLargestLines(s *Shop, units int) {
	var deliveries []events.Payload
	for _, line := range largestLines {
		delivered := events.Delivery{Reference: "opening", SKU: line.SKU, Quantity: int64(units)}
		deliveries = append(deliveries, events.ReceiveStock{Delivery: delivered})
	}
	s.Send(deliveries...)
	prepareWith(s, "inventory", `SELECT count(*) FROM stock`, len(deliveries))
}

// storeLargestOrders has the worker store one, and copies its row, which is many times quicker than placing all.
func storeLargestOrders(s *Shop, count int) {
	sendCompressed(s, 1, asPlaceOrder)
	prepareWith(s, "order", allOrdersCount, 1)
	s.SQL(fmt.Sprintf(`INSERT INTO orders SELECT copy.* FROM orders o, generate_series(1, %d) n,
		json_populate_record(o, json_build_object('order_id', n::text,
			'content', replace(content::text, '"order_id":"0"', '"order_id":"' || n || '"')::json)) copy`, count-1))
}

func placeLargestOrders(s *Shop, count int) {
	sendCompressed(s, count, asPlaceOrder)
	workUnderCap(s, "order", allOrdersCount, count)
}

func confirmLargestOrders(s *Shop, count int) {
	storeLargestOrders(s, count)
	sendCompressed(s, count, func(o events.Order) events.Payload { return CaptureOf(o) })
	workUnderCap(s, "order", allOrdersCount+` WHERE status = 'CONFIRMED'`, count)
}

func reserveLargestOrders(s *Shop, count int) {
	stockLargestLines(s, count)
	sendCompressed(s, count, asOrderPlaced)
	workUnderCap(s, "inventory", reservedOrdersCount, count)
}

func timeOutLargestOrders(s *Shop, count int) {
	storeLargestOrders(s, count)
	s.SQL(`UPDATE orders SET deadline = now()`)
	workUnderCap(s, "order", timedOutCount, count)
}

func releaseLargestOrders(s *Shop, count int) {
	stockLargestLines(s, count)
	sendCompressed(s, 1, asOrderPlaced)
	prepareWith(s, "inventory", reservedOrdersCount, 1)
	s.SQL(fmt.Sprintf(`INSERT INTO reservations SELECT copy.* FROM reservations r, generate_series(1, %d) n,
			json_populate_record(r, json_build_object('order_id', n::text)) copy;
		UPDATE stock SET reserved = reserved + available, available = 0`, count-1))
	sendCompressed(s, count, func(o events.Order) events.Payload {
		return events.ReleaseStock{Compensation: events.Compensation{ForOrder: events.ForOrder{OrderID: o.OrderID}}}
	})
	workUnderCap(s, "inventory", `SELECT count(*) FROM reservations WHERE status = 'RELEASED'`, count)
}

// The first two are large messages. The others are small ones that make a worker load large orders.
func TestHundredsOfLargestOrdersStayWithinTheMemoryPromised(t *testing.T) {
	t.Run("placed", func(t *testing.T) { placeLargestOrders(NewShop(t), 400) })
	t.Run("reserved", func(t *testing.T) { reserveLargestOrders(NewShop(t), 400) })
	t.Run("confirmed", func(t *testing.T) { confirmLargestOrders(NewShop(t), 500) })
	t.Run("timed out", func(t *testing.T) { timeOutLargestOrders(NewShop(t), 500) })
	t.Run("released", func(t *testing.T) { releaseLargestOrders(NewShop(t), 500) })
}
