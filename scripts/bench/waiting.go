package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/rondo/rondo/scripts/bench/workload"
)

// waitingClients compares the time to confirm an order, at a light load, with and without many clients in ?wait=.
func (l *lab) waitingClients(record recorder) {
	s := l.open(setup{version: today})
	defer s.close()
	toConfirm := func(orders int) []time.Duration {
		due := s.place(load{orders: l.scaled(orders), rate: 100})
		s.settle()
		return due.until(s.commitTimes("order", `rondo_order.orders WHERE status = 'CONFIRMED'`))
	}
	toConfirm(100) // so that neither side pays for the workers' first orders

	quiet := toConfirm(500)
	clients := l.scaled(3000)
	leave := s.crowd(clients)
	crowded := toConfirm(500)
	leave()

	recordLatency("no client waits", quiet, record)
	recordLatency(fmt.Sprint(clients, " clients wait"), crowded, record)
	slowdown := workload.Percentile(crowded, 50).Seconds() / workload.Percentile(quiet, 50).Seconds()
	record("median, with / without (target: 2 or less)", "ratio", slowdown)
}

// crowd returns once so many clients are waiting, each on its own connection, for orders that never come.
// Leaving fails the trial if any of them was turned away, since the crowd was then smaller than it says.
func (s *shop) crowd(clients int) (leave func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	client := &http.Client{Transport: &http.Transport{}}
	failures := make(chan error, clients)
	var asking, waiting sync.WaitGroup
	for i := range clients {
		asking.Add(1)
		asked := sync.OnceFunc(asking.Done)
		trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { asked() }}
		waiting.Go(func() {
			defer asked()
			url := fmt.Sprintf("%s/never-%d?wait=%.0fs", s.ordersURL(), i, longestWait.Seconds())
			if err := keepWaiting(httptrace.WithClientTrace(ctx, trace), client, url); err != nil {
				failures <- err
			}
		})
		time.Sleep(500 * time.Microsecond) // or they would overflow the listener's queue
	}
	asking.Wait()
	return func() {
		cancel()
		waiting.Wait()
		if len(failures) > 0 {
			log.Panicf("%d of %d clients could not wait: %v", len(failures), clients, <-failures)
		}
	}
}

const longestWait = time.Minute

// keepWaiting asks again whenever its wait has run out, until ctx ends.
func keepWaiting(ctx context.Context, client *http.Client, url string) error {
	for {
		start := time.Now()
		err := expect(client, must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil)), http.StatusNotFound)
		select {
		case <-ctx.Done():
			return nil
		default:
		}
		if err != nil {
			return err
		}
		if time.Since(start) < longestWait {
			return fmt.Errorf("%s answered after only %s", url, time.Since(start))
		}
	}
}
