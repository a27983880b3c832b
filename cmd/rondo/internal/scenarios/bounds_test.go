package scenarios

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// slowPastTenRows is an obstacle that no transaction with more than ten rows gets past in time.
// Half of overfullBatch does, so a test waits out only one timeout.
const (
	overfullBatch   = 16
	slowPastTenRows = `PERFORM set_config('test.rows', coalesce(current_setting('test.rows', true), '') || 'x', true);
		IF length(current_setting('test.rows')) > 10 THEN PERFORM pg_sleep(60); END IF`
)

// unforgiving makes batches overrun soon, and a single spent attempt show as a dead letter.
func unforgiving(s *shop) {
	s.settings.HandlerTimeout = 2 * time.Second
	s.settings.Attempts = 1
}

func (s *shop) awaitAllAnnounced(count int) {
	s.Helper()
	s.await(effectCount, strconv.Itoa(count))
	s.await(`SELECT count(*) FROM rondo_outbox`, "0")
	s.want(letterCount, "0")
	equal(s.T, "keys announced", len(s.firstCopiesByKey("tally.events")), count)
}

func TestBatchThatOverrunsOnAnyTableGetsSmaller(t *testing.T) {
	t.Parallel()
	for _, event := range []string{"INSERT ON rondo_outbox", "INSERT ON rondo_inbox", "INSERT ON rondo_calls", "DELETE ON rondo_outbox"} {
		t.Run(event, func(t *testing.T) {
			s := newShop(t, onePartition, unforgiving)
			s.obstruct(event, slowPastTenRows)
			s.send(notes(overfullBatch, "n")...)
			s.run(callingTally(new(atomic.Int64)))
			s.awaitAllAnnounced(overfullBatch)
		})
	}
}

func TestBatchThatOverrunsInItsCommitGetsSmaller(t *testing.T) {
	s := newShop(t, onePartition, unforgiving)
	s.createObstacle(slowPastTenRows)
	s.sql(`CREATE CONSTRAINT TRIGGER obstacle AFTER INSERT ON effects INITIALLY DEFERRED
		FOR EACH ROW EXECUTE FUNCTION public.obstacle()`)
	s.send(notes(overfullBatch, "n")...)
	s.run(announcingTally())
	s.awaitAllAnnounced(overfullBatch)
}

func TestBatchOfDeadLettersThatOverrunsGetsSmaller(t *testing.T) {
	s := newShop(t, onePartition, unforgiving)
	s.obstruct("INSERT ON rondo_dead_letters", slowPastTenRows)
	s.write(undecodableRecords(noteTopic, overfullBatch, 10)...)
	s.send(note{"a", "behind them"})
	s.run(tally(nil))
	s.await(effects, "behind them")
	s.want(letterCount, strconv.Itoa(overfullBatch))
}

func TestBatchOfRetriesThatOverrunsGetsSmaller(t *testing.T) {
	s := newShop(t, onePartition, unforgiving, func(s *shop) { s.settings.Attempts = 2 })
	w := s.run(tally(failing(nil, consumers.RetryAfter(time.Hour, errors.New("later")))))
	s.send(notes(overfullBatch, "bad")...)
	s.await(`SELECT count(*) FROM rondo_parked`, strconv.Itoa(overfullBatch))
	w.stop()

	s.obstruct("INSERT ON rondo_outbox", slowPastTenRows)
	s.sql(`UPDATE rondo_parked SET due_at = now()`)
	s.run(announcingTally())
	s.awaitAllAnnounced(overfullBatch)
}

func TestBatchThatFailsOutsideItsHandlerGetsSmaller(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]string{
		"by an error":            `RAISE 'too many at once' USING ERRCODE = 'program_limit_exceeded'`,
		"by a statement timeout": `PERFORM pg_sleep(60)`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, onePartition, func(s *shop) { s.settings.Attempts = 1 })
			s.limitSessions("statement_timeout", "1s")
			s.obstruct("UPDATE ON rondo_checkpoints", `IF NEW.next - OLD.next > 10 THEN `+failure+`; END IF`)
			s.send(notes(overfullBatch, "n")...)
			s.run(announcingTally())
			s.awaitAllAnnounced(overfullBatch)
		})
	}
}

