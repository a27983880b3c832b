package ops

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

// archived counts the history entries of each order in a directory's files, and fails on an order that is there twice.
func archived(t *testing.T, dir string) map[events.OrderID]int {
	found := map[events.OrderID]int{}
	for _, name := range Must(filepath.Glob(filepath.Join(dir, "*"))) {
		file := Must(os.Open(name))
		defer file.Close()
		for lines := json.NewDecoder(Must(gzip.NewReader(file))); lines.More(); {
			var record struct {
				Order   events.Order
				History []struct{ Status string }
			}
			Check(t, lines.Decode(&record))
			Check(t, record.Order.Validate())
			Equal(t, "earlier copies", found[record.Order.OrderID], 0)
			found[record.Order.OrderID] = len(record.History)
		}
	}
	return found
}

func archive(dir string) string {
	return "archive --dir " + dir + " --before " + time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
}

func TestArchiveKeepsAllThatGuardsAnEffect(t *testing.T) {
	s, dir := NewShop(t, Pruning), t.TempDir()
	a := NewAPI(s.Start()["order"])
	imports := func() {
		orders := OrderHeader
		for i := range 1200 {
			orders += fmt.Sprintf("%d,%s,B-201,2,1,GBP\n", i, []string{"rich", "rich", "poor"}[i%3])
		}
		s.Exit(0, "sku,quantity\nB-201,5000", "stock", "import", "-", "--wait")
		s.Exit(0, "customer_id,amount,currency\nrich,5000,GBP", "account", "import", "-", "--wait")
		s.Exit(0, orders, "order", "import", "-", "--wait")
		s.Rondo("order return 0 --ref RMA --line B-201=1 --restock --wait")
	}
	imports()
	entries := s.SQL(`SELECT count(*) FROM history`)
	Contains(t, s.Rondo("archive --before 1d"), "Would archive 0 orders")
	Contains(t, s.Rondo(archive(dir)), "Would archive 1,200 orders")
	Equal(t, "orders archived by a preview", len(archived(t, dir)), 0)

	// The second batch fails after its file is written.
	s.SQL(`ALTER TABLE orders ADD CONSTRAINT fault CHECK (content IS NOT NULL OR order_id <> '999')`)
	Contains(t, s.RondoFails(1, archive(dir)+" --execute"), "Archived 1,000 orders")
	s.SQL(`ALTER TABLE orders DROP CONSTRAINT fault`)
	Contains(t, s.Rondo(archive(dir)+" --execute"), "Archived 200 orders")
	sum := 0
	for _, n := range archived(t, dir) {
		sum += n
	}
	Equal(t, "history in the files", fmt.Sprint(sum), entries)
	s.Want(`SELECT count(content), (SELECT count(*) FROM history) FROM orders`, "0 0")

	// Retention takes the topics and pruning the inboxes. Then every record comes again.
	before, old := s.Books(), []events.Record(nil)
	s.Drain()
	for _, topic := range []events.Topic{events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents, events.PaymentCommands, events.PaymentEvents} {
		for _, r := range s.Read(topic) {
			r.Topic = topic
			old = append(old, r)
		}
		s.DropRecords(topic)
	}
	s.Await(`SELECT id FROM rondo_order.rondo_inbox UNION SELECT id FROM rondo_inventory.rondo_inbox UNION SELECT id FROM rondo_payment.rondo_inbox`, "")
	s.Write(old...)
	s.Drain()
	for _, name := range Participants {
		s.Rondo("replay --from-beginning --execute --wait --consumer " + name)
	}
	imports()
	s.Drain()
	Equal(t, "books", s.Books(), before)
	Contains(t, s.Rondo("dlq list"), "Nothing to show")

	Contains(t, s.Rondo("order explain 1"), "sold 2 units", "CONFIRMED and archived, and waits for nothing")
	Contains(t, a.Call(200, "GET", "/v1/orders/1", ""), `"archived":true`, `"total":"2.00"`)
	Contains(t, s.RondoFails(1, "order place --id 1 --customer rich --currency GBP --line B-201=9@1"), "other content")
	Contains(t, s.RondoFails(1, "order return 1 --ref r --line B-201=1"), "archived")
	s.Rondo("order return 1 --ref r --amount 2 --wait")
	s.Rondo("reconcile --older-than 0s")
}

func TestArchiveLeavesWhatIsNotAtRest(t *testing.T) {
	s, dir := NewShop(t), t.TempDir()
	s.Start()
	s.Supply(10, "1000")
	s.PlaceMany(1, 3, 9)
	s.Await(StockLevel, "7 0 3")
	s.Rondo("pause payment")
	s.Send(Place("1", "other"), GiveBack("2", "RMA", 1), Place("4", "rich"))
	s.Await(`SELECT count(*) FILTER (WHERE refunding), count(*), (SELECT count(*) FROM rondo_order.rondo_dead_letters) FROM orders`, "1 4 1")
	Contains(t, s.Rondo(archive(dir)+" --execute"), "Archived 1 order", "Left 2 orders")
	s.Want(`SELECT order_id FROM orders WHERE content IS NULL`, "3")
}

func TestArchiveRunsBesideLiveTraffic(t *testing.T) {
	s, dir := NewShop(t, func(s *Shop) { s.Settings.BatchSize = 20 }), t.TempDir()
	s.Start()
	s.Supply(2000, "200000")
	s.PlaceMany(0, 1500, 5)
	for s.SQL(`SELECT count(*) FROM orders WHERE content IS NULL`) != "1500" {
		s.Rondo(archive(dir) + " --execute")
	}
	Equal(t, "orders in the files", len(archived(t, dir)), 1500)
	s.Want(StockLevel, "800 0 1200")
	s.Rondo("reconcile")
}
