//go:build long

package scenarios

import (
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// allBalances leaves out whose they are.
const allBalances = `SELECT currency, balance, owing FROM accounts ORDER BY 1, 2`

// buyers is a user's consumer that takes part in erasures.
func buyers() consumers.Consumer {
	note := func(ctx context.Context, tx *consumers.Tx, _ *events.Message, o events.OrderConfirmed) error {
		_, err := tx.Exec(ctx, `INSERT INTO buyers VALUES ($1, $2) ON CONFLICT (order_id) DO UPDATE SET customer_id = $2`, o.OrderID, o.CustomerID)
		return err
	}
	ignore := func(context.Context, *consumers.Tx, *events.Message, events.Deposited) error { return nil }
	erase := func(ctx context.Context, tx *consumers.Tx, _ *events.Message, e events.Erasure) error {
		_, err := tx.Exec(ctx, `UPDATE buyers SET customer_id = $1 WHERE order_id = ANY($2)`, e.Pseudonym, e.Orders)
		return err
	}
	return consumers.Consumer{
		Name: "buyers", Rebuildable: true,
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE buyers (order_id text PRIMARY KEY, customer_id text)`)}},
		Handlers:   []consumers.Handler{consumers.On(note), consumers.On(ignore), consumers.OnErasure[events.CustomerErased](erase)},
	}
}

// wholeShop has every kind of consumer: the three participants, notify, a step and one of a user's.
type wholeShop struct {
	till
	names     []string
	consumers map[string]func() consumers.Consumer
	workers   map[string]*worker
}

func newWholeShop(t *testing.T) wholeShop {
	s := wholeShop{workers: map[string]*worker{}}
	s.till = till{newShop(t, withFee, onRoute("inventory,fraud,payment")), stripe.Start()}
	t.Cleanup(s.stripe.Close)
	s.payment.StripeKey, s.payment.StripeURL = stripe.Key, s.stripe.URL
	fraud := endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		switch {
		case r.Order.Customer != ada:
			return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
		case r.Order.ID == "refused":
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "Ms Lovelace is on a list"}`}
		}
		return endpoint.Answer{Status: http.StatusOK, Body: `{"checked": "Lovelace"}`}
	}, nil)
	t.Cleanup(fraud.Close)
	notices := newHerald(s.shop, take).notify
	s.names = []string{"order", "inventory", "payment", "notify", "fraud", "buyers"}
	s.consumers = map[string]func() consumers.Consumer{
		"notify": func() consumers.Consumer { return notify.New(new(notices)) },
		"fraud": func() consumers.Consumer {
			return step.New(&step.Settings{RouteSetting: s.order.RouteSetting, Name: "fraud", URL: fraud.URL, Secret: endpoint.Secret})
		},
		"buyers": buyers,
	}
	for _, name := range participants {
		s.consumers[name] = func() consumers.Consumer { return s.consumer(name) }
	}
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, s.consumers["fraud"](), buyers()))
	s.startAll()
	s.workers["notify"].awaitReadiness("ok")
	return s
}

func (s wholeShop) startAll() {
	for _, name := range s.names {
		s.workers[name] = s.run(s.consumers[name]())
	}
}

func (s wholeShop) settle() {
	s.Helper()
	s.drain(s.names...)
	s.await(`SELECT key FROM rondo_payment.rondo_calls UNION SELECT key FROM rondo_notify.rondo_calls UNION SELECT key FROM rondo_fraud.rondo_calls`, "")
	s.drain(s.names...)
}

// recoverAll stops every worker, restores some backups, and recovers each consumer.
func (s wholeShop) recoverAll(restores ...func()) {
	for _, w := range s.workers {
		w.stop()
	}
	for _, restore := range restores {
		restore()
	}
	for _, name := range s.names {
		check(s.T, consumers.Recover(s.Context(), s.settings, io.Discard, s.consumers[name](), false))
	}
	s.startAll()
}

// importFiles returns what the imports of accounts and orders said.
func (s wholeShop) importFiles() string {
	const accounts = "customer_id,amount,currency\n" + ada + ",500,GBP\n" + ada + ",0,EUR\nbob,300,GBP\n"
	const orders = "order_id,customer_id,sku,quantity,unit_price,currency,metadata.name,card_customer,card_payment_method\n" +
		"old," + ada + ",B-201,2,10,GBP,Lovelace,,\n" +
		"dear," + ada + ",B-201,1,9999,GBP,Lovelace,,\n" +
		"refused," + ada + ",B-201,1,5,GBP,Lovelace,,\n" +
		"card," + ada + ",B-201,1,80,GBP,Lovelace,cus_1,pm_visa\n" +
		"bobs,bob,B-201,1,30,GBP,Builder,,\n"
	s.exit(0, "sku,quantity\nB-201,100", "stock", "import", "-", "--wait")
	return s.exit(0, accounts, "account", "import", "-", "--wait") + s.exit(0, orders, "order", "import", "-", "--wait")
}

