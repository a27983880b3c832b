package main

import (
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/testkit"
)

// peer runs another contender, which prints figures such as sagas/s=175 p50=98ms.
func (l *lab) peer(name string, work load, record recorder, flags ...string) {
	l.checkpoint()
	server := testkit.Rewrite(l.postgres.URL, func(u *url.URL) { u.Path, u.RawQuery = "", "" })
	flags = append(flags, "-pg", server, "-kafka", l.kafka.Brokers[0],
		"-n", strconv.Itoa(work.orders), "-skus", strconv.Itoa(work.skuCount()), "-rate", strconv.Itoa(work.rate))
	output := must(testkit.Output(exec.CommandContext(l.ctx, filepath.Join(l.path("peers"), name), flags...)))

	figures := map[string]string{}
	for field := range strings.FieldsSeq(output) {
		unit, value, _ := strings.Cut(field, "=")
		figures[unit] = value
	}
	if work.rate == 0 {
		record(name, "sagas/s", must(strconv.ParseFloat(figures["sagas/s"], 64)))
		return
	}
	record(name, "p50 ms", milliseconds(must(time.ParseDuration(figures["p50"]))))
	record(name, "p99 ms", milliseconds(must(time.ParseDuration(figures["p99"]))))
}
