package ops

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

const (
	ada      = "ada@example.com"
	eraseAda = "customer erase " + ada + " --execute"
)

// adasData is all that an erasure must remove.
var adasData = []string{ada, "Lovelace", "cus_1", "pm_visa", "pi_held"}

var pseudonymPattern = regexp.MustCompile(`erased-[0-9a-f]{32}`)

// tablesWith returns the tables, of any schema, in which some text stands, as it is or as bytes.
func tablesWith(s *Shop, text string) string {
	var queries []string
	tables := s.SQL(`SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname LIKE 'rondo%' ORDER BY 1`)
	for table := range strings.SplitSeq(tables, ", ") {
		queries = append(queries, fmt.Sprintf(`SELECT DISTINCT '%s' FROM %[1]s AS r WHERE strpos(r::text, '%s') + strpos(r::text, '%s') > 0`,
			table, text, hex.EncodeToString([]byte(text))))
	}
	return s.SQL(strings.Join(queries, " UNION ALL "))
}

func wantNoTraceOfAda(s *Shop, when string) {
	s.Helper()
	for _, text := range adasData {
		Equal(s.T, "tables with "+text+" "+when, tablesWith(s, text), "")
	}
}

func adasDeposit(reference events.Reference, amount events.Decimal) events.Deposit {
	return events.Deposit{Funds: events.Funds{Reference: reference, CustomerID: ada, Currency: "GBP", Amount: amount}}
}

func adasLastOrder() events.Order {
	order := Purchase("held", ada)
	order.Card = &events.Card{PaymentIntent: "pi_held"}
	order.Metadata = json.RawMessage(`{"name": "Lovelace"}`)
	return order
}

func TestErasedCustomerComesBackAsANewOne(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	restore := s.Dump("payment")
	s.Send(Delivery(10), adasDeposit("first", "100"))
	s.Drain()
	s.Send(Place("1", ada))
	s.Await(OrderStates, "CONFIRMED")
	s.Drain()
	pseudonym := pseudonymPattern.FindString(s.Rondo(eraseAda))

	s.Send(adasDeposit("second", "200"))
	s.Drain()
	s.Send(Place("2", ada), MoneyBack("1", "RMA", "5"))
	s.Drain()
	const accounts = `SELECT customer_id, balance, owing FROM accounts ORDER BY 1`
	apart := ada + " 12000 f, " + pseudonym + " 2500 f"
	s.Await(accounts, apart)

	// The recovery adopts what both did under one id, and then reads the erasure.
	workers["payment"].Stop()
	restore()
	s.Rondo("recover --consumer payment")
	s.Start("payment")
	s.Drain()
	s.Want(accounts, apart)
	s.Rondo("reconcile --older-than 0s")

	Contains(t, s.Rondo(eraseAda), pseudonym, "erased before")
	s.Want(accounts, pseudonym+" 14500 f")
	wantNoTraceOfAda(s, "after the second erasure")
}

func TestErasureWaitsForOpenOrdersAndGoesOnWhenInterrupted(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	payment := s.Open()
	Contains(t, s.RondoFails(1, "customer erase "+ada), "nothing is known")
	s.Rondo("pause inventory")
	s.Stripe.Authorise("pi_held", 8000, "gbp")
	s.Send(events.PlaceOrder{Order: adasLastOrder()})
	s.Await(OrderStates, "PENDING")
	Contains(t, s.RondoFails(1, eraseAda), "1 open order", "rondo order explain held")
	s.Rondo("resume inventory")
	s.Settled("CONFIRMED")

	payment.Webhook(s.Stripe.Dispute("pi_held", "warning_needs_response"), "taken")
	Contains(t, s.RondoFails(1, eraseAda), "1 open order")
	payment.Webhook(s.Stripe.Dispute("pi_held", "warning_closed"), "taken")

	s.Rondo("pause inventory")
	Contains(t, s.RondoFails(1, eraseAda+" --timeout 2s"), "not finished")
	s.Rondo("resume inventory")
	s.Rondo(eraseAda)
	s.SQL(`DELETE FROM card_cases`) // the fake makes a dispute's id from its PaymentIntent's
	wantNoTraceOfAda(s.Shop, "after the second run")

	// Only a person can now refund the card.
	s.Send(MoneyBack("held", "RMA", "5"))
	s.Await(`SELECT last_error LIKE '%at the card''s provider%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.Rondo("order resolve held --ref RMA --as settled-outside --reason refunded --wait")
	s.Settled("CONFIRMED")
	s.Want(CardNet, "8000")
	s.WantAtStripe("succeeded 8000 0")
}

func TestErasureOfMoreOrdersThanFitInAMessage(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(2000, "100000")
	s.PlaceMany(1, events.MaxErased+1, 5000)
	s.Await(StockLevel, "999 0 1001")
	Contains(t, s.Rondo("customer erase rich --execute"), "1,001 orders")
	s.Want(`SELECT starts_with(customer_id, 'erased-'), balance, owing FROM accounts`, "t 1992000 f")
	Equal(t, "tables with the id", tablesWith(s, "rich"), "")
}

func TestDeadLetterTopicExpiresIfTheShopChooses(t *testing.T) {
	s := NewShop(t)
	s.Settings.DeadLetterRetention = 720 * time.Hour
	Contains(t, s.Rondo("migrate"), "dead-letters now drops its records after 720h")
	Omits(t, s.Rondo("migrate"), "now drops")
	configs := Must(s.Admin().DescribeTopicConfigs(t.Context(), s.Topic(events.DeadLetters)))
	settings := map[string]string{}
	for _, setting := range configs[0].Configs {
		settings[setting.Key] = setting.MaybeValue()
	}
	Equal(t, "retention.ms", settings["retention.ms"], "2592000000")
}