// trade leaves something of Ada's in every table that can hold it, and in an archive.
func (s wholeShop) trade(archiveDir string) {
	s.importFiles()
	s.rondo("order return old --ref RMA --line B-201=1 --restock --wait")
	s.settle()
	contains(s.T, s.rondo(archive(archiveDir)+" --execute"), "Archived 5 orders")

	s.stripe.Authorise("pi_held", 8000, "gbp")
	newAPI(s.workers["order"]).call(202, "POST", "/v1/orders", body(adasLastOrder()))
	s.await(`SELECT status FROM orders WHERE order_id = 'held'`, "CONFIRMED")
	s.rondo("order return held --ref RMA --amount 5 --wait")
	s.exit(0, "", "account", "adjust", "--customer", ada, "--currency", "GBP", "--amount", "-7", "--ref", "fix", "--reason", "Ms Lovelace asked")
	s.rondo("replay --consumer payment --from-beginning --key " + ada + " --execute --wait")

	invalid, garbled := encode(place("never", ada)), encode(adasDeposit("garbled", "1"))
	invalid.Value = []byte(`{"order_id": "never", "customer_id": "` + ada + `", "metadata": {"name": "Lovelace"}}`)
	garbled.Value = []byte(`{"customer_id": "` + ada + `", Lovelace`)
	s.write(invalid, garbled)
	s.await(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters) + (SELECT count(*) FROM rondo_payment.rondo_dead_letters)`, "2")
	s.settle()
}

func archiveText(dir string) (text string) {
	for _, name := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		packed := must(os.ReadFile(name))
		text += string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(string(packed)))))))
	}
	return text
}

func TestNothingBringsAnErasedCustomerBack(t *testing.T) {
	s, dir := newWholeShop(t), t.TempDir()
	var beforeTrading []func()
	for _, name := range []string{"inventory", "notify", "fraud", "buyers"} {
		beforeTrading = append(beforeTrading, s.dump(name))
	}
	s.trade(dir)
	contains(t, s.rondoFails(1, eraseAda), "order has a pending dead letter", "payment has a pending dead letter")
	s.exit(0, "", "dlq", "abandon", "--all", "--execute", "--reason", "Ms Lovelace withdrew it")
	backups := append(beforeTrading, s.dump("order"), s.dump("payment"))
	balances, atStripe := s.sql(allBalances), s.atStripe()
	sales := s.rondo("report sales --json")
	contains(t, sales, `"goods":"210.00"`)
	ledger := s.sql(`SELECT id, at, account, amount FROM ledger ORDER BY id`)

	preview := s.rondo("customer erase " + ada + " --archive " + dir)
	contains(t, preview, "5 orders, 2 account movements, 2 closed dead letters, 1 archive file", "a balance of GBP 482.00",
		s.topic(events.DeadLetters)+": expires at", s.topic(events.OrderEvents)+": expires at", "consumer tally")
	contains(t, s.tablesWith(ada), "rondo_order.orders", "rondo_order.rondo_dead_letters", "rondo_payment.ledger", "rondo_payment.rondo_replays",
		"rondo_buyers.buyers", "rondo_buyers.rondo_journal")
	contains(t, s.tablesWith("Lovelace"), "rondo_fraud.turns", "rondo_payment.account_movements", "rondo_payment.rondo_dead_letter_actions")

	pseudonym := pseudonymPattern.FindString(preview)
	contains(t, s.rondo(eraseAda+" --archive "+dir), pseudonym)
	s.wantNoTraceOfAda("after the erasure")
	omits(t, archiveText(dir), adasData...)
	contains(t, archiveText(dir), pseudonym, "Builder")
	equal(t, "archived orders", len(archived(t, dir)), 5)
	s.want(`SELECT customer_id, currency FROM accounts ORDER BY 1, 2`, "bob GBP, "+pseudonym+" EUR, "+pseudonym+" GBP")
	books := s.books()
	unchanged := func(when string) {
		t.Helper()
		s.settle()
		s.wantNoTraceOfAda(when)
		equal(t, "balances "+when, s.sql(allBalances), balances)
		equal(t, "ledger "+when, s.sql(`SELECT id, at, account, amount FROM ledger ORDER BY id`), ledger)
		equal(t, "books "+when, s.books(), books)
		equal(t, "sales "+when, s.rondo("report sales --json"), sales)
		s.wantAtStripe(atStripe)
		s.rondo("reconcile --older-than 0s")
	}
	unchanged("after the erasure")
	s.rondo("status")
	contains(t, s.rondo("order explain held"), "CONFIRMED", "waits for nothing")
	contains(t, s.console().page("/order?id=refused"), pseudonym)

	s.rondo("replay --from-beginning --rebuild --execute --wait --consumer buyers")
	for _, name := range s.names {
		s.rondo("replay --from-beginning --execute --wait --consumer " + name)
	}
	s.recoverAll()
	unchanged("after a replay and a recovery")

	pruning(s.shop)
	s.recoverAll(backups...)
	unchanged("after a recovery from older backups")

	// Retention takes the topics, and pruning the inboxes. Then every record and file comes again, without the erasure's own.
	var old []events.Record
	for _, topic := range []events.Topic{
		events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents,
		events.PaymentCommands, events.PaymentEvents, events.StepCommands, events.StepEvents,
	} {
		for _, r := range s.read(topic) {
			if r.Topic = topic; !strings.Contains(r.Headers.Get("ce_type"), "erase") {
				old = append(old, r)
			}
		}
		s.dropRecords(topic)
	}
	for _, name := range s.names {
		s.await(`SELECT count(*) FROM rondo_`+name+`.rondo_inbox WHERE status = 'APPLIED'`, "0")
	}
	contains(t, s.importFiles(), "Already imported: 3 accounts", "Already imported: 5 orders")
	s.write(old...)
	s.send(adasDeposit(events.Reference(s.sql(`SELECT reference FROM account_movements WHERE customer_id = 'bob'`)), "500"))
	contains(t, newAPI(s.workers["order"]).call(202, "POST", "/v1/orders", body(adasLastOrder())), pseudonym)
	unchanged("after all came again")
	contains(t, s.rondo("dlq list"), "Nothing to show")
	contains(t, s.rondoFails(1, "order place --id bobs --customer "+ada+" --currency GBP --line B-201=1@30"), "other content")
	contains(t, s.rondoFails(1, "order place --id old --customer bob --currency GBP --line B-201=2@10"), "other content")
}
