package scenarios

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
)

// archived counts the history entries of each order in a directory's files, and fails on an order that is there twice.
func archived(t *testing.T, dir string) map[events.OrderID]int {
	found := map[events.OrderID]int{}
	for _, name := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		file := must(os.Open(name))
		defer file.Close()
		for lines := json.NewDecoder(must(gzip.NewReader(file))); lines.More(); {
			var record struct {
				Order   events.Order
				History []struct{ Status string }
			}
			check(t, lines.Decode(&record))
			check(t, record.Order.Validate())
			equal(t, "earlier copies", found[record.Order.OrderID], 0)
			found[record.Order.OrderID] = len(record.History)
		}
	}
	return found
}

func archive(dir string) string {
	return "archive --dir " + dir + " --before " + time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
}

func TestArchiveKeepsAllThatGuardsAnEffect(t *testing.T) {
	s, dir := newShop(t, pruning), t.TempDir()
	a := newAPI(s.start()["order"])
	imports := func() {
		orders := orderHeader
		for i := range 1200 {
			orders += fmt.Sprintf("%d,%s,B-201,2,1,GBP\n", i, []string{"rich", "rich", "poor"}[i%3])
		}
		s.exit(0, "sku,quantity\nB-201,5000", "stock", "import", "-", "--wait")
		s.exit(0, "customer_id,amount,currency\nrich,5000,GBP", "account", "import", "-", "--wait")
		s.exit(0, orders, "order", "import", "-", "--wait")
		s.rondo("order return 0 --ref RMA --line B-201=1 --restock --wait")
	}
	imports()
	entries := s.sql(`SELECT count(*) FROM history`)
	contains(t, s.rondo("archive --before 1d"), "Would archive 0 orders")
	contains(t, s.rondo(archive(dir)), "Would archive 1,200 orders")
	equal(t, "orders archived by a preview", len(archived(t, dir)), 0)

	// The second batch fails after its file is written.
	s.sql(`ALTER TABLE orders ADD CONSTRAINT fault CHECK (content IS NOT NULL OR order_id <> '999')`)
	contains(t, s.rondoFails(1, archive(dir)+" --execute"), "Archived 1,000 orders")
	s.sql(`ALTER TABLE orders DROP CONSTRAINT fault`)
	contains(t, s.rondo(archive(dir)+" --execute"), "Archived 200 orders")
	sum := 0
	for _, n := range archived(t, dir) {
		sum += n
	}
	equal(t, "history in the files", fmt.Sprint(sum), entries)
	s.want(`SELECT count(content), (SELECT count(*) FROM history) FROM orders`, "0 0")

	// Retention takes the topics and pruning the inboxes. Then every record comes again.
	before, old := s.books(), []events.Record(nil)
	s.drain()
	for _, topic := range []events.Topic{events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents, events.PaymentCommands, events.PaymentEvents} {
		for _, r := range s.read(topic) {
			r.Topic = topic
			old = append(old, r)
		}
		s.dropRecords(topic)
	}
	s.await(`SELECT id FROM rondo_order.rondo_inbox UNION SELECT id FROM rondo_inventory.rondo_inbox UNION SELECT id FROM rondo_payment.rondo_inbox`, "")
	s.write(old...)
	s.drain()
	for _, name := range participants {
		s.rondo("replay --from-beginning --execute --wait --consumer " + name)
	}
	imports()
	s.drain()
	equal(t, "books", s.books(), before)
	contains(t, s.rondo("dlq list"), "Nothing to show")

	contains(t, s.rondo("order explain 1"), "sold 2 units", "CONFIRMED and archived, and waits for nothing")
	contains(t, a.call(200, "GET", "/v1/orders/1", ""), `"archived":true`, `"total":"2.00"`)
	contains(t, s.rondoFails(1, "order place --id 1 --customer rich --currency GBP --line B-201=9@1"), "other content")
	contains(t, s.rondoFails(1, "order return 1 --ref r --line B-201=1"), "archived")
	s.rondo("order return 1 --ref r --amount 2 --wait")
	s.rondo("reconcile --older-than 0s")
}

func TestArchiveLeavesWhatIsNotAtRest(t *testing.T) {
	s, dir := newShop(t), t.TempDir()
	s.start()
	s.supply(10, "1000")
	s.placeMany(1, 3, 9)
	s.await(stockLevel, "7 0 3")
	s.rondo("pause payment")
	s.send(place("1", "other"), giveBack("2", "RMA", 1), place("4", "rich"))
	s.await(`SELECT count(*) FILTER (WHERE refunding), count(*), (SELECT count(*) FROM rondo_order.rondo_dead_letters) FROM orders`, "1 4 1")
	contains(t, s.rondo(archive(dir)+" --execute"), "Archived 1 order", "Left 2 orders")
	s.want(`SELECT order_id FROM orders WHERE content IS NULL`, "3")
}

func TestArchiveRunsBesideLiveTraffic(t *testing.T) {
	s, dir := newShop(t, func(s *shop) { s.settings.BatchSize = 20 }), t.TempDir()
	s.start()
	s.supply(2000, "200000")
	s.placeMany(0, 1500, 5)
	for s.sql(`SELECT count(*) FROM orders WHERE content IS NULL`) != "1500" {
		s.rondo(archive(dir) + " --execute")
	}
	equal(t, "orders in the files", len(archived(t, dir)), 1500)
	s.want(stockLevel, "800 0 1200")
	s.rondo("reconcile")
}
