package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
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
	if v.counts[rule]++; v.counts[rule] <= 3 {
		v.shown = append(v.shown, fmt.Errorf("VIOLATED %s: "+format, append([]any{rule}, args...)...))
	}
}

// table reads a key and one more column.
func table[Value any](ctx context.Context, w *world, failed *error, sql string) map[string]Value {
	found := map[string]Value{}
	var key string
	var value Value
	rows, _ := w.db.Query(ctx, sql)
	_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error {
		found[key] = value
		return nil
	})
	*failed = errors.Join(*failed, err)
	return found
}

// What an order's first copies may be, on its three events topics in turn, for each way that it can end.
var endings = map[string]*regexp.Regexp{
	"CONFIRMED":                  regexp.MustCompile(`^placed confirmed \| reserved \| captured $`),
	"CANCELLED out_of_stock":     regexp.MustCompile(`^placed cancelled \| rejected \| $`),
	"CANCELLED payment_declined": regexp.MustCompile(`^placed cancelled \| reserved released \| declined $`),
	"CANCELLED requested":        undone,
	"CANCELLED timed_out":        undone,
}

// A checkout's hold is let go even if no stock was reserved.
var unheld = regexp.MustCompile(`^placed cancelled \| rejected released \| refunded $`)

var undone = regexp.MustCompile(`^placed cancelled \| (rejected released \| |released \| |reserved released \| (captured |declined )?)refunded $`)

// judge works out what the books must say from the client's own record, and compares the tables and the topics.
func judge(ctx context.Context, w *world, c *client) error {
	v := &verdict{counts: map[string]int{}}
	topics, err := readTopics(ctx, w, v)
	orders := table[string](ctx, w, &err, `SELECT order_id, trim(status || ' ' || reason) FROM rondo_order.orders`)
	reservations := table[string](ctx, w, &err, `SELECT order_id, status FROM rondo_inventory.reservations`)
	payments := table[string](ctx, w, &err, `SELECT order_id, status FROM rondo_payment.payments`)
	levels := table[[]int64](ctx, w, &err, `SELECT sku, ARRAY[available, reserved, sold, removed] FROM rondo_inventory.stock`)
	balances := table[int64](ctx, w, &err, `SELECT customer_id, balance FROM rondo_payment.accounts`)
	debits := table[int64](ctx, w, &err, `SELECT reference, -sum(amount)::bigint FROM rondo_payment.ledger WHERE account = 'CUSTOMER' GROUP BY 1`)
	cardDebits := table[int64](ctx, w, &err, `SELECT reference, -sum(amount)::bigint FROM rondo_payment.ledger WHERE account = 'CARD' GROUP BY 1`)
	unbalanced := table[int64](ctx, w, &err, `SELECT reference, sum(amount)::bigint FROM rondo_payment.ledger GROUP BY 1 HAVING sum(amount) <> 0`)
	letters := table[string](ctx, w, &err, `SELECT key, last_error FROM rondo_order.dead_letters
		UNION SELECT key, last_error FROM rondo_inventory.dead_letters UNION SELECT key, last_error FROM rondo_payment.dead_letters
		UNION SELECT key, last_error FROM rondo_notify.dead_letters`)
	if err != nil {
		return err
	}

	sold, left, ended := map[string]int64{}, maps.Clone(c.funds), map[string]int{}
	onCards, notices := map[string]int64{}, map[string]bool{}
	for id, p := range c.accepted {
		status, story, owes := orders[id], topics.story(id), int64(0)
		ended[status]++
		ending := endings[status]
		if status == "CANCELLED out_of_stock" && p.Card.Intent != "" {
			ending = unheld
		}
		v.require(ending != nil, "none lost", "%s is %q", id, status)
		v.require(ending == nil || ending.MatchString(story), "first copies in order", "%s is %s after: %s", id, status, story)
		v.require(!p.cancelAccepted || status != "CONFIRMED", "an accepted cancel holds", "%s is confirmed", id)
		held := reservations[id] + " " + payments[id]
		if status == "CONFIRMED" {
			v.require(held == "SOLD CAPTURED", "confirmed is sold and paid", "%s is %s", id, held)
			for _, l := range p.Lines {
				sold[l.SKU] += l.Quantity
			}
			owes = p.pence
		} else {
			v.require(!strings.Contains(held, "RESERVED") && !strings.Contains(held, "SOLD") && payments[id] != "CAPTURED", "cancelled holds nothing", "%s is %s", id, held)
		}
		back, restocked := judgeReturns(v, p, status == "CONFIRMED", topics.returned[id])
		for _, l := range restocked {
			sold[l.SKU] -= l.Quantity
		}
		notices[map[bool]string{true: "order.confirmed ", false: "order.cancelled "}[status == "CONFIRMED"]+id] = true
		for _, reference := range topics.returned[id] {
			notices["order.returned "+id+" "+reference] = true
		}
		if owes -= back; p.Card != (card{}) {
			onCards[id], owes = owes, 0
			v.require(p.Card.bad && status != "CONFIRMED" || !p.Card.bad && status != "CANCELLED payment_declined", "only a bad card is declined", "%s is %s", id, status)
		} else if p.pence > 0 && strings.Contains(story, "captured") && status != "CANCELLED timed_out" {
			owes += feePence
		}
		v.require(cardDebits[id] == onCards[id], "no effect doubled", "%s (%s) is booked at %d pence to its card, not %d", id, status, cardDebits[id], onCards[id])
		v.require(debits[id] == owes, "no effect doubled", "%s (%s) cost %d pence, not %d", id, status, debits[id], owes)
		left[p.Customer] -= owes
		refunded, release := topics.made[id+" refunded"], topics.made[id+" release"]
		v.require(refunded.IsZero() || refunded.Before(release), "refund before release", "%s: refunded at %s, release asked at %s", id, refunded, release)
	}
	v.require(len(orders) == len(c.accepted), "none invented", "%d orders stored, %d accepted", len(orders), len(c.accepted))
	for sku, delivered := range c.stock {
		v.require(sold[sku] <= delivered, "nothing oversold", "%s: %d sold of %d", sku, sold[sku], delivered)
		v.require(fmt.Sprint(levels[sku]) == fmt.Sprint([]int64{delivered - sold[sku], 0, sold[sku], 0}), "stock conserved", "%s is %v; %d delivered, %d sold", sku, levels[sku], delivered, sold[sku])
	}
	for customer, pence := range left {
		v.require(pence >= 0, "nothing overdrawn", "%s has %d", customer, pence)
		v.require(balances[customer] == pence, "money conserved", "%s has %d, not %d", customer, balances[customer], pence)
	}
	v.require(len(unbalanced) == 0, "the ledger sums to zero", "%v", unbalanced)
	for key, cause := range letters {
		v.require(c.poison[key], "no dead letter but the poison", "%s: %s", key, cause)
	}
	for key := range c.poison {
		v.require(letters[key] != "" && topics.dead[key], "no message dropped", "%s is not both a row and on the dead-letter topic", key)
	}
	fmt.Printf("%d orders: %v\n%d repeated records on the topics; %d poison messages\n", len(c.accepted), ended, topics.repeats, len(c.poison))
	fmt.Printf("%d returns of %d orders\n", len(notices)-len(c.accepted), len(topics.returned))
	judgeCards(v, c, onCards)
	judgeNotices(v, w.webhook.Notices(), notices)
	if len(v.shown) > 0 {
		return errors.Join(append(v.shown, fmt.Errorf("violations: %v", v.counts))...)
	}
	return nil
}
