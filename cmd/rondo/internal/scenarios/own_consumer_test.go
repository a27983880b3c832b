package scenarios

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// lapse is the timer of a key of tally.
type lapse note

func (lapse) Kind() events.Kind { return events.Kind{Type: "test.lapse"} }
func (l lapse) Key() string     { return l.About }

// lapsingTally sets a timer at the note "set", and cancels it at any other.
func lapsingTally() consumers.Consumer {
	c := tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		if n.Text == "set" {
			tx.SetTimer(m, time.Hour, lapse{About: n.About})
		} else {
			tx.CancelTimer(lapse{About: n.About})
		}
		return nil
	})
	c.Handlers = append(c.Handlers, consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, l lapse) error {
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, 'lapsed')`, l.About)
		return err
	}))
	return c
}

func TestTimerWaitsForACancelThatReachedKafkaInTime(t *testing.T) {
	s := newShop(t)
	w := s.run(lapsingTally())
	var cancels []events.Payload
	for i := range 20 {
		s.send(note{fmt.Sprint(i), "set"})
		cancels = append(cancels, note{fmt.Sprint(i), "cancel"})
	}
	s.send(note{"uncancelled", "set"})
	s.drain("tally")
	w.stop()
	s.send(append(notes(2000, "backlog"), cancels...)...)
	s.sql(`UPDATE rondo_timers SET due_at = now()`)

	s.run(lapsingTally())
	s.await(`SELECT count(*) FROM rondo_timers`, "0")
	s.want(`SELECT about FROM effects WHERE text = 'lapsed'`, "uncancelled")
}

// renewed says nothing of its identity.
type renewed struct {
	About string `json:"about"`
}

func (renewed) Kind() events.Kind { return events.Kind{Type: "test.renewed", Topic: "tally.events"} }
func (r renewed) Key() string     { return r.About }

func renewingTally() consumers.Consumer {
	c := tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		tx.Emit(m, renewed{n.About})
		return nil
	})
	c.Handlers = append(c.Handlers, consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, r renewed) error {
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, 'renewed')`, r.About)
		return err
	}))
	return c
}

func TestEachRenewalArrivesOnceAlsoAfterARestoreAndARebuild(t *testing.T) {
	const renewals = `SELECT count(*) FROM effects WHERE text = 'renewed'`
	s := newShop(t)
	w := s.run(renewingTally())
	s.send(note{"a", "january"})
	s.drain("tally")
	restore := s.dump("tally")
	s.send(note{"a", "february"}, note{"a", "march"})
	s.drain("tally")
	s.want(renewals, "3")
	equal(t, "the first id", s.read("tally.events")[0].Headers.Get("ce_id"), events.New("tally", renewed{"a"}).ID)

	w.stop()
	restore()
	check(t, consumers.Recover(t.Context(), s.settings, io.Discard, renewingTally(), false))
	s.run(renewingTally())
	s.drain("tally")
	s.want(renewals, "3")

	published := len(s.read("tally.events"))
	s.sql(`TRUNCATE effects`)
	s.rondo("replay --consumer tally --from-beginning --rebuild --execute --wait")
	s.drain("tally")
	s.want(renewals, "3")
	equal(t, "records after the rebuild", len(s.read("tally.events")), published)
}

type misspelt note

func (misspelt) Kind() events.Kind { return events.Kind{Type: "test.misspelt", Topic: noteTopic} }
func (m misspelt) Key() string     { return m.About }
func (m misspelt) Identiy() string { return m.Text }

func TestMisspeltIdentityStopsTheConsumer(t *testing.T) {
	c := tally(nil)
	c.Handlers = append(c.Handlers, consumers.On(func(context.Context, *consumers.Tx, *events.Message, misspelt) error { return nil }))
	_, err := consumers.NewWorker(c, bareShop(t).settings, slog.Default())
	contains(t, fmt.Sprint(err), "has a method Identiy")
}

