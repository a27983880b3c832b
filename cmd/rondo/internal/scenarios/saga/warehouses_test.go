package saga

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

const locatedLevels = `SELECT location, available, reserved, sold FROM located_stock WHERE sku = 'B-201' ORDER BY location`

// twoWarehouses has three units of B-201 at the default location, and three in Leeds under the same reference.
func twoWarehouses(s *Shop) {
	s.Supply(3, "10000")
	Contains(s.T, s.Rondo("location add leeds"), "leeds is open, with priority 20")
	s.Exit(0, "sku,quantity\nB-201,3", "stock", "import", "-", "--ref", "opening", "--location", "leeds", "--wait")
	s.Want(locatedLevels, "default 3 0 0, leeds 3 0 0")
}

func buyUnits(s *Shop, id string, units int, flags string) string {
	return s.Rondo(fmt.Sprintf("order place --id %s --customer rich --currency GBP --line B-201=%d@10 %s", id, units, flags))
}

// confirmation returns the data of an order's order.confirmed.
func confirmation(s *Shop, id string) (data string) {
	Until(s.T, "the confirmation of "+id, func() (bool, string) {
		for _, record := range s.Read(events.OrderEvents) {
			if string(record.Key) == id && Must(events.Open(record)).Type == (events.OrderConfirmed{}).Kind().Type {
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
	s := NewShop(t)
	s.Start()
	twoWarehouses(s)
	s.Rondo("order place --id declined --customer poor --currency GBP --line B-201=5@10 --wait")
	s.Want(locatedLevels, "default 3 0 0, leeds 3 0 0")

	buyUnits(s, "A", 4, "--wait")
	s.Await(locatedLevels, "default 0 0 3, leeds 2 0 1")
	Contains(t, confirmation(s, "A"), threeAndOne)
	Contains(t, s.Rondo("explain A"), "reserved 4 units at default, leeds", "default: 3 of B-201", "leeds: 1 of B-201")
	Contains(t, s.Console().Page("/order?id=A"), "<h2>Allocation</h2>", "<bdi>leeds</bdi>")

	Contains(t, s.RondoFails(1, "order return A --ref one --line B-201=1 --restock --location leds"), `no location "leds"`)
	s.Rondo("order return A --ref one --line B-201=1 --restock --location leeds --wait")
	s.Want(locatedLevels, "default 0 0 2, leeds 3 0 1")
	s.Rondo("order return A --ref rest --line B-201=3 --restock --wait")
	s.Want(locatedLevels, "default 2 0 0, leeds 4 0 0")

	Contains(t, squeezed(s.Rondo("stock list --by-location")), "B-201 default 2 0 0 0 B-201 leeds 4 0 0 0")
	Contains(t, s.Rondo("stock list --json"), `{"sku":"B-201","available":6,"reserved":0,"sold":0,"removed":0}`)
	Contains(t, s.Rondo("stock history B-201 --csv"), ",return,A,default,2,0,-2,0,6,rest", ",reserved,A,leeds,-1,1,0,0,2,")
	Contains(t, s.Rondo("stock history B-201 --csv --location leeds"), ",return,A,leeds,1,0,-1,0,4,rest")
	s.Rondo("reconcile")

	s.Drain()
	dir := t.TempDir()
	s.Rondo("archive --before 2100-01-01 --execute --dir " + dir)
	s.Want(`SELECT count(allocation) FROM orders`, "0")
	Contains(t, archivedText(t, dir), threeAndOne)

	s.SQL(`UPDATE stock SET locations = jsonb_set(jsonb_set(locations, '{leeds,available}', '5'), '{default,available}', '1')`)
	Contains(t, s.RondoFails(1, "reconcile"), "at leeds, available, reserved, sold and removed are (5,0,0,0)")
}

func archivedText(t *testing.T, dir string) string {
	file := Must(os.Open(Must(filepath.Glob(filepath.Join(dir, "*.gz")))[0]))
	t.Cleanup(func() { Check(t, file.Close()) })
	return string(Must(io.ReadAll(Must(gzip.NewReader(file)))))
}

func TestTransferMovesOnlyWhatItsLocationHas(t *testing.T) {
	s := NewShop(t)
	s.Start()
	twoWarehouses(s)
	const transfer = "stock transfer --sku B-201 --from default --to leeds --quantity "
	Contains(t, s.Rondo(transfer+"2 --ref van"), "Moved 2 units")
	Contains(t, s.Rondo(transfer+"2 --ref van"), "Nothing changed")
	Contains(t, s.RondoFails(1, transfer+"1 --ref van"), "already used")
	for range 2 {
		Contains(t, s.RondoFails(1, transfer+"2 --ref lorry"), "refused, as default had 1 available")
	}
	s.Write(UnderNewID(events.TransferStock{Reference: "van", SKU: "B-201", Quantity: 2, From: "default", To: "leeds"}))
	Contains(t, s.RondoFails(1, "stock adjust --sku B-201 --quantity -6 --location leeds --ref a --reason test"),
		"B-201 at leeds was refused")
	s.Want(locatedLevels, "default 1 0 0, leeds 5 0 0")

	counted := s.Exit(0, "sku,quantity\nB-201,4", "stock", "import", "-", "--count", "--location", "leeds", "--wait")
	Contains(t, squeezed(counted), "B-201 leeds 4 5 0 -1")
	s.Want(locatedLevels, "default 1 0 0, leeds 4 0 0")
	Contains(t, s.Rondo("stock history B-201 --csv"), ",transfer,van,default,-2,0,0,0,6,", ",transfer,van,leeds,2,0,0,0,6,")
	Contains(t, s.Rondo("dlq list"), "Nothing to show")
	s.Rondo("reconcile")
}

func TestOrdersFollowPreferenceAndPriorityAndAvoidAClosedLocation(t *testing.T) {
	s := NewShop(t)
	s.Start()
	twoWarehouses(s)
	buyUnits(s, "preferring", 1, "--location leeds --wait")
	s.Await(locatedLevels, "default 3 0 0, leeds 2 0 1")
	s.Rondo("location priority leeds 5")
	buyUnits(s, "ranked", 1, "--wait")
	s.Await(locatedLevels, "default 3 0 0, leeds 1 0 2")
	s.Rondo("location close leeds")
	Contains(t, squeezed(s.Rondo("location list")), "leeds 5 closed default 10 open")
	Contains(t, buyUnits(s, "short", 4, "--location leeds --wait"), "out_of_stock")
	s.Rondo("location open leeds")
	Contains(t, buyUnits(s, "all", 4, "--wait"), "CONFIRMED")
	Contains(t, s.Rondo("location close leeds"), "leeds is closed, with priority 5")
}

func TestMistypedLocationIsRefusedAndNotCreated(t *testing.T) {
	s := NewShop(t)
	s.Start()
	twoWarehouses(s)
	for _, command := range []string{
		"stock adjust --sku B-201 --quantity 1 --ref a --reason test --location leds",
		"stock transfer --sku B-201 --quantity 1 --ref a --from leeds --to leds",
		"order place --id A --customer rich --currency GBP --line B-201=1@10 --location leds",
		"stock list --location leds", "stock history B-201 --location leds", "location close leds",
	} {
		Contains(t, s.RondoFails(1, command), `there is no location "leds", only default, leeds`)
	}

	// What comes by Kafka has met no check before the worker's.
	order, stray := Place("A", "rich"), Delivery(7)
	order.Locations, stray.Location = []events.Location{"leds"}, "leds"
	s.Send(order, stray)
	s.Await(`SELECT status FROM orders`, "CANCELLED")
	Contains(t, s.Explain("A").Sentence, `as there is no location "leds"`)
	s.Await(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "1")
	s.Want(`SELECT location FROM locations ORDER BY 1`, "default, leeds")

	s.Rondo("location add leds")
	s.Rondo("dlq redrive --consumer inventory --all --execute")
	s.Await(locatedLevels, "default 3 0 0, leds 7 0 0, leeds 3 0 0")
}

func TestDispatchStepLearnsWhatLeavesFromWhere(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment,dispatch"))
	s.Start()
	var told atomic.Value
	s.StartStep("dispatch", endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		told.Store(`"allocation":` + string(r.Allocation))
		return endpoint.Answer{Status: http.StatusNoContent}
	}, nil))
	twoWarehouses(s)
	buyUnits(s, "A", 4, "--wait")
	Equal(t, "the request's allocation", fmt.Sprint(told.Load()), threeAndOne)
	Contains(t, confirmation(s, "A"), threeAndOne)
	Contains(t, string(s.Read(events.StepEvents)[0].Value), threeAndOne)
}

func TestCardPaymentPassesTheAllocationOn(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Rondo("location add leeds")
	s.Send(OnVisa("A"))
	const one = `"allocation":[{"location":"default","items":[{"sku":"B-201","quantity":1}]}]`
	Contains(t, confirmation(s.Shop, "A"), one)
	Contains(t, string(s.Read(events.PaymentEvents)[0].Value), one)
}

func TestRecoverBringsBackLocationsAndAllocations(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"inventory", "order"} {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t)
			worker := s.Start()[name]
			worker.AwaitReadiness("ok")
			restore := s.Dump(name)
			twoWarehouses(s)
			s.Rondo("stock transfer --sku B-201 --quantity 2 --from leeds --to default --ref van")
			s.RondoFails(1, "stock transfer --sku B-201 --quantity 2 --from leeds --to default --ref refused")
			buyUnits(s, "A", 6, "--wait")
			s.Rondo("order return A --ref RMA --line B-201=3 --restock --location leeds --wait")
			buyUnits(s, "B", 2, "--wait")
			s.Rondo("location close leeds")
			s.Drain()
			books := func() string {
				return s.Books() + s.SQL(`SELECT * FROM locations ORDER BY 1`) +
					s.SQL(`SELECT o.allocation, r.allocation FROM orders o JOIN reservations r USING (order_id) ORDER BY order_id`)
			}
			before := books()

			worker.Stop()
			restore()
			s.Start(name)[name].AwaitReadiness("rondo recover --consumer " + name)
			s.Rondo("recover --wait --consumer " + name)
			s.Drain()
			Equal(t, "books", books(), before)
			s.Want(locatedLevels, "default 0 0 2, leeds 1 0 3")
			Contains(t, s.Rondo("dlq list"), "Nothing to show")
			s.Rondo("reconcile")
		})
	}
}

func TestShopWithOneSiteSaysNothingOfLocations(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.SoldFive()
	s.Rondo("order return A --ref RMA --line B-201=2 --restock --wait")
	said := []string{s.Rondo("stock list"), s.Rondo("stock history B-201"), s.Rondo("stock history B-201 --json"), s.Rondo("explain A")}
	for _, topic := range []events.Topic{events.OrderEvents, events.InventoryEvents, events.PaymentEvents} {
		for _, record := range s.Read(topic) {
			said = append(said, string(record.Value))
		}
	}
	for _, one := range said {
		if strings.Contains(strings.ToLower(one), "location") {
			t.Errorf("this speaks of locations: %s", one)
		}
	}
	s.Want(`SELECT count(locations) FROM stock UNION SELECT count(allocation) FROM reservations UNION SELECT count(allocation) FROM orders`, "0")
}
