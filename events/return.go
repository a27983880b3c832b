package events

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// Return asks for part of a confirmed order to be taken back. A reference counts once for each order.
type Return struct {
	ForOrder
	Reference Reference `json:"reference"`
	Lines     []Item    `json:"lines,omitempty"`
	// Amount is what to refund, in the order's currency. By default it is what the lines cost.
	Amount Decimal `json:"amount,omitempty"`
	// Restock makes the lines' units available again.
	Restock bool `json:"restock,omitzero"`
	// Location is where they are restocked. By default they go back where they came from.
	Location Location `json:"location,omitempty"`
	// WithTax also refunds the tax on what comes back. With an amount, it says that the amount includes tax.
	WithTax bool `json:"with_tax,omitzero"`
	// WithShipping also refunds the shipping that is left. With an amount, it says that the amount includes that.
	WithShipping bool `json:"with_shipping,omitzero"`
}

// Validate requires lines or an amount. Whether they fit the order is for the order worker to say.
func (r Return) Validate() error {
	if err := cmp.Or(r.ForOrder.Validate(), checkName("reference", r.Reference), r.Location.checkOptional()); err != nil {
		return err
	}
	for i, line := range r.Lines {
		if err := cmp.Or(checkName("sku", line.SKU), checkQuantity(line.Quantity, 1)); err != nil {
			return &LineError{i, err}
		}
	}
	switch {
	case len(r.Lines) == 0 && (r.Amount == "" || r.Restock):
		return errors.New("a return needs lines, or an amount and no restock")
	case r.Location != "" && !r.Restock:
		return errors.New("a location needs a restock")
	case r.Amount != "" && !isUnsignedDecimal(string(r.Amount)):
		return fmt.Errorf("amount %.40q is not a decimal amount of zero or more, such as 2.55", r.Amount)
	}
	return checkSize("the return", r, len(r.Lines), MaxOrderBytes)
}

// Digest identifies a valid return's content.
// The sequence of its lines and the spelling of its amount make no difference.
func (r Return) Digest() uuid.UUID {
	whole, fraction, _ := strings.Cut(string(r.Amount), ".")
	amount := strings.TrimLeft(whole, "0") + "." + strings.TrimRight(fraction, "0")
	parts := []string{string(r.Reference), amount, fmt.Sprint(r.Amount != "", r.Restock)}
	for _, item := range Merge(r.Lines) {
		parts = append(parts, string(item.SKU), fmt.Sprint(item.Quantity))
	}
	if r.Location != "" {
		parts = append(parts, "location\n"+string(r.Location))
	}
	if r.WithTax || r.WithShipping { // so that a return without them keeps its released digest
		parts = append(parts, fmt.Sprint("with\n", r.WithTax, r.WithShipping))
	}
	return DeriveID(parts...)
}

// Identity makes other content under a used reference another message, and so a conflict.
func (r Return) Identity() string { return r.Digest().String() }

// ReturnOrder asks the order worker to accept a return.
type ReturnOrder struct {
	Return
	By string `json:"by,omitempty"`
}

// Validate requires a valid return.
func (r ReturnOrder) Validate() error {
	return cmp.Or(r.Return.Validate(), checkOptional("by", r.By, maxNameBytes))
}

// ReturnRefused says that a return does not fit its order. Its reference is used up.
type ReturnRefused struct {
	Return
	Refusal string `json:"refusal"`
}

// Credit is an accepted return, with the money that goes back for it.
type Credit struct {
	Return
	CustomerID CustomerID `json:"customer_id"`
	Refund     Money      `json:"refund,omitzero"`
	// Resolution is set if a person ended a refund that could never run.
	Resolution Resolution `json:"resolution,omitzero"`
	// Tax and Shipping are parts of the refund.
	Tax      Money `json:"tax,omitzero"`
	Shipping Money `json:"shipping,omitzero"`
	// NoStock names, sorted, the SKUs among its lines that were never reserved, and so are not restocked.
	NoStock []SKU `json:"no_stock,omitempty"`
}

// Validate requires the refund, and its parts to be in its currency.
func (c Credit) Validate() error {
	if c.Resolution != (Resolution{}) {
		if err := c.Resolution.check(); err != nil {
			return err
		}
	}
	for _, part := range []Money{c.Tax, c.Shipping} {
		if part != (Money{}) && (part.Minor < 0 || part.Currency != c.Refund.Currency) {
			return fmt.Errorf("%s cannot be the tax or shipping of a refund of %s", part, c.Refund)
		}
	}
	return cmp.Or(c.Return.Validate(), c.Refund.check("refund"))
}

// Held returns the money and the units that come back.
func (c Credit) Held() (Money, int64) { return c.Refund, units(Without(c.Lines, c.NoStock)) }

// RefundReturn asks payment to refund a return, to the balance or the card that paid.
type RefundReturn struct{ Credit }

// Identity makes a person's decision another message.
func (r RefundReturn) Identity() string { return fmt.Sprint(r.Digest(), r.Resolution) }

// ReturnRefunded says that payment has done so.
type ReturnRefunded struct{ Credit }

// OrderReturned says that a return is refunded, and final. Inventory restocks on it.
type OrderReturned struct{ Credit }

func (ReturnOrder) Kind() Kind    { return Kind{"rondo.order.return", OrderCommands} }
func (ReturnRefused) Kind() Kind  { return Kind{"rondo.order.return_refused", OrderEvents} }
func (RefundReturn) Kind() Kind   { return Kind{"rondo.payment.return", PaymentCommands} }
func (ReturnRefunded) Kind() Kind { return Kind{"rondo.payment.returned", PaymentEvents} }
func (OrderReturned) Kind() Kind  { return Kind{"rondo.order.returned", OrderEvents} }
