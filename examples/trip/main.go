// Trip is a saga outside Rondo's shop. A trip needs a flight, a hotel and a car. If one is refused,
// or the deadline passes, it is cancelled, and each supplier gives back what it holds.
//
// TRIP_SERVICE says which of the four consumers to run: trip, flight, hotel or car.
package main

import (
	"log"
	"os"

	"github.com/rondo/rondo/consumers"
)

func services() []consumers.Consumer {
	all := []consumers.Consumer{trip}
	for _, s := range suppliers {
		all = append(all, s.consumer())
	}
	return all
}

func main() {
	for _, service := range services() {
		if service.Name == os.Getenv("TRIP_SERVICE") {
			consumers.Main(service)
			return
		}
	}
	log.Fatal("set TRIP_SERVICE to trip, flight, hotel or car")
}
