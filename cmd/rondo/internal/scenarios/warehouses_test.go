package scenarios

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

const locatedLevels = `SELECT location, available, reserved, sold FROM located_stock WHERE sku = 'B-201' ORDER BY location`

// twoWarehouses has three units of B-201 at the default location, and three in Leeds under the same reference.
func (s *shop) twoWarehouses() {
	s.supply(3, "10000")
	contains(s.T, s.rondo("location add leeds"), "leeds is open, with priority 20")
	s.exit(0, "sku,quantity\nB-201,3", "stock", "import", "-", "--ref", "opening", "--location", "leeds", "--wait")
	s.want(locatedLevels, "default 3 0 0, leeds 3 0 0")
}

func (s *shop) buyUnits(id string, units int, flags string) string {
	return s.rondo(fmt.Sprintf("order place --id %s --customer rich --currency GBP --line B-201=%d@10 %s", id, units, flags))
}

// confirmation returns the data of an order's order.confirmed.
func (s *shop) confirmation(id string) (data string) {
	until(s.T, "the confirmation of "+id, func() (bool, string) {
		for _, record := range s.read(events.OrderEvents) {
			if string(record.Key) == id && must(events.Open(record)).Type == (events.OrderConfirmed{}).Kind().Type {
				data = string(record.Value)
			}
		}
		return data != "", ""
	})
	return data
}

func squeezed(output string) string { return strings.Join(strings.Fields(output), " ") }

const threeAndOne = `"allocation":[{"location":"default","items":[{"sku":"B-201","quantity":3}]},` +
	`{"location":"leeds","items":[{"sku":"B-201","quantity":1}]}]`

func TestStockGoesBackWhereItCameFrom(t *testing.T) {
	s := newShop(t)
	s.start()
	s.twoWarehouses()
	s.rondo("order place --id declined --customer poor --currency GBP --line B-201=5@10 --wait")
	s.want(locatedLevels, "default 3 0 0, leeds 3 0 0")

	s.buyUnits("A", 4, "--wait")
	s.await(locatedLevels, "default 0 0 3, leeds 2 0 1")
	contains(t, s.confirmation("A"), threeAndOne)
	contains(t, s.rondo("explain A"), "reserved 4 units at default, leeds", "default: 3 of B-201", "leeds: 1 of B-201")
	contains(t, s.console().page("/order?id=A"), "<h2>Allocation</h2>", "<bdi>leeds</bdi>")

	contains(t, s.rondoFails(1, "order return A --ref one --line B-201=1 --restock --location leds"), `no location "leds"`)
	s.rondo("order return A --ref one --line B-201=1 --restock --location leeds --wait")
	s.want(locatedLevels, "default 0 0 2, leeds 3 0 1")
	s.rondo("order return A --ref rest --line B-201=3 --restock --wait")
	s.want(locatedLevels, "default 2 0 0, leeds 4 0 0")

	contains(t, squeezed(s.rondo("stock list --by-location")), "B-201 default 2 0 0 0 B-201 leeds 4 0 0 0")
	contains(t, s.rondo("stock list --json"), `{"sku":"B-201","available":6,"reserved":0,"sold":0,"removed":0}`)
	contains(t, s.rondo("stock history B-201 --csv"), ",return,A,default,2,0,-2,0,6,rest", ",reserved,A,leeds,-1,1,0,0,2,")
	contains(t, s.rondo("stock history B-201 --csv --location leeds"), ",return,A,leeds,1,0,-1,0,4,rest")
	s.rondo("reconcile")

	s.drain()
	dir := t.TempDir()
	s.rondo("archive --before 2100-01-01 --execute --dir " + dir)
	s.want(`SELECT count(allocation) FROM orders`, "0")
	contains(t, archivedText(t, dir), threeAndOne)

	s.sql(`UPDATE stock SET locations = jsonb_set(jsonb_set(locations, '{leeds,available}', '5'), '{default,available}', '1')`)
	contains(t, s.rondoFails(1, "reconcile"), "at leeds, available, reserved, sold and removed are (5,0,0,0)")
}

func archivedText(t *testing.T, dir string) string {
	file := must(os.Open(must(filepath.Glob(filepath.Join(dir, "*.gz")))[0]))
	t.Cleanup(func() { check(t, file.Close()) })
	return string(must(io.ReadAll(must(gzip.NewReader(file)))))
}

func TestTransferMovesOnlyWhatItsLocationHas(t *testing.T) {
	s := newShop(t)
	s.start()
	s.twoWarehouses()
	const transfer = "stock transfer --sku B-201 --from default --to leeds --quantity "
	contains(t, s.rondo(transfer+"2 --ref van"), "Moved 2 units")
	contains(t, s.rondo(transfer+"2 --ref van"), "Nothing changed")
	contains(t, s.rondoFails(1, transfer+"1 --ref van"), "already used")
	for range 2 {
		contains(t, s.rondoFails(1, transfer+"2 --ref lorry"), "refused, as default had 1 available")
	}
	s.write(underNewID(events.TransferStock{Reference: "van", SKU: "B-201", Quantity: 2, From: "default", To: "leeds"}))
	contains(t, s.rondoFails(1, "stock adjust --sku B-201 --quantity -6 --location leeds --ref a --reason test"),
		"B-201 at leeds was refused")
	s.want(locatedLevels, "default 1 0 0, leeds 5 0 0")

	counted := s.exit(0, "sku,quantity\nB-201,4", "stock", "import", "-", "--count", "--location", "leeds", "--wait")
	contains(t, squeezed(counted), "B-201 leeds 4 5 0 -1")
	s.want(locatedLevels, "default 1 0 0, leeds 4 0 0")
	contains(t, s.rondo("stock history B-201 --csv"), ",transfer,van,default,-2,0,0,0,6,", ",transfer,van,leeds,2,0,0,0,6,")
	contains(t, s.rondo("dlq list"), "Nothing to show")
	s.rondo("reconcile")
}

