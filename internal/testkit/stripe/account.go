package stripe

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Payment methods and customers that do not simply pay.
const (
	DeclinedCard    = "pm_declined"
	FrozenCard      = "pm_frozen" // pays, but takes no refund until Unfreeze
	LinkWallet      = "pm_link"   // pays only a PaymentIntent that allows the type link
	UnknownCustomer = "cus_unknown"
)

// Status is a PaymentIntent's or a refund's.
type Status string

// The statuses.
const (
	Unconfirmed Status = "requires_confirmation"
	Unpaid      Status = "requires_payment_method"
	Held        Status = "requires_capture"
	Succeeded   Status = "succeeded"
	Canceled    Status = "canceled"
	Pending     Status = "pending"
	Failed      Status = "failed"
)

// object is a refund or a dispute, and what a PaymentIntent has in common with one.
type object struct {
	Object   string            `json:"object"`
	ID       string            `json:"id"`
	Created  int64             `json:"created"`
	Intent   string            `json:"payment_intent,omitempty"`
	Currency string            `json:"currency"`
	Amount   int64             `json:"amount"`
	Status   Status            `json:"status"`
	Metadata map[string]string `json:"metadata"`
	// Movements are a dispute's.
	Movements []movement `json:"balance_transactions,omitempty"`
}

type movement struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"`
}

// Intent is a PaymentIntent.
type Intent struct {
	object
	Received  int64    `json:"amount_received"`
	LastError *problem `json:"last_payment_error"`

	method       string
	fromCheckout bool
	refunds      []object
	disputes     []object
}

// Refunded sums the refunds that have one of some statuses.
func (i Intent) Refunded(statuses ...Status) (sum int64) {
	for _, r := range i.refunds {
		if slices.Contains(statuses, r.Status) {
			sum += r.Amount
		}
	}
	return sum
}

// account is what one key sees.
type account struct {
	intents     map[string]*Intent
	oldestFirst []*Intent
	byCustomer  map[string][]*Intent
	withoutLink bool
}

func newAccount() *account {
	return &account{intents: map[string]*Intent{}, byCustomer: map[string][]*Intent{}}
}

func (a *account) add(i *Intent) {
	a.intents[i.ID] = i
	a.oldestFirst = append(a.oldestFirst, i)
}

func newIntent(id string, amount int64, currency string, status Status) *Intent {
	return &Intent{object: object{
		Object: "payment_intent", ID: id, Created: time.Now().Unix(), Currency: currency, Amount: amount, Status: status,
		Metadata: map[string]string{},
	}}
}

// Authorise puts a hold on a card, as a checkout does.
func (s *Server) Authorise(id string, amount int64, currency string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shop.add(newIntent(id, amount, currency, Held))
}

// Charge takes money at once, as a checkout does unless it is told to capture later.
func (s *Server) Charge(id string, amount int64, currency string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := newIntent(id, amount, currency, Succeeded)
	i.Received = amount
	s.shop.add(i)
}

// OpenCheckout makes the PaymentIntent of a Checkout Session that its customer has not paid.
func (s *Server) OpenCheckout(id string, amount int64, currency string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := newIntent(id, amount, currency, Unpaid)
	i.fromCheckout = true
	s.shop.add(i)
}

// PayCheckout has the customer complete that session, which puts a hold on their card.
func (s *Server) PayCheckout(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.shop.intents[id]; i.Status == Unpaid {
		i.Status = Held
	}
}

// DisableLink makes the account one that has not turned Link on.
func (s *Server) DisableLink() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shop.withoutLink = true
}

// Intents returns a copy of each PaymentIntent, by id.
func (s *Server) Intents() (all []Intent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, original := range s.shop.intents {
		i := *original
		i.Metadata = maps.Clone(i.Metadata)
		i.refunds = slices.Clone(i.refunds)
		all = append(all, i)
	}
	slices.SortFunc(all, func(a, b Intent) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// SettleRefunds gives each pending refund its final status.
func (s *Server) SettleRefunds(as Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range s.shop.intents {
		for n := range i.refunds {
			if i.refunds[n].Status == Pending {
				i.refunds[n].Status = as
			}
		}
	}
}

// Unfreeze lets each FrozenCard that has paid take refunds.
func (s *Server) Unfreeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range s.shop.intents {
		if i.method == FrozenCard {
			i.method = ""
		}
	}
}
