package saga

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestAPIListsOrdersByCustomerStatusAndTime(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	s.Supply(100, "10000")
	s.PlaceMany(0, 20, 4) // in batches, so many share one time
	s.Await(`SELECT count(*) FROM orders WHERE status IN ('CONFIRMED', 'CANCELLED')`, "20")
	a.Accounts.Stop()
	a.Post(202, "/v1/orders", Body(Purchase("open", "rich")))
	at := s.SQL(`SELECT to_char(placed_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') FROM orders WHERE order_id = 'open'`)

	for query, condition := range map[string]string{
		"status=":                           `true`,
		"customer_id=rich":                  `customer_id = 'rich'`,
		"customer_id=nobody":                `false`,
		"status=CANCELLED":                  `customer_id = 'poor'`,
		"status=PENDING&customer_id=rich":   `order_id = 'open'`,
		"status=CONFIRMED&customer_id=poor": `false`,
		"placed_from=" + at:                 `order_id = 'open'`,
		"placed_before=" + at:               `order_id <> 'open'`,
	} {
		want := s.SQL(`SELECT order_id FROM orders WHERE ` + condition + ` ORDER BY placed_at DESC, order_id DESC`)
		Equal(t, query, walk(a, "/v1/orders?limit=3&"+query, "order_id"), want)
	}
	Contains(t, a.Get(200, "/v1/orders?status=PENDING&limit=1"), `"lines":[{"sku":"B-201"`, `"next_cursor":null`)

	for query, refusal := range map[string]string{
		"customer=rich":               "unknown parameter",
		"customer_id=":                "customer_id is missing",
		"customer_id=a&customer_id=b": "more than once",
		"customer_id=a;b":             "malformed",
		"customer_id=%00":             "control character",
		"status=confirmed":            "must be one of",
		"placed_from=yesterday":       "must be a time",
		"limit=201":                   "from 1 to 200",
		"cursor=e30":                  "not the next_cursor",
	} {
		Contains(t, a.Get(400, "/v1/orders?"+query), refusal)
	}
}

func TestAPIEndsAPageOfLargeOrdersEarly(t *testing.T) {
	s := NewShop(t)
	a := ShopAPI{Orders: NewAPI(s.Start("order")["order"])}
	large := Purchase("", "rich")
	large.Lines = slices.Repeat([]events.Line{{SKU: events.SKU(strings.Repeat("x", 200)), Quantity: 1, UnitPrice: "1"}}, 2400)
	for i := range 5 {
		large.OrderID = events.OrderID(fmt.Sprint(i))
		s.Send(events.PlaceOrder{Order: large})
		s.Await(`SELECT count(*) FROM orders`, fmt.Sprint(i+1))
	}
	first, cursor := page(a, "/v1/orders?limit=50", "", "order_id")
	rest, _ := page(a, "/v1/orders?limit=50", cursor, "order_id")
	Equal(t, "the pages", fmt.Sprint(first, rest), "[4 3 2 1] [0]")
}

func TestAPIWalkMeetsEachOrderOnceUnderTraffic(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	s.Supply(10_000, "1000000")
	s.PlaceMany(0, 60, 3)
	s.Await(`SELECT count(*) FROM orders`, "60")
	for placed, round := 60, 0; round < 3; round++ {
		before := strings.Split(s.SQL(`SELECT order_id FROM orders`), ", ")
		met := map[string]int{}
		for cursor, first := "", true; first || cursor != ""; first = false {
			s.PlaceMany(placed, 4, 3) // these arrive, and earlier ones end, between the pages
			placed += 4
			var ids []string
			ids, cursor = page(a, "/v1/orders?limit=9", cursor, "order_id")
			for _, id := range ids {
				met[id]++
				Equal(t, "times that the walk met "+id, met[id], 1)
			}
		}
		for _, id := range before {
			Equal(t, "times that the walk met "+id, met[id], 1)
		}
	}
}

func TestAPIWalkMeetsAnOrderThatCommitsLate(t *testing.T) {
	s := NewShop(t)
	a := ShopAPI{Orders: NewAPI(s.Start("order")["order"])}
	slow := NewAPI(s.Start("order")["order"])
	a.Post(202, "/v1/orders", Body(Purchase("before", "rich")))
	release := s.OccupyAPI(slow.Worker) // with the order "first"
	// Its trigger must let the others pass, and cannot be altered while it holds an insert.
	s.SQL(`CREATE OR REPLACE FUNCTION public.barrier() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'`)
	a.Post(202, "/v1/orders", Body(Purchase("after-1", "rich")))
	a.Post(202, "/v1/orders", Body(Purchase("after-2", "rich")))
	early, cursor := page(a, "/v1/orders?limit=2", "", "order_id")

	release()
	s.Await(`SELECT count(*) FROM orders`, "4")
	late, _ := page(a, "/v1/orders?limit=2", cursor, "order_id")
	Equal(t, "the pages", fmt.Sprint(early, late), "[after-2 after-1] [first before]")
}

func TestAPISaysWhyAnOrderWasCancelled(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	s.Supply(2, "50")
	greedy := Purchase("greedy", "rich")
	greedy.Lines = []events.Line{{SKU: "B-201", Quantity: 3, UnitPrice: "1"}, {SKU: "none", Quantity: 1, UnitPrice: "1"}}
	const short = `"short":[{"sku":"B-201","wanted":3,"available":2},{"sku":"none","wanted":1,"available":0}]`
	Contains(t, a.Buy("greedy", Body(greedy)), `"status":"CANCELLED","reason":"out_of_stock"`, short)
	Contains(t, a.Post(202, "/v1/orders", Body(greedy)), short)
	Contains(t, a.Buy("dear", Body(Purchase("dear", "rich"))), `"status":"CANCELLED"`, `"decline":"insufficient_funds"`)
	Contains(t, a.Buy("new", Body(Purchase("new", "stranger"))), `"decline":"unknown_account"`)
	Contains(t, a.Get(200, "/v1/orders?customer_id=rich"), short, `"decline":"insufficient_funds"`)
}