func TestOrdersFollowPreferenceAndPriorityAndAvoidAClosedLocation(t *testing.T) {
	s := newShop(t)
	s.start()
	s.twoWarehouses()
	s.buyUnits("preferring", 1, "--location leeds --wait")
	s.await(locatedLevels, "default 3 0 0, leeds 2 0 1")
	s.rondo("location priority leeds 5")
	s.buyUnits("ranked", 1, "--wait")
	s.await(locatedLevels, "default 3 0 0, leeds 1 0 2")
	s.rondo("location close leeds")
	contains(t, squeezed(s.rondo("location list")), "leeds 5 closed default 10 open")
	contains(t, s.buyUnits("short", 4, "--location leeds --wait"), "out_of_stock")
	s.rondo("location open leeds")
	contains(t, s.buyUnits("all", 4, "--wait"), "CONFIRMED")
	contains(t, s.rondo("location close leeds"), "leeds is closed, with priority 5")
}

func TestMistypedLocationIsRefusedAndNotCreated(t *testing.T) {
	s := newShop(t)
	s.start()
	s.twoWarehouses()
	for _, command := range []string{
		"stock adjust --sku B-201 --quantity 1 --ref a --reason test --location leds",
		"stock transfer --sku B-201 --quantity 1 --ref a --from leeds --to leds",
		"order place --id A --customer rich --currency GBP --line B-201=1@10 --location leds",
		"stock list --location leds", "stock history B-201 --location leds", "location close leds",
	} {
		contains(t, s.rondoFails(1, command), `there is no location "leds", only default, leeds`)
	}

	// What comes by Kafka has met no check before the worker's.
	order, stray := place("A", "rich"), delivery(7)
	order.Locations, stray.Location = []events.Location{"leds"}, "leds"
	s.send(order, stray)
	s.await(`SELECT status FROM orders`, "CANCELLED")
	contains(t, s.explain("A").Sentence, `as there is no location "leds"`)
	s.await(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "1")
	s.want(`SELECT location FROM locations ORDER BY 1`, "default, leeds")

	s.rondo("location add leds")
	s.rondo("dlq redrive --consumer inventory --all --execute")
	s.await(locatedLevels, "default 3 0 0, leds 7 0 0, leeds 3 0 0")
}

func TestDispatchStepLearnsWhatLeavesFromWhere(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,dispatch"))
	s.start()
	var told atomic.Value
	s.startStep("dispatch", endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		told.Store(`"allocation":` + string(r.Allocation))
		return endpoint.Answer{Status: http.StatusNoContent}
	}, nil))
	s.twoWarehouses()
	s.buyUnits("A", 4, "--wait")
	equal(t, "the request's allocation", fmt.Sprint(told.Load()), threeAndOne)
	contains(t, s.confirmation("A"), threeAndOne)
	contains(t, string(s.read(events.StepEvents)[0].Value), threeAndOne)
}

func TestCardPaymentPassesTheAllocationOn(t *testing.T) {
	s := newTill(t)
	s.open()
	s.rondo("location add leeds")
	s.send(onVisa("A"))
	const one = `"allocation":[{"location":"default","items":[{"sku":"B-201","quantity":1}]}]`
	contains(t, s.confirmation("A"), one)
	contains(t, string(s.read(events.PaymentEvents)[0].Value), one)
}

func TestRecoverBringsBackLocationsAndAllocations(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"inventory", "order"} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			worker := s.start()[name]
			worker.awaitReadiness("ok")
			restore := s.dump(name)
			s.twoWarehouses()
			s.rondo("stock transfer --sku B-201 --quantity 2 --from leeds --to default --ref van")
			s.rondoFails(1, "stock transfer --sku B-201 --quantity 2 --from leeds --to default --ref refused")
			s.buyUnits("A", 6, "--wait")
			s.rondo("order return A --ref RMA --line B-201=3 --restock --location leeds --wait")
			s.buyUnits("B", 2, "--wait")
			s.rondo("location close leeds")
			s.drain()
			books := func() string {
				return s.books() + s.sql(`SELECT * FROM locations ORDER BY 1`) +
					s.sql(`SELECT o.allocation, r.allocation FROM orders o JOIN reservations r USING (order_id) ORDER BY order_id`)
			}
			before := books()

			worker.stop()
			restore()
			s.start(name)[name].awaitReadiness("rondo recover --consumer " + name)
			s.rondo("recover --wait --consumer " + name)
			s.drain()
			equal(t, "books", books(), before)
			s.want(locatedLevels, "default 0 0 2, leeds 1 0 3")
			contains(t, s.rondo("dlq list"), "Nothing to show")
			s.rondo("reconcile")
		})
	}
}

func TestShopWithOneSiteSaysNothingOfLocations(t *testing.T) {
	s := newShop(t)
	s.start()
	s.soldFive()
	s.rondo("order return A --ref RMA --line B-201=2 --restock --wait")
	said := []string{s.rondo("stock list"), s.rondo("stock history B-201"), s.rondo("stock history B-201 --json"), s.rondo("explain A")}
	for _, topic := range []events.Topic{events.OrderEvents, events.InventoryEvents, events.PaymentEvents} {
		for _, record := range s.read(topic) {
			said = append(said, string(record.Value))
		}
	}
	for _, one := range said {
		if strings.Contains(strings.ToLower(one), "location") {
			t.Errorf("this speaks of locations: %s", one)
		}
	}
	s.want(`SELECT count(locations) FROM stock UNION SELECT count(allocation) FROM reservations UNION SELECT count(allocation) FROM orders`, "0")
}
