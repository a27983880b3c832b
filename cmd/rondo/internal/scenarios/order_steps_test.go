//go:build long

package scenarios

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
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// shopWithStepsByHand has a review before payment and a dispatch after it, and returns the review's worker.
func shopWithStepsByHand(t *testing.T) (*shop, *worker) {
	s := newShop(t, onRoute("inventory,review:72h,payment,dispatch:72h"))
	review := s.startStep("review", nil)
	s.startStep("dispatch", nil)
	s.start()
	s.supply(10, "1000")
	return s, review
}

func TestOrderStepSaysWhetherTheOrderTookTheAnswer(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	for _, id := range []string{"good", "bad", "gone"} {
		s.send(place(id, "rich"))
		s.awaitTurn(id, "review")
	}
	equal(t, "waiting, the most urgent first", fmt.Sprint(found(s.rondo("order list --step review"), `(?m)^(\w+) +review`)),
		"[good bad gone]")
	contains(t, s.rondo("order list --step dispatch"), "Nothing to show")
	contains(t, s.rondoFails(1, "order step good --step dispatch --done --wait"), "it is the turn of review, not yet of dispatch")
	contains(t, s.rondoFails(1, "order step good --step packing --done"), "has no step packing")
	contains(t, s.rondoFails(1, "order step none --step review --done"), "there is no order")
	s.rondoFails(2, "order step good --step review")
	s.rondoFails(2, "order step good --step review --done --refuse why")
	s.rondoFails(2, "order step good --step review --done --result {")

	contains(t, s.rondo(`order step good --step review --done --result {"by":"ada"} --wait`), "took the answer for review")
	contains(t, s.rondo("order step good --step review --done --json"), `"answer":"taken"`)
	contains(t, s.rondoFails(1, "order step good --step review --refuse late"), "already had the opposite one")
	story := s.awaitOrderAt("good", saga.AwaitingAnswer)
	contains(t, story.Sentence, "waits for an answer at the step dispatch, until")
	equal(t, "a problem", story.Problem.Kind, "")
	contains(t, s.rondo("order show good"), `done: {"by":"ada"}`, "began its turn",
		"rondo.step.succeeded      captured GBP 80.00",
		"Route: inventory (done), review (done), payment (done), dispatch (in turn)", "To let it go on, run: rondo order step")
	contains(t, s.obey(story.Options[0].Command), "and is CONFIRMED")

	s.exit(0, "", "order", "step", "bad", "--step", "review", "--refuse", "stolen card", "--wait")
	contains(t, s.awaitSettled("bad").Sentence, "CANCELLED (refused by review: stolen card), and waits for nothing.")
	contains(t, s.rondo("order explain bad"), "awaiting the undo of dispatch", "review (refused), payment (not reached)")
	contains(t, s.rondo("order list --reason refused --json"), `"step":"review","cause":"stolen card"`)

	s.rondo("order cancel gone --wait")
	contains(t, s.rondoFails(1, "order step gone --step review --done --wait"), "it was already being cancelled")
	s.awaitSettled("good")
	s.awaitSettled("gone")
	contains(t, s.rondo("reconcile --older-than 0s"), "Checked 3 orders: the books agree")

	tools := general.Open(admin.Config{Settings: s.settings})
	defer tools.Close()
	deeds := fmt.Sprint(must(tools.Audit.List(t.Context(), admin.AuditFilter{}, 10)))
	contains(t, deeds, "answered review: refused stolen card", "answered dispatch: done", "cancelled the order")

	dir := t.TempDir()
	contains(t, s.rondo("archive --before 2999-01-01 --execute --dir "+dir), "Archived 3 orders")
	unpack := exec.CommandContext(t.Context(), "sh", "-c", `gzip -dc "$0"/*`, dir)
	contains(t, must(testkit.Output(unpack)), `"cause":"stolen card"`, `"review":{"by":"ada"}`)
	contains(t, s.rondo("order explain bad"), "(refused by review: stolen card) and archived")
}

func TestRunbookOrdersAtAStep(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	r := s.runbook("Orders wait at a step", map[string]string{"STEP": "review", "ORDER": "A"})
	r.next(0, "DUE AT")
	r.next(0, "waits for an answer at the step review")
	r.next(0, "took the answer")
}

func TestOrderStepLosesToACancelThatWasSentFirst(t *testing.T) {
	s, _ := shopWithStepsByHand(t)
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	s.rondo("pause order")
	s.send(cancelOf("A"))
	said := make(chan string)
	go func() {
		code, output := s.try("", strings.Fields("order step A --step review --done --wait")...)
		said <- fmt.Sprint(code, " ", output)
	}()
	until(t, "the answer to be sent", func() (bool, string) { return len(s.read(events.OrderCommands)) == 3, "" })
	s.rondo("resume order")
	contains(t, <-said, "1 Order A did not take the answer: it was already being cancelled")
}

