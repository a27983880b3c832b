package main

import "github.com/rondo/rondo/events"

// Topics have no order between them, so a cancellation can reach a supplier before its trip's start.
const (
	commands events.Topic = "trip.commands"
	starts   events.Topic = "trip.starts"
	answers  events.Topic = "trip.answers"
	endings  events.Topic = "trip.endings"
)

type forTrip struct {
	TripID string `json:"trip_id"`
}

func (f forTrip) Key() string { return f.TripID }

type request struct {
	forTrip
	City string `json:"city"`
}

type answer struct {
	forTrip
	Supplier supplier `json:"supplier"`
	Booked   bool     `json:"booked"`
}

// Identity tells a trip's three answers apart.
func (a answer) Identity() string { return string(a.Supplier) }

type (
	started   request
	confirmed struct{ forTrip }
	cancelled struct{ forTrip }
	// A timer and a call travel on no topic.
	deadline struct{ forTrip }
	charge   struct{ forTrip }
	refund   struct{ forTrip }
)

func (request) Kind() events.Kind   { return events.Kind{Type: "trip.request", Topic: commands} }
func (started) Kind() events.Kind   { return events.Kind{Type: "trip.started", Topic: starts} }
func (answer) Kind() events.Kind    { return events.Kind{Type: "trip.answer", Topic: answers} }
func (confirmed) Kind() events.Kind { return events.Kind{Type: "trip.confirmed", Topic: endings} }
func (cancelled) Kind() events.Kind { return events.Kind{Type: "trip.cancelled", Topic: endings} }
func (deadline) Kind() events.Kind  { return events.Kind{Type: "trip.deadline"} }
func (charge) Kind() events.Kind    { return events.Kind{Type: "trip.charge"} }
func (refund) Kind() events.Kind    { return events.Kind{Type: "trip.refund"} }
