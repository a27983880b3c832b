package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// load is a run's orders. With neither a rate nor clients, all are written to Kafka at once.
type load struct {
	orders int
	skus   int // 0 means the whole catalogue
	// rate paces orders through the HTTP API; clients sends them there as fast as so many can.
	rate, clients int
	// poisonEvery adds one message that can never succeed for so many orders.
	poisonEvery int
}

func (l load) skuCount() int { return cmp.Or(l.skus, workload.Catalogue) }

// commands returns the peers' workload as Rondo's orders: one unit at 1.00 and two at 2.00.
func (l load) commands() []events.PlaceOrder {
	*workload.Count, *workload.SKUs = l.orders, l.skuCount()
	all := make([]events.PlaceOrder, l.orders)
	for i, o := range workload.Orders() {
		all[i].OrderID = events.OrderID(o.ID.String())
		all[i].CustomerID = events.CustomerID(strconv.Itoa(o.Customer))
		all[i].Currency = "GBP"
		for _, line := range o.Lines {
			all[i].Lines = append(all[i].Lines, events.Line{
				SKU:       events.SKU(strconv.Itoa(line.SKU)),
				Quantity:  int64(line.Qty),
				UnitPrice: events.Decimal(strconv.Itoa(line.Qty)),
			})
		}
	}
	return all
}

// schedule has the time at which each order was due.
type schedule map[string]time.Time

// until returns how long each of its orders took to one of some ends, in ascending order.
func (due schedule) until(ends map[string]time.Time) (took []time.Duration) {
	for id, start := range due {
		if end, ended := ends[id]; ended {
			took = append(took, end.Sub(start))
		}
	}
	slices.Sort(took)
	return took
}

// run places orders and returns how long each saga took from when it was due, in ascending order.
func (s *shop) run(work load) []time.Duration {
	due := s.place(work)
	return due.until(s.settle())
}

func (s *shop) place(work load) schedule {
	commands := work.commands()
	records := encode(commands, work.poisonEvery) // the sender's work, so not on the clock
	due := schedule{}
	start := time.Now()
	for i, place := range commands {
		due[place.Key()] = workload.Due(start, i, work.rate)
	}
	switch {
	case work.rate > 0:
		s.post(commands, due, 256) // enough clients that a slow answer does not hold back the next order
	case work.clients > 0:
		s.post(commands, due, work.clients)
	default:
		s.write(records)
	}
	s.placed += len(commands)
	return due
}

func asRecord(data events.Payload) events.Record { return must(events.New("bench", data).Encode()) }

func encode(commands []events.PlaceOrder, poisonEvery int) (records []events.Record) {
	for i, place := range commands {
		records = append(records, asRecord(place))
		if poisonEvery > 0 && i%poisonEvery == 0 {
			records = append(records, poison(i/poisonEvery, place.OrderID+"-poison"))
		}
	}
	return records
}

// poison takes turns at being undecodable, invalid, and a contradiction.
func poison(n int, id events.OrderID) events.Record {
	order := events.ForOrder{OrderID: id}
	if n%3 == 2 {
		return asRecord(events.PaymentCaptured{Charge: events.Charge{ForOrder: order}})
	}
	record := asRecord(events.CancelOrder{ForOrder: order})
	record.Value = []byte(`{"order_id": 7}`)
	if n%3 == 0 {
		record.Headers = nil
	}
	return record
}

func (s *shop) write(records []events.Record) {
	for i := range records {
		records[i].Topic = records[i].Topic.In(s.prefix)
	}
	for _, receipt := range s.client.Produce(s.ctx, records) {
		workload.Must(receipt.Err)
	}
}

func (s *shop) ordersURL() string { return "http://" + s.workers[0].Addr + "/v1/orders" }

// post sends each order to the API when it is due, with so many requests in progress at most.
func (s *shop) post(commands []events.PlaceOrder, due schedule, clients int) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	var posting errgroup.Group
	posting.SetLimit(clients)
	for _, place := range commands {
		time.Sleep(time.Until(due[place.Key()]))
		posting.Go(func() error {
			body := bytes.NewReader(must(json.Marshal(place)))
			request := must(http.NewRequestWithContext(s.ctx, http.MethodPost, s.ordersURL(), body))
			return expect(client, request, http.StatusAccepted)
		})
	}
	workload.Must(posting.Wait())
}

// expect makes a request, and reads the whole answer.
func expect(client *http.Client, request *http.Request, status int) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != status {
		return fmt.Errorf("%s answered %s: %s", request.URL, response.Status, body)
	}
	return err
}
