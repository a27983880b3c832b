package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// verdict collects violations, and keeps the first few of each rule.
type verdict struct {
	counts map[string]int
	shown  []error
}

func (v *verdict) require(holds bool, rule, format string, args ...any) {
	if holds {
		return
	}
	v.counts[rule]++
	if v.counts[rule] <= 3 {
		v.shown = append(v.shown, fmt.Errorf("VIOLATED %s: %s", rule, fmt.Sprintf(format, args...)))
	}
}

func (v *verdict) err() error {
	if len(v.shown) == 0 {
		return nil
	}
	return errors.Join(append(v.shown, fmt.Errorf("violations: %v", v.counts))...)
}

// What an order's first copies may be, on its three events topics in turn, for each way that it can end.
var endings = map[string]*regexp.Regexp{
	"CONFIRMED":                  regexp.MustCompile(`^placed confirmed \| reserved \| captured $`),
	"CANCELLED out_of_stock":     regexp.MustCompile(`^placed cancelled \| rejected \| $`),
	"CANCELLED payment_declined": regexp.MustCompile(`^placed cancelled \| reserved released \| declined $`),
	"CANCELLED refused":          regexp.MustCompile(`^placed cancelled \| reserved released \| refunded $`),
	"CANCELLED requested":        undone,
	"CANCELLED timed_out":        undone,
}

// A checkout's hold is let go even if no stock was reserved.
var unheld = regexp.MustCompile(`^placed cancelled \| rejected released \| refunded $`)

var undone = regexp.MustCompile(`^placed cancelled \| ` +
	`(rejected released \| |released \| |reserved released \| (captured |declined )?)refunded $`)

// audit works out from the client's own record what the books must say, and compares the tables and the topics.
type audit struct {
	*verdict
	books
	topics *topics

	// What the orders that were judged so far come to.
	sold    map[string]int64 // units by SKU
	left    map[string]int64 // pence by customer
	onCards map[string]int64 // pence by order
	notices map[string]bool
}

func judge(ctx context.Context, w *world, c *client) error {
	v := &verdict{counts: map[string]int{}}
	written, err := readTopics(ctx, w, v)
	if err != nil {
		return fmt.Errorf("reading the topics: %w", err)
	}
	stored, err := readBooks(ctx, w)
	if err != nil {
		return fmt.Errorf("reading the tables: %w", err)
	}
	a := &audit{
		verdict: v, books: stored, topics: written,
		sold: map[string]int64{}, left: maps.Clone(c.funds), onCards: map[string]int64{}, notices: map[string]bool{},
	}
	ended := map[string]int{}
	for id, p := range c.accepted {
		ended[a.orders[id]]++
		a.judgeStory(p)
		a.judgeDecision(p)
		a.judgeCost(p, a.judgeGoods(p))
		a.expectNotices(id)
	}
	v.require(len(a.orders) == len(c.accepted), "none invented",
		"%d orders stored, %d accepted", len(a.orders), len(c.accepted))
	a.judgeStock(c.stock)
	a.judgeLocations(c.stock, c.transfers)
	a.judgeMoney()
	a.judgeLetters(c.poison)

	fmt.Printf("%d orders: %v\n", len(c.accepted), ended)
	fmt.Printf("%d repeated records on the topics; %d poison messages\n", written.repeats, len(c.poison))
	fmt.Printf("%d returns of %d orders\n", len(a.notices)-len(c.accepted), len(written.returned))
	judgeCards(v, c, a.onCards)
	judgeNotices(v, w.webhook.Notices(), a.notices)
	if !w.noRoute {
		a.judgeStep(w.step.Records())
	}
	return errors.Join(judgeOwn(ctx, v, w), v.err())
}

func (a *audit) confirmed(id string) bool { return a.orders[id] == "CONFIRMED" }

// judgeStory requires an order to have ended, by the messages that lead to that end.
func (a *audit) judgeStory(p *purchase) {
	status, story := a.orders[p.ID], a.topics.story(p.ID)
	ending := endings[status]
	if status == "CANCELLED out_of_stock" && p.Card.Intent+p.Card.Reference != "" { // such a card may hold money already
		ending = unheld
	}
	a.require(ending != nil, "none lost", "%s is %q", p.ID, status)
	a.require(ending == nil || ending.MatchString(story), "first copies in order",
		"%s is %s after: %s", p.ID, status, story)
	a.require(!p.cancelAccepted || !a.confirmed(p.ID), "an accepted cancel holds", "%s is confirmed", p.ID)
	refunded, release := a.topics.made[p.ID+" refunded"], a.topics.made[p.ID+" release"]
	a.require(refunded.IsZero() || refunded.Before(release), "refund before release",
		"%s: refunded at %s, release asked at %s", p.ID, refunded, release)
}

