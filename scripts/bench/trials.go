package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/stack"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// The peers get fewer orders so that each run lasts about as long. Their flags are the best that were found.
func trials() []trial {
	throughput := func(skus int, forwarders string) func(*lab, recorder) {
		return func(l *lab, record recorder) {
			l.drain(shape{orders: 50_000, skus: skus}, record)
			l.peer("watermill", shape{orders: 2000, skus: skus}, record, "-forwarders", forwarders)
			l.peer("dbos", shape{orders: 2000, skus: skus}, record)
			l.peer("bare", shape{orders: 50_000, skus: skus}, record, "-batch", "2000")
		}
	}
	return []trial{
		{"backlog", false, throughput(1000, "1")},
		{"flash", false, throughput(2, "3")},
		{"rate100", false, func(l *lab, record recorder) {
			load := shape{orders: 1000, rate: 100}
			l.drain(load, record)
			l.peer("watermill", load, record, "-forwarders", "3")
			l.peer("dbos", load, record)
		}},
		{"rate1000", false, func(l *lab, record recorder) {
			l.drain(shape{orders: 10_000, rate: 1000}, record)
			l.peer("bare", shape{orders: 10_000, rate: 1000}, record)
		}},
		{"http", false, func(l *lab, record recorder) { l.drain(shape{orders: 20_000, clients: 64}, record) }},
		{"poison", false, func(l *lab, record recorder) { l.drain(shape{orders: 50_000, poisonEvery: 16}, record) }},
		{"copies2", false, func(l *lab, record recorder) { l.drain(shape{orders: 50_000, copies: 2}, record) }},
		{"copies4", false, func(l *lab, record recorder) { l.drain(shape{orders: 50_000, copies: 4}, record) }},
		{"light", true, func(l *lab, record recorder) {
			s := l.open(1, 0)
			defer s.close()
			s.costs(3000, record, func() { s.run(shape{orders: 3000, rate: 100}) })
		}},
		{"replay", false, (*lab).replay},
		{"million", true, (*lab).million},
		{"storage", true, (*lab).storage},
		{"import", true, (*lab).importRows},
		{"letters", true, (*lab).letters},
		{"idle", true, (*lab).idle},
	}
}

func trialNames() (names string) {
	for _, t := range trials() {
		names += " " + t.name
	}
	return strings.TrimSpace(names)
}

func perSecond(count int, took time.Duration) float64 { return float64(count) / took.Seconds() }

