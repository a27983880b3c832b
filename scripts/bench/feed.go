package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// shape is a run's load. With neither a rate nor clients, all orders are written to Kafka at once.
type shape struct {
	orders, skus, copies int
	// rate paces orders through the HTTP API; clients sends them there as fast as so many can.
	rate, clients int
	// poisonEvery adds one message that can never succeed for so many orders.
	poisonEvery int
}

// run places orders and returns how long each saga took from when it was due, in ascending order.
func (s *shop) run(load shape) []time.Duration {
	all := orders(load.orders, load.skus)
	records := encode(all, load.poisonEvery) // the sender's work, so not on the clock
	start, due := time.Now(), map[events.OrderID]time.Duration{}
	if load.rate+load.clients == 0 {
		s.write(records)
	} else {
		s.post(all, load, start, due)
	}
	ended := s.settle(len(all))
	var took []time.Duration
	for id := range maps.Keys(ended) {
		took = append(took, ended[id].Sub(start)-due[id])
	}
	slices.Sort(took)
	return took
}

func encode(all []events.PlaceOrder, poisonEvery int) (records []events.Record) {
	for i, place := range all {
		if records = append(records, must(events.New("bench", place).Encode())); poisonEvery > 0 && i%poisonEvery == 0 {
			records = append(records, poison(i/poisonEvery, place.OrderID+"-poison"))
		}
	}
	return records
}

func (s *shop) write(records []events.Record) {
	for i := range records {
		records[i].Topic = records[i].Topic.In(s.settings.TopicPrefix)
	}
	for _, receipt := range s.client.Produce(s.ctx, records) {
		workload.Must(receipt.Err)
	}
}

// poison takes turns at being undecodable, invalid, and a contradiction.
func poison(n int, id events.OrderID) events.Record {
	order := events.ForOrder{OrderID: id}
	if n%3 == 2 {
		return must(events.New("bench", events.PaymentCaptured{Charge: events.Charge{ForOrder: order}}).Encode())
	}
	record := must(events.New("bench", events.CancelOrder{ForOrder: order}).Encode())
	if record.Value = []byte(`{"order_id": 7}`); n%3 == 0 {
		record.Headers = nil
	}
	return record
}

func (s *shop) post(all []events.PlaceOrder, load shape, start time.Time, due map[events.OrderID]time.Duration) {
	clients := load.clients
	if load.rate > 0 {
		clients = 256 // enough that a slow answer does not hold back the next order
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	feed := make(chan events.PlaceOrder)
	var posting sync.WaitGroup
	for range clients {
		posting.Go(func() {
			for place := range feed {
				request := must(http.NewRequestWithContext(s.ctx, http.MethodPost, "http://"+s.workers[0].Addr+"/v1/orders", bytes.NewReader(must(json.Marshal(place)))))
				response, err := client.Do(request)
				workload.Must(err)
				must(io.Copy(io.Discard, response.Body))
				if response.Body.Close(); response.StatusCode != http.StatusAccepted {
					log.Panic("the API answered ", response.Status)
				}
			}
		})
	}
	for i, place := range all {
		if load.rate > 0 {
			due[place.OrderID] = time.Duration(i) * time.Second / time.Duration(load.rate)
			time.Sleep(time.Until(start.Add(due[place.OrderID])))
		}
		feed <- place
	}
	close(feed)
	posting.Wait()
}
