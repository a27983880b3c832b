package ops

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// awaitKeyProblem waits until explain gives the same kind of problem for one key.
func awaitKeyProblem(s *Shop, key string, kind admin.ProblemKind, consumer string) (found admin.Problem) {
	s.Helper()
	Until(s.T, fmt.Sprint("explain to name ", kind, " in ", consumer), func() (bool, string) {
		_, output := s.Try("", "explain", "--json", key)
		var e monitor.Explanation
		if json.Unmarshal([]byte(output), &e) != nil {
			return false, output
		}
		for _, wait := range e.Waits {
			if wait.Problem.Kind == kind && wait.Problem.Consumer == consumer {
				found = wait.Problem
			}
		}
		return found.Kind != "", output
	})
	return found
}

// awaitStallMetric waits for the series that the alert fires on.
func awaitStallMetric(w *Worker, kind admin.ProblemKind) {
	w.Helper()
	Until(w.T, fmt.Sprint("a stall of the kind ", kind, " in /metrics"), func() (bool, string) {
		var stalls string
		for line := range strings.Lines(w.Get("/metrics")) {
			if strings.HasPrefix(line, "rondo_stalled_seconds") {
				stalls += line
			}
		}
		return strings.Contains(stalls, fmt.Sprintf("kind=%q", kind)), stalls
	})
}

// asShellReads returns the words that a real shell makes of a pasted line.
func asShellReads(t *testing.T, line string) []string {
	t.Helper()
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+line).Output()
	Check(t, err)
	return strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
}

// followAdvice runs a remedy's command or statement as it is printed.
func followAdvice(s *Shop, p admin.Problem) {
	s.Helper()
	if p.Remedy.SQL != "" {
		Contains(s.T, p.String(), p.Remedy.SQL)
		s.SQL(p.Remedy.SQL)
		return
	}
	words := asShellReads(s.T, p.Remedy.Command)
	Equal(s.T, "the program in "+p.String(), words[0], "rondo")
	s.Exit(0, "", words[1:]...)
}

// outlastStallLimit lets a wait become a problem, if it is going to.
func outlastStallLimit(s *Shop) { time.Sleep(s.Settings.StallAfter + 200*time.Millisecond) }

func TestPauseIsQuietUntilWorkWaitsForIt(t *testing.T) {
	s := NewShop(t, StallsSoon)
	workers := s.Start()
	s.Supply(1, "100")
	s.Drain()
	s.Rondo("pause order --by ada --reason upgrade")
	s.Send(events.StockReceived{Delivery: Delivery(1).Delivery}) // on its topics, and nothing to it
	outlastStallLimit(s)
	Contains(t, s.Rondo("status"), "order was paused by ada", "Nothing needs a person")

	s.Send(Place("A", "rich"))
	paused := s.AwaitProblem(admin.ConsumerPaused, "order")
	Contains(t, paused.Cause, "order is paused by ada (upgrade)", "unread record")
	Equal(t, "explain's remedy", awaitKeyProblem(s, "A", admin.ConsumerPaused, "order").Remedy, paused.Remedy)
	awaitStallMetric(workers["order"], admin.ConsumerPaused)
	followAdvice(s, paused)
	s.Await(OrderStates, "CONFIRMED")
	s.AwaitNoProblem()
}

func TestWorkThatHasOnlyJustArrivedIsNoProblem(t *testing.T) {
	s := NewShop(t, OnePartition)
	w := s.RunWorker(Tally(nil))
	s.Send(Note{About: "a", Text: "first"})
	s.Drain("tally")
	s.Rondo("pause tally")
	s.SQL(`UPDATE rondo_checkpoints SET at = at - interval '1 day'`) // it has had nothing to do
	s.Settings.StallAfter = time.Hour
	s.Send(Note{About: "b", Text: "second"})
	Contains(t, s.Rondo("status"), "Nothing needs a person")
	Contains(t, w.Get("/metrics"), `rondo_stalled_seconds{consumer="tally",kind="none"} 0`)
}

