package stripe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// version1 is the deployment in the calls that version 1 stores, and in any call as version 1 reads it.
const version1 = ""

// sharedAccount is one Stripe account, on which each deployment has an order "A" of one customer's.
type sharedAccount struct {
	*testing.T
	*stripe.Server
	provider provider.Provider
}

func newSharedAccount(t *testing.T) sharedAccount {
	server := stripe.Start()
	t.Cleanup(server.Close)
	return sharedAccount{t, server, newAccount(&Config{StripeKey: stripe.Key, StripeURL: server.URL})}
}

func callFor(step provider.Step, deployment string, pence int64) provider.Call {
	return provider.Call{
		Charge:     events.Charge{ForOrder: events.ForOrder{OrderID: "A"}, Total: events.Money{Minor: pence, Currency: "GBP"}},
		Step:       step,
		Card:       events.Card{Customer: "cus_1", PaymentMethod: "pm_visa"},
		Deployment: deployment,
	}
}

// call makes a call as if it had just been stored.
func (a sharedAccount) call(c provider.Call) provider.Reply {
	a.Helper()
	reply, err := provider.Attempt(a.Context(), a.provider, events.New(source, c), time.Now())
	if err != nil {
		a.Fatal(err)
	}
	return reply.(provider.Reply)
}

// charge opens and collects, and returns the card with its PaymentIntent.
func (a sharedAccount) charge(deployment string, pence int64) events.Card {
	a.Helper()
	next := a.call(callFor(provider.Open, deployment, pence)).Call
	next.Step = provider.Collect
	if reply := a.call(next); !reply.Charged {
		a.Fatalf("%q was not charged: %q", deployment, reply.Decline)
	}
	return next.Card
}

// want takes each PaymentIntent's deployment and what it has kept of the card's money.
func (a sharedAccount) want(kept string) {
	a.Helper()
	var all []string
	for _, i := range a.Intents() {
		all = append(all, fmt.Sprintf("%s:%d", i.Metadata[deploymentTag], i.Amount-i.Refunded(stripe.Succeeded)))
	}
	if got := strings.Join(all, " "); got != kept {
		a.Errorf("Stripe has %s, want %s", got, kept)
	}
}

func TestDeploymentsOnOneAccountChargeAndRefundTheirOwnOrders(t *testing.T) {
	a := newSharedAccount(t)
	a.charge("north", 8000)
	a.charge("south", 8000)
	a.want("north:8000 south:8000")
	a.call(callFor(provider.Reverse, "south", 8000))
	a.want("north:8000 south:0")
}

func TestHoldPaysForOneDeploymentOnly(t *testing.T) {
	a := newSharedAccount(t)
	a.Authorise("pi_1", 8000, "gbp")
	onHold := func(step provider.Step, deployment string) provider.Reply {
		c := callFor(step, deployment, 8000)
		c.Card = events.Card{PaymentIntent: "pi_1"}
		return a.call(c)
	}
	onHold(provider.Collect, "north")
	if reply := onHold(provider.Collect, "south"); reply.Decline != events.NotAuthorised {
		t.Errorf("the second deployment got %+v", reply)
	}
	onHold(provider.Reverse, "south")
	a.want("north:8000")
}

// A restored database stores its calls anew, and a copy of either version may be the one to do so.
func TestEachVersionFindsWhatTheOtherDid(t *testing.T) {
	for name, turns := range map[string][]string{"upgrade": {version1, "north"}, "rollback": {"north", version1}} {
		t.Run(name, func(t *testing.T) {
			a := newSharedAccount(t)
			for _, deployment := range turns {
				refund := callFor(provider.Credit, deployment, 1000)
				refund.Credit.Reference = "r"
				refund.Card = a.charge(deployment, 8000)
				a.call(refund)
				a.want(turns[0] + ":7000")
				a.ForgetKeys(0)
			}
		})
	}
}

func TestVersion1sChargeOfAnotherAmountIsLeftAlone(t *testing.T) {
	a := newSharedAccount(t)
	a.charge(version1, 5000)
	a.charge("north", 8000)
	a.call(callFor(provider.Reverse, "north", 8000))
	a.want(":5000 north:0")
}

func TestCaptureGoesOnAfterVersion1SpentItsKey(t *testing.T) {
	a := newSharedAccount(t)
	a.Authorise("pi_1", 8000, "gbp")
	c := callFor(provider.Collect, "north", 8000)
	c.Card = events.Card{PaymentIntent: "pi_1"}
	asVersion1Reads := events.New(source, c)
	untagged := c
	untagged.Deployment = version1
	asVersion1Reads.Data = untagged
	a.Inject(func(action stripe.Action) stripe.Fault { return stripe.Fault{FailBefore: action == stripe.Capture} })
	if _, err := provider.Attempt(t.Context(), a.provider, asVersion1Reads, time.Now()); err == nil {
		t.Fatal("the first capture did not fail")
	}

	a.Inject(func(stripe.Action) stripe.Fault { return stripe.Fault{} })
	if reply := a.call(c); !reply.Charged {
		t.Errorf("the second capture gave %+v", reply)
	}
}

func TestCallsWithoutADeploymentKeepTheirIDs(t *testing.T) {
	for _, step := range []provider.Step{provider.Open, provider.Collect, provider.Reverse, provider.Credit} {
		want := events.DeriveID("A", "rondo.payment.card", string(step)+" ").String()
		if got := events.New(source, callFor(step, version1, 1)).ID; got != want {
			t.Errorf("%s has the id %s, want %s", step, got, want)
		}
	}
}

func TestCopyPausesWhenStripeSaysThatALimitIsPassed(t *testing.T) {
	a := newSharedAccount(t)
	a.LimitRate()
	a.Authorise("pi_1", 8000, "gbp")
	greedy := newAccount(&Config{StripeKey: stripe.Key, StripeURL: a.URL, StripeRatePercent: 100_000})
	look := func() error {
		_, err := greedy.api.V1PaymentIntents.Retrieve(t.Context(), "pi_1", nil)
		return err
	}
	var last time.Time
	for a.RateLimited() == 0 {
		last = time.Now()
		_ = look() // the last is refused
	}
	if err := look(); err != nil || time.Since(last) < rateLimitPause {
		t.Errorf("the next request came after %s: %v", time.Since(last), err)
	}
}
