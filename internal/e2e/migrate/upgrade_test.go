//go:build release

package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// upgradeUnderLoad follows the manual's upgrade while customers order, cancel and return.
func upgradeUnderLoad(s *shop, released string) {
	then, now := s.version(released), s.version(today())
	then.rondo("migrate")
	old := then.startAll()
	then.supply()

	c := startCustomers(s, old[0])
	c.awaitMore(50)
	now.rondo("migrate")
	for _, w := range old {
		s.awaitFence(w)
	}
	fresh := now.startAll()
	c.use(fresh[0])
	for _, w := range old { // while they are in their groups, they may hold partitions
		w.End(syscall.SIGTERM)
	}
	for _, w := range fresh {
		s.awaitWork(w)
	}
	c.awaitMore(300)

	s.awaitFence(then.start("payment")) // as after a rollback
	purchases := c.stop()
	now.drain()
	s.checkBooks(purchases)
	now.rondo("status")
	now.rondo("reconcile")
}

// awaitFence waits until a released worker says that it cannot run on the migrated schema.
func (s *shop) awaitFence(worker *testkit.Process) {
	s.Helper()
	s.until(worker.Path+" to stop at the fence", func() error {
		if answer, _ := send(s.Context(), worker, "GET /readyz", ""); !strings.Contains(answer.body, "too old") {
			return fmt.Errorf("it says %q", answer.body)
		}
		return nil
	})
}

var appliedCounter = regexp.MustCompile(`(?m)^rondo_messages_total\{.*outcome="applied".*$`)

// awaitWork waits until a worker applies one more message.
func (s *shop) awaitWork(worker *testkit.Process) {
	s.Helper()
	check(s.T, worker.Ready(s.Context()))
	applied := func() []string { return appliedCounter.FindAllString(s.send(worker, "GET /metrics", "").body, -1) }
	before := applied()
	s.until(worker.Path+" to apply a message", func() error {
		if slices.Equal(applied(), before) {
			return errors.New("it applied none")
		}
		return nil
	})
}

// purchase is a customer's own record of an order of two mugs at GBP 5. Its number decides what is done with it.
type purchase struct {
	number int64
	// status is what the API gave as its outcome.
	status string
}

func (p purchase) id() string     { return fmt.Sprint("o-", p.number) }
func (p purchase) byCard() bool   { return p.number%7 == 0 }
func (p purchase) declined() bool { return p.number%5 == 0 && !p.byCard() }
func (p purchase) cancels() bool  { return p.number%11 == 0 }
func (p purchase) returns() bool  { return p.number%3 == 0 && p.status == "CONFIRMED" }

func (p purchase) order() string {
	payer := `"customer_id": "rich"`
	if p.declined() {
		payer = `"customer_id": "poor"`
	} else if p.byCard() {
		payer = `"customer_id": "guest", "card": {"customer": "cus_` + p.id() + `", "payment_method": "pm_visa"}`
	}
	const mugs = `[{"sku": "mug", "quantity": 2, "unit_price": "5"}]`
	return fmt.Sprintf(`{"order_id": %q, %s, "currency": "GBP", "lines": %s}`, p.id(), payer, mugs)
}

// customers each make one purchase after another.
type customers struct {
	*shop
	shopping errgroup.Group
	closing  atomic.Bool
	numbers  atomic.Int64

	mu       sync.Mutex
	apis     []*testkit.Process
	requests int
	finished []purchase
}

func startCustomers(s *shop, api *testkit.Process) *customers {
	c := &customers{shop: s, apis: []*testkit.Process{api}}
	for range 16 {
		c.shopping.Go(func() error {
			for !c.closing.Load() {
				if err := c.buy(s.Context(), purchase{number: c.numbers.Add(1)}); err != nil {
					c.closing.Store(true)
					return err
				}
			}
			return nil
		})
	}
	return c
}

// use sends later requests to these order workers in turn, as a load balancer would.
func (c *customers) use(apis ...*testkit.Process) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.apis = apis
}

func (c *customers) nextAPI() *testkit.Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests++
	return c.apis[c.requests%len(c.apis)]
}

