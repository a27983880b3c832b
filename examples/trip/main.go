// Trip is a saga outside Rondo's shop. A trip needs a flight, a hotel, a car and its payment. If one is refused,
// or the deadline passes, it is cancelled: each supplier gives back what it holds, and the bank refunds.
//
// TRIP_SERVICE says which of the four consumers to run: trip, flight, hotel or car. TRIP_BANK_URL says where the bank is.
package main

import (
	"log"
	"os"

	"github.com/rondo/rondo/consumers"
)

func services(b bank) []consumers.Consumer {
	all := []consumers.Consumer{trip(b)}
	for _, s := range suppliers {
		all = append(all, s.consumer())
	}
	return all
}

func main() {
	for _, service := range services(bankAt(os.Getenv("TRIP_BANK_URL"))) {
		if service.Name == os.Getenv("TRIP_SERVICE") {
			consumers.Main(service)
			return
		}
	}
	log.Fatal("set TRIP_SERVICE to trip, flight, hotel or car")
}
