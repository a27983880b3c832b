package engine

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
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
func unforgiving(s *Shop) {
	s.Settings.HandlerTimeout = 2 * time.Second
	s.Settings.Attempts = 1
}

func awaitAllAnnounced(s *Shop, count int) {
	s.Helper()
	s.Await(EffectCount, strconv.Itoa(count))
	s.Await(`SELECT count(*) FROM rondo_outbox`, "0")
	s.Want(LetterCount, "0")
	Equal(s.T, "keys announced", len(firstCopiesByKey(s, "tally.events")), count)
}

func TestBatchThatOverrunsOnAnyTableGetsSmaller(t *testing.T) {
	t.Parallel()
	for _, event := range []string{"INSERT ON rondo_outbox", "INSERT ON rondo_inbox", "INSERT ON rondo_calls", "DELETE ON rondo_outbox"} {
		t.Run(event, func(t *testing.T) {
			s := NewShop(t, OnePartition, unforgiving)
			s.Obstruct(event, slowPastTenRows)
			s.Send(Notes(overfullBatch, "n")...)
			s.RunWorker(CallingTally(new(atomic.Int64)))
			awaitAllAnnounced(s, overfullBatch)
		})
	}
}

func TestBatchThatOverrunsInItsCommitGetsSmaller(t *testing.T) {
	s := NewShop(t, OnePartition, unforgiving)
	s.CreateObstacle(slowPastTenRows)
	s.SQL(`CREATE CONSTRAINT TRIGGER obstacle AFTER INSERT ON effects INITIALLY DEFERRED
		FOR EACH ROW EXECUTE FUNCTION public.obstacle()`)
	s.Send(Notes(overfullBatch, "n")...)
	s.RunWorker(AnnouncingTally())
	awaitAllAnnounced(s, overfullBatch)
}

func TestBatchOfDeadLettersThatOverrunsGetsSmaller(t *testing.T) {
	s := NewShop(t, OnePartition, unforgiving)
	s.Obstruct("INSERT ON rondo_dead_letters", slowPastTenRows)
	s.Write(undecodableRecords(NoteTopic, overfullBatch, 10)...)
	s.Send(Note{About: "a", Text: "behind them"})
	s.RunWorker(Tally(nil))
	s.Await(Effects, "behind them")
	s.Want(LetterCount, strconv.Itoa(overfullBatch))
}

func TestBatchOfRetriesThatOverrunsGetsSmaller(t *testing.T) {
	s := NewShop(t, OnePartition, unforgiving, func(s *Shop) { s.Settings.Attempts = 2 })
	w := s.RunWorker(Tally(Failing(nil, consumers.RetryAfter(time.Hour, errors.New("later")))))
	s.Send(Notes(overfullBatch, "bad")...)
	s.Await(`SELECT count(*) FROM rondo_parked`, strconv.Itoa(overfullBatch))
	w.Stop()

	s.Obstruct("INSERT ON rondo_outbox", slowPastTenRows)
	s.SQL(`UPDATE rondo_parked SET due_at = now()`)
	s.RunWorker(AnnouncingTally())
	awaitAllAnnounced(s, overfullBatch)
}

func TestBatchThatFailsOutsideItsHandlerGetsSmaller(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]string{
		"by an error":            `RAISE 'too many at once' USING ERRCODE = 'program_limit_exceeded'`,
		"by a statement timeout": `PERFORM pg_sleep(60)`,
	} {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t, OnePartition, func(s *Shop) { s.Settings.Attempts = 1 })
			limitSessions(s, "statement_timeout", "1s")
			s.Obstruct("UPDATE ON rondo_checkpoints", `IF NEW.next - OLD.next > 10 THEN `+failure+`; END IF`)
			s.Send(Notes(overfullBatch, "n")...)
			s.RunWorker(AnnouncingTally())
			awaitAllAnnounced(s, overfullBatch)
		})
	}
}

