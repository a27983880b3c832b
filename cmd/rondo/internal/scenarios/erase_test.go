package scenarios

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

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
func (s *shop) tablesWith(text string) string {
	var queries []string
	tables := s.sql(`SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname LIKE 'rondo%' ORDER BY 1`)
	for table := range strings.SplitSeq(tables, ", ") {
		queries = append(queries, fmt.Sprintf(`SELECT DISTINCT '%s' FROM %[1]s AS r WHERE strpos(r::text, '%s') + strpos(r::text, '%s') > 0`,
			table, text, hex.EncodeToString([]byte(text))))
	}
	return s.sql(strings.Join(queries, " UNION ALL "))
}

func (s *shop) wantNoTraceOfAda(when string) {
	s.Helper()
	for _, text := range adasData {
		equal(s.T, "tables with "+text+" "+when, s.tablesWith(text), "")
	}
}

func adasDeposit(reference events.Reference, amount events.Decimal) events.Deposit {
	return events.Deposit{Funds: events.Funds{Reference: reference, CustomerID: ada, Currency: "GBP", Amount: amount}}
}

func adasLastOrder() events.Order {
	order := purchase("held", ada)
	order.Card = &events.Card{PaymentIntent: "pi_held"}
	order.Metadata = json.RawMessage(`{"name": "Lovelace"}`)
	return order
}

func TestErasedCustomerComesBackAsANewOne(t *testing.T) {
	s := newShop(t)
	workers := s.start()
	restore := s.dump("payment")
	s.send(delivery(10), adasDeposit("first", "100"))
	s.drain()
	s.send(place("1", ada))
	s.await(orderStates, "CONFIRMED")
	s.drain()
	pseudonym := pseudonymPattern.FindString(s.rondo(eraseAda))

	s.send(adasDeposit("second", "200"))
	s.drain()
	s.send(place("2", ada), moneyBack("1", "RMA", "5"))
	s.drain()
	const accounts = `SELECT customer_id, balance, owing FROM accounts ORDER BY 1`
	apart := ada + " 12000 f, " + pseudonym + " 2500 f"
	s.await(accounts, apart)

	// The recovery adopts what both did under one id, and then reads the erasure.
	workers["payment"].stop()
	restore()
	s.rondo("recover --consumer payment")
	s.start("payment")
	s.drain()
	s.want(accounts, apart)
	s.rondo("reconcile --older-than 0s")

	contains(t, s.rondo(eraseAda), pseudonym, "erased before")
	s.want(accounts, pseudonym+" 14500 f")
	s.wantNoTraceOfAda("after the second erasure")
}

func TestErasureWaitsForOpenOrdersAndGoesOnWhenInterrupted(t *testing.T) {
	s := newTill(t, withWebhooks)
	payment := s.open()
	contains(t, s.rondoFails(1, "customer erase "+ada), "nothing is known")
	s.rondo("pause inventory")
	s.stripe.Authorise("pi_held", 8000, "gbp")
	s.send(events.PlaceOrder{Order: adasLastOrder()})
	s.await(orderStates, "PENDING")
	contains(t, s.rondoFails(1, eraseAda), "1 open order", "rondo order explain held")
	s.rondo("resume inventory")
	s.settled("CONFIRMED")

	payment.webhook(s.stripe.Dispute("pi_held", "warning_needs_response"), "taken")
	contains(t, s.rondoFails(1, eraseAda), "1 open order")
	payment.webhook(s.stripe.Dispute("pi_held", "warning_closed"), "taken")

	s.rondo("pause inventory")
	contains(t, s.rondoFails(1, eraseAda+" --timeout 2s"), "not finished")
	s.rondo("resume inventory")
	s.rondo(eraseAda)
	s.sql(`DELETE FROM card_cases`) // the fake makes a dispute's id from its PaymentIntent's
	s.wantNoTraceOfAda("after the second run")

	// Only a person can now refund the card.
	s.send(moneyBack("held", "RMA", "5"))
	s.await(`SELECT last_error LIKE '%at the card''s provider%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.rondo("order resolve held --ref RMA --as settled-outside --reason refunded --wait")
	s.settled("CONFIRMED")
	s.want(cardNet, "8000")
	s.wantAtStripe("succeeded 8000 0")
}

func TestErasureOfMoreOrdersThanFitInAMessage(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(2000, "100000")
	s.placeMany(1, events.MaxErased+1, 5000)
	s.await(stockLevel, "999 0 1001")
	contains(t, s.rondo("customer erase rich --execute"), "1,001 orders")
	s.want(`SELECT starts_with(customer_id, 'erased-'), balance, owing FROM accounts`, "t 1992000 f")
	equal(t, "tables with the id", s.tablesWith("rich"), "")
}

func TestDeadLetterTopicExpiresIfTheShopChooses(t *testing.T) {
	s := newShop(t)
	s.settings.DeadLetterRetention = 720 * time.Hour
	contains(t, s.rondo("migrate"), "dead-letters now drops its records after 720h")
	omits(t, s.rondo("migrate"), "now drops")
	configs := must(s.admin().DescribeTopicConfigs(t.Context(), s.topic(events.DeadLetters)))
	settings := map[string]string{}
	for _, setting := range configs[0].Configs {
		settings[setting.Key] = setting.MaybeValue()
	}
	equal(t, "retention.ms", settings["retention.ms"], "2592000000")
}