func (c *customers) buy(ctx context.Context, p purchase) error {
	path := "/v1/orders/" + p.id()
	if _, err := c.insist(ctx, "POST /v1/orders", p.order(), http.StatusAccepted); err != nil {
		return err
	}
	if p.cancels() {
		if _, err := c.insist(ctx, "POST "+path+"/cancel", "", http.StatusAccepted, http.StatusConflict); err != nil {
			return err
		}
	}
	for p.status != "CONFIRMED" && p.status != "CANCELLED" {
		var err error
		if p.status, err = c.insist(ctx, "GET "+path+"?wait=2s", "", http.StatusOK); err != nil {
			return err
		}
	}
	if p.returns() {
		const oneMug = `{"reference": "R", "lines": [{"sku": "mug", "quantity": 1}], "restock": true}`
		if _, err := c.insist(ctx, "POST "+path+"/returns", oneMug, http.StatusAccepted); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finished = append(c.finished, p)
	return nil
}

// insist repeats a request until it gets a definite answer, and returns the status of the order in it.
func (c *customers) insist(ctx context.Context, route, body string, expected ...int) (status string, err error) {
	var answer response
	err = testkit.Until(ctx, time.Minute, route, func() (bool, error) {
		answer, err = send(ctx, c.nextAPI(), route, body)
		return err == nil && answer.status != http.StatusServiceUnavailable, nil
	})
	if err != nil {
		return "", err
	}
	if !slices.Contains(expected, answer.status) {
		return "", fmt.Errorf("%s: %d %s", route, answer.status, answer.body)
	}
	if answer.status == http.StatusConflict {
		return "", nil
	}
	var order struct{ Status string }
	err = json.Unmarshal([]byte(answer.body), &order)
	return order.Status, err
}

// awaitMore waits until the customers have gone on to so many more purchases.
func (c *customers) awaitMore(count int64) {
	c.Helper()
	target := c.numbers.Load() + count
	c.until("more purchases", func() error {
		if c.closing.Load() {
			check(c.T, c.shopping.Wait())
		}
		if begun := c.numbers.Load(); begun < target {
			return fmt.Errorf("%d of %d", begun, target)
		}
		return nil
	})
}

func (c *customers) stop() []purchase {
	c.Helper()
	c.closing.Store(true)
	c.await(`SELECT order_id FROM rondo_order.orders WHERE status NOT IN ('CONFIRMED', 'CANCELLED')`, "")
	check(c.T, c.shopping.Wait())
	return c.finished
}

// checkBooks works out from the customers' own records what the tables, Stripe and the webhook must have.
func (s *shop) checkBooks(purchases []purchase) {
	var mugsSold, fromBalance, fromCards int64
	var notices []string
	for _, p := range purchases {
		confirmed := p.status == "CONFIRMED"
		if p.declined() && confirmed || !p.declined() && !p.cancels() && !confirmed {
			s.Errorf("%s is %s", p.id(), p.status)
		}
		if !confirmed {
			notices = append(notices, "order.cancelled "+p.id())
			continue
		}
		notices = append(notices, "order.confirmed "+p.id())
		kept := int64(2)
		if p.returns() {
			notices = append(notices, "order.returned "+p.id()+" R")
			kept = 1
		}
		mugsSold += kept
		if p.byCard() {
			fromCards += 500 * kept
		} else {
			fromBalance += 500 * kept
		}
	}
	s.Logf("%d orders", len(purchases))

	s.want(`SELECT count(*) FROM rondo_order.orders`, fmt.Sprint(len(purchases)))
	s.want(`SELECT available, reserved, sold FROM rondo_inventory.stock`, fmt.Sprint(1_000_000-mugsSold, 0, mugsSold))
	s.want(`SELECT balance FROM rondo_payment.accounts WHERE customer_id = 'rich'`, fmt.Sprint(100_000_000-fromBalance))
	var atStripe int64
	for _, intent := range s.stripe.Intents() {
		if intent.Status == stripe.Succeeded {
			atStripe += intent.Amount - intent.Refunded(stripe.Succeeded)
		}
	}
	if atStripe != fromCards {
		s.Errorf("Stripe kept %d pence, want %d", atStripe, fromCards)
	}
	if diff := cmp.Diff(sortedSet(notices), s.notices()); diff != "" {
		s.Errorf("notices (-due +taken):\n%s", diff)
	}
}
