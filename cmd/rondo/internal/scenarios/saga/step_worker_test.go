package saga

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// bringToFraudStep plays the order and inventory workers.
func bringToFraudStep(s *Shop, id string, limit time.Duration) {
	order := Purchase(id, "rich")
	s.Send(events.StockReserved{ForOrder: ForOrder(id), CustomerID: "rich", Total: order.Total()})
	s.Send(events.OrderPlaced{Order: order, Route: Must(events.ParseRoute("inventory,fraud,payment", limit))})
}

func awaitStepEvents(s *Shop, want string) {
	s.Helper()
	Until(s.T, "the step to say "+want, func() (bool, string) {
		var said []string
		for _, record := range s.Read(events.StepEvents) {
			said = append(said, strings.TrimPrefix(record.Headers.Get("ce_type"), "rondo.step."))
		}
		return strings.Join(said, " ") == want, fmt.Sprint(said)
	})
}

func undoFraudStep(id string, limit time.Duration) events.UndoStep {
	compensation := events.Compensation{ForOrder: ForOrder(id)}
	return events.UndoStep{Compensation: compensation, Step: "fraud", LimitMillis: limit.Milliseconds()}
}

func TestStepWorkerSendsNoUndoWhileItsDoIsInFlight(t *testing.T) {
	s := BareShop(t)
	arrived, release := make(chan struct{}, 1), make(chan struct{})
	server := endpoint.Start(ApproveAll, func(r endpoint.Request) endpoint.Fault {
		if r.Action == "do" {
			arrived <- struct{}{}
			<-release
		}
		return endpoint.Fault{}
	})
	s.StartStep("fraud", server)
	bringToFraudStep(s, "A", time.Hour)
	<-arrived
	s.Send(undoFraudStep("A", time.Hour))
	s.AwaitStep("A", "fraud", step.Undoing)
	asked := s.SQL(`SELECT type FROM rondo_fraud.rondo_calls`)
	close(release)
	Equal(t, "requests", asked, "rondo.step.do_request")

	awaitStepEvents(s, "undone")
	Equal(t, "the endpoint's record", server.Records()["A"], endpoint.Record{Done: 1, Undone: 1, Tries: 2})
}

func TestStepWorkerOutlastsAnOutageOnlyUntilItsLimit(t *testing.T) {
	s := BareShop(t)
	var up atomic.Bool
	server := endpoint.Start(ApproveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.StartStep("fraud", server)
	bringToFraudStep(s, "A", 300*time.Millisecond)
	awaitStepEvents(s, "timed_out")
	s.Send(undoFraudStep("A", 300*time.Millisecond))
	awaitStepEvents(s, "timed_out undo_failed")

	up.Store(true)
	s.Rondo("dlq redrive --all --execute --consumer fraud")
	awaitStepEvents(s, "timed_out undo_failed undone")
	Equal(t, "undos", server.Records()["A"].Undone, 1)
}

func TestStepWorkerByHandKeepsItsAnswerThroughARestore(t *testing.T) {
	s := BareShop(t)
	w := s.StartStep("fraud", nil)
	bringToFraudStep(s, "A", time.Hour)
	s.AwaitStep("A", "fraud", step.Waiting)
	restore := s.Dump("fraud")
	about := events.ForStep{ForOrder: ForOrder("A"), Step: "fraud"}
	s.Send(events.StepAnswered{Answer: events.Answer{ForStep: about, Cause: "stolen card"}})
	awaitStepEvents(s, "refused")

	w.Stop()
	restore()
	s.AwaitStep("A", "fraud", step.Waiting)
	Check(t, consumers.Recover(t.Context(), s.Settings, io.Discard, step.New(&step.Settings{Name: "fraud"}), false))
	s.Want(`SELECT status, record->>'cause' FROM rondo_fraud.turns`, "REFUSED stolen card")
}

func TestStepWorkerThatWasDownReadsItsAnswersBeforeItsTimers(t *testing.T) {
	s := BareShop(t)
	w := s.StartStep("fraud", nil)
	for _, id := range []string{"answered", "silent"} {
		bringToFraudStep(s, id, time.Hour)
		s.AwaitStep(id, "fraud", step.Waiting)
	}
	w.Stop()
	approve := func(id string, name events.StepName) events.Payload {
		about := events.ForStep{ForOrder: ForOrder(id), Step: name}
		return events.StepAnswered{Answer: events.Answer{ForStep: about, Done: true}}
	}
	var backlog []events.Payload // which takes longer to read than a timer does to fire
	for i := range 10_000 {
		backlog = append(backlog, approve(fmt.Sprint(i), "dispatch"))
	}
	s.Send(backlog...)
	s.Send(approve("answered", "fraud"))
	s.SQL(`UPDATE rondo_fraud.rondo_timers SET due_at = now();
		UPDATE rondo_fraud.turns SET record = jsonb_set(record::jsonb, '{due}', to_jsonb(now()))::json`)

	s.StartStep("fraud", nil)
	s.AwaitStep("silent", "fraud", step.TimedOut)
	s.AwaitStep("answered", "fraud", step.Done)
	s.Want(`SELECT count(*) FROM rondo_fraud.rondo_timers`, "0")
}
