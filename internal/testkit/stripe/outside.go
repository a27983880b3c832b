package stripe

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// WebhookSecret signs the fake's events.
const WebhookSecret = "whsec_fake"

// Event is the body of a webhook, about a refund or a dispute as it stood then.
type Event []byte

// Signature returns the header Stripe-Signature, as of some time.
func (e Event) Signature(secret string, at time.Time) string {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", at.Unix(), []byte(e))
	return fmt.Sprintf("t=%d,v1=%x", at.Unix(), mac.Sum(nil))
}

func eventOf(kind string, about object) Event {
	body, _ := json.Marshal(map[string]any{
		"id": "evt_" + rand.Text(), "object": "event", "api_version": "2024-06-20", "type": kind,
		"data": map[string]object{"object": about},
	})
	return body
}

// child returns a new refund or dispute of the PaymentIntent.
func (i *Intent) child(kind, id string, amount int64, status Status) object {
	return object{
		Object: kind, ID: id, Intent: i.ID, Amount: amount, Currency: i.Currency, Status: status, Created: time.Now().Unix(),
	}
}

func (i *Intent) newRefund(amount int64, status Status) object {
	return i.child("refund", fmt.Sprintf("re_%s_%d", i.ID, len(i.refunds)), amount, status)
}

// RefundInDashboard refunds part of a payment, as a person would.
func (s *Server) RefundInDashboard(intent string, amount int64) Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.shop.intents[intent]
	made := i.newRefund(amount, Succeeded)
	i.refunds = append(i.refunds, made)
	return eventOf("refund.created", made)
}

// UpdateRefund gives a payment's nth refund, counted from 0, a status.
func (s *Server) UpdateRefund(intent string, n int, status Status) Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	refund := &s.shop.intents[intent].refunds[n]
	refund.Status = status
	return eventOf("refund.updated", *refund)
}

// Dispute has a whole payment disputed, or gives its dispute another status.
func (s *Server) Dispute(intent string, status Status) Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.shop.intents[intent]
	i.disputes = []object{i.child("dispute", "dp_"+intent, i.Amount, status)}
	return eventOf("charge.dispute.updated", i.disputes[0])
}

// MoveDisputed gives a dispute a status, and one more balance transaction: a negative amount leaves the account.
func (s *Server) MoveDisputed(intent string, status Status, amount int64) Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.shop.intents[intent]
	if i.disputes == nil {
		i.disputes = []object{i.child("dispute", "dp_"+intent, i.Amount, status)}
	}
	d := &i.disputes[0]
	d.Status, d.Movements = status, append(d.Movements, movement{amount, i.Currency})
	return eventOf("charge.dispute.updated", *d)
}

// Tamper changes a PaymentIntent behind its owner's back.
func (s *Server) Tamper(intent string, change func(*Intent)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.shop.intents[intent])
}

func (r request) covers(o object) bool {
	before := r.number("created[lt]")
	return o.Created >= r.number("created[gte]") && (before == 0 || o.Created < before)
}

// listChildren lists the refunds or the disputes of one PaymentIntent, or of all.
func listChildren(of func(*Intent) []object) endpoint {
	list := func(r request, intents ...*Intent) answer {
		var all []object
		for _, i := range intents {
			all = append(all, of(i)...)
		}
		all = slices.DeleteFunc(all, func(o object) bool { return !r.covers(o) })
		return page(r, all, func(o object) string { return o.ID })
	}
	return func(r request) answer {
		if !r.Form.Has("payment_intent") {
			return list(r, r.oldestFirst...)
		}
		return onIntent(func(r request, i *Intent) answer { return list(r, i) })(r)
	}
}

var (
	listRefunds  = listChildren(func(i *Intent) []object { return i.refunds })
	listDisputes = listChildren(func(i *Intent) []object { return i.disputes })
)