func TestOneKeysCallsAreMadeInOrderAndCanBeGivenUp(t *testing.T) {
	s := newShop(t)
	var mu sync.Mutex
	var landed []string
	var healed atomic.Bool
	c := callingTally(nil)
	c.Caller.Call = func(_ context.Context, request *events.Message, _ time.Time) (events.Payload, error) {
		call := request.Data.(noteCall)
		if call.Text == "charge" && (call.About == "never" || !healed.Load()) {
			return nil, errors.New("the bank is down")
		}
		mu.Lock()
		defer mu.Unlock()
		landed = append(landed, call.About+" "+call.Text)
		return nil, nil
	}
	awaitLanded := func(want string) {
		t.Helper()
		until(t, want, func() (bool, string) {
			mu.Lock()
			defer mu.Unlock()
			return strings.Join(landed, ", ") == want, fmt.Sprint(landed)
		})
	}
	s.run(c)
	s.send(note{"a", "charge"}, note{"a", "refund"}, note{"never", "charge"}, note{"never", "refund"}, note{"b", "refund"})
	s.await(`SELECT count(*) FROM rondo_calls WHERE attempts > 2`, "2")
	awaitLanded("b refund")
	healed.Store(true)
	s.rondo("retry --consumer tally")
	awaitLanded("b refund, a charge, a refund")

	contains(t, s.rondo("explain never"), "once the key's earlier ones have ended")
	contains(t, s.rondo("give-up never --consumer tally --reason closed"), "Gave up 2")
	s.await(`SELECT error_class FROM rondo_dead_letters`, "given_up, given_up")
}

// remark is a type that only a newer build of tally handles.
type remark note

func (remark) Kind() events.Kind { return events.Kind{Type: "test.remark", Topic: "tally.events"} }
func (r remark) Key() string     { return r.About }

// olderTally reads the topic of remarks, and has no handler for them.
func olderTally() consumers.Consumer {
	c := tally(nil)
	c.Handlers = append(c.Handlers, consumers.On(func(context.Context, *consumers.Tx, *events.Message, noted) error { return nil }))
	return c
}

