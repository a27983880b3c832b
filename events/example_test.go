package events_test

import (
	"fmt"
	"log"

	"github.com/rondo/rondo/events"
)

// A message goes to a Kafka record and back. Its id comes from its content, so it is the same each time.
func Example() {
	cancel := events.CancelOrder{ForOrder: events.ForOrder{OrderID: "A-1001"}}
	record, err := events.New("shop", cancel).Encode()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Topic.In("rondo"), string(record.Key), string(record.Value))

	envelope, err := events.Open(record)
	if err != nil {
		log.Fatal(err)
	}
	data, err := events.Decode(envelope.Raw, events.CancelOrder{})
	fmt.Println(envelope.Type, envelope.Source, data == cancel, err)
	fmt.Println(envelope.ID == events.New("shop", cancel).ID)
	// Output:
	// rondo.order.commands A-1001 {"order_id":"A-1001"}
	// rondo.order.cancel /rondo/shop true <nil>
	// true
}

func ExampleOrder_Total() {
	order := events.Order{
		OrderID: "A-1001", CustomerID: "c-17", Currency: "GBP",
		Lines:       []events.Line{{SKU: "85123A", Quantity: 6, UnitPrice: "2.55"}},
		Adjustments: []events.Adjustment{{Kind: "discount", Amount: "-5"}},
	}
	fmt.Println(order.Total(), order.Total().Minor, order.Validate())
	order.Lines[0].Quantity = 1
	fmt.Println(order.Validate())
	// Output:
	// GBP 10.30 1030 <nil>
	// the total, GBP -2.45, is negative
}