func TestMessageThatTheInboxRefusesIsTheOnlyDeadLetter(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.Obstruct("INSERT ON rondo_inbox", `IF NEW."offset" = 5 AND NEW.status = 'APPLIED' THEN
		RAISE 'not this one' USING ERRCODE = 'untranslatable_character'; END IF`)
	s.Send(Notes(10, "n")...)
	s.RunWorker(Tally(nil))
	s.Await(EffectCount, "9")
	s.Await(`SELECT key, last_error LIKE '%not this one%' FROM rondo_dead_letters`, "n5 t")
}

const timedOutCount = `SELECT count(*) FROM orders WHERE reason = 'timed_out'`

// awaitUnansweredOrders places orders that only the order worker hears of.
func awaitUnansweredOrders(s *Shop, count int) *Worker {
	s.Helper()
	w := s.Start("order")["order"]
	s.PlaceMany(1, count, 1000)
	s.Await(`SELECT count(*) FROM orders`, strconv.Itoa(count))
	return w
}

func TestDeadlineSweepThatOverrunsGetsSmaller(t *testing.T) {
	s := NewShop(t, unforgiving)
	awaitUnansweredOrders(s, overfullBatch)
	s.Obstruct("INSERT ON history", slowPastTenRows)
	s.SQL(`UPDATE orders SET deadline = now()`)
	s.Await(timedOutCount, strconv.Itoa(overfullBatch))
}

func TestOrderThatCannotTimeOutKeepsNoOtherFromIt(t *testing.T) {
	s := NewShop(t)
	w := awaitUnansweredOrders(s, 10)
	s.Obstruct("UPDATE ON orders", `IF NEW.order_id = '3' AND NEW.status <> OLD.status THEN RAISE 'under audit'; END IF`)
	s.SQL(`UPDATE orders SET deadline = now() - interval '1 minute'`)
	s.Await(timedOutCount, "9")
	s.Await(`SELECT key, last_error LIKE '%under audit%' FROM rondo_order.rondo_dead_letters`, "3 t")

	// It is now the oldest, and must not stand before those that come due later.
	s.PlaceMany(11, 1, 1000)
	s.Await(`SELECT count(*) FROM orders`, "11")
	s.SQL(`UPDATE orders SET deadline = now() WHERE order_id = '11'`)
	s.Await(timedOutCount, "10")

	removeObstacle(s)
	s.Rondo("dlq redrive --all --execute --wait")
	s.Await(timedOutCount, "11")
	w.AwaitReadiness("ok")
}

// placeTogether has the API find many requests waiting at once, and returns their answers.
func placeTogether(s *Shop, count int) []CrowdAnswer {
	s.Helper()
	w := s.Start("order")["order"]
	w.AwaitReadiness("ok")
	release := s.OccupyAPI(w)
	clients := &Crowd{Addr: w.Addr}
	for i := range count {
		clients.Place(s.Context(), strconv.Itoa(i))
	}
	LetAPINotice()
	release()
	return s.AwaitAnswers(clients, count)
}

func TestGroupOfRequestsThatOverrunsGetsSmaller(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HandlerTimeout = 5 * time.Second })
	s.Obstruct("INSERT ON history", slowPastTenRows)
	answers := placeTogether(s, overfullBatch)
	Equal(t, "orders accepted", CountStatus(answers, http.StatusAccepted), overfullBatch)
}

func TestRequestThatTheDatabaseRefusesFailsAlone(t *testing.T) {
	s := NewShop(t)
	s.Obstruct("INSERT ON history", `IF NEW.order_id = '3' THEN RAISE 'under audit'; END IF`)
	answers := placeTogether(s, 10)
	Equal(t, "orders accepted", CountStatus(answers, http.StatusAccepted), 9)
	s.Want(`SELECT count(*) FROM orders WHERE order_id = '3'`, "0")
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

func awaitKeysOn(s *Shop, topic events.Topic, count int) {
	s.Helper()
	Until(s.T, fmt.Sprint(count, " keys on ", topic), func() (bool, string) {
		keys := len(firstCopiesByKey(s, topic))
		return keys == count, strconv.Itoa(keys)
	})
}

func TestLargeLettersForAMissingTopicHoldUpNoOrder(t *testing.T) {
	s := NewShop(t)
	Must(s.Admin().DeleteTopic(t.Context(), s.Topic(events.DeadLetters)))
	s.Start()
	s.Supply(1, "100")
	s.Write(undecodableRecords(events.OrderCommands, 6, 850<<10)...)
	s.Await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, "6")

	s.Send(Place("A", "rich"))
	s.Await(OrderStates, "CONFIRMED")

	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, s.Consumer("order")))
	awaitKeysOn(s, events.DeadLetters, 6)
}

