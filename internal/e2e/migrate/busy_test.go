//go:build record

package migrate

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// leaveWorkInEveryQueue runs a release's binaries through a bad day, and stops them in the middle of it.
// Each order is named for the state in which it is left.
func leaveWorkInEveryQueue(s *shop, bin string) {
	v := s.version(bin,
		"RONDO_TOPIC_PARTITIONS=1", "RONDO_ORDER_ROUTE=inventory,payment",
		"RONDO_ORDER_TIMEOUT=1752000h", // 200 years, since a deadline inside a message cannot be shifted
		"RONDO_RETRY_BACKOFF=1h", "RONDO_RETRY_MAX_BACKOFF=1h",
		"RONDO_RETRY_ATTEMPTS_BY_TYPE=rondo.inventory.release:1")
	v.rondo("migrate")
	workers := v.startAll()
	s.sql(`CREATE FUNCTION public.refuse() RETURNS trigger LANGUAGE plpgsql
		AS $$ BEGIN RAISE 'no service for %', NEW.order_id; END $$`)

	v.supplyAndArchive()
	v.eraseACustomer()
	s.webhookDown.Store(true)
	v.endOrders()
	v.makeDeadLetters()
	v.useWarehouses()
	v.openCases(workers[2])
	workers = append(workers, v.leaveOrdersAtSteps(workers[0])...)
	v.leaveCallsAndARefund()
	workers[3].End(syscall.SIGTERM)
	workers[3] = v.openABreaker()
	v.setARowAside()
	workers[1].End(syscall.SIGTERM)
	v.leaveABundle()
	workers[1] = v.parkOrders()
	for _, w := range workers {
		w.End(syscall.SIGTERM)
	}
	v.leaveOutboxRows()

	v.rondo("dlq redrive --by ann --order redriven --execute")
	v.rondo("replay --by ann --consumer payment --from-beginning --execute")
	v.place("unread", "rich", "")
	s.sql(`DROP FUNCTION public.refuse, public.keep CASCADE`)

	for _, rows := range []string{
		`rondo_order.rondo_outbox WHERE retry_at IS NULL`, `rondo_order.rondo_outbox WHERE retry_at IS NOT NULL`,
		`rondo_order.orders WHERE status = 'PENDING' AND deadline < now()`,
		`rondo_order.orders WHERE refunding`, `rondo_order.orders WHERE content IS NULL AND order_id = 'archived'`,
		`rondo_inventory.rondo_parked`, `rondo_notify.rondo_breakers`, `rondo_inventory.rondo_dead_letters WHERE redrive_at IS NOT NULL`,
		`rondo_payment.rondo_replays WHERE state = 'RUNNING'`, `rondo_payment.rondo_calls`, `rondo_notify.rondo_calls`,
		`rondo_inventory.rondo_outbox WHERE topic = '(bundle)'`, `rondo_order.rondo_erased`,
		`rondo_fraud.rondo_calls`, `rondo_dispatch.rondo_timers`, `rondo_dispatch.rondo_journal`,
	} {
		s.await(`SELECT EXISTS (SELECT FROM `+rows+`)`, "t")
	}
}

func (v version) place(id, customer, flags string) {
	v.rondo(fmt.Sprintf("order place --id %s --customer %s --currency GBP --line mug=2@5 %s", id, customer, flags))
}

// refuse has the database fail some writes, as a bug in a handler would.
func (s *shop) refuse(write, table, condition string) {
	s.sql(fmt.Sprintf(`CREATE TRIGGER refuse_%[1]s BEFORE %[1]s ON %[2]s FOR EACH ROW WHEN (%[3]s)
		EXECUTE FUNCTION public.refuse()`, write, table, condition))
}

func (v version) supplyAndArchive() {
	v.rondo("stock import --wait " + v.file("sku,quantity\nmug,1000"))
	v.rondo("account import --wait " + v.file("customer_id,amount,currency\nrich,1000,GBP"))
	v.rondo("stock adjust --by ann --sku mug --quantity -1 --ref broken --reason dropped")
	v.rondo("account adjust --by ann --customer rich --currency GBP --amount 5 --ref sorry --reason late")
	v.place("archived", "rich", "--wait")
	v.drain()
	v.rondo("archive --before 0s --execute --dir " + v.TempDir())
}

func (v version) endOrders() {
	v.rondo("order place --wait " + v.file(`{"order_id": "returned", "customer_id": "rich", "currency": "GBP",
		"lines": [{"sku": "mug", "quantity": 2, "unit_price": "5"}],
		"adjustments": [{"kind": "shipping", "amount": "4"}], "metadata": {"gift": true}}`))
	v.rondo("order return returned --ref first --line mug=1 --restock --wait")
	v.produce("rondo.order.commands", message("rondo.order.return", "returned",
		`{"order_id": "returned", "reference": "too-much", "amount": "100"}`))
	v.place("declined", "poor", "--wait")
	v.place("short", "rich", "--line lamp=1@1 --wait")
	v.rondo("order cancel early --early --wait")
}

