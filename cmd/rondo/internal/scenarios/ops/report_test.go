package ops

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// figures are amounts in minor units, under names such as "GBP tax". None is zero.
type figures map[string]int64

func (f figures) add(minor int64, name ...any) {
	key := strings.TrimSpace(fmt.Sprintln(name...))
	f[key] += minor
	if f[key] == 0 {
		delete(f, key)
	}
}

func sameFigures(t *testing.T, what string, got, want figures) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// bookRow is a row of a report, by its CSV header.
type bookRow map[string]string

func (r bookRow) minor(column string) int64 {
	return Must(events.Currency(r["currency"]).Parse(events.Decimal(r[column])))
}

func report(s *Shop, command string) (rows []bookRow) {
	s.Helper()
	cells := Must(csv.NewReader(strings.NewReader(s.Rondo("report " + command + " --csv"))).ReadAll())
	for _, line := range cells[1:] {
		row := bookRow{}
		for i, name := range cells[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// reportsAgree holds the three reports of a period to each other, and returns the sales by currency and tender.
func reportsAgree(s *Shop, period string) figures {
	s.Helper()
	sales, dailyNet, reportedTax := figures{}, figures{}, figures{}
	for _, r := range report(s, "sales --by-tender "+period) {
		for column := range strings.FieldsSeq("goods discount tax shipping fees unsplit refunds write_offs tax_refunded") {
			sales.add(r.minor(column), r["currency"], r["paid_by"], column)
		}
		dailyNet.add(r.minor("net"), r["day"], r["currency"], r["paid_by"])
		reportedTax.add(r.minor("tax")-r.minor("tax_refunded"), r["day"], r["currency"])
	}

	taken, bookedTax, turnover, journals := figures{}, figures{}, figures{}, figures{}
	for _, e := range report(s, "ledger "+period) {
		day, credit := e["at"][:len(time.DateOnly)], e.minor("credit")-e.minor("debit")
		turnover.add(e.minor("debit"), e["currency"], e["account"], "debit")
		turnover.add(e.minor("credit"), e["currency"], e["account"], "credit")
		journals.add(credit, e["at"], e["kind"], e["reference"], e["detail"], e["currency"])
		switch account := e["account"]; {
		case account == "TAX":
			bookedTax.add(credit, day, e["currency"])
		case e["paid_by"] != "" && (account == "CUSTOMER" || account == "CARD"):
			taken.add(-credit, day, e["currency"], e["paid_by"])
		}
	}

	trial := figures{}
	for _, b := range report(s, "trial-balance "+period) {
		trial.add(b.minor("debit"), b["currency"], b["account"], "debit")
		trial.add(b.minor("credit"), b["currency"], b["account"], "credit")
	}
	sameFigures(s.T, "journals that do not balance", journals, figures{})
	sameFigures(s.T, "the net beside the money taken", dailyNet, taken)
	sameFigures(s.T, "the tax beside its account", reportedTax, bookedTax)
	sameFigures(s.T, "the trial balance beside the ledger", trial, turnover)
	return sales
}

// market makes up orders, and keeps its own account of them.
type market struct {
	*rand.Rand
	orders []events.Order
	want   figures
}

func tenderOf(o events.Order) string {
	if o.Card != nil && o.Total().Minor > 0 {
		return "card"
	}
	return "balance"
}

func (m *market) newOrder() events.Order {
	currency := []events.Currency{"GBP", "JPY", "KWD"}[m.IntN(3)]
	decimal := func(minor int64) events.Decimal { return events.Money{Minor: minor, Currency: currency}.Decimal() }
	o := events.Order{OrderID: events.OrderID(fmt.Sprint(len(m.orders))), CustomerID: "rich", Currency: currency}
	o.Metadata = []byte(`{"note":"\u0000 and \\u0000"}`)
	var goods int64
	for range 1 + m.IntN(3) {
		quantity, price := 1+m.Int64N(3), 100+m.Int64N(3000)
		o.Lines = append(o.Lines, events.Line{SKU: "B-201", Quantity: quantity, UnitPrice: decimal(price)})
		goods += quantity * price
	}
	parts := figures{"discount": m.Int64N(goods), "tax": m.Int64N(900), "shipping": m.Int64N(500), "fees": m.Int64N(99)}
	switch m.IntN(8) {
	case 0:
		parts = figures{}
	case 1:
		parts = figures{"discount": goods}
	}
	for _, a := range [][2]string{{"coupon", "discount"}, {"tax", "tax"}, {"shipping", "shipping"}, {"gift wrap", "fees"}} {
		amount := parts[a[1]]
		if a[1] == "discount" {
			amount = -amount
		}
		if amount != 0 {
			o.Adjustments = append(o.Adjustments, events.Adjustment{Kind: a[0], Amount: decimal(amount)})
		}
	}
	if currency != "KWD" && m.IntN(3) == 0 {
		o.Card = &events.Card{Customer: "cus_1", PaymentMethod: "pm_visa"}
	}
	if currency == "GBP" && o.Card == nil && o.Total().Minor > 0 {
		parts["fees"] += 100 // of withFee
	}
	parts["goods"] = goods
	for column, amount := range parts {
		m.want.add(amount, currency, tenderOf(o), column)
	}
	m.orders = append(m.orders, o)
	return o
}

// returns brings back some of an order's units, one at a time.
func (m *market) returns(o events.Order) (all []events.Payload) {
	for i := range m.Int64N(o.Items()[0].Quantity + 1) {
		back := GiveBack(o.Key(), events.Reference(fmt.Sprint(i)), 1)
		back.WithTax = m.IntN(4) > 0
		back.WithShipping = m.IntN(3) == 0
		if m.IntN(6) == 0 {
			back.Amount = "1"
		}
		all = append(all, back)
	}
	return all
}

// addRefunds takes them from the order service.
func (m *market) addRefunds(s *Shop) {
	refunds := 0
	for line := range strings.Lines(s.Rondo("order list --json --limit 0")) {
		var listed struct {
			ID      int `json:"order_id,string"`
			Returns []order.Return
		}
		Check(s.T, json.Unmarshal([]byte(line), &listed))
		o := m.orders[listed.ID]
		for _, r := range listed.Returns {
			m.want.add(r.Refund.Minor, o.Currency, tenderOf(o), "refunds")
			m.want.add(r.Tax.Minor, o.Currency, tenderOf(o), "tax_refunded")
			refunds++
		}
	}
	if refunds < len(m.orders)/2 {
		s.Fatalf("only %d returns were made", refunds)
	}
}

func TestReportLedgerAndOrdersAgree(t *testing.T) {
	s := NewTill(t, WithFee, func(s *Shop) { s.Payment.StripeRatePercent = 1000 })
	s.Open()
	m := market{Rand: rand.New(rand.NewPCG(20, 1)), want: figures{}}
	for _, currency := range []events.Currency{"GBP", "JPY", "KWD"} {
		s.Send(events.Deposit{Funds: events.Funds{Reference: "0", CustomerID: "rich", Currency: currency, Amount: "9000000"}})
	}
	s.Await(`SELECT count(*) FROM accounts`, "3")
	for range 6 { // under traffic, up to this very moment
		for range 15 {
			s.Send(events.PlaceOrder{Order: m.newOrder()})
		}
		reportsAgree(s.Shop, "--to "+time.Now().Format(time.RFC3339Nano))
	}
	s.Await(`SELECT count(*) FROM orders WHERE status = 'CONFIRMED'`, "90")
	for _, o := range m.orders {
		s.Send(m.returns(o)...)
	}
	reportsAgree(s.Shop, "--to "+time.Now().Format(time.RFC3339Nano))
	s.Await(OpenCalls, "0")
	s.Drain()
	s.Await(`SELECT count(*) FROM orders WHERE refunding`, "0")
	m.addRefunds(s.Shop)
	sameFigures(t, "the report beside the orders", reportsAgree(s.Shop, ""), m.want)
	s.Want(`SELECT count(*) FROM payments WHERE goods = 0`, "0")
	s.Drain()
	s.Rondo("reconcile")

	// Half the payments are now as a released worker makes them, and the ledger covers a change of the clocks.
	s.SQL(`UPDATE payments SET (goods, discount, tax, shipping, surcharges) = (0, 0, 0, 0, 0) WHERE order_id::int % 2 = 0;
		UPDATE payments SET created_at = '2026-03-29 12:00Z';
		UPDATE ledger SET at = timestamptz '2026-03-27 00:00Z' + (reference::int * 67 + length(detail) * 500) * interval '1 minute'`)
	sameFigures(t, "with released payments", reportsAgree(s.Shop, "--time-zone Asia/Kathmandu"), m.want)
	Contains(t, s.Rondo(archive(t.TempDir())+" --execute"), "Archived 90 orders")
	split := reportsAgree(s.Shop, "--to 2026-03-29 --time-zone Europe/London")
	rest := reportsAgree(s.Shop, "--from 2026-03-30 --time-zone Europe/London")
	for _, name := range []string{"GBP balance tax", "JPY card refunds"} {
		if split[name] == 0 || rest[name] == 0 {
			t.Fatalf("one period has no %s", name)
		}
	}
	for name, amount := range rest {
		split.add(amount, name)
	}
	sameFigures(t, "archived, in two periods", split, m.want)

	closing, opening := figures{}, figures{}
	for _, b := range report(s.Shop, "trial-balance --to 2026-03-29") {
		closing.add(b.minor("closing"), b["currency"], b["account"])
	}
	for _, b := range report(s.Shop, "trial-balance --from 2026-03-30") {
		opening.add(b.minor("opening"), b["currency"], b["account"])
	}
	sameFigures(t, "one period's opening beside the last one's closing", opening, closing)
}

// soldWithTax confirms order A: two units at GBP 50, less 10, with 18 of tax and 5 of shipping.
func soldWithTax(s *Shop) {
	s.Supply(10, "1000")
	s.Rondo("order place --id A --customer rich --currency GBP --line B-201=2@50 --wait " +
		"--adjustment discount=-10 --adjustment tax=18 --adjustment shipping=5")
}

func TestBooksKeepTaxAndShippingApart(t *testing.T) {
	s := NewShop(t, WithFee)
	s.Start()
	soldWithTax(s)
	Contains(t, s.Rondo("order return A --ref 1 --line B-201=1 --with-tax --wait"), "for GBP 54.00, with GBP 9.00 of tax.")
	Contains(t, s.Rondo("order explain A"), "refunded GBP 54.00 for return 1, with GBP 9.00 of tax")
	Contains(t, s.Console().Page("/order?id=A"), "GBP 9.00 is tax")
	Contains(t, s.RondoFails(1, "order return A --ref 1 --line B-201=1"), "other content")
	s.SQL(`UPDATE ledger SET at = '2026-06-30 23:30Z'; UPDATE orders SET placed_at = '2026-06-30 23:30Z';
		INSERT INTO ledger (at, amount, account, kind, reference, detail, customer_id, currency)
		SELECT '2026-06-30 23:40Z', amount, account, kind, 'A', 'id', 'rich', 'GBP' FROM (VALUES
			(-300, 'DISPUTES', 'DISPUTE'), (-200, 'OUTSIDE_REFUNDS', 'OUTSIDE_REFUND'), (500, 'CARD', 'DISPUTE')) AS v (amount, account, kind)`)

	const july = " --month 2026-07 --time-zone Europe/London"
	Equal(t, "sales", s.Rondo("report sales --json"+july), `{"day":"2026-07-01","currency":"GBP","orders":1,"goods":"100.00",`+
		`"discount":"10.00","tax":"18.00","shipping":"5.00","fees":"1.00","unsplit":"0.00","refunds":"54.00","write_offs":"0.00",`+
		`"net":"60.00","tax_refunded":"9.00","outside_refunds":"2.00","disputes":"3.00"}`+"\n")
	Contains(t, s.Rondo("report trial-balance --csv"+july), "GBP,SALES,0.00,0.00,100.00,-100.00", "GBP,TAX,0.00,9.00,18.00,-9.00",
		"GBP,SHIPPING,0.00,0.00,5.00,-5.00", "GBP,REFUNDS,0.00,45.00,0.00,45.00", "GBP,DISPUTES,0.00,3.00,0.00,3.00")
	Contains(t, s.Rondo("report ledger --json"+july), `{"at":"2026-07-01T00:30:00+01:00","kind":"RETURN","reference":"A","detail":"1",`+
		`"customer_id":"rich","paid_by":"balance","account":"TAX","currency":"GBP","debit":"9.00","credit":"0.00"}`)
	Contains(t, s.Rondo("report sales"), "2026-06-30", "total", "not over")
	Contains(t, s.Rondo("report sales --month 2026-07"), "Nothing to show")
	Contains(t, s.Rondo("order list"+july), "CONFIRMED")
	Contains(t, s.Rondo("order list --month 2026-07"), "Nothing to show")
	Contains(t, s.Rondo("order list --to 2026-06-29"), "Nothing to show")
	s.RondoFails(2, "report sales --time-zone Mars")

	s.SQL(`UPDATE ledger SET amount = amount + 1 WHERE account = 'FUNDING'`)
	Contains(t, s.RondoFails(1, "report trial-balance"), "FUNDING", "debits less credits are GBP -0.01")
}

func TestReportShowsCancelsAndWriteOffs(t *testing.T) {
	s := NewShop(t, WithFee)
	s.Start("payment")
	s.Send(Deposit("1000"))
	s.Await(`SELECT count(*) FROM accounts`, "1")
	for _, id := range []string{"late", "lost"} {
		o := Purchase(id, "rich")
		o.Adjustments = []events.Adjustment{{Kind: "tax", Amount: "16"}}
		s.Send(events.StockReserved{ForOrder: ForOrder(id), CustomerID: "rich", Total: o.Total(), Breakdown: o.Breakdown()})
	}
	s.Await(`SELECT count(*) FROM payments`, "2")
	writeOff := events.Resolution{As: events.WrittenOff, By: "ann", Note: "gone"}
	s.Send(events.RefundPayment{Compensation: events.Compensation{ForOrder: ForOrder("late"), Reason: events.TimedOut}},
		events.ResolvePayment{Resolve: events.Resolve{ForOrder: ForOrder("lost"), Resolution: writeOff}})
	s.Await(`SELECT status FROM payments ORDER BY 1`, "REFUNDED, WRITTEN_OFF")
	s.SQL(`UPDATE ledger SET at = '2026-01-05 12:00Z'`)
	Contains(t, s.Rondo("report sales --csv"), "2026-01-05,GBP,any,2,160.00,0.00,32.00,0.00,2.00,0.00,97.00,96.00,1.00,32.00,")
}

func TestReportWaitsForABatchThatBeganInItsPeriod(t *testing.T) {
	s := NewShop(t)
	batch := s.Connect()
	defer batch.Close(t.Context())
	s.SQLOn(batch, `BEGIN; SELECT pg_advisory_xact_lock_shared(hashtext('rondo_payment'), -2)`)
	Contains(t, s.RondoFails(1, "report sales --timeout 100ms"), "still waiting for 1 open transaction of payment")
	s.SQLOn(batch, `COMMIT`)
	s.Rondo("report sales")
}

func TestRecoveryKeepsEachEntryInItsPeriod(t *testing.T) {
	s := NewShop(t)
	payments := s.Start()["payment"]
	restore := s.Dump("payment")
	soldWithTax(s)
	s.Rondo("order return A --ref 1 --line B-201=1 --with-tax --with-shipping --wait")
	s.Drain()
	period := "--to " + time.Now().Format(time.RFC3339Nano)
	before := reportsAgree(s, period)
	Equal(t, "tax refunded", before["GBP balance tax_refunded"], 900)

	payments.Stop()
	restore()
	s.Start("payment")["payment"].AwaitReadiness("rondo recover")
	s.Rondo("recover --wait --consumer payment")
	sameFigures(t, "the period", reportsAgree(s, period), before)
}
