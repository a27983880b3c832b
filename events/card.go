package events

import (
	"errors"
	"math"
	"regexp"
)

// Card pays for an order through Stripe. It holds Stripe's ids: either a customer and
// their saved payment method, or a PaymentIntent that was authorised at checkout.
type Card struct {
	Customer      string `json:"customer,omitempty"`
	PaymentMethod string `json:"payment_method,omitempty"`
	PaymentIntent string `json:"payment_intent,omitempty"`
}

var (
	stripeID = regexp.MustCompile(`^[A-Za-z][\w-]{0,254}$`)
	intentID = regexp.MustCompile(`^pi_[A-Za-z0-9]{1,250}$`) // without the _secret_ part of a client secret
)

// Authorised reports whether money is held on the card before Rondo sees the order.
func (c *Card) Authorised() bool { return c != nil && c.PaymentIntent != "" }

// check never quotes a value, which might be a card number sent by mistake.
func (c *Card) check() error {
	if c == nil {
		return nil
	}
	saved := stripeID.MatchString(c.Customer) && stripeID.MatchString(c.PaymentMethod) && c.PaymentIntent == ""
	authorised := c.Customer == "" && c.PaymentMethod == "" && intentID.MatchString(c.PaymentIntent)
	if !saved && !authorised {
		return errors.New("card must hold Stripe's ids: either customer and payment_method, or payment_intent alone")
	}
	return nil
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
