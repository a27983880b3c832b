package main

import "github.com/rondo/rondo/events"

const topic events.Topic = "loyalty.events"

// pointsChanged tells of a grant or, with a reference, of a return.
type pointsChanged struct {
	CustomerID events.CustomerID `json:"customer_id"`
	OrderID    events.OrderID    `json:"order_id"`
	Reference  events.Reference  `json:"reference,omitempty"`
	By         int64             `json:"by"`
}

func (pointsChanged) Kind() events.Kind {
	return events.Kind{Type: "com.example.loyalty.points_changed", Topic: topic}
}

func (p pointsChanged) Key() string { return string(p.CustomerID) }

// Identity tells one customer's changes apart.
// Without it they would share an id, and readers would keep only the first.
func (p pointsChanged) Identity() string { return string(p.OrderID) + "\n" + string(p.Reference) }