// makeDeadLetters leaves some pending, and closes others in each way.
func (v version) makeDeadLetters() {
	v.refuse("UPDATE", "rondo_inventory.reservations",
		`NEW.order_id IN ('stuck', 'redriven', 'resolved') AND NEW.status = 'RELEASED'`)
	for _, id := range []string{"stuck", "redriven", "resolved"} {
		v.place(id, "poor", "")
	}
	v.await(`SELECT count(*) FROM rondo_order.orders WHERE status = 'MANUAL_PENDING'`, "3")
	v.rondo("dlq assign --by ann --order stuck --to bob --execute")
	v.rondo("order resolve resolved --by ann --as written-off --reason lost --wait")

	const deposit = `{"reference": "typo", "customer_id": "rich", "currency": "GBP", "amount": "%s"}`
	v.produce("rondo.payment.commands", message("rondo.payment.deposit", "rich", fmt.Sprintf(deposit, "seven")))
	v.produce("rondo.payment.commands", record{Key: "garbage", Value: "not a message"})
	v.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	typo := v.sql(`SELECT id FROM rondo_payment.rondo_dead_letters WHERE key = 'rich'`)
	v.rondo("dlq redrive --by ann --wait " + typo + " --payload " + v.file(fmt.Sprintf(deposit, "7")))
	v.rondo("dlq abandon --by ann --consumer payment --reason garbage --execute")
}

func (v version) leaveCallsAndARefund() {
	v.place("refunding", "rich", "--wait")
	v.refuse("UPDATE", "rondo_payment.payments", `NEW.order_id = 'refunding'`)
	v.rondo("order return refunding --ref waiting --line mug=1 --restock")
	v.await(`SELECT key FROM rondo_payment.rondo_parked`, "refunding")

	v.stripe.Inject(func(stripe.Action) stripe.Fault { return stripe.Fault{Refuse: http.StatusServiceUnavailable} })
	v.place("card", "guest", "--card-customer cus_1 --card-payment-method pm_visa")
	v.await(`SELECT key FROM rondo_payment.rondo_calls WHERE last_error <> ''`, "card")
}

func (v version) eraseACustomer() {
	v.rondo("account import --wait " + v.file("customer_id,amount,currency\nforgotten,25,GBP"))
	v.place("erased", "forgotten", "--wait")
	v.drain()
	v.rondo("customer erase forgotten --by ann --execute")
}

func (v version) useWarehouses() {
	v.rondo("location add leeds")
	v.rondo("location add van --closed")
	v.rondo("stock import --wait --location leeds " + v.file("sku,quantity\npot,10"))
	v.rondo("stock transfer --sku mug --quantity 1 --from default --to van --ref loaded")
	v.place("split", "rich", "--line pot=3@2 --wait")
	v.rondo("order return split --ref moved --line pot=1 --restock --location default --wait")
}

// openCases leaves a dashboard refund open, and closes a lost dispute.
func (v version) openCases(payment *testkit.Process) {
	for _, id := range []string{"disputed", "goodwill"} {
		v.stripe.Authorise("pi_"+id, 1000, "gbp")
		v.place(id, "guest", "--wait --card-payment-intent pi_"+id)
	}
	for _, event := range []stripe.Event{v.stripe.Dispute("pi_disputed", "lost"), v.stripe.RefundInDashboard("pi_goodwill", 400)} {
		url := "http://" + payment.Addr + "/v1/stripe/webhook"
		request := must(http.NewRequestWithContext(v.Context(), http.MethodPost, url, bytes.NewReader(event)))
		request.Header.Set("Stripe-Signature", event.Signature(stripe.WebhookSecret, time.Now()))
		if answer := must(http.DefaultClient.Do(request)); answer.StatusCode != http.StatusOK {
			v.Fatalf("Stripe's event got %s", answer.Status)
		}
	}
	v.rondo("case close dp_pi_disputed --by ann --as accepted --reason lost --wait")
}