// judgeGoods counts the units that the customer kept, and returns their price in pence.
func (a *audit) judgeGoods(p *purchase) (price int64) {
	reservation, payment := a.reservations[p.ID], a.payments[p.ID]
	if a.confirmed(p.ID) {
		a.require(reservation == "SOLD" && payment == "CAPTURED", "confirmed is sold and paid",
			"%s is %s %s", p.ID, reservation, payment)
		for _, l := range p.Lines {
			a.sold[l.SKU] += l.Quantity
		}
		price = p.pence
	} else {
		holds := reservation == "RESERVED" || reservation == "SOLD" || payment == "CAPTURED"
		a.require(!holds, "cancelled holds nothing", "%s is %s %s", p.ID, reservation, payment)
	}
	refunded, restocked := judgeReturns(a.verdict, p, a.confirmed(p.ID), a.topics.returned[p.ID])
	for _, l := range restocked {
		a.sold[l.SKU] -= l.Quantity
	}
	return price - refunded
}

// judgeCost requires the ledger to have the price, and any fee, once and against whatever paid.
func (a *audit) judgeCost(p *purchase, price int64) {
	status := a.orders[p.ID]
	var fromCard, fromBalance int64
	if p.byCard() {
		fromCard = price
		a.onCards[p.ID] = price
		wronglyPaid := p.Card.bad && a.confirmed(p.ID)
		wronglyDeclined := !p.Card.bad && status == "CANCELLED payment_declined"
		a.require(!wronglyPaid && !wronglyDeclined, "only a bad card is declined", "%s is %s", p.ID, status)
	} else {
		fromBalance = price
		charged := p.pence > 0 && strings.Contains(a.topics.story(p.ID), "captured")
		if charged && status != "CANCELLED timed_out" { // only a timeout gives the fee back
			fromBalance += feePence
		}
	}
	a.left[p.Customer] -= fromBalance
	a.require(a.cardDebits[p.ID] == fromCard, "no effect doubled",
		"%s (%s) is booked at %d pence to its card, not %d", p.ID, status, a.cardDebits[p.ID], fromCard)
	a.require(a.debits[p.ID] == fromBalance, "no effect doubled",
		"%s (%s) cost %d pence, not %d", p.ID, status, a.debits[p.ID], fromBalance)
}

func (a *audit) expectNotices(id string) {
	if a.confirmed(id) {
		a.notices["order.confirmed "+id] = true
	} else {
		a.notices["order.cancelled "+id] = true
	}
	for _, reference := range a.topics.returned[id] {
		a.notices["order.returned "+id+" "+reference] = true
	}
}

func (a *audit) judgeStock(deliveries map[string]int64) {
	for sku, delivered := range deliveries {
		sold := a.sold[sku]
		a.require(sold <= delivered, "nothing oversold", "%s: %d sold of %d", sku, sold, delivered)
		a.require(slices.Equal(a.levels[sku], []int64{delivered - sold, 0, sold, 0}), "stock conserved",
			"%s is %v; %d delivered, %d sold", sku, a.levels[sku], delivered, sold)
	}
}

func (a *audit) judgeMoney() {
	for customer, pence := range a.left {
		a.require(pence >= 0, "nothing overdrawn", "%s has %d", customer, pence)
		balance := a.balances[customer]
		a.require(balance == pence, "money conserved", "%s has %d, not %d", customer, balance, pence)
	}
	a.require(len(a.unbalanced) == 0, "the ledger sums to zero", "%v", a.unbalanced)
}

func (a *audit) judgeLetters(poison map[string]bool) {
	for key, cause := range a.letters {
		a.require(poison[key] || failedRefund.MatchString(cause) || lostRecords.MatchString(cause), "no dead letter but those that the faults call for", "%s: %s", key, cause)
	}
	for key := range poison {
		a.require(a.letters[key] != "" && a.topics.dead[key], "no message dropped",
			"%s is not both a row and on the dead-letter topic", key)
	}
}
