package saga

import (
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestAPITakesAndShowsLocations(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	const sku = "/v1/stock/B-201"
	const toLeeds = `{"reference": "D", "quantity": 2, "location": "leeds"}`
	Contains(t, a.Post(422, sku+"/deliveries", toLeeds), `there is no location \"leeds\"`)
	s.Send(events.SetLocation{Reference: "new", Location: "leeds", Add: true})
	s.Await(`SELECT count(*) FROM locations`, "2")
	a.Post(200, "/v1/accounts/rich/deposits", `{"reference": "D", "currency": "GBP", "amount": "1000"}`)

	// Equal deliveries to two locations both count, and a transfer counts once.
	Contains(t, a.Post(200, sku+"/deliveries", toLeeds), `"location":"leeds"`)
	Contains(t, a.Post(200, sku+"/deliveries", `{"reference": "D", "quantity": 2}`), `"location":"default"`)
	const van = `{"reference": "T", "quantity": 1, "from": "default", "to": "leeds"}`
	moved := a.Post(200, sku+"/transfers", van)
	Equal(t, "the transfer", a.Post(200, sku+"/transfers", van), moved)
	a.Post(409, sku+"/transfers", `{"reference": "T", "quantity": 1, "from": "leeds", "to": "default"}`)
	Contains(t, a.Post(422, sku+"/transfers", `{"reference": "U", "quantity": 9, "from": "default", "to": "leeds"}`), "had 1 available")

	o := Purchase("split", "rich")
	o.Lines[0].Quantity, o.Locations = 4, []events.Location{"leeds"}
	Contains(t, a.Buy("split", Body(o)), `"locations":["leeds"]`,
		`"allocation":[{"location":"leeds","items":[{"sku":"B-201","quantity":3}]},{"location":"default",`)
	o.OrderID, o.Locations = "mistyped", []events.Location{"leds"}
	Contains(t, a.Buy("mistyped", Body(o)), `"reason":"out_of_stock"`, `"cause":"there is no location \"leds\""`)
	const back = `{"reference": "R", "lines": [{"sku": "B-201", "quantity": 1}], "restock": true, "location": "leeds"}`
	Contains(t, a.Post(202, "/v1/orders/split/returns", back), `"restock":true,"location":"leeds"`)
	s.Send(events.SetLocation{Reference: "shut", Location: "leeds", Closed: new(true)})
	s.Drain()

	Contains(t, a.Get(200, sku), `"available":0,"reserved":0,"sold":3,"removed":0,"unavailable":1`,
		`"locations":[{"location":"default","closed":false,"available":0,`, `{"location":"leeds","closed":true,"available":0,`)
	Equal(t, "the history", walk(a, sku+"/history?limit=2", "cause", "change", "available_after"),
		"return 1 1, reserved -4 0, refused 0 4, transfer 0 4, delivery 2 4, delivery 2 2")
	Contains(t, a.Get(200, sku+"/history"), `"locations":[{"location":"default","change":-1},{"location":"leeds","change":1}]`)
	s.Rondo("reconcile")
}