func TestAHundredThousandLongWaitsRaiseNoAlarmAndOnePastItsLimitDoes(t *testing.T) {
	s, review := shopWithStepsByHand(t)
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	s.drain("order", "inventory", "payment", "review", "dispatch")
	s.sql(`UPDATE orders SET placed_at = now() - interval '2 days', updated_at = now() - interval '2 days';
		INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, deadline,
			placed_at, updated_at, progress, turn, turn_due)
		SELECT 'w' || n, status, awaiting, reason, customer_id, currency, total, digest, deadline,
			placed_at, updated_at, progress, turn, turn_due FROM orders, generate_series(2, 100000) AS n;
		INSERT INTO rondo_review.turns (order_id, status, record)
		SELECT 'w' || n, 'WAITING', '{"status":"WAITING"}' FROM generate_series(2, 100000) AS n;
		ANALYZE orders, rondo_review.turns`)
	contains(t, s.rondo("status --json"), `"step":"review","orders":100000,"past_limit":0`)
	contains(t, s.rondo("reconcile"), "Checked 100,000 orders: the books agree")
	contains(t, s.rondo("order list --step review --limit 3"), "Showing the first 3")

	review.stop()
	s.sql(`UPDATE orders SET turn_due = now() - interval '1 minute' WHERE order_id = 'A'`)
	status := s.rondoFails(1, "status")
	contains(t, status, "1 order past the limit of the step review")
	omits(t, status, "PENDING for over")
	contains(t, s.rondo("order list --step review --limit 1"), "\nA ")
	contains(t, s.rondoFails(1, "reconcile --order A"), "open_too_long", "the limit of review ended at")
	s.rondo("reconcile --order w2")
	story := s.rondo("order explain A")
	contains(t, story, "no review worker is running", "start step-worker with RONDO_STEP_NAME=review", "100,000 orders waiting")
	omits(t, story, "review-worker")
}

func TestToolsNameAStepThatNobodyRuns(t *testing.T) {
	s := newShop(t, onRoute("inventory,review:72h,payment"))
	s.start()
	s.supply(1, "100")
	s.send(place("A", "rich"))
	s.await(`SELECT turn FROM orders`, "review")
	contains(t, s.rondoFails(1, "status"), "no step review can be found, and it has 1 order waiting")
	contains(t, s.rondo("order explain A"), "no step review can be found", "Migrate and start its worker")
	contains(t, s.rondo("reconcile"), "Steps that could not be found, and so compared with nothing: review")

	s.startStep("review", nil)
	s.awaitOrderAt("A", saga.AwaitingAnswer)
	contains(t, s.rondo("recover review"), "review: checked 0 announced messages")
}

func TestMigrateAndRecoverKeepTheRouteThatTheShellLacks(t *testing.T) {
	s := newShop(t, onRoute("inventory,review:72h,payment"))
	s.startStep("review", nil)
	workers := s.start()
	s.supply(1, "100")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	restore := s.dump("order")
	s.rondo("order step A --step review --refuse no --wait")
	s.awaitSettled("A")
	workers["order"].stop()
	restore()

	s.rondo("migrate")
	contains(t, s.rondo("offsets show --consumer order"), s.topic(events.StepEvents))
	contains(t, s.rondo("recover order")+s.rondo("offsets show --consumer order"), s.topic(events.StepEvents))
	s.start("order")
	contains(t, s.awaitSettled("A").Sentence, "CANCELLED (refused by review: no)")
}

