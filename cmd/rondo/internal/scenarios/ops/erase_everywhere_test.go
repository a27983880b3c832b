//go:build long

package ops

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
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
	Till
	names     []string
	consumers map[string]func() consumers.Consumer
	workers   map[string]*Worker
}

func newWholeShop(t *testing.T) wholeShop {
	s := wholeShop{workers: map[string]*Worker{}}
	s.Till = Till{Shop: NewShop(t, WithFee, OnRoute("inventory,fraud,payment")), Stripe: stripe.Start()}
	t.Cleanup(s.Stripe.Close)
	s.Payment.StripeKey, s.Payment.StripeURL = stripe.Key, s.Stripe.URL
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
	notices := NewHerald(s.Shop, Take).Notify
	s.names = []string{"order", "inventory", "payment", "notify", "fraud", "buyers"}
	s.consumers = map[string]func() consumers.Consumer{
		"notify": func() consumers.Consumer { return notify.New(new(notices)) },
		"fraud": func() consumers.Consumer {
			return step.New(&step.Settings{RouteSetting: s.Order.RouteSetting, Name: "fraud", URL: fraud.URL, Secret: endpoint.Secret})
		},
		"buyers": buyers,
	}
	for _, name := range Participants {
		s.consumers[name] = func() consumers.Consumer { return s.Consumer(name) }
	}
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, s.consumers["fraud"](), buyers()))
	s.startAll()
	s.workers["notify"].AwaitReadiness("ok")
	return s
}

func (s wholeShop) startAll() {
	for _, name := range s.names {
		s.workers[name] = s.RunWorker(s.consumers[name]())
	}
}

func (s wholeShop) settle() {
	s.Helper()
	s.Drain(s.names...)
	s.Await(`SELECT key FROM rondo_payment.rondo_calls UNION SELECT key FROM rondo_notify.rondo_calls UNION SELECT key FROM rondo_fraud.rondo_calls`, "")
	s.Drain(s.names...)
}

