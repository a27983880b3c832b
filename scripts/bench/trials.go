package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/scripts/bench/workload"
)

// trial is one comparison.
type trial struct {
	name string
	run  func(*lab, recorder)
	// once is set for those that take minutes, and run in the first round only.
	once bool
}

var trials = []trial{
	{name: "handler", run: handler(false, 0)},
	{name: "handler-far", run: handler(true, 0)},
	{name: "handler-5ms", run: handler(false, 0.005)},
	{name: "shared", run: (*lab).sharedRows},
	{name: "slow", run: (*lab).slowHandlers},
	{name: "failing", run: (*lab).failing},
	{name: "hanging", run: (*lab).hangingCalls, once: true},
	{name: "bursts", run: (*lab).bursts, once: true},
	{name: "relay", run: (*lab).relay, once: true},
	{name: "far", run: (*lab).farDatabases, once: true},
	{name: "rate100", run: (*lab).lightLoad},
	{name: "backlog", run: func(l *lab, record recorder) { l.throughput(0, "1", record) }},
	{name: "flash", run: func(l *lab, record recorder) { l.throughput(2, "3", record) }},
	{name: "parked", run: (*lab).parkedKey},
	{name: "waiting", run: (*lab).waitingClients},
	{name: "rate1000", run: (*lab).heavyLoad},
	{name: "http", run: func(l *lab, record recorder) { l.bothVersions(load{orders: l.scaled(20_000), clients: 64}, record) }},
	{name: "route", run: (*lab).route},
	{name: "bytes", run: (*lab).bytesOfBothVersions, once: true},
	{name: "poison", run: alone(1, load{orders: backlog, poisonEvery: 16})},
	{name: "copies2", run: alone(2, load{orders: backlog})},
	{name: "copies4", run: alone(4, load{orders: backlog})},
	{name: "replay", run: (*lab).replay},
	{name: "light", run: (*lab).lightLoadCosts, once: true},
	{name: "million", run: (*lab).million, once: true},
	{name: "storage", run: (*lab).storage, once: true},
	{name: "import", run: (*lab).importRows, once: true},
	{name: "letters", run: (*lab).letters, once: true},
	{name: "idle", run: (*lab).idle, once: true},
	{name: "forward", run: (*lab).forward, once: true},
	{name: "bulk", run: (*lab).bulk, once: true},
}

// The peers get a smaller backlog, so that each run lasts about as long.
const backlog, peersBacklog = 30_000, 1000

func trialNames() (names []string) {
	for _, t := range trials {
		names = append(names, t.name)
	}
	return names
}

func chooseTrials(names string) (chosen []trial, err error) {
	for name := range strings.SplitSeq(names, ",") {
		at := slices.Index(trialNames(), name)
		if at < 0 {
			return nil, fmt.Errorf("no trial %q; choose from %s", name, strings.Join(trialNames(), ","))
		}
		chosen = append(chosen, trials[at])
	}
	return chosen, nil
}

// The peers' flags, here and below, are the best that were found.
func (l *lab) lightLoad(record recorder) {
	work := load{orders: l.scaled(1000), rate: 100}
	l.bothVersions(work, record)
	l.peer("watermill", work, record, "-forwarders", "3")
	l.peer("dbos", work, record)
}

func (l *lab) throughput(skus int, forwarders string, record recorder) {
	large := load{orders: l.scaled(backlog), skus: skus}
	small := load{orders: l.scaled(peersBacklog), skus: skus}
	l.bothVersions(large, record)
	l.peer("watermill", small, record, "-forwarders", forwarders)
	l.peer("dbos", small, record)
	l.peer("bare", large, record, "-batch", "2000")
}

// farDatabases runs the shop's trials with PostgreSQL a millisecond away.
func (l *lab) farDatabases(record recorder) {
	all := load{orders: l.scaled(backlog)}
	for _, run := range []struct {
		name string
		how  setup
		work load
	}{
		{"backlog", setup{}, all},
		{"flash", setup{}, load{orders: all.orders, skus: 2}},
		{"http", setup{}, load{orders: l.scaled(20_000), clients: 64}},
		{"one step in Go", setup{withStep: true}, all},
		{"copies4", setup{copies: 4}, all},
		{"rate100", setup{}, load{orders: l.scaled(1000), rate: 100}},
	} {
		run.how.version, run.how.far = today, true
		l.measure(run.how, run.work, func(_, unit string, value float64) { record(run.name, unit, value) })
	}
}

func (l *lab) heavyLoad(record recorder) {
	work := load{orders: l.scaled(10_000), rate: 1000}
	l.measure(setup{version: today}, work, record)
	l.peer("bare", work, record)
}

// route drains a backlog with one step in Go before payment, and without.
func (l *lab) route(record recorder) {
	work := load{orders: l.scaled(backlog)}
	as := func(who string) recorder { return func(_, unit string, value float64) { record(who, unit, value) } }
	l.measure(setup{version: today}, work, as("no step"))
	l.measure(setup{version: today, withStep: true}, work, as("one step in Go"))
}

// alone is a trial of today's code with no other contender.
func alone(copies int, work load) func(*lab, recorder) {
	return func(l *lab, record recorder) {
		scaled := work
		scaled.orders = l.scaled(work.orders)
		l.measure(setup{version: today, copies: copies}, scaled, record)
	}
}

// bothVersions runs today's code and the release, which take turns at going first.
func (l *lab) bothVersions(work load, record recorder) {
	versions := []version{today, released}
	if l.round%2 == 0 {
		slices.Reverse(versions)
	}
	for _, v := range versions {
		l.measure(setup{version: v}, work, record)
	}
}

// measure records the latency of a paced load, and the throughput of any other.
func (l *lab) measure(how setup, work load, record recorder) {
	s := l.open(how)
	defer s.close()
	took := s.run(work)
	if work.rate == 0 {
		record(string(how.version), "sagas/s", perSecond(len(took), slices.Max(took)))
	} else {
		recordLatency(string(how.version), took, record)
	}
}

func recordLatency(who string, took []time.Duration, record recorder) {
	record(who, "p50 ms", milliseconds(workload.Percentile(took, 50)))
	record(who, "p99 ms", milliseconds(workload.Percentile(took, 99)))
}

func perSecond(count int, took time.Duration) float64 { return float64(count) / took.Seconds() }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