// dyingOf has a consumer dead-letter the messages that broken names, as in "order payment.captured".
func dyingOf(broken *atomic.Value, c consumers.Consumer) consumers.Consumer {
	handle := takeHandle(&c.Handlers[0])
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
	s := newShop(t, onRoute("inventory,coupon:1h,payment,carrier:1h"))
	var broken atomic.Value
	broken.Store("")
	for _, name := range []events.StepName{"coupon", "carrier"} {
		do := func(_ context.Context, _ *consumers.Tx, turn step.Turn) (step.Outcome, error) {
			if name == "carrier" && strings.HasPrefix(string(turn.Order.OrderID), "refused") {
				return step.Refuse("too heavy"), nil
			}
			return step.Succeed(nil)
		}
		must(consumers.Migrate(t.Context(), s.settings, io.Discard, step.InGo(step.Work{Name: name, Do: do})))
		s.run(dyingOf(&broken, step.InGo(step.Work{Name: name, Do: do})))
	}
	for _, name := range participants {
		s.run(dyingOf(&broken, s.consumer(name)))
	}
	s.supply(100, "10000")
	for i, hop := range []struct{ at, id string }{
		{"coupon order.placed", "confirmed"}, {"coupon inventory.reserved", "confirmed"},
		{"payment step.succeeded", "confirmed"}, {"carrier payment.captured", "confirmed"},
		{"carrier step.succeeded", "confirmed"}, {"order payment.captured", "confirmed"},
		{"order step.refused", "refused"}, {"coupon step.undo", "refused"}, {"order step.undone", "refused"},
	} {
		id := fmt.Sprint(hop.id, i)
		broken.Store(hop.at)
		s.send(place(id, "rich"))
		story := s.awaitOrderAt(id, monitor.DeadLettered)
		equal(t, "where it is", story.Problem.Consumer+" "+admin.ShortType(story.WaitsFor), hop.at)
		s.rondo("dlq abandon --all --execute --reason mistake")
		broken.Store("")
		s.obey(s.awaitOrderAt(id, monitor.GivenUp).Command)
		contains(t, strings.ToLower(s.awaitSettled(id).Sentence), hop.id+fmt.Sprint(i), map[string]string{
			"confirmed": "is confirmed", "refused": "refused by carrier: too heavy",
		}[hop.id])
	}
	s.rondo("reconcile --older-than 0s")

	s.sql(`UPDATE rondo_coupon.turns SET status = 'UNDONE' WHERE order_id = 'confirmed0';
		UPDATE rondo_coupon.turns SET status = 'DONE', record = '{"status":"DONE"}' WHERE order_id = 'refused6';
		DELETE FROM rondo_coupon.rondo_tokens WHERE token LIKE '%refused6%'`)
	contains(t, s.rondoFails(1, "reconcile --repair --execute"),
		"confirmed_step_not_done", "coupon UNDONE", "cancelled_step_not_undone", "sent step.undo again")
	s.awaitStep("refused6", "coupon", step.Undone)
}

func TestResolveEndsAStepsUndoThatCanNeverRun(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:2s,payment"))
	s.startStep("fraud", endpoint.Start(approveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: true} }))
	s.start()
	s.supply(1, "100")
	s.send(place("A", "rich"))
	s.await(orderStates, "MANUAL_PENDING timed_out")
	story := s.awaitOrderAt("A", monitor.DeadLettered)
	contains(t, story.Sentence, "MANUAL_PENDING (timed_out at fraud)", "dead-lettered by fraud", "rondo dlq redrive")
	equal(t, "held", s.heldUp(), "A 0 1, [] 1")

	s.rondo("dlq abandon --all --execute --reason gone")
	story = s.awaitOrderAt("A", monitor.GivenUp)
	contains(t, s.obey(story.Command), "Booked the undo of fraud of order A as SETTLED_OUTSIDE")
	s.awaitSettled("A")
	s.want(stockLevel, "1 0 0")
	contains(t, s.rondo("order explain A"), "undo SETTLED_OUTSIDE by")
	s.rondo("reconcile")
}

func TestDevRunsARoutesStepAndItsConsoleBesideTheAPI(t *testing.T) {
	data := must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	port := localstack.FreePort(0)
	d := shipped(t, fmt.Sprint("RONDO_HTTP_ADDR=127.0.0.2:", port), "RONDO_ORDER_ROUTE=inventory,review,payment,dispatch")
	dev := d.Command(context.Background(), "rondo", "dev", "--data", data, "--step", "review")
	printed, notes := bufio.NewScanner(must(dev.StdoutPipe())), &worker{T: t}
	dev.Stderr = notes
	check(t, dev.Start())
	defer func() {
		check(t, dev.Process.Signal(syscall.SIGINT))
		check(t, dev.Wait())
	}()
	shell := testkit.Deployment{Bin: d.Bin}
	for len(shell.Env) < 3 && printed.Scan() {
		shell.Env = append(shell.Env, strings.NewReplacer("export ", "", "'", "").Replace(printed.Text()))
	}
	until(t, "the console", func() (bool, string) { return strings.Contains(notes.logged(), "console is at"), notes.logged() })
	contains(t, notes.logged(), "The step dispatch does not", "The console is at http://127.0.0.2:")
	notes.addr = regexp.MustCompile(`console is at http://([^/]+)`).FindStringSubmatch(notes.logged())[1]
	response, _ := notes.request(http.MethodGet, "/", "")
	equal(t, "the console's answer", response.StatusCode, http.StatusOK)

	rondo := func(line string) string { return must(shell.Rondo(t.Context(), strings.Fields(line)...)) }
	rondo("stock adjust --sku a --quantity 1 --ref r --reason found")
	rondo("order place --id A --customer c --currency GBP --line a=1@1")
	until(t, "the review", func() (bool, string) { return rondo("order list --step review --json") != "", "" })
	contains(t, rondo("order step A --step review --refuse no --wait"), "refused by review: no")
}