func TestMessageThatTheInboxRefusesIsTheOnlyDeadLetter(t *testing.T) {
	s := newShop(t, onePartition)
	s.obstruct("INSERT ON rondo_inbox", `IF NEW."offset" = 5 AND NEW.status = 'APPLIED' THEN
		RAISE 'not this one' USING ERRCODE = 'untranslatable_character'; END IF`)
	s.send(notes(10, "n")...)
	s.run(tally(nil))
	s.await(effectCount, "9")
	s.await(`SELECT key, last_error LIKE '%not this one%' FROM rondo_dead_letters`, "n5 t")
}

const timedOutCount = `SELECT count(*) FROM orders WHERE reason = 'timed_out'`

// awaitUnansweredOrders places orders that only the order worker hears of.
func (s *shop) awaitUnansweredOrders(count int) *worker {
	s.Helper()
	w := s.start("order")["order"]
	s.placeMany(1, count, 1000)
	s.await(`SELECT count(*) FROM orders`, strconv.Itoa(count))
	return w
}

func TestDeadlineSweepThatOverrunsGetsSmaller(t *testing.T) {
	s := newShop(t, unforgiving)
	s.awaitUnansweredOrders(overfullBatch)
	s.obstruct("INSERT ON history", slowPastTenRows)
	s.sql(`UPDATE orders SET deadline = now()`)
	s.await(timedOutCount, strconv.Itoa(overfullBatch))
}

func TestOrderThatCannotTimeOutKeepsNoOtherFromIt(t *testing.T) {
	s := newShop(t)
	w := s.awaitUnansweredOrders(10)
	s.obstruct("UPDATE ON orders", `IF NEW.order_id = '3' AND NEW.status <> OLD.status THEN RAISE 'under audit'; END IF`)
	s.sql(`UPDATE orders SET deadline = now() - interval '1 minute'`)
	s.await(timedOutCount, "9")
	s.await(`SELECT key, last_error LIKE '%under audit%' FROM rondo_order.rondo_dead_letters`, "3 t")

	// It is now the oldest, and must not stand before those that come due later.
	s.placeMany(11, 1, 1000)
	s.await(`SELECT count(*) FROM orders`, "11")
	s.sql(`UPDATE orders SET deadline = now() WHERE order_id = '11'`)
	s.await(timedOutCount, "10")

	s.removeObstacle()
	s.rondo("dlq redrive --all --execute --wait")
	s.await(timedOutCount, "11")
	w.awaitReadiness("ok")
}

// placeTogether has the API find many requests waiting at once, and returns their answers.
func (s *shop) placeTogether(count int) []crowdAnswer {
	s.Helper()
	w := s.start("order")["order"]
	w.awaitReadiness("ok")
	release := s.occupyAPI(w)
	clients := &crowd{addr: w.addr}
	for i := range count {
		clients.place(s.Context(), strconv.Itoa(i))
	}
	letAPINotice()
	release()
	return s.awaitAnswers(clients, count)
}

func TestGroupOfRequestsThatOverrunsGetsSmaller(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HandlerTimeout = 5 * time.Second })
	s.obstruct("INSERT ON history", slowPastTenRows)
	answers := s.placeTogether(overfullBatch)
	equal(t, "orders accepted", countStatus(answers, http.StatusAccepted), overfullBatch)
}

func TestRequestThatTheDatabaseRefusesFailsAlone(t *testing.T) {
	s := newShop(t)
	s.obstruct("INSERT ON history", `IF NEW.order_id = '3' THEN RAISE 'under audit'; END IF`)
	answers := s.placeTogether(10)
	equal(t, "orders accepted", countStatus(answers, http.StatusAccepted), 9)
	s.want(`SELECT count(*) FROM orders WHERE order_id = '3'`, "0")
}

// undecodableRecords have values of about size bytes, which do not compress much.
func undecodableRecords(topic events.Topic, count, size int) (records []events.Record) {
	for i := range count {
		var value []byte
		for len(value) < size {
			value = append(value, rand.Text()...)
		}
		records = append(records, events.Record{Topic: topic, Key: fmt.Append(nil, "junk", i), Value: value})
	}
	return records
}

func (s *shop) awaitKeysOn(topic events.Topic, count int) {
	s.Helper()
	until(s.T, fmt.Sprint(count, " keys on ", topic), func() (bool, string) {
		keys := len(s.firstCopiesByKey(topic))
		return keys == count, strconv.Itoa(keys)
	})
}

