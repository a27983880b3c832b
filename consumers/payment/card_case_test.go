package payment

import (
	"errors"
	"maps"
	"testing"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/consumers/payment/stripe"
	"github.com/rondo/rondo/events"
)

// caseWorld is one paid order, with its cases and what they have booked.
type caseWorld struct {
	State
	accounts map[Account]int64
	said     []events.Payload
}

var disputedOrder = events.ForOrder{OrderID: "a"}

func newCaseWorld() *caseWorld {
	p := Payment{Status: Captured, Total: pounds(8000), Card: events.Card{PaymentIntent: "pi_a"}}
	return &caseWorld{State: State{Payment: p, cases: map[events.CaseID]Case{}}, accounts: map[Account]int64{}}
}

func pounds(minor int64) events.Money { return events.Money{Minor: minor, Currency: "GBP"} }

func newsOf(kind events.CaseKind, status events.CaseStatus) provider.News {
	c := events.CardCase{ForOrder: disputedOrder, ID: "x", What: kind, Status: status, Amount: pounds(500)}
	return provider.News{CardCase: c, Intent: "pi_a"}
}

func (w *caseWorld) take(decide func(State, events.Payload) (Change, error), m events.Payload) error {
	change, err := decide(w.State, m)
	if err != nil || change.cardCase.ID == "" {
		return err
	}
	w.cases[change.cardCase.ID] = change.cardCase
	w.said = append(w.said, change.Out)
	for _, entry := range change.Entries {
		w.accounts[entry.Account] += entry.Amount
	}
	maps.DeleteFunc(w.accounts, func(_ Account, sum int64) bool { return sum == 0 })
	return nil
}

// deliveries returns every sequence of n statuses from a list, repeats included.
func deliveries(statuses []events.CaseStatus, n int) (all [][]events.CaseStatus) {
	if n == 0 {
		return [][]events.CaseStatus{nil}
	}
	for _, rest := range deliveries(statuses, n-1) {
		for _, status := range statuses {
			all = append(all, append([]events.CaseStatus{status}, rest...))
		}
	}
	return all
}

func TestCasesEndAlikeInAnyOrder(t *testing.T) {
	for _, c := range []struct {
		kind    events.CaseKind
		history []events.CaseStatus
		want    map[Account]int64
		open    bool
	}{
		{events.OutsideRefund, []events.CaseStatus{"pending", "succeeded"}, map[Account]int64{Card: 500, OutsideRefunds: -500}, true},
		{events.OutsideRefund, []events.CaseStatus{"pending", "succeeded", "failed"}, nil, true},
		{events.Dispute, []events.CaseStatus{"warning_needs_response", "warning_closed"}, nil, false},
		{events.Dispute, []events.CaseStatus{"needs_response", "under_review"}, map[Account]int64{Card: 500, Disputes: -500}, false},
		{events.Dispute, []events.CaseStatus{"warning_needs_response", "needs_response", "lost"}, map[Account]int64{Card: 500, Disputes: -500}, true},
		{events.Dispute, []events.CaseStatus{"needs_response", "under_review", "lost", "won"}, nil, false},
	} {
		last := c.history[len(c.history)-1]
		for _, sequence := range deliveries(c.history, 4) {
			for at := range sequence {
				w := newCaseWorld()
				for i, status := range sequence {
					if i == at {
						status = last
					}
					if err := w.take(Decide, newsOf(c.kind, status)); err != nil && !errors.Is(err, events.ErrRepeat) {
						t.Fatal(err)
					}
				}
				if got := w.cases["x"]; got.Status != last || got.NeedsPerson() != c.open || !maps.Equal(w.accounts, c.want) {
					t.Fatalf("%v with %s at %d gives %+v and %v", sequence, last, at, got, w.accounts)
				}
			}
		}
	}
}