func newerTally() consumers.Consumer {
	c := olderTally()
	c.Handlers = append(c.Handlers, consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, r remark) error {
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, 'remark')`, r.About)
		return err
	}))
	return c
}

func TestRollingDeployThatAddsATypeDropsNothing(t *testing.T) {
	s := newShop(t)
	s.run(olderTally())
	s.send(remark{About: "early"})
	s.drain("tally")
	until(t, "status to name the type", func() (bool, string) {
		said := s.rondo("status")
		return strings.Contains(said, "tally has no handler for test.remark"), said
	})
	contains(t, s.rondo("explain early"), "skipped it, having no handler")

	s.run(newerTally()).awaitReadiness("ok")
	var remarks []events.Payload
	for i := range 500 {
		remarks = append(remarks, remark{About: fmt.Sprint(i)})
	}
	s.send(remarks...)
	s.await(effectCount, "500")

	contains(t, s.rondo("explain early"), "skipped before it had a handler", "rondo replay --consumer tally --key=early --from-beginning --execute")
	s.rondo("replay --consumer tally --from-beginning --key=early --execute --wait")
	s.want(effectCount, "501")
	contains(t, s.rondo("explain early"), "waits for nothing")
}

func TestKeysThatShareTheirStartAreTwoKeys(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Backoff = time.Hour })
	start := strings.Repeat("k", 5000)
	s.run(tally(failing(nil, errors.New("no"))))
	s.send(note{start + "1", "bad"})
	s.await(`SELECT count(*) FROM rondo_parked`, "1")
	s.send(note{start + "1", "behind"}, note{start + "2", "free"})
	s.await(`SELECT count(*) FROM rondo_parked`, "2")
	s.await(effects, "free")
}

func TestHandlersTablesAreNotHiddenByRondos(t *testing.T) {
	s := newShop(t)
	names := []string{"calls", "inbox", "tokens", "workers", "parked", "dead_letters", "replays", "consumer", "checkpoints"}
	for _, name := range names {
		s.sql(`CREATE TABLE public.` + name + ` (mine text)`)
	}
	s.run(tallyThen(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n note) error {
		_, err := tx.Exec(ctx, `INSERT INTO `+n.About+` (mine) VALUES ('yes')`)
		return err
	}))
	for _, name := range names {
		s.send(note{name, "write"})
		s.await(`SELECT mine FROM public.`+name, "yes")
	}
	// Released applications write to this one, so it stays, and says so.
	s.sql(`CREATE TABLE public.outbox (mine text)`)
	s.send(note{"outbox", "write"})
	s.await(`SELECT last_error LIKE '%write public.outbox%' FROM rondo_parked`, "t")
}

func TestUsersConsumerIsNotTakenForTheShopsByItsName(t *testing.T) {
	s := bareShop(t)
	for _, name := range []string{"payment", "notify"} {
		c := consumers.Consumer{
			Name: name, Migrations: fstest.MapFS{"001_mine.sql": {Data: []byte(`CREATE TABLE mine ()`)}},
			Handlers: []consumers.Handler{consumers.On(func(context.Context, *consumers.Tx, *events.Message, events.OrderConfirmed) error { return nil })},
		}
		must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
		s.run(c).awaitReadiness("ok")
	}
	status := s.rondo("status")
	equal(t, "status speaks of a shop:\n"+status, strings.Contains(status, "order") || strings.Contains(status, "inventory"), false)
	contains(t, s.rondoFails(1, "migrate"), "payment is a consumer of your own")
	contains(t, s.rondoFails(1, "migrate --consumer notify"), "notify is a consumer of your own")
	s.want(`SELECT to_regclass('rondo_payment.ledger'), to_regclass('rondo_notify.notices')`, "")
}

func TestRebuildRefusesAPartOfTheTopic(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(3)
	for _, part := range []string{"--from-offset 1", "--from-beginning --to-offset 1", "--from-beginning --key old1"} {
		contains(t, s.rondoFails(2, "replay --consumer tally --rebuild --execute "+part), "a rebuild takes all that tally reads")
	}
}

func TestBreakerStaysShutOnInputThatIsHalfHealthy(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Backoff = time.Hour })
	var input []events.Payload
	for i := range 600 {
		input = append(input, note{fmt.Sprint(i), []string{"bad", "good"}[i%2]})
	}
	s.send(input...)
	s.run(tally(failing(nil, errors.New("no"))))
	s.await(`SELECT (`+effectCount+`), (SELECT count(*) FROM rondo_parked), (SELECT count(*) FROM rondo_breakers)`, "300 300 0")
}

func TestKeylessRowThatIsTooLargeHoldsUpNothingAndCanBeGivenUp(t *testing.T) {
	s := newShop(t, onePartition)
	must(s.admin().AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: new("2000")}}, s.topic("tally.events")))
	s.run(tally(nil))
	s.sql(`SELECT rondo_tally.send('tally.events', NULL, (SELECT string_agg(sha256(int4send(i)), '') FROM generate_series(1, 200) i))`)
	s.await(`SELECT count(*) FROM rondo_outbox WHERE retry_at IS NOT NULL`, "1")
	s.sql(`SELECT rondo_tally.send('tally.events', NULL, 'small')`)
	until(t, "the later row", func() (bool, string) { return len(s.read("tally.events")) == 1, "" })
	equal(t, "it has an id", s.read("tally.events")[0].Headers.Get(events.IDHeader) != "", true)

	row := s.sql(`SELECT id FROM rondo_outbox WHERE retry_at IS NOT NULL`)
	contains(t, s.rondo("outbox --json"), `"row":`+row)
	s.rondo("give-up --consumer tally --reason large --row " + row)
	s.drain("tally")
	s.want(`SELECT error_class FROM rondo_dead_letters`, "given_up")
}

// flakyBook fails its first decision with a plain error.
type flakyBook struct {
	consumers.Book
	failed *atomic.Bool
}

func (b flakyBook) Decide(tx *consumers.Tx, m *events.Message) error {
	if !b.failed.Swap(true) {
		return errors.New("not now")
	}
	return b.Book.Decide(tx, m)
}

func TestPlainErrorFromABookIsRetried(t *testing.T) {
	s := newShop(t)
	c := s.consumer("inventory")
	open, failed := c.Handlers[0].Book, new(atomic.Bool)
	c.Handlers[0].Book = func(messages []*events.Message) consumers.Book { return flakyBook{open(messages), failed} }
	s.run(c)
	s.send(delivery(5))
	s.await(stockLevel, "5 0 0")
}

func TestOneIDUnderTwoTypesIsTwoMessages(t *testing.T) {
	s := newShop(t)
	s.start("order")
	for _, data := range []events.Payload{place("A", "rich"), events.CancelOrder{ForOrder: forOrder("A")}} {
		m := events.New("shop", data)
		m.ID = "A"
		s.write(must(m.Encode()))
	}
	s.await(orderStates, "CANCELLING requested")
}

func TestNullHeaderStaysNullWhileParked(t *testing.T) {
	s := newShop(t)
	s.run(tally(failing(nil, errors.New("no"))))
	record := encode(note{"a", "bad"})
	record.Headers = append(record.Headers, events.Header{Key: "null"}, events.Header{Key: "empty", Value: []byte{}})
	s.write(record)
	until(t, "the dead letter", func() (bool, string) { return len(s.read(events.DeadLetters)) == 1, "" })
	isNull := map[string]bool{}
	for _, header := range s.read(events.DeadLetters)[0].Headers {
		isNull[header.Key] = header.Value == nil
	}
	equal(t, "null", isNull["null"], true)
	equal(t, "empty is null", isNull["empty"], false)
}