func TestLargeLettersForAMissingTopicHoldUpNoOrder(t *testing.T) {
	s := newShop(t)
	must(s.admin().DeleteTopic(t.Context(), s.topic(events.DeadLetters)))
	s.start()
	s.supply(1, "100")
	s.write(undecodableRecords(events.OrderCommands, 6, 850<<10)...)
	s.await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, "6")

	s.send(place("A", "rich"))
	s.await(orderStates, "CONFIRMED")

	must(consumers.Migrate(t.Context(), s.settings, io.Discard, s.consumer("order")))
	s.awaitKeysOn(events.DeadLetters, 6)
}

func TestManyRowsForAMissingTopicHoldUpNoOtherTopic(t *testing.T) {
	const rows = 6000
	s := newShop(t)
	must(s.admin().DeleteTopic(t.Context(), s.topic("tally.events")))
	var backlog []noted
	for i := range rows {
		backlog = append(backlog, noted{strconv.Itoa(i), "waits"})
	}
	s.stage(backlog...)()
	s.run(tally(nil))

	s.write(undecodableRecords(noteTopic, 1, 10)...)
	s.awaitKeysOn(events.DeadLetters, 1)

	must(consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil)))
	s.awaitKeysOn("tally.events", rows)
}

func TestBacklogBehindAParkedKeyDrainsInOrderAndInBatches(t *testing.T) {
	const backlog, mostTransactions = 10_000, 400
	s := newShop(t, onePartition)
	s.sql(`ALTER TABLE effects ADD transaction bigint DEFAULT txid_current()`)
	var fixed atomic.Bool
	var failuresHalfway atomic.Int64
	s.run(tally(func(_ context.Context, n note) error {
		switch {
		case n.Text == "1" && !fixed.Load():
			return consumers.RetryAfter(time.Hour, errors.New("later"))
		case n.Text == "5000" && failuresHalfway.Add(1) <= 2:
			return errors.New("a passing fault")
		}
		return nil
	}))
	var all []events.Payload
	for i := range backlog {
		all = append(all, note{"hot", strconv.Itoa(i + 1)})
	}
	s.send(all...)
	s.await(`SELECT count(*) FROM rondo_parked`, strconv.Itoa(backlog))

	fixed.Store(true)
	s.sql(`UPDATE rondo_parked SET due_at = now() WHERE due_at > now()`)
	until(t, "the backlog to drain", func() (bool, string) {
		var handled, transactions int
		must(fmt.Sscan(s.sql(`SELECT count(*), count(DISTINCT transaction) FROM effects`), &handled, &transactions))
		progress := fmt.Sprintf("%d messages in %d transactions", handled, transactions)
		if transactions > mostTransactions {
			t.Fatal(progress)
		}
		return handled == backlog, progress
	})
	s.want(`SELECT count(*) FROM (SELECT text::int, row_number() OVER (ORDER BY seq) FROM effects) AS e
		WHERE text <> row_number`, "0")
	s.want(letterCount, "0")
}

func TestOpenBreakerProbesWithoutReadingAllThatIsParked(t *testing.T) {
	const held = 5000
	s := newShop(t)
	broken := tally(failing(nil, consumers.Permanent(errors.New("bad deploy"))))
	w := s.run(broken)
	s.send(notes(held, "bad")...)
	s.await(`SELECT (SELECT count(*) FROM rondo_parked) + (SELECT count(*) FROM rondo_dead_letters)`, strconv.Itoa(held))
	w.stop()
	s.sql(`VACUUM ANALYZE rondo_parked`)
	before := s.parkedRowsRead()

	// The handler counts the probes, as a query of the test's would count as reading.
	var probes atomic.Int64
	w = s.run(tally(func(context.Context, note) error {
		probes.Add(1)
		return consumers.Permanent(errors.New("bad deploy"))
	}))
	until(t, "three probes", func() (bool, string) { return probes.Load() >= 3, fmt.Sprint(probes.Load()) })
	w.stop()
	if read := s.parkedRowsRead() - before; read >= held {
		t.Errorf("three probes read %d rows, with %d parked", read, held)
	}
}

// parkedRowsRead waits for all other sessions to end, since each reports its counts by then at the latest.
func (s *shop) parkedRowsRead() int {
	s.Helper()
	s.await(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`, "0")
	return must(strconv.Atoi(s.sql(`SELECT seq_tup_read +
		(SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
		FROM pg_stat_user_tables t WHERE relid = 'rondo_parked'::regclass`)))
}
