package scenarios

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestRecoverBringsBackEachDatabase(t *testing.T) {
	t.Parallel()
	for _, name := range participants {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, withFee, func(s *shop) { s.settings.BatchSize = 5 })
			workers := s.start()
			s.supply(40, "3000")
			s.placeMany(0, 60, 4)
			s.await(`SELECT count(*) > 10 FROM payments`, "t")
			restore := s.dump(name)

			// After the backup: more stock and money, an order that only the API saw, and cancels that race.
			more, funds := delivery(25), deposit("1500")
			more.Reference, funds.Reference = "later", "later"
			s.placeMany(60, 40, 4)
			s.send(more, funds)
			s.placeMany(100, 60, 4)
			for i := 100; i < 160; i += 3 {
				s.send(events.CancelOrder{ForOrder: forOrder(strconv.Itoa(i))})
			}
			workers["order"].request("POST", "/v1/orders", body(purchase("by API", "rich")))
			s.drain()
			// Then returns, a correction of each kind and one that is refused, and orders that live off them.
			confirmed := s.sql(`SELECT order_id FROM orders WHERE status = 'CONFIRMED' ORDER BY placed_at LIMIT 3`)
			for id := range strings.SplitSeq(confirmed, ", ") {
				s.send(giveBack(id, "RMA", 1), giveBack(id, "too many", 1))
			}
			s.drain()
			s.rondo("stock adjust --sku B-201 --quantity -1 --ref broken --reason test")
			s.rondoFails(1, "stock adjust --sku B-201 --quantity -999 --ref refused --reason test")
			s.rondo("account adjust --customer rich --currency GBP --amount -0.01 --ref fee --reason test")
			s.exit(0, "sku,quantity\nB-201,4\n", "stock", "import", "-", "--count", "--wait")
			s.placeMany(200, 8, 4)
			s.drain()
			before := s.books()

			workers[name].stop()
			restore()
			if s.books() == before {
				t.Fatal("the restore lost nothing")
			}
			s.start(name)[name].awaitReadiness("rondo recover --consumer " + name)
			for range 2 {
				s.rondo("recover --wait --consumer " + name)
				s.drain()
				equal(t, "books", s.books(), before)
			}
			contains(t, s.rondo("dlq list"), "Nothing to show")
			s.rondo("reconcile")
		})
	}
}

// dump backs up a service's schema, and returns the way to put that back. It uses pg_dump
// where that is installed. The PostgreSQL that the stack downloads has only the server, so there it copies the rows.
func (s *shop) dump(service string) (restore func()) {
	schema, file := "rondo_"+service, filepath.Join(s.TempDir(), "backup")
	if _, err := os.Stat(filepath.Join(postgresBin, "pg_dump")); err == nil {
		s.clientTool("pg_dump", "-Fc", "-n", schema, "-f", file)
		return func() {
			s.sql(`DROP SCHEMA ` + schema + ` CASCADE`)
			s.clientTool("pg_restore", file)
		}
	}
	s.Log("pg_dump is not installed; copying rows instead")
	out, back := `BEGIN ISOLATION LEVEL REPEATABLE READ; CREATE SCHEMA backup;`, ""
	for table := range strings.SplitSeq(s.sql(`SELECT tablename FROM pg_tables WHERE schemaname = '`+schema+`'`), ", ") {
		out += fmt.Sprintf(`CREATE TABLE backup.%s AS TABLE %s.%[1]s;`, table, schema)
		back += fmt.Sprintf(`TRUNCATE %s.%s;
			INSERT INTO %[1]s.%s OVERRIDING SYSTEM VALUE TABLE backup.%[2]s;`, schema, table)
	}
	s.sql(out + `COMMIT`)
	return func() { s.sql(back) }
}

func (s *shop) clientTool(name string, args ...string) {
	args = append([]string{"-d", s.url}, args...)
	_, err := testkit.Output(exec.CommandContext(s.Context(), filepath.Join(postgresBin, name), args...))
	check(s.T, err)
}

func TestRecoverSaysWhatTheTopicsNoLongerHold(t *testing.T) {
	s := newShop(t, onePartition)
	w := s.start("payment")["payment"]
	w.awaitReadiness("ok")
	restore := s.dump("payment")
	s.send(deposit("10"))
	s.drain("payment")
	w.stop()
	restore()
	s.dropRecords(events.PaymentCommands)
	s.dropRecords(events.PaymentEvents)
	contains(t, s.rondoFails(1, "recover payment"),
		"to read again: "+s.topic(events.PaymentCommands)+" partition 0 offsets 0 to 0",
		"announced since: "+s.topic(events.PaymentEvents)+" partition 0 offsets 0 to 0")
	contains(t, s.rondoFails(1, "status"), "payment is halted")
	s.rondo("recover payment --accept-missing")
	s.start("payment")["payment"].awaitReadiness("ok")
}

func TestRestoredDatabaseRetriesNothingBeforeItHalts(t *testing.T) {
	s := newShop(t)
	var fixed atomic.Bool
	slow := tally(failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later"))))
	w := s.run(slow)
	s.send(note{"a", "bad"})
	s.await(`SELECT count(*) FROM rondo_parked`, "1")
	w.stop()
	fixed.Store(true)
	s.sql(`UPDATE rondo_parked SET due_at = now(); UPDATE rondo_checkpoints SET next = 0`)
	s.run(slow).awaitReadiness("rondo recover")
	s.want(effectCount, "0")
}
