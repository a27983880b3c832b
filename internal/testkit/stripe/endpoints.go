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

var (
	minimums     = map[string]int64{"gbp": 30, "usd": 50, "eur": 50, "jpy": 50}
	threeDecimal = []string{"bhd", "jod", "kwd", "omr", "tnd"}

	unexpectedState = invalid(http.StatusBadRequest, "payment_intent_unexpected_state")
)

func (r request) number(field string) int64 {
	number, _ := strconv.ParseInt(r.Form.Get(field), 10, 64)
	return number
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

func (r request) allowsLink() bool {
	for field := range r.Form {
		if strings.HasPrefix(field, "payment_method_types[") && r.Form.Get(field) == "link" {
			return true
		}
	}
	return false
}

func (r request) seesCustomer() bool {
	return r.key == Key && r.Form.Get("customer") != UnknownCustomer
}

// missing answers for an object that the request's key does not see.
func (r request) missing(status int, id string) answer {
	message := "No such object: " + id
	if r.key == OtherModeKey {
		message += "; a similar object exists in test mode, but a live mode key was used to make this request."
	}
	return fail(status, problem{Type: invalidRequest, Code: "resource_missing", Message: message})
}

func tooFine(amount int64, currency string) bool {
	return slices.Contains(threeDecimal, currency) && amount%10 != 0
}

func create(r request) answer {
	customer := r.Form.Get("customer")
	i := newIntent(fmt.Sprintf("pi_%07d", len(r.intents)), r.number("amount"), r.Form.Get("currency"), Unconfirmed)
	i.Metadata = r.metadata()
	i.method = r.Form.Get("payment_method")
	switch {
	case !r.seesCustomer():
		return r.missing(http.StatusBadRequest, customer)
	case r.allowsLink() && r.withoutLink:
		return badRequest("this account has not turned Link on")
	case i.method == LinkWallet && !r.allowsLink():
		return badRequest("the PaymentIntent does not allow the type link")
	case i.Amount < max(1, minimums[i.Currency]):
		return invalid(http.StatusBadRequest, "amount_too_small")
	case tooFine(i.Amount, i.Currency):
		return badRequest("the amount must end in 0")
	}
	r.add(i)
	r.byCustomer[customer] = append(r.byCustomer[customer], i)
	return encode(http.StatusOK, i)
}

func listIntents(r request) answer {
	listed := r.oldestFirst
	if customer := r.Form.Get("customer"); customer != "" {
		if !r.seesCustomer() {
			return r.missing(http.StatusBadRequest, customer)
		}
		listed = r.byCustomer[customer]
	}
	listed = slices.DeleteFunc(slices.Clone(listed), func(i *Intent) bool { return !r.covers(i.object) })
	return page(r, listed, func(i *Intent) string { return i.ID })
}

// page lists the newest first.
func page[T *Intent | object | session](r request, oldestFirst []T, id func(T) string) answer {
	all := append([]T{}, oldestFirst...)
	slices.Reverse(all)
	last := slices.IndexFunc(all, func(item T) bool { return id(item) == r.Form.Get("starting_after") })
	all = all[last+1:]
	size := min(len(all), int(cmp.Or(r.number("limit"), 10)))
	return encode(http.StatusOK, struct {
		Data []T  `json:"data"`
		More bool `json:"has_more"`
	}{all[:size], size < len(all)})
}

// onIntent finds the PaymentIntent that a request names, by its own id or by its session's.
func onIntent(run func(request, *Intent) answer) endpoint {
	return func(r request) answer {
		id := strings.TrimPrefix(cmp.Or(r.PathValue("id"), r.Form.Get("payment_intent")), sessionPrefix)
		i := r.intents[id]
		if i == nil {
			return r.missing(http.StatusNotFound, id)
		}
		return run(r, i)
	}
}

func retrieve(_ request, i *Intent) answer { return encode(http.StatusOK, i) }

func update(r request, i *Intent) answer {
	maps.Copy(i.Metadata, r.metadata())
	return retrieve(r, i)
}

func confirm(r request, i *Intent) answer {
	if i.Status != Unconfirmed {
		return unexpectedState
	}
	if i.method == DeclinedCard {
		i.Status = Unpaid
		i.LastError = &problem{Type: "card_error", Code: "card_declined", DeclineCode: "insufficient_funds"}
		return fail(http.StatusPaymentRequired, *i.LastError)
	}
	i.Status = Succeeded
	i.Received = i.Amount
	return retrieve(r, i)
}

func capture(r request, i *Intent) answer {
	if i.Status != Held {
		return unexpectedState
	}
	i.Status = Succeeded
	i.Amount = cmp.Or(r.number("amount_to_capture"), i.Amount)
	i.Received = i.Amount
	maps.Copy(i.Metadata, r.metadata())
	return retrieve(r, i)
}

func cancel(r request, i *Intent) answer {
	switch {
	case i.Status == Succeeded || i.Status == Canceled:
		return unexpectedState
	case i.fromCheckout && i.Status != Held:
		return badRequest("Checkout made this PaymentIntent: expire its session")
	}
	i.Status = Canceled
	i.LastError = nil
	return retrieve(r, i)
}

// session is a Checkout Session. Its status follows from its PaymentIntent's.
type session struct {
	ID     string `json:"id"`
	Status string `json:"status"`
}

const sessionPrefix = "cs_"

func (i *Intent) session() session {
	s := session{ID: sessionPrefix + i.ID}
	switch i.Status {
	case Unpaid:
		s.Status = "open"
	case Canceled:
		s.Status = "expired"
	default:
		s.Status = "complete"
	}
	return s
}

func listSessions(r request, i *Intent) answer {
	var sessions []session
	if i.fromCheckout {
		sessions = append(sessions, i.session())
	}
	return page(r, sessions, func(s session) string { return s.ID })
}

func expire(_ request, i *Intent) answer {
	if i.Status != Unpaid {
		return badRequest("only an open session can be expired")
	}
	i.Status = Canceled
	return encode(http.StatusOK, i.session())
}

func refund(r request, i *Intent) answer {
	made := i.newRefund(r.number("amount"), cmp.Or(r.Refund, Succeeded))
	made.Metadata = r.metadata()
	switch {
	case i.Status != Succeeded:
		return badRequest("the PaymentIntent has no charge")
	case i.method == FrozenCard:
		return invalid(http.StatusBadRequest, "charge_disputed")
	case tooFine(made.Amount, i.Currency):
		return badRequest("the amount must end in 0")
	case made.Amount > i.Amount-i.Refunded(Succeeded, Pending):
		return invalid(http.StatusBadRequest, "charge_already_refunded")
	}
	i.refunds = append(i.refunds, made)
	return encode(http.StatusOK, made)
}