func TestACaseOpensAgainWhenItsMoneyMovesAfterItWasClosed(t *testing.T) {
	closing := func(status events.CaseStatus) events.Payload {
		by := events.Resolution{As: events.SettledOutside, By: "ann", Note: "gone"}
		return events.CloseCase{CaseEnd: events.CaseEnd{ForOrder: disputedOrder, ID: "x", Status: status, Resolution: by}}
	}
	w := newCaseWorld()
	for _, step := range []struct {
		message events.Payload
		err     error
		want    map[Account]int64
		open    bool
	}{
		{newsOf(events.Dispute, "lost"), nil, map[Account]int64{Card: 500, Disputes: -500}, true},
		{closing("lost"), nil, map[Account]int64{Card: 500, "SETTLED_OUTSIDE": -500}, false},
		{newsOf(events.Dispute, "won"), nil, map[Account]int64{Disputes: 500, "SETTLED_OUTSIDE": -500}, true},
		{closing("lost"), events.ErrRepeat, map[Account]int64{Disputes: 500, "SETTLED_OUTSIDE": -500}, true},
		{closing("won"), nil, nil, false},
	} {
		err := w.take(Decide, step.message)
		if !errors.Is(err, step.err) || !maps.Equal(w.accounts, step.want) || w.cases["x"].NeedsPerson() != step.open {
			t.Fatalf("%+v gives %v, %v and %+v", step.message, err, w.accounts, w.cases["x"])
		}
	}
	restored := newCaseWorld()
	for _, announced := range append(w.said, w.said...) {
		if err := restored.take(adopt, announced); err != nil && !errors.Is(err, events.ErrRepeat) {
			t.Fatal(err)
		}
	}
	if !maps.Equal(restored.cases, w.cases) || len(restored.accounts) > 0 {
		t.Errorf("a recovery gives %+v and %v", restored.cases, restored.accounts)
	}
}

func TestARefundThatFailsBeforeItsReplyIsStoredIsNotBooked(t *testing.T) {
	w := newCaseWorld()
	w.Payment.Returns = map[events.Reference]Refund{"r": {Amount: 500}}
	call := provider.Call{Charge: events.Charge{ForOrder: disputedOrder}, Step: provider.Credit}
	call.Credit.Reference = "r"
	news := newsOf(events.FailedRefund, "failed")
	news.Call = events.New(Name, call).ID
	if err := w.take(Decide, news); err != nil || len(w.accounts) > 0 {
		t.Fatal(err, w.accounts)
	}
	if change, err := Decide(w.State, provider.Reply{Call: call, Refund: "x"}); err == nil {
		t.Errorf("it is booked as %v", change.Entries)
	}
}

func TestARedrivenReturnWaitsForAnOpenCase(t *testing.T) {
	w := newCaseWorld()
	call := provider.Call{Charge: events.Charge{ForOrder: disputedOrder}, Step: provider.Credit}
	if _, err := Decide(w.State, call); err != nil || !dependsOnCases(call) {
		t.Fatal(err)
	}
	if err := w.take(Decide, newsOf(events.OutsideRefund, "succeeded")); err != nil {
		t.Fatal(err)
	}
	if _, err := Decide(w.State, call); err == nil || errors.Is(err, events.ErrRepeat) {
		t.Errorf("the redrive gives %v", err)
	}
}

func TestACaseOfAChargeThatWasNeverBookedMovesNothing(t *testing.T) {
	for status, intent := range map[Status]string{Void: "pi_a", Declined: "pi_a", Captured: "pi_second"} {
		w := newCaseWorld()
		w.Payment.Status = status
		news := newsOf(events.OutsideRefund, "succeeded")
		news.Intent, news.Deployment, news.Receiver = intent, "live", "live"
		if err := w.take(Decide, news); err != nil || len(w.accounts) > 0 || !w.cases["x"].NeedsPerson() {
			t.Errorf("%s: %v, %v, %+v", status, err, w.accounts, w.cases["x"])
		}
	}
}

func FuzzWebhookEvents(f *testing.F) {
	f.Add(`{"object":"dispute","id":"dp_1","payment_intent":"pi_a","status":"lost","amount":5,"currency":"isk"}`)
	f.Add(`{"object":"refund","id":"re_1","payment_intent":"pi_a","status":"failed","metadata":{"rondo_refund":"x"}}`)
	f.Fuzz(func(t *testing.T, object string) {
		news, err := stripe.NewsIn(sdk.Event{Type: "refund.updated", Data: &sdk.EventData{Raw: []byte(object)}})
		news.ForOrder = disputedOrder
		if err != nil || news.Validate() != nil {
			return
		}
		if change, err := Decide(newCaseWorld().State, news); err == nil {
			if _, err := events.New(Name, change.Out).Encode(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
