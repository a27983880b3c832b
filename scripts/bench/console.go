package main

import (
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/rondo/rondo/scripts/bench/workload"
)

// timePages records the slowest of five loads of each console page, given as "path" or "name path".
func (s *shop) timePages(record recorder, pages ...string) {
	console := must(s.Serve(s.ctx, "console"))
	defer console.End(syscall.SIGKILL)
	workload.Must(console.Answers(s.ctx, "/static/icon.svg"))
	for _, page := range pages {
		words := strings.Fields(page)
		name, path := words[0], words[len(words)-1]
		var slowest time.Duration
		for range 5 {
			request := must(http.NewRequestWithContext(s.ctx, http.MethodGet, "http://"+console.Addr+path, nil))
			took := timed(func() { workload.Must(expect(http.DefaultClient, request, http.StatusOK)) })
			slowest = max(slowest, took)
		}
		record("console "+name, "s", slowest.Seconds())
	}
}

func (s *shop) orderPages(record recorder, id string) {
	s.timePages(record, "/", "/orders", "/orders?id=1", "/orders?customer=17", "/orders?reason=timed_out",
		"/order /order?id="+id, "/replays?of=order")
}

func (s *shop) letterPages(record recorder) {
	var id string
	workload.Must(s.db["order"].QueryRow(s.ctx, `SELECT id::text FROM rondo_order.rondo_dead_letters LIMIT 1`).Scan(&id))
	cause := firstCell(s.rondo("dlq", "list", "--group", "--csv"))
	_, afterFlag, _ := strings.Cut(s.rondo("dlq", "redrive", "--all"), "--selection ")
	selection := strings.Fields(afterFlag)[0]
	s.timePages(record, "/", "/letters", "/letters?cause /letters?sort=money&cause="+cause,
		"/letters/ID /letters/"+id, "/selections/ID /selections/"+selection)
}
