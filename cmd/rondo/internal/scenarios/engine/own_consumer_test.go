package engine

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// lapse is the timer of a key of tally.
type lapse Note

func (lapse) Kind() events.Kind { return events.Kind{Type: "test.lapse"} }

func (l lapse) Key() string { return l.About }

// lapsingTally sets a timer at the note "set", and cancels it at any other.
func lapsingTally() consumers.Consumer {
	c := TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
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
	s := NewShop(t)
	w := s.RunWorker(lapsingTally())
	var cancels []events.Payload
	for i := range 20 {
		s.Send(Note{About: fmt.Sprint(i), Text: "set"})
		cancels = append(cancels, Note{About: fmt.Sprint(i), Text: "cancel"})
	}
	s.Send(Note{About: "uncancelled", Text: "set"})
	s.Drain("tally")
	w.Stop()
	s.Send(append(Notes(2000, "backlog"), cancels...)...)
	s.SQL(`UPDATE rondo_timers SET due_at = now()`)

	s.RunWorker(lapsingTally())
	s.Await(`SELECT count(*) FROM rondo_timers`, "0")
	s.Want(`SELECT about FROM effects WHERE text = 'lapsed'`, "uncancelled")
}

// renewed says nothing of its identity.
type renewed struct {
	About string `json:"about"`
}

func (renewed) Kind() events.Kind { return events.Kind{Type: "test.renewed", Topic: "tally.events"} }

func (r renewed) Key() string { return r.About }

func renewingTally() consumers.Consumer {
	c := TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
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
	s := NewShop(t)
	w := s.RunWorker(renewingTally())
	s.Send(Note{About: "a", Text: "january"})
	s.Drain("tally")
	restore := s.Dump("tally")
	s.Send(Note{About: "a", Text: "february"}, Note{About: "a", Text: "march"})
	s.Drain("tally")
	s.Want(renewals, "3")
	Equal(t, "the first id", s.Read("tally.events")[0].Headers.Get("ce_id"), events.New("tally", renewed{"a"}).ID)

	w.Stop()
	restore()
	Check(t, consumers.Recover(t.Context(), s.Settings, io.Discard, renewingTally(), false))
	s.RunWorker(renewingTally())
	s.Drain("tally")
	s.Want(renewals, "3")

	published := len(s.Read("tally.events"))
	s.SQL(`TRUNCATE effects`)
	s.Rondo("replay --consumer tally --from-beginning --rebuild --execute --wait")
	s.Drain("tally")
	s.Want(renewals, "3")
	Equal(t, "records after the rebuild", len(s.Read("tally.events")), published)
}

type misspelt Note

func (misspelt) Kind() events.Kind { return events.Kind{Type: "test.misspelt", Topic: NoteTopic} }

func (m misspelt) Key() string { return m.About }

func (m misspelt) Identiy() string { return m.Text }

func TestMisspeltIdentityStopsTheConsumer(t *testing.T) {
	c := Tally(nil)
	c.Handlers = append(c.Handlers, consumers.On(func(context.Context, *consumers.Tx, *events.Message, misspelt) error { return nil }))
	_, err := consumers.NewWorker(c, BareShop(t).Settings, slog.Default())
	Contains(t, fmt.Sprint(err), "has a method Identiy")
}

func TestOneKeysCallsAreMadeInOrderAndCanBeGivenUp(t *testing.T) {
	s := NewShop(t)
	var mu sync.Mutex
	var landed []string
	var healed atomic.Bool
	c := CallingTally(nil)
	c.Caller.Call = func(_ context.Context, request *events.Message, _ time.Time) (events.Payload, error) {
		call := request.Data.(NoteCall)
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
		Until(t, want, func() (bool, string) {
			mu.Lock()
			defer mu.Unlock()
			return strings.Join(landed, ", ") == want, fmt.Sprint(landed)
		})
	}
	s.RunWorker(c)
	s.Send(Note{About: "a", Text: "charge"}, Note{About: "a", Text: "refund"}, Note{About: "never", Text: "charge"}, Note{About: "never", Text: "refund"}, Note{About: "b", Text: "refund"})
	s.Await(`SELECT count(*) FROM rondo_calls WHERE attempts > 2`, "2")
	awaitLanded("b refund")
	healed.Store(true)
	s.Rondo("retry --consumer tally")
	awaitLanded("b refund, a charge, a refund")

	Contains(t, s.Rondo("explain never"), "once the key's earlier ones have ended")
	Contains(t, s.Rondo("give-up never --consumer tally --reason closed"), "Gave up 2")
	s.Await(`SELECT error_class FROM rondo_dead_letters`, "given_up, given_up")
}

