package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
)

// The trials here are of the operator's commands, on large shops.

// replay has all three consumers read their topics again at once, as they did live.
func (l *lab) replay(record recorder) {
	count := l.scaled(backlog)
	s := l.open(setup{version: today})
	defer s.close()
	record("live", "sagas/s", perSecond(count, slices.Max(s.run(load{orders: count}))))
	took := timed(func() {
		var replays sync.WaitGroup
		for _, consumer := range services {
			replays.Go(func() { s.rondo("replay", "--consumer", consumer, "--from-beginning", "--execute", "--wait") })
		}
		replays.Wait()
	})
	s.settle()
	record("replayed", "sagas/s", perSecond(count, took))
}

func (l *lab) million(record recorder) {
	count := l.scaled(1_000_000)
	tenth := count / 10
	s := l.open(setup{version: today})
	defer s.close()
	s.costs(count, record, func() {
		took := s.run(load{orders: count})
		record("all", "sagas/s", perSecond(count, took[count-1]))
		record("first tenth", "sagas/s", perSecond(tenth, took[tenth-1]))
		record("middle tenth", "sagas/s", perSecond(tenth, took[5*tenth-1]-took[4*tenth-1]))
		record("last tenth", "sagas/s", perSecond(tenth, took[count-1]-took[count-tenth-1]))
	})
	id := firstCell(s.rondo("order", "list", "--csv", "--limit", "1"))
	s.timeCommand(record, "order explain", id)
	s.timeCommand(record, "status")
	s.timeCommand(record, "order list")
	s.timeCommand(record, "reconcile")
	s.orderPages(record, id)
	s.storefront(record)
	s.monthsReports(record)
}

// firstCell returns the first cell below the header of a CSV listing.
func firstCell(listing string) string {
	_, rows, _ := strings.Cut(listing, "\n")
	cell, _, _ := strings.Cut(rows, ",")
	return cell
}

// compactedBytes compacts the tables before it weighs them, since PostgreSQL keeps freed space for new rows.
func (s *shop) compactedBytes(exceptTable string) (bytes float64) {
	for service, db := range s.db {
		must(db.Exec(s.ctx, `VACUUM FULL`))
		bytes += s.number(service, `SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables
			WHERE relname <> '`+exceptTable+`'`)
	}
	s.checkpoint()
	return bytes
}

func (l *lab) storage(record recorder) {
	count := l.scaled(100_000)
	s := l.open(setup{version: today})
	defer s.close()
	look := func(when, exceptTable string) {
		record(when, "bytes/order", s.compactedBytes(exceptTable)/float64(count))
	}
	s.run(load{orders: count})
	look("before archiving", "")
	dir := l.path("archive")
	mustSay(s.timeCommand(record, "archive", "--before", "0s", "--dir", dir, "--execute"), "Archived %d orders", count)
	look("after archiving", "")
	look("and without the inboxes", "rondo_inbox")
	var bytes int64
	for _, file := range must(os.ReadDir(dir)) {
		bytes += must(file.Info()).Size()
	}
	record("the files", "bytes/order", float64(bytes)/float64(count))
}

// mustSay looks for a phrase with a count in a command's output, which groups its thousands.
func mustSay(output, phrase string, count int) {
	if want := fmt.Sprintf(phrase, count); !strings.Contains(strings.ReplaceAll(output, ",", ""), want) {
		log.Panicf("want %q in: %s", want, output)
	}
}

func (l *lab) importRows(record recorder) {
	rows := l.scaled(500_000)
	s := l.open(setup{version: today})
	defer s.close()
	for _, w := range s.workers {
		w.End(syscall.SIGTERM)
	}
	file := s.file("order_id,customer_id,sku,quantity,unit_price,currency", rows, func(i int) string {
		return fmt.Sprintf("order-%d,%d,%d,1,2.55,GBP", i, i%10_000, i%1000)
	})
	mustSay(s.timeCommand(record, "order import", file), "Sent %d orders", rows)
}

func (l *lab) letters(record recorder) {
	count := l.scaled(100_000)
	s := l.open(setup{version: today})
	defer s.close()
	var records []events.Record
	for i := range count {
		records = append(records, poison(i, events.OrderID(fmt.Sprint("order-", i))))
	}
	s.write(records)
	s.await("the dead letters", func() bool {
		return s.count("order", `rondo_order.rondo_dead_letters`) == count && s.count("order", `rondo_order.rondo_outbox`) == 0
	})
	s.timeCommand(record, "dlq list")
	s.timeCommand(record, "dlq list --sort money")
	groups := s.timeCommand(record, "dlq list --group --json")
	if strings.Count(groups, "\n") != 3 {
		log.Panic("expected three causes: ", groups)
	}
	s.letterPages(record)
}

// timeCommand records a command's time and memory, and returns its output.
func (s *shop) timeCommand(record recorder, command string, args ...string) string {
	cmd := s.Command(s.ctx, "rondo", append(strings.Fields(command), args...)...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	var peak float64 // sampled, since the kernel's figure for a child starts at its parent's
	took := timed(func() {
		exited := must(localstack.Spawn(cmd))
		for {
			select {
			case <-exited:
				return
			case <-time.After(5 * time.Millisecond):
				peak = max(peak, peakMegabytes(cmd.Process.Pid))
			}
		}
	})
	if !cmd.ProcessState.Success() {
		log.Panicf("rondo %s: %s", command, &output)
	}
	record("rondo "+command, "s", took.Seconds())
	record("rondo "+command, "peak MB", peak)
	return output.String()
}
