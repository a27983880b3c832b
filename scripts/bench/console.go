package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/stack"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// pages records the slowest of five loads of each console page, given as "path" or "name path".
func (s *shop) pages(record recorder, pages ...string) {
	addr := fmt.Sprint("127.0.0.1:", stack.FreePort(0))
	cmd := s.Command(s.ctx, "rondo", "console")
	cmd.Env = append(cmd.Env, "RONDO_HTTP_ADDR="+addr)
	exited := must(stack.Spawn(cmd))
	defer func() { _ = cmd.Process.Kill(); <-exited }()
	load := func(path string) error {
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(s.ctx, http.MethodGet, "http://"+addr+path, nil)))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if body := must(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK {
			log.Panicf("%s: %s\n%s", path, response.Status, body)
		}
		return nil
	}
	workload.Must(rig.Until(s.ctx, time.Minute, "the console", func() (bool, error) { return true, load("/static/icon.svg") }))
	for _, page := range pages {
		words, took := strings.Fields(page), make([]time.Duration, 5)
		for i := range took {
			took[i] = timed(func() { workload.Must(load(words[len(words)-1])) })
		}
		record("console "+words[0], "s", slices.Max(took).Seconds())
	}
}

func (s *shop) orderPages(record recorder, id string) {
	s.pages(record, "/", "/orders", "/orders?id=1", "/orders?customer=17", "/orders?reason=timed_out", "/order /order?id="+id, "/replays?of=order")
}

func (s *shop) letterPages(record recorder) {
	var id string
	workload.Must(s.db["order"].QueryRow(s.ctx, `SELECT id::text FROM rondo_order.dead_letters LIMIT 1`).Scan(&id))
	cause, _, _ := strings.Cut(strings.Split(s.rondo("dlq", "list", "--group", "--csv"), "\n")[1], ",")
	_, selection, _ := strings.Cut(s.rondo("dlq", "redrive", "--all"), "--selection ")
	s.pages(record, "/", "/letters", "/letters?cause /letters?sort=money&cause="+cause, "/letters/ID /letters/"+id, "/selections/ID /selections/"+strings.Fields(selection)[0])
}
