//go:build long

package scenarios

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

const (
	memoryCap     = 512 << 20 // a container's, past which the worker is killed
	memoryPromise = 256_000_000
)

var peakResidentKiB = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory is the most bytes that a process has had resident, or 0 once it has exited.
func peakMemory(p *testkit.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	match := peakResidentKiB.FindSubmatch(status)
	if match == nil {
		return 0
	}
	return must(strconv.Atoi(string(match[1]))) << 10
}

// killPastCap does what a cgroup would, which a test may not be allowed to make. It returns the peak that it saw.
func killPastCap(p *testkit.Process) (peak int) {
	for {
		peak = max(peak, peakMemory(p))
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
func (s *shop) workUnderCap(service, counting string, want int) {
	s.Helper()
	p := s.spawn(service, "RONDO_ORDER_TIMEOUT=1h")
	peaks := make(chan int, 1)
	go func() { peaks <- killPastCap(p) }()
	s.awaitProgress(p, counting, want)
	p.End(syscall.SIGTERM)
	peak := <-peaks
	if peak == 0 || peak > memoryPromise {
		s.Fatalf("%s peaked at %d MB, having done %s of %d", service, peak/1e6, s.sql(counting), want)
	}
	s.Logf("%s peaked at %d MB", service, peak/1e6)
	s.want(counting, strconv.Itoa(want))
	s.want(`SELECT count(*) FROM rondo_`+service+`.rondo_dead_letters`, "0")
}

// awaitProgress waits until the worker has done all or has exited. It is patient for as long as the count rises.
func (s *shop) awaitProgress(p *testkit.Process, counting string, want int) {
	s.Helper()
	conn := s.connect()
	defer conn.Close(s.Context())
	for done := 0; done < want && peakMemory(p) > 0; {
		before := done
		until(s.T, fmt.Sprint(counting, " to pass ", before), func() (bool, string) {
			done = must(strconv.Atoi(s.sqlOn(conn, counting)))
			return done > before || peakMemory(p) == 0, strconv.Itoa(done)
		})
	}
}

// prepareWith has a worker without a cap set the scene.
func (s *shop) prepareWith(service, counting string, want int) {
	s.Helper()
	p := s.spawn(service, "RONDO_ORDER_TIMEOUT=1h")
	s.awaitProgress(p, counting, want)
	p.End(syscall.SIGTERM)
	s.want(counting, strconv.Itoa(want))
}

// largestLines bring an order close to its limits of lines and of bytes.
var largestLines = func() (lines []events.Line) {
	for i := range events.MaxLines {
		lines = append(lines, events.Line{SKU: events.SKU(fmt.Sprintf("%080d", i)), Quantity: 1, UnitPrice: "1"})
	}
	return lines
}()

func largestOrder(number int) events.Order {
	o := purchase(strconv.Itoa(number), "rich")
	o.Lines = largestLines
	return o
}

// sendCompressed sends a message about each of some large orders, from a client that compresses with zstd.
func (s *shop) sendCompressed(orders int, about func(events.Order) events.Payload) {
	s.Helper()
	client := s.foreign(kgo.ProducerBatchCompression(kgo.ZstdCompression()), kgo.ProducerLinger(0))
	for number := range orders {
		record := s.asForeignRecord(about(largestOrder(number)))
		check(s.T, client.ProduceSync(s.Context(), record).FirstErr())
	}
}

func asPlaceOrder(o events.Order) events.Payload  { return events.PlaceOrder{Order: o} }
func asOrderPlaced(o events.Order) events.Payload { return events.OrderPlaced{Order: o} }

const (
	allOrdersCount      = `SELECT count(*) FROM orders`
	reservedOrdersCount = `SELECT count(*) FROM reservations WHERE status = 'RESERVED'`
)

func (s *shop) stockLargestLines(units int) {
	var deliveries []events.Payload
	for _, line := range largestLines {
		delivered := events.Delivery{Reference: "opening", SKU: line.SKU, Quantity: int64(units)}
		deliveries = append(deliveries, events.ReceiveStock{Delivery: delivered})
	}
	s.send(deliveries...)
	s.prepareWith("inventory", `SELECT count(*) FROM stock`, len(deliveries))
}

// storeLargestOrders has the worker store one, and copies its row, which is many times quicker than placing all.
func (s *shop) storeLargestOrders(count int) {
	s.sendCompressed(1, asPlaceOrder)
	s.prepareWith("order", allOrdersCount, 1)
	s.sql(fmt.Sprintf(`INSERT INTO orders SELECT copy.* FROM orders o, generate_series(1, %d) n,
		json_populate_record(o, json_build_object('order_id', n::text,
			'content', replace(content::text, '"order_id":"0"', '"order_id":"' || n || '"')::json)) copy`, count-1))
}

func placeLargestOrders(s *shop, count int) {
	s.sendCompressed(count, asPlaceOrder)
	s.workUnderCap("order", allOrdersCount, count)
}

func confirmLargestOrders(s *shop, count int) {
	s.storeLargestOrders(count)
	s.sendCompressed(count, func(o events.Order) events.Payload { return captureOf(o) })
	s.workUnderCap("order", allOrdersCount+` WHERE status = 'CONFIRMED'`, count)
}

func reserveLargestOrders(s *shop, count int) {
	s.stockLargestLines(count)
	s.sendCompressed(count, asOrderPlaced)
	s.workUnderCap("inventory", reservedOrdersCount, count)
}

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
func TestHundredsOfLargestOrdersStayWithinTheMemoryPromised(t *testing.T) {
	t.Run("placed", func(t *testing.T) { placeLargestOrders(newShop(t), 400) })
	t.Run("reserved", func(t *testing.T) { reserveLargestOrders(newShop(t), 400) })
	t.Run("confirmed", func(t *testing.T) { confirmLargestOrders(newShop(t), 500) })
	t.Run("timed out", func(t *testing.T) { timeOutLargestOrders(newShop(t), 500) })
	t.Run("released", func(t *testing.T) { releaseLargestOrders(newShop(t), 500) })
}
