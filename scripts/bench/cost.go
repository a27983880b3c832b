package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The figures here come from /proc, so the benchmark needs Linux.

func procFields(pid int, file string) []string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file)) // a process may have ended
	return strings.Fields(string(content))
}

// processorSeconds returns the time that a process and its children have used.
func processorSeconds(pid int) (total float64) {
	const ticksPerSecond = 100
	if stat := procFields(pid, "stat"); len(stat) > 17 {
		for _, ticks := range stat[13:17] { // its own and its ended children's, user and system
			total += must(strconv.ParseFloat(ticks, 64)) / ticksPerSecond
		}
	}
	for _, child := range procFields(pid, fmt.Sprintf("task/%d/children", pid)) {
		total += processorSeconds(must(strconv.Atoi(child)))
	}
	return total
}

func peakMegabytes(pid int) float64 {
	status := procFields(pid, "status")
	if at := slices.Index(status, "VmHWM:"); at >= 0 {
		return must(strconv.ParseFloat(status[at+1], 64)) * 1024 / 1e6
	}
	return 0
}

func pidIn(path ...string) int {
	return must(strconv.Atoi(strings.Fields(string(must(os.ReadFile(filepath.Join(path...)))))[0]))
}

type meter struct{ who, unit string }

// meters returns running totals.
func (s *shop) meters() map[meter]float64 {
	const processor, bytes = "processor µs/saga", "bytes/saga"
	m := map[meter]float64{
		{"PostgreSQL", processor}: 1e6 * processorSeconds(pidIn(s.dir, "postgres", "data", "postmaster.pid")),
		{"Kafka", processor}:      1e6 * processorSeconds(pidIn(s.kafka.Dir, "1.pid")),
		{"WAL", bytes}:            s.number("order", `SELECT pg_current_wal_lsn() - '0/0'`),
	}
	for _, w := range s.workers {
		m[meter{w.Service + "-worker", processor}] += 1e6 * processorSeconds(w.Process.Pid)
	}
	for service := range s.db {
		m[meter{"tables and indexes", bytes}] += s.number(service, `SELECT pg_database_size(current_database())`)
	}
	for _, segment := range must(filepath.Glob(filepath.Join(s.kafka.Dir, "1", s.prefix+"*", "*.log"))) {
		m[meter{"topics", bytes}] += float64(must(os.Stat(segment)).Size())
	}
	return m
}

// costs records what each saga of a run used.
func (s *shop) costs(sagas int, record recorder, run func()) {
	before := s.meters()
	run()
	after := s.meters()
	byUnit := func(a, b meter) int { return strings.Compare(a.unit+a.who, b.unit+b.who) }
	for _, m := range slices.SortedFunc(maps.Keys(after), byUnit) {
		record(m.who, m.unit, (after[m]-before[m])/float64(sagas))
	}
	for _, w := range s.workers {
		record(w.Service+"-worker", "peak MB", peakMegabytes(w.Process.Pid))
	}
}

func (l *lab) lightLoadCosts(record recorder) {
	count := l.scaled(3000)
	s := l.open(setup{version: today})
	defer s.close()
	s.costs(count, record, func() { s.run(load{orders: count, rate: 100}) })
}

func (l *lab) bytesOfBothVersions(record recorder) {
	count := l.scaled(backlog)
	wal := meter{"WAL", "bytes/saga"}
	for _, v := range []version{today, released} {
		s := l.open(setup{version: v})
		storedBefore := s.compactedBytes("")
		walBefore := s.meters()[wal]
		s.run(load{orders: count})
		record(string(v), "WAL bytes/saga", (s.meters()[wal]-walBefore)/float64(count))
		record(string(v), "stored bytes/saga", (s.compactedBytes("")-storedBefore)/float64(count))
		s.close()
	}
}

func (l *lab) idle(record recorder) {
	const settling, period = 2 * time.Second, 30 * time.Second
	s := l.open(setup{version: today})
	defer s.close()
	used := func() (seconds float64) {
		for _, w := range s.workers {
			seconds += processorSeconds(w.Process.Pid)
		}
		return seconds
	}
	time.Sleep(settling)
	before := used()
	time.Sleep(period)
	record("all workers", "% of a core", 100*(used()-before)/period.Seconds())
}