func newerTally() consumers.Consumer {
	c := OlderTally()
	c.Handlers = append(c.Handlers, consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, r Remark) error {
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, 'remark')`, r.About)
		return err
	}))
	return c
}

// To search for such news, explain would read the shop's topics from their start.
func TestShopsNewsForOtherReadersIsNotCalledSkipped(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "100")
	s.Await(`SELECT count(*) FROM rondo_order.rondo_skipped_types`, "2")
	for _, command := range []string{"explain B-201", "explain rich", "status", "status --json"} {
		said := s.Rondo(command)
		Equal(t, "a skip in "+said, strings.Contains(said, "skipped"), false)
	}
}

func TestRollingDeployThatAddsATypeDropsNothing(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(OlderTally())
	s.Send(Remark{About: "early"})
	s.Drain("tally")
	Until(t, "status to name the type", func() (bool, string) {
		said := s.Rondo("status")
		return strings.Contains(said, "tally has no handler for test.remark"), said
	})
	Contains(t, s.Rondo("explain early"), "skipped it, having no handler")

	s.RunWorker(newerTally()).AwaitReadiness("ok")
	var remarks []events.Payload
	for i := range 500 {
		remarks = append(remarks, Remark{About: fmt.Sprint(i)})
	}
	s.Send(remarks...)
	s.Await(EffectCount, "500")

	Contains(t, s.Rondo("explain early"), "skipped before it had a handler", "rondo replay --consumer tally --key=early --from-beginning --execute")
	s.Rondo("replay --consumer tally --from-beginning --key=early --execute --wait")
	s.Want(EffectCount, "501")
	Contains(t, s.Rondo("explain early"), "waits for nothing")
}

func TestKeysThatShareTheirStartAreTwoKeys(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Backoff = time.Hour })
	start := strings.Repeat("k", 5000)
	s.RunWorker(Tally(Failing(nil, errors.New("no"))))
	s.Send(Note{About: start + "1", Text: "bad"})
	s.Await(`SELECT count(*) FROM rondo_parked`, "1")
	s.Send(Note{About: start + "1", Text: "behind"}, Note{About: start + "2", Text: "free"})
	s.Await(`SELECT count(*) FROM rondo_parked`, "2")
	s.Await(Effects, "free")
}

func TestHandlersTablesAreNotHiddenByRondos(t *testing.T) {
	s := NewShop(t)
	names := []string{"calls", "inbox", "tokens", "workers", "parked", "dead_letters", "replays", "consumer", "checkpoints"}
	for _, name := range names {
		s.SQL(`CREATE TABLE public.` + name + ` (mine text)`)
	}
	s.RunWorker(TallyThen(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n Note) error {
		_, err := tx.Exec(ctx, `INSERT INTO `+n.About+` (mine) VALUES ('yes')`)
		return err
	}))
	for _, name := range names {
		s.Send(Note{About: name, Text: "write"})
		s.Await(`SELECT mine FROM public.`+name, "yes")
	}
	// Released applications write to this one, so it stays, and says so.
	s.SQL(`CREATE TABLE public.outbox (mine text)`)
	s.Send(Note{About: "outbox", Text: "write"})
	s.Await(`SELECT last_error LIKE '%write public.outbox%' FROM rondo_parked`, "t")
}

func TestUsersConsumerIsNotTakenForTheShopsByItsName(t *testing.T) {
	s := BareShop(t)
	for _, name := range []string{"payment", "notify"} {
		c := consumers.Consumer{
			Name: name, Migrations: fstest.MapFS{"001_mine.sql": {Data: []byte(`CREATE TABLE mine ()`)}},
			Handlers: []consumers.Handler{consumers.On(func(context.Context, *consumers.Tx, *events.Message, events.OrderConfirmed) error { return nil })},
		}
		Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, c))
		s.RunWorker(c).AwaitReadiness("ok")
	}
	status := s.Rondo("status")
	Equal(t, "status speaks of a shop:\n"+status, strings.Contains(status, "order") || strings.Contains(status, "inventory"), false)
	Contains(t, s.RondoFails(1, "migrate"), "payment is a consumer of your own")
	Contains(t, s.RondoFails(1, "migrate --consumer notify"), "notify is a consumer of your own")
	s.Want(`SELECT to_regclass('rondo_payment.ledger'), to_regclass('rondo_notify.notices')`, "")
}

func TestRebuildRefusesAPartOfTheTopic(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(3)
	for _, part := range []string{"--from-offset 1", "--from-beginning --to-offset 1", "--from-beginning --key old1"} {
		Contains(t, s.RondoFails(2, "replay --consumer tally --rebuild --execute "+part), "a rebuild takes all that tally reads")
	}
}

func TestBreakerStaysShutOnInputThatIsHalfHealthy(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Backoff = time.Hour })
	var input []events.Payload
	for i := range 600 {
		input = append(input, Note{About: fmt.Sprint(i), Text: []string{"bad", "good"}[i%2]})
	}
	s.Send(input...)
	s.RunWorker(Tally(Failing(nil, errors.New("no"))))
	s.Await(`SELECT (`+EffectCount+`), (SELECT count(*) FROM rondo_parked), (SELECT count(*) FROM rondo_breakers)`, "300 300 0")
}

func TestKeylessRowThatIsTooLargeHoldsUpNothingAndCanBeGivenUp(t *testing.T) {
	s := NewShop(t, OnePartition)
	Must(s.Admin().AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: new("2000")}}, s.Topic("tally.events")))
	s.RunWorker(Tally(nil))
	s.SQL(`SELECT rondo_tally.send('tally.events', NULL, (SELECT string_agg(sha256(int4send(i)), '') FROM generate_series(1, 200) i))`)
	s.Await(`SELECT count(*) FROM rondo_outbox WHERE retry_at IS NOT NULL`, "1")
	s.SQL(`SELECT rondo_tally.send('tally.events', NULL, 'small')`)
	Until(t, "the later row", func() (bool, string) { return len(s.Read("tally.events")) == 1, "" })
	Equal(t, "it has an id", s.Read("tally.events")[0].Headers.Get(events.IDHeader) != "", true)

	row := s.SQL(`SELECT id FROM rondo_outbox WHERE retry_at IS NOT NULL`)
	Contains(t, s.Rondo("outbox --json"), `"row":`+row)
	s.Rondo("give-up --consumer tally --reason large --row " + row)
	s.Drain("tally")
	s.Want(`SELECT error_class FROM rondo_dead_letters`, "given_up")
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
	s := NewShop(t)
	c := s.Consumer("inventory")
	open, failed := c.Handlers[0].Book, new(atomic.Bool)
	c.Handlers[0].Book = func(messages []*events.Message) consumers.Book { return flakyBook{open(messages), failed} }
	s.RunWorker(c)
	s.Send(Delivery(5))
	s.Await(StockLevel, "5 0 0")
}

func TestOneIDUnderTwoTypesIsTwoMessages(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	for _, data := range []events.Payload{Place("A", "rich"), events.CancelOrder{ForOrder: ForOrder("A")}} {
		m := events.New("shop", data)
		m.ID = "A"
		s.Write(Must(m.Encode()))
	}
	s.Await(OrderStates, "CANCELLING requested")
}

func TestNullHeaderStaysNullWhileParked(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(Failing(nil, errors.New("no"))))
	record := Encode(Note{About: "a", Text: "bad"})
	record.Headers = append(record.Headers, events.Header{Key: "null"}, events.Header{Key: "empty", Value: []byte{}})
	s.Write(record)
	Until(t, "the dead letter", func() (bool, string) { return len(s.Read(events.DeadLetters)) == 1, "" })
	isNull := map[string]bool{}
	for _, header := range s.Read(events.DeadLetters)[0].Headers {
		isNull[header.Key] = header.Value == nil
	}
	Equal(t, "null", isNull["null"], true)
	Equal(t, "empty is null", isNull["empty"], false)
}
