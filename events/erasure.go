package events

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
)

// What stands in the place of something that was erased.
const (
	// ErasedText replaces free text, and the ids of a saved card.
	ErasedText = "erased"
	// ErasedIntent replaces a PaymentIntent's id.
	ErasedIntent = "pi_erased"
)

// MaxErased bounds the orders of one erasure, and its references. A customer with more takes several.
const MaxErased = 1000

// Erasure says what to take from a customer's id and put under a pseudonym.
// It lists all that it covers, so its effect is the same whenever it is read, and however often.
type Erasure struct {
	CustomerID CustomerID `json:"customer_id"`
	// Pseudonym is "erased-" and 32 hexadecimal digits.
	Pseudonym CustomerID `json:"pseudonym"`
	Orders    []OrderID  `json:"order_ids,omitempty"`
	// References are those of the customer's deposits and corrections.
	References []Reference `json:"references,omitempty"`
	At         time.Time   `json:"at"`
}

// Key is the pseudonym, which unlike the id may be logged and stored.
func (e Erasure) Key() string { return string(e.Pseudonym) }

// Identity makes each run, and each part of it, another message.
func (e Erasure) Identity() string {
	return fmt.Sprintf("%d %q %q", e.At.UnixMicro(), e.Orders, e.References)
}

// Erases tells the runtime that a payload carries an erasure.
func (e Erasure) Erases() Erasure { return e }

// Validate requires an id, a pseudonym and a time.
func (e Erasure) Validate() error {
	switch {
	case !e.Pseudonym.IsPseudonym():
		return errors.New(`pseudonym is not "erased-" and 32 hexadecimal digits`)
	case e.CustomerID.IsPseudonym():
		return errors.New("customer_id is a pseudonym already")
	case e.At.IsZero():
		return errors.New("at is missing")
	case len(e.Orders) > MaxErased || len(e.References) > MaxErased:
		return fmt.Errorf("an erasure has at most %d order_ids, and as many references", MaxErased)
	}
	err := checkName("customer_id", e.CustomerID)
	for _, id := range e.Orders {
		err = cmp.Or(err, checkName("one of order_ids", id))
	}
	for _, reference := range e.References {
		err = cmp.Or(err, checkName("one of references", reference))
	}
	return err
}

// EraseCustomer asks the order worker to erase a customer, and to tell all others.
type EraseCustomer struct{ Erasure }

// EraseAccounts asks payment to put a customer's money under their pseudonym.
type EraseAccounts struct{ Erasure }

// CustomerErased tells every consumer to replace a customer's id, and to drop what else it knows of them.
type CustomerErased struct{ Erasure }

func (EraseCustomer) Kind() Kind  { return Kind{"rondo.order.erase", OrderCommands} }
func (EraseAccounts) Kind() Kind  { return Kind{"rondo.payment.erase", PaymentCommands} }
func (CustomerErased) Kind() Kind { return Kind{"rondo.order.customer_erased", OrderEvents} }

var pseudonymPattern = regexp.MustCompile(`^erased-[0-9a-f]{32}$`)

// IsPseudonym reports whether the id stands for an erased customer.
func (id CustomerID) IsPseudonym() bool {
	return len(id) == len("erased-")+32 && pseudonymPattern.MatchString(string(id))
}

// IsErased reports whether the card's ids were erased, so that its provider would not know them.
func (c Card) IsErased() bool {
	return c.PaymentIntent == ErasedIntent || c.PaymentMethod == ErasedText || c.Reference == ErasedText
}

// ErasedDigest is the digest of an erased customer's order. It covers only what is left of one that is also archived.
func ErasedDigest(order OrderID, pseudonym CustomerID, total Money) uuid.UUID {
	return DeriveID(string(order), string(pseudonym), string(total.Currency), strconv.FormatInt(total.Minor, 10))
}

// shortestMention is the length from which an id is looked for within other text. A shorter one would be found everywhere.
const shortestMention = 4

// Pattern returns a regular expression for PostgreSQL that finds the id in text, where no letter or digit adjoins it.
// An id of under four bytes is found only as the whole text.
func (id CustomerID) Pattern() string {
	if len(id) < shortestMention {
		return "^" + regexp.QuoteMeta(string(id)) + "$"
	}
	return `(?<![A-Za-z0-9])` + regexp.QuoteMeta(string(id)) + `(?![A-Za-z0-9])`
}

// Rename replaces the id in some text, wherever [CustomerID.Pattern] would find it.
func (e Erasure) Rename(text string) string {
	id := string(e.CustomerID)
	if len(id) < shortestMention {
		if text == id && id != "" {
			return string(e.Pseudonym)
		}
		return text
	}
	var renamed strings.Builder
	for at := 0; at < len(text); {
		end := at + len(id)
		if strings.HasPrefix(text[at:], id) && !isAlphanumeric(text, at-1) && !isAlphanumeric(text, end) {
			renamed.WriteString(string(e.Pseudonym))
			at = end
		} else {
			renamed.WriteByte(text[at])
			at++
		}
	}
	return renamed.String()
}

func isAlphanumeric(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