func TestRowLockIsTracedToItsSession(t *testing.T) {
	s := NewShop(t, StallsSoon)
	workers := s.Start()
	s.Supply(1, "100")
	s.HoldLock(`SET application_name = 'month end'; UPDATE accounts SET balance = balance`)
	session := s.SQL(`SELECT pid FROM pg_stat_activity WHERE application_name = 'month end' AND datname = current_database()`)
	s.Send(Place("A", "rich"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_parked`, "1") // from now on it mostly waits in no lock's queue

	blocked := s.AwaitProblem(admin.LockHeld, "payment")
	Contains(t, blocked.Cause, "session "+session, "month end", "idle in transaction", "in accounts", "1 parked message")
	Contains(t, s.RondoFails(1, "status"), "stalled", "have its owner commit or roll back")
	Equal(t, "explain's remedy", awaitKeyProblem(s, "A", admin.LockHeld, "payment").Remedy, blocked.Remedy)
	Equal(t, "the order's problem", s.Explain("A").Problem.Kind, admin.LockHeld)
	awaitStallMetric(workers["payment"], admin.LockHeld)
	followAdvice(s, blocked)
	s.Await(OrderStates, "CONFIRMED")
	s.AwaitNoProblem()
}

func TestLockThatHidesAConsumersTablesIsNamedToo(t *testing.T) {
	s := Shopless(t, Tally(nil))
	s.HoldLock(`LOCK TABLE rondo_consumer`)
	blocked := s.AwaitProblem(admin.LockHeld, "tally")
	Contains(t, blocked.Cause, "in rondo_consumer")
	followAdvice(s, blocked)
	s.AwaitNoProblem()
}

func TestHandlerThatNeverReturnsIsNamed(t *testing.T) {
	s := NewShop(t, StallsSoon, func(s *Shop) { s.Settings.HandlerTimeout = 100 * time.Millisecond })
	wake := make(chan bool)
	s.RunWorker(Tally(func(context.Context, Note) error { <-wake; return nil }))
	defer close(wake)
	s.Send(Note{About: "a", Text: "deaf to its context"})
	Contains(t, s.AwaitProblem(admin.HandlerStalled, "tally").String(), "ignores its timeout", "restart that worker")
}

func TestOutageOfSomethingThatAHandlerNeedsIsNamed(t *testing.T) {
	s := NewShop(t, StallsSoon)
	var fixed atomic.Bool
	s.RunWorker(Tally(Failing(&fixed, consumers.Outage(errors.New("the tax service is down")))))
	s.Send(Note{About: "a", Text: "bad"})
	Until(t, "status to quote the worker", func() (bool, string) {
		cause := s.AwaitProblem(admin.NotMoving, "tally").Cause
		return strings.Contains(cause, "the tax service is down"), cause
	})
	fixed.Store(true)
	s.AwaitNoProblem()
}

func TestFailingCallIsAProblemAndRetryEndsItsBackoff(t *testing.T) {
	s := NewShop(t, StallsSoon)
	var fixed atomic.Bool
	c := CallingTally(new(atomic.Int64))
	c.Caller.Call = func(context.Context, *events.Message, time.Time) (events.Payload, error) {
		if fixed.Load() {
			return nil, nil
		}
		return nil, consumers.RetryAfter(time.Hour, errors.New("503 from the carrier"))
	}
	w := s.RunWorker(c)
	s.Send(Note{About: "a", Text: "parcel"})
	failing := s.AwaitProblem(admin.CallFailing, "tally")
	Contains(t, failing.Cause, "503 from the carrier", "1 open call")
	awaitKeyProblem(s, "a", admin.CallFailing, "tally")
	awaitStallMetric(w, admin.CallFailing)
	fixed.Store(true)
	followAdvice(s, failing)
	s.AwaitNoProblem()
}

func TestOwnLoopThatKeepsFailingIsAProblem(t *testing.T) {
	s := NewShop(t, StallsSoon)
	c := Tally(nil)
	c.Setup = func(w *consumers.Worker) error {
		w.Loop("invoices", func(context.Context) (time.Duration, error) { return 0, errors.New("no printer") })
		return nil
	}
	s.RunWorker(c)
	Contains(t, s.AwaitProblem(admin.NotMoving, "tally").Cause, "invoices: no printer", "has lasted")
}

func TestWorkerThatLosesOnlyItsDatabaseIsNotCalledMissing(t *testing.T) {
	s := NewShop(t, StallsSoon)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })
	s.RunWorker(Tally(nil)).AwaitReadiness("ok")
	s.Settings.URL = s.URL
	proxy.Close()
	s.SQL(`DELETE FROM rondo_workers`) // as its heartbeat would run out
	s.Send(Note{About: "a", Text: "waits"})
	Until(t, "status to see the group's members", func() (bool, string) {
		s.SQL(`DELETE FROM rondo_workers`)
		said := s.AwaitProblem(admin.WorkerMissing, "tally").String()
		return strings.Contains(said, "though its group has members"), said
	})
}

func TestParticipantOutsideRondoThatReadsNoFurtherIsNamed(t *testing.T) {
	s := NewShop(t, StallsSoon)
	group := s.Settings.TopicPrefix + "-courier"
	member := s.Foreign(kgo.ConsumerGroup(group), kgo.ConsumeTopics(s.Topic(NoteTopic)), kgo.DisableAutoCommit())
	s.Rondo("consumer declare courier --reads tally.commands --group " + group)
	s.RunWorker(Tally(nil))
	s.Send(Note{About: "a", Text: "read and never committed"})
	Check(t, member.PollFetches(t.Context()).Err())
	Contains(t, s.AwaitProblem(admin.NotMoving, "courier").Cause, "stuck or far behind", "1 unread record")
	awaitKeyProblem(s, "a", admin.NotMoving, "courier")
	Check(t, member.CommitUncommittedOffsets(t.Context()))
	s.AwaitNoProblem()
}

func TestOutboxRowOutsidePublishesIsNotBlamedOnTheBroker(t *testing.T) {
	s := Shopless(t, Tally(nil))
	s.RunWorker(Tally(nil))
	s.SQL(`INSERT INTO rondo_outbox (topic, key, value, headers) VALUES ('tally.typo', 'k', 'v', '')`)
	refused := s.AwaitProblem(admin.OutboxRefused, "tally")
	Contains(t, refused.String(), "tally.typo is not in the consumer's Publishes", "add the topic to")
	Omits(t, refused.String()+s.Rondo("explain k"), "broker")
}

// nowhere is an address on which nothing listens.
func nowhere() string { return fmt.Sprint("127.0.0.1:", localstack.FreePort(0)) }

func TestDatabaseThatIsDownIsNamedAndHoldsUpNoOther(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(3)
	selection := SelectionID.FindStringSubmatch(s.Rondo("dlq redrive --consumer tally"))[1]
	down := nowhere()
	s.Settings.ByService = map[string]string{"payment": testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = down })}
	Contains(t, s.AwaitProblem(admin.DatabaseUnreachable, "payment").Cause, "database "+s.Settings.TopicPrefix+" at "+down)
	fixed.Store(true)
	Contains(t, s.Rondo("dlq redrive --wait --selection "+selection), "3 resolved")
}

func TestConsumersThatCannotBeListedAreNotTakenForFine(t *testing.T) {
	s := NewShop(t)
	s.Settings.ByService = map[string]string{"order": s.URL, "inventory": s.URL, "payment": s.URL}
	down := nowhere()
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = down })
	Contains(t, s.RondoFails(1, "status"), "list the consumers", down)
	refusal := s.RondoFails(1, "pause tally")
	Contains(t, refusal, down)
	Omits(t, refusal, "no consumer", "not exist")
	s.Rondo("pause payment")
}

func TestHungDatabaseLeavesTheOthersMeasured(t *testing.T) {
	s := NewShop(t)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	t.Cleanup(proxy.Close)
	s.Settings.ByService = map[string]string{"order": testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })}
	tools := general.Open(admin.Config{Settings: s.Settings})
	defer tools.Close()
	Must(tools.Monitor.Flows(t.Context()))
	proxy.HalfOpen()
	defer proxy.Cut()

	flows, err := tools.Monitor.Flows(t.Context())
	Contains(t, fmt.Sprint(err), "order: ", proxy.Addr())
	Equal(t, "payment is measured", slices.ContainsFunc(flows, func(f monitor.Flow) bool { return f.Consumer == "payment" }), true)
	for _, flow := range flows {
		Equal(t, fmt.Sprint("the lag of ", flow.Feed, " is known"), flow.Lag != nil, true)
	}
}

func TestAdviceSurvivesAShellForAnyID(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"A-1", "two  spaces", " leading", "zero\u200cwidth", "no\u00a0break", "it's", "$(id) `id` \\ %s", "שלום"} {
		quoted := admin.ShellWord(id)
		Equal(t, "what a shell makes of "+quoted, strings.Join(asShellReads(t, quoted), "|"), id)
		Omits(t, quoted, "\u200c", "\u00a0")
	}
}
