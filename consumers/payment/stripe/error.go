package stripe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

var (
	// wrongKeyCodes blame the key or its account, and not the order.
	wrongKeyCodes = []stripe.ErrorCode{
		stripe.ErrorCodeAccountInvalid,
		stripe.ErrorCodeAPIKeyExpired,
		stripe.ErrorCodeLivemodeMismatch,
		stripe.ErrorCodePlatformAPIKeyExpired,
		stripe.ErrorCodeSecretKeyRequired,
		stripe.ErrorCodeTestmodeChargesOnly,
	}
	// passingCodes can come with the status of a refusal, though another try may fare otherwise.
	passingCodes = []stripe.ErrorCode{
		stripe.ErrorCodeLockTimeout,
		stripe.ErrorCodePaymentIntentUnexpectedState,
		stripe.ErrorCodeRateLimit,
		stripe.ErrorCodeTLSVersionUnsupported,
	}
)

// answerIn returns Stripe's answer in an error, or an empty one if Stripe gave none.
func answerIn(err error) *stripe.Error {
	answer, _ := errors.AsType[*stripe.Error](err)
	return cmp.Or(answer, &stripe.Error{})
}

func isBadRequest(err error) bool { return answerIn(err).HTTPStatusCode == http.StatusBadRequest }

func isMissing(err error) bool { return answerIn(err).Code == stripe.ErrorCodeResourceMissing }

// isInOtherMode reads the message, which is the only place where Stripe says so.
func isInOtherMode(missing error) bool {
	return strings.Contains(answerIn(missing).Msg, "a similar object exists in")
}

// isRefusal reports whether Stripe says that a write had no effect, and can have none.
// Anything else, a stored 500 included, leaves the outcome unknown.
func isRefusal(err error) bool {
	answer := answerIn(err)
	switch {
	case answer.Type == stripe.ErrorTypeIdempotency:
		return false
	case slices.Contains(wrongKeyCodes, answer.Code), slices.Contains(passingCodes, answer.Code):
		return false
	}
	return isBadRequest(err) || isMissing(err) || answer.HTTPStatusCode == http.StatusPaymentRequired
}

// mayBeAboutLink is true of a refusal that names no cause which holds for all types of payment method.
func mayBeAboutLink(err error) bool {
	return isRefusal(err) && !isMissing(err) && answerIn(err).Code != stripe.ErrorCodeAmountTooSmall
}

// isKeySpent reports whether an idempotency key can only give this error again: it is stored under the key,
// or the key was first used with other parameters, by a copy of another version.
func isKeySpent(err error) bool {
	answer := answerIn(err)
	if answer.Type == stripe.ErrorTypeIdempotency && isBadRequest(err) {
		return true
	}
	replayed := answer.LastResponse != nil && answer.LastResponse.Header.Get("Idempotent-Replayed") == "true"
	return replayed && !isRefusal(err)
}

// causeOf returns Stripe's most exact code for a refusal.
func causeOf(refusal error) events.Decline {
	answer := answerIn(refusal)
	return events.Decline(cmp.Or(string(answer.DeclineCode), string(answer.Code), string(answer.Type), "refused"))
}

// describe words Stripe's answer for an operator. Its own text holds the whole object, with the customer's details.
func describe(err error) error {
	answer := answerIn(err)
	status := answer.HTTPStatusCode
	if status == 0 {
		return err
	}
	said := fmt.Sprintf("Stripe answered %d %s: %s", status, cmp.Or(string(answer.Code), string(answer.Type)), answer.Msg)
	keyRefused := status == http.StatusUnauthorized || status == http.StatusForbidden
	switch {
	case keyRefused, isMissing(err), slices.Contains(wrongKeyCodes, answer.Code):
		said += " (check RONDO_STRIPE_KEY)"
	case status == http.StatusNotFound:
		said += " (check RONDO_STRIPE_URL)"
	}
	return errors.New(said)
}

// finalIfRefused describes a write's error, and leaves a refusal to a person.
func finalIfRefused(err error) error {
	if isRefusal(err) {
		return consumers.Permanent(describe(err))
	}
	return describe(err)
}