func TestManyRowsForAMissingTopicHoldUpNoOtherTopic(t *testing.T) {
	const rows = 6000
	s := NewShop(t)
	Must(s.Admin().DeleteTopic(t.Context(), s.Topic("tally.events")))
	var backlog []Noted
	for i := range rows {
		backlog = append(backlog, Noted{About: strconv.Itoa(i), Text: "waits"})
	}
	stage(s, backlog...)()
	s.RunWorker(Tally(nil))

	s.Write(undecodableRecords(NoteTopic, 1, 10)...)
	awaitKeysOn(s, events.DeadLetters, 1)

	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil)))
	awaitKeysOn(s, "tally.events", rows)
}

func TestBacklogBehindAParkedKeyDrainsInOrderAndInBatches(t *testing.T) {
	const backlog, mostTransactions = 10_000, 400
	s := NewShop(t, OnePartition)
	s.SQL(`ALTER TABLE effects ADD transaction bigint DEFAULT txid_current()`)
	var fixed atomic.Bool
	var failuresHalfway atomic.Int64
	s.RunWorker(Tally(func(_ context.Context, n Note) error {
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
		all = append(all, Note{About: "hot", Text: strconv.Itoa(i + 1)})
	}
	s.Send(all...)
	s.Await(`SELECT count(*) FROM rondo_parked`, strconv.Itoa(backlog))

	fixed.Store(true)
	s.SQL(`UPDATE rondo_parked SET due_at = now() WHERE due_at > now()`)
	Until(t, "the backlog to drain", func() (bool, string) {
		var handled, transactions int
		Must(fmt.Sscan(s.SQL(`SELECT count(*), count(DISTINCT transaction) FROM effects`), &handled, &transactions))
		progress := fmt.Sprintf("%d messages in %d transactions", handled, transactions)
		if transactions > mostTransactions {
			t.Fatal(progress)
		}
		return handled == backlog, progress
	})
	s.Want(`SELECT count(*) FROM (SELECT text::int, row_number() OVER (ORDER BY seq) FROM effects) AS e
		WHERE text <> row_number`, "0")
	s.Want(LetterCount, "0")
}

func TestOpenBreakerProbesWithoutReadingAllThatIsParked(t *testing.T) {
	const held = 5000
	s := NewShop(t)
	broken := Tally(Failing(nil, consumers.Permanent(errors.New("bad deploy"))))
	w := s.RunWorker(broken)
	s.Send(Notes(held, "bad")...)
	s.Await(`SELECT (SELECT count(*) FROM rondo_parked) + (SELECT count(*) FROM rondo_dead_letters)`, strconv.Itoa(held))
	w.Stop()
	s.SQL(`VACUUM ANALYZE rondo_parked`)
	before := parkedRowsRead(s)

	// The handler counts the probes, as a query of the test's would count as reading.
	var probes atomic.Int64
	w = s.RunWorker(Tally(func(context.Context, Note) error {
		probes.Add(1)
		return consumers.Permanent(errors.New("bad deploy"))
	}))
	Until(t, "three probes", func() (bool, string) { return probes.Load() >= 3, fmt.Sprint(probes.Load()) })
	w.Stop()
	if read := parkedRowsRead(s) - before; read >= held {
		t.Errorf("three probes read %d rows, with %d parked", read, held)
	}
}

// parkedRowsRead waits for all other sessions to end, since each reports its counts by then at the latest.
func parkedRowsRead(s *Shop) int {
	s.Helper()
	s.Await(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`, "0")
	return Must(strconv.Atoi(s.SQL(`SELECT seq_tup_read +
		(SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
		FROM pg_stat_user_tables t WHERE relid = 'rondo_parked'::regclass`)))
}