// leaveOrdersAtSteps ends an order worker, runs others with routes, and returns the workers that are then running.
func (v version) leaveOrdersAtSteps(order *testkit.Process) (workers []*testkit.Process) {
	for _, step := range steps {
		_, err := testkit.Output(v.forStep(step).Command(v.Context(), "step-worker", "migrate"))
		check(v.T, err)
		workers = append(workers, v.forStep(step).start("step"))
	}
	reroute := func(route string) {
		order.End(syscall.SIGTERM)
		order = v.start("order", "RONDO_ORDER_ROUTE="+route)
	}
	atDispatch := func(id string) {
		v.place(id, "rich", "")
		v.await(`SELECT count(*) FROM rondo_dispatch.rondo_timers WHERE key = '`+id+`'`, "1")
	}
	reroute("inventory,fraud:8784h,payment,dispatch:8784h")
	v.place("refused", "crook", "--wait")
	atDispatch("dispatched")
	v.rondo(`order step dispatched --by ann --step dispatch --done --result {"parcel":"P-1"} --wait`)
	atDispatch("at-dispatch")
	v.endpointDown.Store(true)
	v.place("at-fraud", "crook", "")
	v.await(`SELECT key FROM rondo_fraud.rondo_calls WHERE last_error <> ''`, "at-fraud")
	reroute("inventory,payment,dispatch:1h")
	atDispatch("step-overdue")
	reroute("inventory,payment")
	return append(workers, order)
}

// leaveABundle has inventory answer many orders in one transaction, which it can then neither send nor unpack.
func (v version) leaveABundle() {
	const orders = 32
	file := "order_id,customer_id,sku,quantity,unit_price,currency\n"
	for i := range orders {
		file += fmt.Sprintf("bulk-%02d,rich,mug,1,0.10,GBP\n", i)
	}
	v.rondo("order import " + v.file(file))
	v.await(`SELECT count(*) FROM rondo_order.orders WHERE order_id LIKE 'bulk-%'`, fmt.Sprint(orders))
	v.await(`SELECT count(*) FROM rondo_order.rondo_outbox WHERE retry_at IS NULL`, "0")
	v.sql(`CREATE FUNCTION public.keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'kept'; END $$;
		CREATE TRIGGER keep BEFORE UPDATE OR DELETE ON rondo_inventory.rondo_outbox FOR EACH ROW EXECUTE FUNCTION public.keep()`)
	v.limitRecords("rondo.inventory.events", "100")
	worker := v.start("inventory")
	v.await(`SELECT count(*) FROM rondo_inventory.rondo_outbox WHERE topic = '(bundle)'`, "1")
	worker.End(syscall.SIGTERM)
}

func (v version) limitRecords(topic, bytes string) {
	limit := []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}
	must(kadm.NewClient(v.kafka).AlterTopicConfigs(v.Context(), limit, topic))
}

// setARowAside has the broker refuse a large order's announcement.
func (v version) setARowAside() {
	v.limitRecords("rondo.order.events", "3000")
	v.place("large", "rich", strings.Repeat("--line mug=1@0.01 ", 80))
	v.await(`SELECT count(*) FROM rondo_order.rondo_outbox WHERE retry_at IS NOT NULL`, "1")
}

// openABreaker starts a notify worker whose first notices all fail.
func (v version) openABreaker() *testkit.Process {
	v.refuse("INSERT", "rondo_notify.notices", `NEW.order_id LIKE 'untold-%'`)
	worker := v.start("notify", "RONDO_BREAKER_FAILURES=2")
	for _, id := range []string{"untold-1", "untold-2", "untold-3"} {
		v.place(id, "rich", "--wait")
	}
	v.await(`SELECT count(*) FROM rondo_notify.rondo_parked`, "3")
	return worker
}

// parkOrders starts an inventory worker whose first reservations fail.
func (v version) parkOrders() *testkit.Process {
	v.refuse("INSERT", "rondo_inventory.reservations", `NEW.order_id LIKE 'parked-%'`)
	worker := v.start("inventory")
	for _, id := range []string{"parked-1", "parked-2", "parked-3"} {
		v.place(id, "rich", "")
	}
	v.await(`SELECT count(*) FROM rondo_inventory.rondo_parked`, "3")
	return worker
}

// leaveOutboxRows places orders through the API while the broker is out of reach.
func (v version) leaveOutboxRows() {
	gone := must(testkit.NewProxy(0, v.Brokers[0]))
	gone.Close()
	placeWith := func(id string, env ...string) {
		worker := v.start("order", append(env, "RONDO_KAFKA_BROKERS="+gone.Addr())...)
		defer worker.End(syscall.SIGKILL)
		check(v.T, worker.Answers(v.Context(), "/readyz?only=database"))
		answer := v.send(worker, "POST /v1/orders", `{"order_id": "`+id+`", "customer_id": "rich", "currency": "GBP",
			"lines": [{"sku": "mug", "quantity": 2, "unit_price": "5"}]}`)
		if answer.status != http.StatusAccepted {
			v.Fatalf("placing %s: %s", id, answer.body)
		}
	}
	placeWith("unsent")
	placeWith("overdue", "RONDO_ORDER_TIMEOUT=3s")
}
