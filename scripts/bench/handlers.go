package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rondo/rondo/scripts/bench/usage"
)

// The trials here are of a user's own consumer.

const perRecord = "records/s"

// handler has each contender handle 32 keys at once. Watermill needs a partition for each.
func handler(far bool, sqlSeconds float64) func(*lab, recorder) {
	return func(l *lab, record recorder) {
		run := func(who, program string, env ...string) {
			s := l.openMeter(metering{program: program, partitions: 32, far: far, env: env})
			defer s.close()
			each := func(i int) usage.Record { return usage.Record{Account: i % 5000, Seconds: sqlSeconds} }
			s.drain(1000, each) // opens the connections
			record(who, perRecord, s.drain(20_000, each))
		}
		run("rondo", "", "RONDO_HANDLER_CONCURRENCY=32")
		if far {
			run("rondo, queued writes", "", "RONDO_HANDLER_CONCURRENCY=32", "METER_QUEUES=1")
		}
		run("by hand", "handwritten")
		run("watermill", "watermill")
	}
}

func copiesOf(n int) string { return fmt.Sprint("copies: ", n) }

// sharedRows has every record update one of five rows.
func (l *lab) sharedRows(record recorder) {
	each := func(i int) usage.Record { return usage.Record{Account: i % 5000, Plan: 1 + rand.N(5)} }
	for _, copies := range []int{1, 4} {
		s := l.openMeter(metering{copies: copies})
		recordLatency(copiesOf(copies), s.applied(s.send(s.records(l.scaled(3000), each), 300, nil)), record)
		record(copiesOf(copies), perRecord, s.drain(15_000, each))
		s.close()
	}
}

// slowHandlers take 20 to 50 ms each.
func (l *lab) slowHandlers(record recorder) {
	for _, copies := range []int{1, 4} {
		s := l.openMeter(metering{copies: copies, crc32: true})
		took := s.applied(s.send(s.records(l.scaled(300*copies), func(i int) usage.Record {
			return usage.Record{Account: i, Seconds: 0.02 + 0.03*rand.Float64()}
		}), 0, nil))
		record(copiesOf(copies), perRecord, perSecond(len(took), slices.Max(took)))
		record(copiesOf(copies), "s to the first commit", took[0].Seconds())
		record(copiesOf(copies), "runs a commit", float64(s.number(`SELECT last_value FROM slow_runs`))/float64(len(took)))
		s.close()
	}
}

// failing has some records fail after they have written, each of a key of its own.
func (l *lab) failing(record recorder) {
	for _, percent := range []int{0, 5, 20} {
		s := l.openMeter(metering{})
		record(fmt.Sprint(percent, "% fail"), perRecord, s.drain(15_000, func(i int) usage.Record {
			return usage.Record{Account: i, Fails: rand.N(100) < percent}
		}))
		s.close()
	}
}

func (l *lab) hangingCalls(record recorder) {
	s := l.openMeter(metering{})
	defer s.close()
	hung := l.scaled(50_000)
	s.send(s.records(hung, func(i int) usage.Record { return usage.Record{Account: i, Call: usage.Hangs} }), 0, nil)
	s.await("the calls", func() bool { return s.number(`SELECT count(*) FROM rondo_meter.rondo_calls`) == hung })
	healthy := s.records(20, func(i int) usage.Record { return usage.Record{Account: hung + i, Call: usage.Answers} })
	record("the last of 20 healthy calls", "s", slices.Max(s.applied(s.send(healthy, 0, nil))).Seconds())
}

// bursts does an operator's and a timer's work on 100,000 keys: first alone, and then beside 100 live records a second.
func (l *lab) bursts(record recorder) {
	s := l.openMeter(metering{env: []string{"RONDO_BREAKER_FAILURES=0"}}) // or it would keep the letters from being made
	defer s.close()
	count, unknown := l.scaled(100_000), accounts
	rondo := func(args ...string) {
		must(s.Rondo(l.ctx, append(args, "--consumer", "meter", "--execute", "--wait")...))
	}
	// Each prepares a burst, and returns the work of it.
	redrive := func() func() {
		from := unknown
		unknown += count
		s.send(s.records(count, func(i int) usage.Record { return usage.Record{Account: from + i} }), 0, nil)
		s.await("the dead letters", func() bool {
			return s.number(`SELECT count(*) FROM rondo_meter.rondo_dead_letters`) == unknown-accounts && s.number(`SELECT count(*) FROM rondo_meter.rondo_outbox`) == 0
		})
		s.addAccounts(from, unknown)
		return func() { rondo("dlq", "redrive", "--all") }
	}
	timers := func() func() {
		due := time.Now().Add(2*time.Second + time.Duration(count)*200*time.Microsecond).Truncate(time.Second)
		set := s.send(s.records(count, func(i int) usage.Record { return usage.Record{Account: 5000 + i, Due: due.Unix()} }), 0, nil)
		s.await("the timers", func() bool { return s.number(`SELECT count(*) FROM rondo_meter.rondo_timers`) == count })
		time.Sleep(time.Until(due))
		return func() {
			s.await("the timers to fire", func() bool {
				return s.number(`SELECT count(*) FROM (SELECT FROM rondo_meter.rondo_timers LIMIT 1) AS t`) == 0
			})
			s.applied(set)
		}
	}
	beside := func(who string, work func()) {
		live, done := s.records(60_000, ordinary), make(chan struct{})
		go func() {
			defer close(done)
			work()
		}()
		due := s.send(live, 100, done)
		<-done
		recordLatency(who, s.applied(due), record)
	}
	record("live", perRecord, s.drain(100_000, ordinary))
	beside("live", func() { time.Sleep(15 * time.Second) })
	beside("live, during a replay", func() { rondo("replay", "--from-beginning") })
	record("redrive", perRecord, perSecond(count, timed(redrive())))
	record("timers", perRecord, perSecond(count, timed(timers())))
	beside("live, during a redrive", redrive())
	beside("live, during timers", timers())
}
