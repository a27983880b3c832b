//go:build long

package ops

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// shopWithStepsByHand has a review before payment and a dispatch after it, and returns the review's worker.
func shopWithStepsByHand(t *testing.T) (*Shop, *Worker) {
	s := NewShop(t, OnRoute("inventory,review:72h,payment,dispatch:72h"))
	review := s.StartStep("review", nil)
	s.StartStep("dispatch", nil)
	s.Start()
	s.Supply(10, "1000")
	return s, review
}

func TestOrderStepSaysWhetherTheOrderTookTheAnswer(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	for _, id := range []string{"good", "bad", "gone"} {
		s.Send(Place(id, "rich"))
		s.AwaitTurn(id, "review")
	}
	Equal(t, "waiting, the most urgent first", fmt.Sprint(Found(s.Rondo("order list --step review"), `(?m)^(\w+) +review`)),
		"[good bad gone]")
	Contains(t, s.Rondo("order list --step dispatch"), "Nothing to show")
	Contains(t, s.RondoFails(1, "order step good --step dispatch --done --wait"), "it is the turn of review, not yet of dispatch")
	Contains(t, s.RondoFails(1, "order step good --step packing --done"), "has no step packing")
	Contains(t, s.RondoFails(1, "order step none --step review --done"), "there is no order")
	s.RondoFails(2, "order step good --step review")
	s.RondoFails(2, "order step good --step review --done --refuse why")
	s.RondoFails(2, "order step good --step review --done --result {")

	Contains(t, s.Rondo(`order step good --step review --done --result {"by":"ada"} --wait`), "took the answer for review")
	Contains(t, s.Rondo("order step good --step review --done --json"), `"answer":"taken"`)
	Contains(t, s.RondoFails(1, "order step good --step review --refuse late"), "already had the opposite one")
	story := s.AwaitOrderAt("good", saga.AwaitingAnswer)
	Contains(t, story.Sentence, "waits for an answer at the step dispatch, until")
	Equal(t, "a problem", story.Problem.Kind, "")
	Contains(t, s.Rondo("order show good"), `done: {"by":"ada"}`, "began its turn",
		"rondo.step.succeeded      captured GBP 80.00",
		"Route: inventory (done), review (done), payment (done), dispatch (in turn)", "To let it go on, run: rondo order step")
	Contains(t, obey(s, story.Options[0].Command), "and is CONFIRMED")

	s.Exit(0, "", "order", "step", "bad", "--step", "review", "--refuse", "stolen card", "--wait")
	Contains(t, s.AwaitSettled("bad").Sentence, "CANCELLED (refused by review: stolen card), and waits for nothing.")
	Contains(t, s.Rondo("order explain bad"), "awaiting the undo of dispatch", "review (refused), payment (not reached)")
	Contains(t, s.Rondo("order list --reason refused --json"), `"step":"review","cause":"stolen card"`)

	s.Rondo("order cancel gone --wait")
	Contains(t, s.RondoFails(1, "order step gone --step review --done --wait"), "it was already being cancelled")
	s.AwaitSettled("good")
	s.AwaitSettled("gone")
	Contains(t, s.Rondo("reconcile --older-than 0s"), "Checked 3 orders: the books agree")

	tools := general.Open(admin.Config{Settings: s.Settings})
	defer tools.Close()
	deeds := fmt.Sprint(Must(tools.Audit.List(t.Context(), admin.AuditFilter{}, 10)))
	Contains(t, deeds, "answered review: refused stolen card", "answered dispatch: done", "cancelled the order")

	dir := t.TempDir()
	Contains(t, s.Rondo("archive --before 2999-01-01 --execute --dir "+dir), "Archived 3 orders")
	unpack := exec.CommandContext(t.Context(), "sh", "-c", `gzip -dc "$0"/*`, dir)
	Contains(t, Must(testkit.Output(unpack)), `"cause":"stolen card"`, `"review":{"by":"ada"}`)
	Contains(t, s.Rondo("order explain bad"), "(refused by review: stolen card) and archived")
}

func TestRunbookOrdersAtAStep(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	r := openRunbook(s, "Orders wait at a step", map[string]string{"STEP": "review", "ORDER": "A"})
	r.next(0, "DUE AT")
	r.next(0, "waits for an answer at the step review")
	r.next(0, "took the answer")
}

func TestOrderStepLosesToACancelThatWasSentFirst(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	s.Rondo("pause order")
	s.Send(CancelOf("A"))
	said := make(chan string)
	go func() {
		code, output := s.Try("", strings.Fields("order step A --step review --done --wait")...)
		said <- fmt.Sprint(code, " ", output)
	}()
	Until(t, "the answer to be sent", func() (bool, string) { return len(s.Read(events.OrderCommands)) == 3, "" })
	s.Rondo("resume order")
	Contains(t, <-said, "1 Order A did not take the answer: it was already being cancelled")
}

