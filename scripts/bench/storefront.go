package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rondo/rondo/scripts/bench/workload"
)

// storefront records the median and the slowest of each of a storefront's reads, each time for another customer or SKU.
func (s *shop) storefront(record recorder) {
	// Customers whose number divides by 5 have no money, and so no history.
	customer := func(i int) int { return (i*35 + 1) % workload.Customers }
	sku := func(i int) int { return i * 7 % workload.Catalogue }
	s.timeReads(record, "order", customer, "/v1/orders?customer_id=%d")
	s.timeReads(record, "inventory", sku, "/v1/stock/%d", "/v1/stock/%d/history")
	s.timeReads(record, "payment", customer, "/v1/accounts/%d", "/v1/accounts/%d/history")
}

// timeReads starts one more copy of a worker, with the token that its API needs.
func (s *shop) timeReads(record recorder, service string, id func(int) int, paths ...string) {
	const reads, token = 201, "bench"
	worker := must(s.Start(s.ctx, service, "RONDO_API_TOKEN="+token))
	defer worker.End(syscall.SIGTERM)
	workload.Must(worker.Ready(s.ctx))
	for _, path := range paths {
		took := make([]time.Duration, reads)
		for i := range took {
			url := "http://" + worker.Addr + fmt.Sprintf(path, id(i))
			request := must(http.NewRequestWithContext(s.ctx, http.MethodGet, url, nil))
			request.Header.Set("Authorization", "Bearer "+token)
			took[i] = timed(func() { workload.Must(expect(http.DefaultClient, request, http.StatusOK)) })
		}
		slices.Sort(took)
		name := "GET " + strings.Replace(path, "%d", "ID", 1)
		record(name, "median ms", took[reads/2].Seconds()*1000)
		record(name, "slowest ms", took[reads-1].Seconds()*1000)
	}
}
