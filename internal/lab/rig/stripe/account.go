package stripe

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Payment methods that do not simply pay.
const (
	DeclinedCard = "pm_declined"
	FrozenCard   = "pm_frozen" // pays, but takes no refund until Thaw
)

// Status is a PaymentIntent's or a refund's.
type Status string

// The statuses.
const (
	Unconfirmed Status = "requires_confirmation"
	Declined    Status = "requires_payment_method"
	Held        Status = "requires_capture"
	Succeeded   Status = "succeeded"
	Canceled    Status = "canceled"
	Pending     Status = "pending"
	Failed      Status = "failed"
)

var minimums = map[string]int64{"gbp": 30, "usd": 50, "eur": 50, "jpy": 50}

type object struct {
	ID       string            `json:"id"`
	Amount   int64             `json:"amount"`
	Status   Status            `json:"status"`
	Metadata map[string]string `json:"metadata"`
}

// Intent is a PaymentIntent.
type Intent struct {
	object
	Currency  string   `json:"currency"`
	LastError *problem `json:"last_payment_error"`

	method  string
	refunds []object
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

// Authorise puts a hold on a card, as a checkout does.
func (s *Server) Authorise(id string, amount int64, currency string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intents[id] = &Intent{object: object{id, amount, Held, map[string]string{}}, Currency: currency}
}

// Intents returns a copy of each PaymentIntent, by id.
func (s *Server) Intents() (all []Intent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(s.intents)) {
		i := *s.intents[id]
		i.Metadata, i.refunds = maps.Clone(i.Metadata), slices.Clone(i.refunds)
		all = append(all, i)
	}
	return all
}

// SettleRefunds gives each pending refund its final status.
func (s *Server) SettleRefunds(as Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range s.intents {
		for n := range i.refunds {
			if i.refunds[n].Status == Pending {
				i.refunds[n].Status = as
			}
		}
	}
}

// Thaw lets each FrozenCard that has paid take refunds.
func (s *Server) Thaw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, i := range s.intents {
		if i.method == FrozenCard {
			i.method = ""
		}
	}
}

func (r request) amount(field string) int64 {
	amount, _ := strconv.ParseInt(r.Form.Get(field), 10, 64)
	return amount
}

func (r request) metadata() map[string]string {
	found := map[string]string{}
	for field := range r.Form {
		if name, ok := strings.CutPrefix(field, "metadata["); ok {
			found[strings.TrimSuffix(name, "]")] = r.Form.Get(field)
		}
	}
	return found
}

func (s *Server) create(r request) answer {
	i := &Intent{object: object{fmt.Sprintf("pi_%07d", len(s.intents)), r.amount("amount"), Unconfirmed, r.metadata()}, Currency: r.Form.Get("currency"), method: r.Form.Get("payment_method")}
	if i.Amount < max(1, minimums[i.Currency]) {
		return invalid(http.StatusBadRequest, "amount_too_small")
	}
	customer := r.Form.Get("customer")
	s.intents[i.ID], s.byCustomer[customer] = i, append(s.byCustomer[customer], i)
	return encode(http.StatusOK, i)
}

func (s *Server) listIntents(r request) answer {
	return page(r, s.byCustomer[r.Form.Get("customer")], func(i *Intent) string { return i.ID })
}

// page lists the newest first.
func page[T *Intent | object](r request, oldestFirst []T, id func(T) string) answer {
	all := append([]T{}, oldestFirst...)
	slices.Reverse(all)
	all = all[1+slices.IndexFunc(all, func(item T) bool { return id(item) == r.Form.Get("starting_after") }):]
	size := min(len(all), int(cmp.Or(r.amount("limit"), 10)))
	return encode(http.StatusOK, struct {
		Data []T  `json:"data"`
		More bool `json:"has_more"`
	}{all[:size], size < len(all)})
}

func (s *Server) onIntent(run func(request, *Intent) answer) func(request) answer {
	return func(r request) answer {
		if i := s.intents[cmp.Or(r.PathValue("id"), r.Form.Get("payment_intent"))]; i != nil {
			return run(r, i)
		}
		return invalid(http.StatusNotFound, "resource_missing")
	}
}

var unexpectedState = invalid(http.StatusBadRequest, "payment_intent_unexpected_state")

func retrieve(_ request, i *Intent) answer { return encode(http.StatusOK, i) }

func confirm(r request, i *Intent) answer {
	if i.Status != Unconfirmed {
		return unexpectedState
	}
	if i.method == DeclinedCard {
		i.Status, i.LastError = Declined, &problem{"card_error", "card_declined", "insufficient_funds"}
		return fail(http.StatusPaymentRequired, *i.LastError)
	}
	i.Status = Succeeded
	return retrieve(r, i)
}

func capture(r request, i *Intent) answer {
	if i.Status != Held {
		return unexpectedState
	}
	i.Status, i.Amount = Succeeded, cmp.Or(r.amount("amount_to_capture"), i.Amount)
	maps.Copy(i.Metadata, r.metadata())
	return retrieve(r, i)
}

func cancel(r request, i *Intent) answer {
	if i.Status == Succeeded || i.Status == Canceled {
		return unexpectedState
	}
	i.Status, i.LastError = Canceled, nil
	return retrieve(r, i)
}

func listRefunds(r request, i *Intent) answer {
	return page(r, i.refunds, func(refund object) string { return refund.ID })
}

func refund(r request, i *Intent) answer {
	made := object{fmt.Sprintf("re_%s_%d", i.ID, len(i.refunds)), r.amount("amount"), cmp.Or(r.Refund, Succeeded), r.metadata()}
	switch {
	case i.Status != Succeeded:
		return invalid(http.StatusBadRequest, "")
	case i.method == FrozenCard:
		return invalid(http.StatusBadRequest, "charge_disputed")
	case made.Amount > i.Amount-i.Refunded(Succeeded, Pending):
		return invalid(http.StatusBadRequest, "charge_already_refunded")
	}
	i.refunds = append(i.refunds, made)
	return encode(http.StatusOK, made)
}
