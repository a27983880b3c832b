package events

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// Card pays for an order. For Stripe it holds either a customer and their saved payment method,
// or a PaymentIntent that was authorised at checkout. For the shop's own provider it holds a reference.
type Card struct {
	Customer      string `json:"customer,omitempty"`
	PaymentMethod string `json:"payment_method,omitempty"`
	PaymentIntent string `json:"payment_intent,omitempty"`
	Reference     string `json:"reference,omitempty"`
}

var (
	stripeID = regexp.MustCompile(`^[A-Za-z][\w-]{0,254}$`)
	intentID = regexp.MustCompile(`^pi_[A-Za-z0-9]{1,250}$`) // without the _secret_ part of a client secret
)

// Authorised reports whether money may be held on the card before Rondo sees the order.
func (c *Card) Authorised() bool { return c != nil && (c.PaymentIntent != "" || c.Reference != "") }

// check never quotes a value, which might be a card number sent by mistake.
func (c *Card) check() error {
	if c == nil {
		return nil
	}
	if c.Reference != "" && *c == (Card{Reference: c.Reference}) {
		return checkCardReference(c.Reference)
	}
	saved := stripeID.MatchString(c.Customer) && stripeID.MatchString(c.PaymentMethod) && c.PaymentIntent == ""
	authorised := c.Customer == "" && c.PaymentMethod == "" && intentID.MatchString(c.PaymentIntent)
	if !saved && !authorised || c.Reference != "" {
		return errors.New("card must hold Stripe's ids: either customer and payment_method, or payment_intent alone; or your own provider's reference alone")
	}
	return nil
}

var cardNumber = regexp.MustCompile(`^[2-6]\d{12,18}$`)

func checkCardReference(reference string) error {
	if checkName("", reference) != nil {
		return fmt.Errorf("the card's reference must be a line of text of up to %d bytes", maxNameBytes)
	}
	if digits := strings.NewReplacer(" ", "", "-", "").Replace(reference); cardNumber.MatchString(digits) && passesLuhn(digits) {
		return errors.New("the card's reference looks like a card number, which must never be stored; if it is an id, put a letter before it")
	}
	return nil
}

func passesLuhn(digits string) bool {
	sum := 0
	for i, digit := range []byte(digits) {
		n := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

// CardUnit returns the smallest amount that a card is sure to move, in minor units.
// Cards know nothing finer than a hundredth, and no part of an ariary.
func (c Currency) CardUnit() int64 {
	cardDigits := 2
	if c == "MGA" {
		cardDigits = 0
	}
	digits, _ := c.Digits()
	return int64(math.Pow10(max(0, digits-cardDigits)))
}