func (l *lab) drain(load shape, record recorder) {
	s := l.open(max(1, load.copies), load.skus)
	defer s.close()
	if took := s.run(load); load.rate == 0 {
		record("rondo", "sagas/s", perSecond(len(took), took[len(took)-1]))
	} else {
		record("rondo", "p50 ms", milliseconds(took[len(took)/2]))
		record("rondo", "p99 ms", milliseconds(took[len(took)*99/100]))
	}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// replay has all three consumers read their topics again at once, as they did live.
func (l *lab) replay(record recorder) {
	const count = 50_000
	s := l.open(1, 0)
	defer s.close()
	record("live", "sagas/s", perSecond(count, slices.Max(s.run(shape{orders: count}))))
	record("replayed", "sagas/s", perSecond(count, timed(func() {
		var replays sync.WaitGroup
		for _, consumer := range services {
			replays.Go(func() { s.rondo("replay", "--consumer", consumer, "--from-beginning", "--execute", "--wait") })
		}
		replays.Wait()
	})))
	s.settle(count)
}

func (l *lab) million(record recorder) {
	const count, tenth = 1_000_000, 100_000
	s := l.open(1, 0)
	defer s.close()
	s.costs(count, record, func() {
		took := s.run(shape{orders: count})
		record("all", "sagas/s", perSecond(count, took[count-1]))
		record("first tenth", "sagas/s", perSecond(tenth, took[tenth-1]))
		record("middle tenth", "sagas/s", perSecond(tenth, took[5*tenth-1]-took[4*tenth-1]))
		record("last tenth", "sagas/s", perSecond(tenth, took[count-1]-took[count-tenth-1]))
	})
	id, _, _ := strings.Cut(strings.Split(s.rondo("order", "list", "--csv", "--limit", "1"), "\n")[1], ",")
	s.measure(record, "order explain", id)
	s.measure(record, "status")
	s.measure(record, "order list")
	s.measure(record, "reconcile")
	s.orderPages(record, id)
}

// storage compacts the tables before each look, since PostgreSQL keeps freed space for new rows.
func (l *lab) storage(record recorder) {
	const count = 100_000
	s := l.open(1, 0)
	defer s.close()
	look := func(when string, except string) {
		var bytes float64
		for service, db := range s.db {
			must(db.Exec(l.ctx, `VACUUM FULL`))
			bytes += s.number(service, `SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname <> '`+except+`'`)
		}
		record(when, "bytes/order", bytes/count)
	}
	s.run(shape{orders: count})
	look("before archiving", "")
	dir := filepath.Join(l.dir, "archive")
	if output := s.measure(record, "archive", "--before", "0s", "--dir", dir, "--execute"); !strings.Contains(output, "Archived 100,000 orders") {
		log.Panic(output)
	}
	look("after archiving", "")
	look("and without the inboxes", "inbox")
	var files int64
	for _, file := range must(os.ReadDir(dir)) {
		files += must(file.Info()).Size()
	}
	record("the files", "bytes/order", float64(files)/count)
}

// measure records a command's time and memory, and returns its output.
func (s *shop) measure(record recorder, command string, args ...string) (output string) {
	cmd := s.Command(s.ctx, "rondo", append(strings.Fields(command), args...)...)
	var peak float64 // sampled, since the kernel's figure for a child starts at its parent's
	var stdout strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stdout
	took := timed(func() {
		for exited := must(stack.Spawn(cmd)); ; {
			select {
			case <-exited:
				return
			case <-time.After(5 * time.Millisecond):
				peak = max(peak, peakMegabytes(cmd.Process.Pid))
			}
		}
	})
	if !cmd.ProcessState.Success() {
		log.Panicf("rondo %s: %s", command, &stdout)
	}
	record("rondo "+command, "s", took.Seconds())
	record("rondo "+command, "peak MB", peak)
	return stdout.String()
}

func (l *lab) importRows(record recorder) {
	const rows = 500_000
	s := l.open(1, 0)
	defer s.close()
	for _, w := range s.workers {
		w.End(syscall.SIGTERM)
	}
	file := s.file("order_id,customer_id,sku,quantity,unit_price,currency", rows, func(i int) string { return fmt.Sprintf("order-%d,%d,%d,1,2.55,GBP", i, i%10_000, i%1000) })
	if output := s.measure(record, "order import", file); !strings.Contains(output, "Sent 500,000 orders") {
		log.Panic(output)
	}
}

func (l *lab) letters(record recorder) {
	const count = 100_000
	s := l.open(1, 0)
	defer s.close()
	var records []events.Record
	for i := range count {
		records = append(records, poison(i, events.OrderID(fmt.Sprint("order-", i))))
	}
	s.write(records)
	workload.Must(rig.Until(l.ctx, 5*time.Minute, "the dead letters", func() (bool, error) {
		time.Sleep(time.Second)
		return s.number("order", `SELECT count(*) FROM rondo_order.dead_letters`) == count && s.number("order", `SELECT count(*) FROM rondo_order.outbox`) == 0, nil
	}))
	s.measure(record, "dlq list")
	s.measure(record, "dlq list --sort money")
	if groups := s.measure(record, "dlq list --group --json"); strings.Count(groups, "\n") != 3 {
		log.Panic("expected three causes: ", groups)
	}
	s.letterPages(record)
}

func (l *lab) idle(record recorder) {
	const period = 30 * time.Second
	s := l.open(1, 0)
	defer s.close()
	used := func() (seconds float64) {
		for _, w := range s.workers {
			seconds += processorSeconds(w.Process.Pid)
		}
		return seconds
	}
	time.Sleep(2 * time.Second)
	before := used()
	time.Sleep(period)
	record("all workers", "% of a core", 100*(used()-before)/period.Seconds())
}