func TestAHundredThousandLongWaitsRaiseNoAlarmAndOnePastItsLimitDoes(t *testing.T) {
	s, review := shopWithStepsByHand(t)
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	s.Drain("order", "inventory", "payment", "review", "dispatch")
	s.SQL(`UPDATE orders SET placed_at = now() - interval '2 days', updated_at = now() - interval '2 days';
		INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, deadline,
			placed_at, updated_at, progress, turn, turn_due)
		SELECT 'w' || n, status, awaiting, reason, customer_id, currency, total, digest, deadline,
			placed_at, updated_at, progress, turn, turn_due FROM orders, generate_series(2, 100000) AS n;
		INSERT INTO rondo_review.turns (order_id, status, record)
		SELECT 'w' || n, 'WAITING', '{"status":"WAITING"}' FROM generate_series(2, 100000) AS n;
		ANALYZE orders, rondo_review.turns`)
	Contains(t, s.Rondo("status --json"), `"step":"review","orders":100000,"past_limit":0`)
	Contains(t, s.Rondo("reconcile"), "Checked 100,000 orders: the books agree")
	Contains(t, s.Rondo("order list --step review --limit 3"), "Showing the first 3")

	review.Stop()
	s.SQL(`UPDATE orders SET turn_due = now() - interval '1 minute' WHERE order_id = 'A'`)
	status := s.RondoFails(1, "status")
	Contains(t, status, "1 order past the limit of the step review")
	Omits(t, status, "PENDING for over")
	Contains(t, s.Rondo("order list --step review --limit 1"), "\nA ")
	Contains(t, s.RondoFails(1, "reconcile --order A"), "open_too_long", "the limit of review ended at")
	s.Rondo("reconcile --order w2")
	story := s.Rondo("order explain A")
	Contains(t, story, "no review worker is running", "start step-worker with RONDO_STEP_NAME=review", "100,000 orders waiting")
	Omits(t, story, "review-worker")
}

func TestToolsNameAStepThatNobodyRuns(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review:72h,payment"))
	s.Start()
	s.Supply(1, "100")
	s.Send(Place("A", "rich"))
	s.Await(`SELECT turn FROM orders`, "review")
	Contains(t, s.RondoFails(1, "status"), "no step review can be found, and it has 1 order waiting")
	Contains(t, s.Rondo("order explain A"), "no step review can be found", "Migrate and start its worker")
	Contains(t, s.Rondo("reconcile"), "Steps that could not be found, and so compared with nothing: review")

	s.StartStep("review", nil)
	s.AwaitOrderAt("A", saga.AwaitingAnswer)
	Contains(t, s.Rondo("recover review"), "review: checked 0 announced messages")
}

func TestMigrateAndRecoverKeepTheRouteThatTheShellLacks(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review:72h,payment"))
	s.StartStep("review", nil)
	workers := s.Start()
	s.Supply(1, "100")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	restore := s.Dump("order")
	s.Rondo("order step A --step review --refuse no --wait")
	s.AwaitSettled("A")
	workers["order"].Stop()
	restore()

	s.Rondo("migrate")
	Contains(t, s.Rondo("offsets show --consumer order"), s.Topic(events.StepEvents))
	Contains(t, s.Rondo("recover order")+s.Rondo("offsets show --consumer order"), s.Topic(events.StepEvents))
	s.Start("order")
	Contains(t, s.AwaitSettled("A").Sentence, "CANCELLED (refused by review: no)")
}

// dyingOf has a consumer dead-letter the messages that broken names, as in "order payment.captured".
func dyingOf(broken *atomic.Value, c consumers.Consumer) consumers.Consumer {
	handle := TakeHandle(&c.Handlers[0])
	c.Handlers[0].Handle = func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		for _, m := range messages {
			if c.Name+" "+admin.ShortType(m.Type) == broken.Load() {
				return consumers.Permanent(errors.New("broken"))
			}
		}
		return handle(ctx, tx, messages)
	}
	return c
}

