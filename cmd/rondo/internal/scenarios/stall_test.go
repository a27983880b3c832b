package scenarios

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
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// stallsSoon makes work a problem after a second, and gives up on a lock after two.
func stallsSoon(s *shop) {
	s.settings.StallAfter = time.Second
	s.settings.HandlerTimeout = 6 * time.Second
}

// lookEvery spaces the runs of status, each of which connects to every schema anew.
const lookEvery = 400 * time.Millisecond

// reportedProblems runs status, whose exit code must agree with its problems.
func (s *shop) reportedProblems() (problems []admin.Problem, output string) {
	s.Helper()
	time.Sleep(lookEvery)
	code, output := s.try("", "status", "--json")
	var status monitor.Status
	if err := json.Unmarshal([]byte(output), &status); err != nil {
		s.Fatalf("%v in: %s", err, output)
	}
	equal(s.T, "the exit code of "+output, code, min(len(status.Problems), 1))
	return status.Problems, strings.Join(status.Sentences, "\n")
}

func (s *shop) awaitProblem(kind admin.ProblemKind, consumer string) (found admin.Problem) {
	s.Helper()
	until(s.T, fmt.Sprint("status to name ", kind, " in ", consumer), func() (bool, string) {
		problems, said := s.reportedProblems()
		at := slices.IndexFunc(problems, func(p admin.Problem) bool { return p.Kind == kind && p.Consumer == consumer })
		if at >= 0 {
			found = problems[at]
		}
		return at >= 0, said
	})
	return found
}

func (s *shop) awaitNoProblem() {
	s.Helper()
	until(s.T, "status to find nothing", func() (bool, string) {
		problems, said := s.reportedProblems()
		return len(problems) == 0, said
	})
}

