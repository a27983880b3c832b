package scenarios

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// bringToFraudStep plays the order and inventory workers.
func (s *shop) bringToFraudStep(id string, limit time.Duration) {
	order := purchase(id, "rich")
	s.send(events.StockReserved{ForOrder: forOrder(id), CustomerID: "rich", Total: order.Total()})
	s.send(events.OrderPlaced{Order: order, Route: must(events.ParseRoute("inventory,fraud,payment", limit))})
}

func (s *shop) awaitStepEvents(want string) {
	s.Helper()
	until(s.T, "the step to say "+want, func() (bool, string) {
		var said []string
		for _, record := range s.read(events.StepEvents) {
			said = append(said, strings.TrimPrefix(record.Headers.Get("ce_type"), "rondo.step."))
		}
		return strings.Join(said, " ") == want, fmt.Sprint(said)
	})
}

func undoFraudStep(id string, limit time.Duration) events.UndoStep {
	compensation := events.Compensation{ForOrder: forOrder(id)}
	return events.UndoStep{Compensation: compensation, Step: "fraud", LimitMillis: limit.Milliseconds()}
}

func approveAll(endpoint.Request) endpoint.Answer {
	return endpoint.Answer{Status: http.StatusNoContent}
}

func TestStepWorkerSendsNoUndoWhileItsDoIsInFlight(t *testing.T) {
	s := bareShop(t)
	arrived, release := make(chan struct{}, 1), make(chan struct{})
	server := endpoint.Start(approveAll, func(r endpoint.Request) endpoint.Fault {
		if r.Action == "do" {
			arrived <- struct{}{}
			<-release
		}
		return endpoint.Fault{}
	})
	s.startStep("fraud", server)
	s.bringToFraudStep("A", time.Hour)
	<-arrived
	s.send(undoFraudStep("A", time.Hour))
	s.awaitStep("A", "fraud", step.Undoing)
	asked := s.sql(`SELECT type FROM rondo_fraud.rondo_calls`)
	close(release)
	equal(t, "requests", asked, "rondo.step.do_request")

	s.awaitStepEvents("undone")
	equal(t, "the endpoint's record", server.Records()["A"], endpoint.Record{Done: 1, Undone: 1, Tries: 2})
}

func TestStepWorkerOutlastsAnOutageOnlyUntilItsLimit(t *testing.T) {
	s := bareShop(t)
	var up atomic.Bool
	server := endpoint.Start(approveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.startStep("fraud", server)
	s.bringToFraudStep("A", 300*time.Millisecond)
	s.awaitStepEvents("timed_out")
	s.send(undoFraudStep("A", 300*time.Millisecond))
	s.awaitStepEvents("timed_out undo_failed")

	up.Store(true)
	s.rondo("dlq redrive --all --execute --consumer fraud")
	s.awaitStepEvents("timed_out undo_failed undone")
	equal(t, "undos", server.Records()["A"].Undone, 1)
}

func TestStepWorkerByHandKeepsItsAnswerThroughARestore(t *testing.T) {
	s := bareShop(t)
	w := s.startStep("fraud", nil)
	s.bringToFraudStep("A", time.Hour)
	s.awaitStep("A", "fraud", step.Waiting)
	restore := s.dump("fraud")
	about := events.ForStep{ForOrder: forOrder("A"), Step: "fraud"}
	s.send(events.StepAnswered{Answer: events.Answer{ForStep: about, Cause: "stolen card"}})
	s.awaitStepEvents("refused")

	w.stop()
	restore()
	s.awaitStep("A", "fraud", step.Waiting)
	check(t, consumers.Recover(t.Context(), s.settings, io.Discard, step.New(&step.Settings{Name: "fraud"}), false))
	s.want(`SELECT status, record->>'cause' FROM rondo_fraud.turns`, "REFUSED stolen card")
}

func TestStepWorkerThatWasDownReadsItsAnswersBeforeItsTimers(t *testing.T) {
	s := bareShop(t)
	w := s.startStep("fraud", nil)
	for _, id := range []string{"answered", "silent"} {
		s.bringToFraudStep(id, time.Hour)
		s.awaitStep(id, "fraud", step.Waiting)
	}
	w.stop()
	approve := func(id string, name events.StepName) events.Payload {
		about := events.ForStep{ForOrder: forOrder(id), Step: name}
		return events.StepAnswered{Answer: events.Answer{ForStep: about, Done: true}}
	}
	var backlog []events.Payload // which takes longer to read than a timer does to fire
	for i := range 10_000 {
		backlog = append(backlog, approve(fmt.Sprint(i), "dispatch"))
	}
	s.send(backlog...)
	s.send(approve("answered", "fraud"))
	s.sql(`UPDATE rondo_fraud.rondo_timers SET due_at = now();
		UPDATE rondo_fraud.turns SET record = jsonb_set(record::jsonb, '{due}', to_jsonb(now()))::json`)

	s.startStep("fraud", nil)
	s.awaitStep("silent", "fraud", step.TimedOut)
	s.awaitStep("answered", "fraud", step.Done)
	s.want(`SELECT count(*) FROM rondo_fraud.rondo_timers`, "0")
}