func TestAdviceMovesAnOrderStrandedAtEachHopOfARoute(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,coupon:1h,payment,carrier:1h"))
	var broken atomic.Value
	broken.Store("")
	for _, name := range []events.StepName{"coupon", "carrier"} {
		do := func(_ context.Context, _ *consumers.Tx, turn step.Turn) (step.Outcome, error) {
			if name == "carrier" && strings.HasPrefix(string(turn.Order.OrderID), "refused") {
				return step.Refuse("too heavy"), nil
			}
			return step.Succeed(nil)
		}
		Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, step.InGo(step.Work{Name: name, Do: do})))
		s.RunWorker(dyingOf(&broken, step.InGo(step.Work{Name: name, Do: do})))
	}
	for _, name := range Participants {
		s.RunWorker(dyingOf(&broken, s.Consumer(name)))
	}
	s.Supply(100, "10000")
	for i, hop := range []struct{ at, id string }{
		{"coupon order.placed", "confirmed"}, {"coupon inventory.reserved", "confirmed"},
		{"payment step.succeeded", "confirmed"}, {"carrier payment.captured", "confirmed"},
		{"carrier step.succeeded", "confirmed"}, {"order payment.captured", "confirmed"},
		{"order step.refused", "refused"}, {"coupon step.undo", "refused"}, {"order step.undone", "refused"},
	} {
		id := fmt.Sprint(hop.id, i)
		broken.Store(hop.at)
		s.Send(Place(id, "rich"))
		story := s.AwaitOrderAt(id, monitor.DeadLettered)
		Equal(t, "where it is", story.Problem.Consumer+" "+admin.ShortType(story.WaitsFor), hop.at)
		s.Rondo("dlq abandon --all --execute --reason mistake")
		broken.Store("")
		obey(s, s.AwaitOrderAt(id, monitor.GivenUp).Command)
		Contains(t, strings.ToLower(s.AwaitSettled(id).Sentence), hop.id+fmt.Sprint(i), map[string]string{
			"confirmed": "is confirmed", "refused": "refused by carrier: too heavy",
		}[hop.id])
	}
	s.Rondo("reconcile --older-than 0s")

	s.SQL(`UPDATE rondo_coupon.turns SET status = 'UNDONE' WHERE order_id = 'confirmed0';
		UPDATE rondo_coupon.turns SET status = 'DONE', record = '{"status":"DONE"}' WHERE order_id = 'refused6';
		DELETE FROM rondo_coupon.rondo_tokens WHERE token LIKE '%refused6%'`)
	Contains(t, s.RondoFails(1, "reconcile --repair --execute"),
		"confirmed_step_not_done", "coupon UNDONE", "cancelled_step_not_undone", "sent step.undo again")
	s.AwaitStep("refused6", "coupon", step.Undone)
}

func TestResolveEndsAStepsUndoThatCanNeverRun(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:2s,payment"))
	s.StartStep("fraud", endpoint.Start(ApproveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: true} }))
	s.Start()
	s.Supply(1, "100")
	s.Send(Place("A", "rich"))
	s.Await(OrderStates, "MANUAL_PENDING timed_out")
	story := s.AwaitOrderAt("A", monitor.DeadLettered)
	Contains(t, story.Sentence, "MANUAL_PENDING (timed_out at fraud)", "dead-lettered by fraud", "rondo dlq redrive")
	Equal(t, "held", heldUp(s), "A 0 1, [] 1")

	s.Rondo("dlq abandon --all --execute --reason gone")
	story = s.AwaitOrderAt("A", monitor.GivenUp)
	Contains(t, obey(s, story.Command), "Booked the undo of fraud of order A as SETTLED_OUTSIDE")
	s.AwaitSettled("A")
	s.Want(StockLevel, "1 0 0")
	Contains(t, s.Rondo("order explain A"), "undo SETTLED_OUTSIDE by")
	s.Rondo("reconcile")
}

func TestDevRunsARoutesStepAndItsConsoleBesideTheAPI(t *testing.T) {
	data := Must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	port := localstack.FreePort(0)
	d := Shipped(t, fmt.Sprint("RONDO_HTTP_ADDR=127.0.0.2:", port), "RONDO_ORDER_ROUTE=inventory,review,payment,dispatch")
	dev := d.Command(context.Background(), "rondo", "dev", "--data", data, "--step", "review")
	printed, notes := bufio.NewScanner(Must(dev.StdoutPipe())), &Worker{T: t}
	dev.Stderr = notes
	Check(t, dev.Start())
	defer func() {
		Check(t, dev.Process.Signal(syscall.SIGINT))
		Check(t, dev.Wait())
	}()
	shell := testkit.Deployment{Bin: d.Bin}
	for len(shell.Env) < 3 && printed.Scan() {
		shell.Env = append(shell.Env, strings.NewReplacer("export ", "", "'", "").Replace(printed.Text()))
	}
	Until(t, "the console", func() (bool, string) { return strings.Contains(notes.Logged(), "console is at"), notes.Logged() })
	Contains(t, notes.Logged(), "The step dispatch does not", "The console is at http://127.0.0.2:")
	notes.Addr = regexp.MustCompile(`console is at http://([^/]+)`).FindStringSubmatch(notes.Logged())[1]
	response, _ := notes.Request(http.MethodGet, "/", "")
	Equal(t, "the console's answer", response.StatusCode, http.StatusOK)

	rondo := func(line string) string { return Must(shell.Rondo(t.Context(), strings.Fields(line)...)) }
	rondo("stock adjust --sku a --quantity 1 --ref r --reason found")
	rondo("order place --id A --customer c --currency GBP --line a=1@1")
	Until(t, "the review", func() (bool, string) { return rondo("order list --step review --json") != "", "" })
	Contains(t, rondo("order step A --step review --refuse no --wait"), "refused by review: no")
}