// recoverAll stops every worker, restores some backups, and recovers each consumer.
func (s wholeShop) recoverAll(restores ...func()) {
	for _, w := range s.workers {
		w.Stop()
	}
	for _, restore := range restores {
		restore()
	}
	for _, name := range s.names {
		Check(s.T, consumers.Recover(s.Context(), s.Settings, io.Discard, s.consumers[name](), false))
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
	s.Exit(0, "sku,quantity\nB-201,100", "stock", "import", "-", "--wait")
	return s.Exit(0, accounts, "account", "import", "-", "--wait") + s.Exit(0, orders, "order", "import", "-", "--wait")
}

// trade leaves something of Ada's in every table that can hold it, and in an archive.
func (s wholeShop) trade(archiveDir string) {
	s.importFiles()
	s.Rondo("order return old --ref RMA --line B-201=1 --restock --wait")
	s.settle()
	Contains(s.T, s.Rondo(archive(archiveDir)+" --execute"), "Archived 5 orders")

	s.Stripe.Authorise("pi_held", 8000, "gbp")
	NewAPI(s.workers["order"]).Call(202, "POST", "/v1/orders", Body(adasLastOrder()))
	s.Await(`SELECT status FROM orders WHERE order_id = 'held'`, "CONFIRMED")
	s.Rondo("order return held --ref RMA --amount 5 --wait")
	s.Exit(0, "", "account", "adjust", "--customer", ada, "--currency", "GBP", "--amount", "-7", "--ref", "fix", "--reason", "Ms Lovelace asked")
	s.Rondo("replay --consumer payment --from-beginning --key " + ada + " --execute --wait")

	invalid, garbled := Encode(Place("never", ada)), Encode(adasDeposit("garbled", "1"))
	invalid.Value = []byte(`{"order_id": "never", "customer_id": "` + ada + `", "metadata": {"name": "Lovelace"}}`)
	garbled.Value = []byte(`{"customer_id": "` + ada + `", Lovelace`)
	s.Write(invalid, garbled)
	s.Await(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters) + (SELECT count(*) FROM rondo_payment.rondo_dead_letters)`, "2")
	s.settle()
}

func archiveText(dir string) (text string) {
	for _, name := range Must(filepath.Glob(filepath.Join(dir, "*"))) {
		packed := Must(os.ReadFile(name))
		text += string(Must(io.ReadAll(Must(gzip.NewReader(strings.NewReader(string(packed)))))))
	}
	return text
}

func TestNothingBringsAnErasedCustomerBack(t *testing.T) {
	s, dir := newWholeShop(t), t.TempDir()
	var beforeTrading []func()
	for _, name := range []string{"inventory", "notify", "fraud", "buyers"} {
		beforeTrading = append(beforeTrading, s.Dump(name))
	}
	s.trade(dir)
	Contains(t, s.RondoFails(1, eraseAda), "order has a pending dead letter", "payment has a pending dead letter")
	s.Exit(0, "", "dlq", "abandon", "--all", "--execute", "--reason", "Ms Lovelace withdrew it")
	backups := append(beforeTrading, s.Dump("order"), s.Dump("payment"))
	balances, atStripe := s.SQL(allBalances), s.AtStripe()
	sales := s.Rondo("report sales --json")
	Contains(t, sales, `"goods":"210.00"`)
	ledger := s.SQL(`SELECT id, at, account, amount FROM ledger ORDER BY id`)

	preview := s.Rondo("customer erase " + ada + " --archive " + dir)
	Contains(t, preview, "5 orders, 2 account movements, 2 closed dead letters, 1 archive file", "a balance of GBP 482.00",
		s.Topic(events.DeadLetters)+": expires at", s.Topic(events.OrderEvents)+": expires at", "consumer tally")
	Contains(t, tablesWith(s.Shop, ada), "rondo_order.orders", "rondo_order.rondo_dead_letters", "rondo_payment.ledger", "rondo_payment.rondo_replays",
		"rondo_buyers.buyers", "rondo_buyers.rondo_journal")
	Contains(t, tablesWith(s.Shop, "Lovelace"), "rondo_fraud.turns", "rondo_payment.account_movements", "rondo_payment.rondo_dead_letter_actions")

	pseudonym := pseudonymPattern.FindString(preview)
	Contains(t, s.Rondo(eraseAda+" --archive "+dir), pseudonym)
	wantNoTraceOfAda(s.Shop, "after the erasure")
	Omits(t, archiveText(dir), adasData...)
	Contains(t, archiveText(dir), pseudonym, "Builder")
	Equal(t, "archived orders", len(archived(t, dir)), 5)
	s.Want(`SELECT customer_id, currency FROM accounts ORDER BY 1, 2`, "bob GBP, "+pseudonym+" EUR, "+pseudonym+" GBP")
	books := s.Books()
	unchanged := func(when string) {
		t.Helper()
		s.settle()
		wantNoTraceOfAda(s.Shop, when)
		Equal(t, "balances "+when, s.SQL(allBalances), balances)
		Equal(t, "ledger "+when, s.SQL(`SELECT id, at, account, amount FROM ledger ORDER BY id`), ledger)
		Equal(t, "books "+when, s.Books(), books)
		Equal(t, "sales "+when, s.Rondo("report sales --json"), sales)
		s.WantAtStripe(atStripe)
		s.Rondo("reconcile --older-than 0s")
	}
	unchanged("after the erasure")
	s.Rondo("status")
	Contains(t, s.Rondo("order explain held"), "CONFIRMED", "waits for nothing")
	Contains(t, s.Console().Page("/order?id=refused"), pseudonym)

	s.Rondo("replay --from-beginning --rebuild --execute --wait --consumer buyers")
	for _, name := range s.names {
		s.Rondo("replay --from-beginning --execute --wait --consumer " + name)
	}
	s.recoverAll()
	unchanged("after a replay and a recovery")

	Pruning(s.Shop)
	s.recoverAll(backups...)
	unchanged("after a recovery from older backups")

	// Retention takes the topics, and pruning the inboxes. Then every record and file comes again, without the erasure's own.
	var old []events.Record
	for _, topic := range []events.Topic{
		events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents,
		events.PaymentCommands, events.PaymentEvents, events.StepCommands, events.StepEvents,
	} {
		for _, r := range s.Read(topic) {
			if r.Topic = topic; !strings.Contains(r.Headers.Get("ce_type"), "erase") {
				old = append(old, r)
			}
		}
		s.DropRecords(topic)
	}
	for _, name := range s.names {
		s.Await(`SELECT count(*) FROM rondo_`+name+`.rondo_inbox WHERE status = 'APPLIED'`, "0")
	}
	Contains(t, s.importFiles(), "Already imported: 3 accounts", "Already imported: 5 orders")
	s.Write(old...)
	s.Send(adasDeposit(events.Reference(s.SQL(`SELECT reference FROM account_movements WHERE customer_id = 'bob'`)), "500"))
	Contains(t, NewAPI(s.workers["order"]).Call(202, "POST", "/v1/orders", Body(adasLastOrder())), pseudonym)
	unchanged("after all came again")
	Contains(t, s.Rondo("dlq list"), "Nothing to show")
	Contains(t, s.RondoFails(1, "order place --id bobs --customer "+ada+" --currency GBP --line B-201=1@30"), "other content")
	Contains(t, s.RondoFails(1, "order place --id old --customer bob --currency GBP --line B-201=2@10"), "other content")
}
