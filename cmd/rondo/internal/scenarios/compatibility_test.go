package scenarios

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/events"
)

const (
	dumpFile   = "testdata/dump.sql"
	dumpPrefix = "recorded." // stands for the topic prefix, which is each test's own
)

// A later version must open the first release's database, and what guarded an effect in it must still do so.
func TestRecordedDatabaseOpensWhole(t *testing.T) {
	s := bareShop(t)
	s.sql(strings.ReplaceAll(string(must(os.ReadFile(dumpFile))), dumpPrefix, s.settings.TopicPrefix+"."))
	s.rondo("migrate")
	s.wantListedOrders(
		"declined CANCELLED payment_declined 80.00",
		"early CANCELLED requested 0",
		"parked PENDING  80.00",
		"returned CONFIRMED  165.00",
		"short CANCELLED out_of_stock 800.00",
		"stuck MANUAL_PENDING payment_declined 80.00")
	contains(t, s.rondo("dlq list"), "inventory.release", "the warehouse said no to stuck")

	s.start()
	s.run(s.notifier(http.StatusOK))
	s.await(`SELECT status FROM orders WHERE order_id = 'parked'`, "CONFIRMED")
	contains(t, s.rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.await(`SELECT count(*), count(sent_at) FROM rondo_notify.notices`, "7 7")

	// Everything comes again, some of it under new ids. Only the last return is new and still fits.
	s.send(recordedCommands()...)
	release := events.ReleaseStock{Compensation: events.Compensation{ForOrder: forOrder("declined")}}
	s.write(underNewID(delivery(10)), underNewID(deposit("1000")), underNewID(release))
	s.send(place("early", "rich"), unitsReturned("first", 1), unitsReturned("two more", 2), unitsReturned("last", 1))
	s.await(`SELECT count(sent_at) FROM rondo_notify.notices`, "8")
	s.drain()
	s.wantListedOrders(
		"declined CANCELLED payment_declined 80.00",
		"early CANCELLED requested 0",
		"parked CONFIRMED  80.00",
		"returned CONFIRMED  165.00",
		"short CANCELLED out_of_stock 800.00",
		"stuck CANCELLED payment_declined 80.00")
	contains(t, s.rondo("stock list --json"), `"available":8,"reserved":0,"sold":1`)
	contains(t, s.rondo("account list --json"), `"balance":"910.00"`)
	s.rondo("reconcile")
	s.rondo("status")
}

func (s *shop) wantListedOrders(want ...string) {
	s.Helper()
	var orders []string
	for line := range strings.Lines(s.rondo("order list --json")) {
		var o struct {
			ID                    string `json:"order_id"`
			Status, Reason, Total string
		}
		check(s.T, json.Unmarshal([]byte(line), &o))
		orders = append(orders, strings.Join([]string{o.ID, o.Status, o.Reason, o.Total}, " "))
	}
	slices.Sort(orders)
	equal(s.T, "orders", strings.Join(orders, ", "), strings.Join(want, ", "))
}

// notifier posts to a receiver that always gives one answer.
func (s *shop) notifier(status int) consumers.Consumer {
	answer := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
	receiver := httptest.NewServer(http.HandlerFunc(answer))
	s.Cleanup(receiver.Close)
	return notify.New(&notify.Settings{URL: receiver.URL, Secret: "whsec_c2VjcmV0", RetryFor: time.Hour})
}

func unitsReturned(reference events.Reference, units int64) events.ReturnOrder {
	return events.ReturnOrder{Return: events.Return{
		ForOrder:  forOrder("returned"),
		Reference: reference,
		Lines:     []events.Item{{SKU: "B-201", Quantity: units}},
		Restock:   true,
	}}
}

// recordedCommands are those that the recorded database has handled.
func recordedCommands() []events.Payload {
	returned := place("returned", "rich")
	returned.Lines[0].Quantity = 2
	returned.Adjustments = []events.Adjustment{{Kind: "shipping", Amount: "5"}}
	returned.Metadata = []byte(`{"gift":true}`)
	short := place("short", "rich")
	short.Lines[0].Quantity = 10
	why := events.Correction{Reference: "audit", Reason: "a mistake", By: "ann"}
	return []events.Payload{
		delivery(10), events.AdjustStock{Correction: why, SKU: "B-201", Quantity: -1},
		deposit("1000"), events.AdjustBalance{Correction: why, CustomerID: "rich", Currency: "GBP", Amount: "-5"},
		events.CancelOrder{ForOrder: forOrder("early")},
		returned, short, place("declined", "poor"), place("stuck", "poor"), place("parked", "rich"),
	}
}