// awaitKeyProblem waits until explain gives the same kind of problem for one key.
func (s *shop) awaitKeyProblem(key string, kind admin.ProblemKind, consumer string) (found admin.Problem) {
	s.Helper()
	until(s.T, fmt.Sprint("explain to name ", kind, " in ", consumer), func() (bool, string) {
		_, output := s.try("", "explain", "--json", key)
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
func (w *worker) awaitStallMetric(kind admin.ProblemKind) {
	w.Helper()
	until(w.T, fmt.Sprint("a stall of the kind ", kind, " in /metrics"), func() (bool, string) {
		var stalls string
		for line := range strings.Lines(w.get("/metrics")) {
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
	check(t, err)
	return strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
}

// followAdvice runs a remedy's command or statement as it is printed.
func (s *shop) followAdvice(p admin.Problem) {
	s.Helper()
	if p.Remedy.SQL != "" {
		contains(s.T, p.String(), p.Remedy.SQL)
		s.sql(p.Remedy.SQL)
		return
	}
	words := asShellReads(s.T, p.Remedy.Command)
	equal(s.T, "the program in "+p.String(), words[0], "rondo")
	s.exit(0, "", words[1:]...)
}

// outlastStallLimit lets a wait become a problem, if it is going to.
func (s *shop) outlastStallLimit() { time.Sleep(s.settings.StallAfter + 200*time.Millisecond) }

func TestPauseIsQuietUntilWorkWaitsForIt(t *testing.T) {
	s := newShop(t, stallsSoon)
	workers := s.start()
	s.supply(1, "100")
	s.drain()
	s.rondo("pause order --by ada --reason upgrade")
	s.send(events.StockReceived{Delivery: delivery(1).Delivery}) // on its topics, and nothing to it
	s.outlastStallLimit()
	contains(t, s.rondo("status"), "order was paused by ada", "Nothing needs a person")

	s.send(place("A", "rich"))
	paused := s.awaitProblem(admin.ConsumerPaused, "order")
	contains(t, paused.Cause, "order is paused by ada (upgrade)", "unread record")
	equal(t, "explain's remedy", s.awaitKeyProblem("A", admin.ConsumerPaused, "order").Remedy, paused.Remedy)
	workers["order"].awaitStallMetric(admin.ConsumerPaused)
	s.followAdvice(paused)
	s.await(orderStates, "CONFIRMED")
	s.awaitNoProblem()
}

func TestWorkThatHasOnlyJustArrivedIsNoProblem(t *testing.T) {
	s := newShop(t, onePartition)
	w := s.run(tally(nil))
	s.send(note{"a", "first"})
	s.drain("tally")
	s.rondo("pause tally")
	s.sql(`UPDATE rondo_checkpoints SET at = at - interval '1 day'`) // it has had nothing to do
	s.settings.StallAfter = time.Hour
	s.send(note{"b", "second"})
	contains(t, s.rondo("status"), "Nothing needs a person")
	contains(t, w.get("/metrics"), `rondo_stalled_seconds{consumer="tally",kind="none"} 0`)
}

func TestRowLockIsTracedToItsSession(t *testing.T) {
	s := newShop(t, stallsSoon)
	workers := s.start()
	s.supply(1, "100")
	s.holdLock(`SET application_name = 'month end'; UPDATE accounts SET balance = balance`)
	session := s.sql(`SELECT pid FROM pg_stat_activity WHERE application_name = 'month end' AND datname = current_database()`)
	s.send(place("A", "rich"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_parked`, "1") // from now on it mostly waits in no lock's queue

	blocked := s.awaitProblem(admin.LockHeld, "payment")
	contains(t, blocked.Cause, "session "+session, "month end", "idle in transaction", "in accounts", "1 parked message")
	contains(t, s.rondoFails(1, "status"), "stalled", "have its owner commit or roll back")
	equal(t, "explain's remedy", s.awaitKeyProblem("A", admin.LockHeld, "payment").Remedy, blocked.Remedy)
	equal(t, "the order's problem", s.explain("A").Problem.Kind, admin.LockHeld)
	workers["payment"].awaitStallMetric(admin.LockHeld)
	s.followAdvice(blocked)
	s.await(orderStates, "CONFIRMED")
	s.awaitNoProblem()
}

func TestLockThatHidesAConsumersTablesIsNamedToo(t *testing.T) {
	s := shopless(t, tally(nil))
	s.holdLock(`LOCK TABLE rondo_consumer`)
	blocked := s.awaitProblem(admin.LockHeld, "tally")
	contains(t, blocked.Cause, "in rondo_consumer")
	s.followAdvice(blocked)
	s.awaitNoProblem()
}

func TestHandlerThatNeverReturnsIsNamed(t *testing.T) {
	s := newShop(t, stallsSoon, func(s *shop) { s.settings.HandlerTimeout = 100 * time.Millisecond })
	wake := make(chan bool)
	s.run(tally(func(context.Context, note) error { <-wake; return nil }))
	defer close(wake)
	s.send(note{"a", "deaf to its context"})
	contains(t, s.awaitProblem(admin.HandlerStalled, "tally").String(), "ignores its timeout", "restart that worker")
}

func TestOutageOfSomethingThatAHandlerNeedsIsNamed(t *testing.T) {
	s := newShop(t, stallsSoon)
	var fixed atomic.Bool
	s.run(tally(failing(&fixed, consumers.Outage(errors.New("the tax service is down")))))
	s.send(note{"a", "bad"})
	until(t, "status to quote the worker", func() (bool, string) {
		cause := s.awaitProblem(admin.NotMoving, "tally").Cause
		return strings.Contains(cause, "the tax service is down"), cause
	})
	fixed.Store(true)
	s.awaitNoProblem()
}

func TestFailingCallIsAProblemAndRetryEndsItsBackoff(t *testing.T) {
	s := newShop(t, stallsSoon)
	var fixed atomic.Bool
	c := callingTally(new(atomic.Int64))
	c.Caller.Call = func(context.Context, *events.Message, time.Time) (events.Payload, error) {
		if fixed.Load() {
			return nil, nil
		}
		return nil, consumers.RetryAfter(time.Hour, errors.New("503 from the carrier"))
	}
	w := s.run(c)
	s.send(note{"a", "parcel"})
	failing := s.awaitProblem(admin.CallFailing, "tally")
	contains(t, failing.Cause, "503 from the carrier", "1 open call")
	s.awaitKeyProblem("a", admin.CallFailing, "tally")
	w.awaitStallMetric(admin.CallFailing)
	fixed.Store(true)
	s.followAdvice(failing)
	s.awaitNoProblem()
}

func TestOwnLoopThatKeepsFailingIsAProblem(t *testing.T) {
	s := newShop(t, stallsSoon)
	c := tally(nil)
	c.Setup = func(w *consumers.Worker) error {
		w.Loop("invoices", func(context.Context) (time.Duration, error) { return 0, errors.New("no printer") })
		return nil
	}
	s.run(c)
	contains(t, s.awaitProblem(admin.NotMoving, "tally").Cause, "invoices: no printer", "has lasted")
}

func TestWorkerThatLosesOnlyItsDatabaseIsNotCalledMissing(t *testing.T) {
	s := newShop(t, stallsSoon)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })
	s.run(tally(nil)).awaitReadiness("ok")
	s.settings.URL = s.url
	proxy.Close()
	s.sql(`DELETE FROM rondo_workers`) // as its heartbeat would run out
	s.send(note{"a", "waits"})
	until(t, "status to see the group's members", func() (bool, string) {
		s.sql(`DELETE FROM rondo_workers`)
		said := s.awaitProblem(admin.WorkerMissing, "tally").String()
		return strings.Contains(said, "though its group has members"), said
	})
}

func TestParticipantOutsideRondoThatReadsNoFurtherIsNamed(t *testing.T) {
	s := newShop(t, stallsSoon)
	group := s.settings.TopicPrefix + "-courier"
	member := s.foreign(kgo.ConsumerGroup(group), kgo.ConsumeTopics(s.topic(noteTopic)), kgo.DisableAutoCommit())
	s.rondo("consumer declare courier --reads tally.commands --group " + group)
	s.run(tally(nil))
	s.send(note{"a", "read and never committed"})
	check(t, member.PollFetches(t.Context()).Err())
	contains(t, s.awaitProblem(admin.NotMoving, "courier").Cause, "stuck or far behind", "1 unread record")
	s.awaitKeyProblem("a", admin.NotMoving, "courier")
	check(t, member.CommitUncommittedOffsets(t.Context()))
	s.awaitNoProblem()
}

func TestOutboxRowOutsidePublishesIsNotBlamedOnTheBroker(t *testing.T) {
	s := shopless(t, tally(nil))
	s.run(tally(nil))
	s.sql(`INSERT INTO rondo_outbox (topic, key, value, headers) VALUES ('tally.typo', 'k', 'v', '')`)
	refused := s.awaitProblem(admin.OutboxRefused, "tally")
	contains(t, refused.String(), "tally.typo is not in the consumer's Publishes", "add the topic to")
	omits(t, refused.String()+s.rondo("explain k"), "broker")
}

// nowhere is an address on which nothing listens.
func nowhere() string { return fmt.Sprint("127.0.0.1:", localstack.FreePort(0)) }

func TestDatabaseThatIsDownIsNamedAndHoldsUpNoOther(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(3)
	selection := selectionID.FindStringSubmatch(s.rondo("dlq redrive --consumer tally"))[1]
	down := nowhere()
	s.settings.ByService = map[string]string{"payment": testkit.Rewrite(s.url, func(u *url.URL) { u.Host = down })}
	contains(t, s.awaitProblem(admin.DatabaseUnreachable, "payment").Cause, "database "+s.settings.TopicPrefix+" at "+down)
	fixed.Store(true)
	contains(t, s.rondo("dlq redrive --wait --selection "+selection), "3 resolved")
}

func TestConsumersThatCannotBeListedAreNotTakenForFine(t *testing.T) {
	s := newShop(t)
	s.settings.ByService = map[string]string{"order": s.url, "inventory": s.url, "payment": s.url}
	down := nowhere()
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = down })
	contains(t, s.rondoFails(1, "status"), "list the consumers", down)
	refusal := s.rondoFails(1, "pause tally")
	contains(t, refusal, down)
	omits(t, refusal, "no consumer", "not exist")
	s.rondo("pause payment")
}

func TestHungDatabaseLeavesTheOthersMeasured(t *testing.T) {
	s := newShop(t)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	t.Cleanup(proxy.Close)
	s.settings.ByService = map[string]string{"order": testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })}
	tools := general.Open(admin.Config{Settings: s.settings})
	defer tools.Close()
	must(tools.Monitor.Flows(t.Context()))
	proxy.HalfOpen()
	defer proxy.Cut()

	flows, err := tools.Monitor.Flows(t.Context())
	contains(t, fmt.Sprint(err), "order: ", proxy.Addr())
	equal(t, "payment is measured", slices.ContainsFunc(flows, func(f monitor.Flow) bool { return f.Consumer == "payment" }), true)
	for _, flow := range flows {
		equal(t, fmt.Sprint("the lag of ", flow.Feed, " is known"), flow.Lag != nil, true)
	}
}

func TestAdviceSurvivesAShellForAnyID(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"A-1", "two  spaces", " leading", "zero\u200cwidth", "no\u00a0break", "it's", "$(id) `id` \\ %s", "שלום"} {
		quoted := admin.ShellWord(id)
		equal(t, "what a shell makes of "+quoted, strings.Join(asShellReads(t, quoted), "|"), id)
		omits(t, quoted, "\u200c", "\u00a0")
	}
}
