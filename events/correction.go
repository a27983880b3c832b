package events

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Correction says who changed a figure, and why. Its reference counts once for
// each account, or SKU and location, and cannot also be that of a delivery or a deposit.
type Correction struct {
	Reference Reference `json:"reference"`
	Reason    string    `json:"reason"`
	By        string    `json:"by,omitempty"`
}

func (c Correction) check() error {
	err := cmp.Or(checkName("reference", c.Reference), checkText("reason", c.Reason, maxNoteBytes))
	if err == nil && c.By != "" {
		return checkName("by", c.By)
	}
	return err
}

// AdjustStock asks inventory to change a SKU's available units by Quantity, which is signed.
type AdjustStock struct {
	Correction
	SKU      SKU   `json:"sku"`
	Quantity int64 `json:"quantity"`
	// Count makes Quantity the units on the shelf, which are those available and those reserved.
	Count    bool     `json:"count,omitzero"`
	Location Location `json:"location,omitempty"`
	// CountedAt is when a count was taken. What has come or gone since is applied on top of it. By default it is now.
	CountedAt time.Time `json:"counted_at,omitzero"`
}

// Key is the SKU.
func (a AdjustStock) Key() string { return string(a.SKU) }

// Identity makes another figure under a used reference another message, and so a conflict.
func (a AdjustStock) Identity() string {
	return fmt.Sprintln(a.Reference, a.Quantity, a.Count) + a.Location.identity()
}

// Validate refuses a negative count, and a change of nothing.
func (a AdjustStock) Validate() error {
	least := int64(-MaxQuantity)
	if a.Count {
		least = 0
	} else if !a.CountedAt.IsZero() {
		return errors.New("counted_at is only for a count")
	} else if a.Quantity == 0 {
		return errors.New("quantity is missing, or zero")
	}
	return cmp.Or(checkName("sku", a.SKU), checkQuantity(a.Quantity, least), a.check(), a.Location.checkOptional())
}

// StockAdjusted says by how much the available units changed. With a refusal, that is zero.
type StockAdjusted struct {
	AdjustStock
	Change  int64  `json:"change"`
	Refusal string `json:"refusal,omitempty"`
}

// AdjustBalance asks payment to change the balance of an account by Amount, which is signed.
type AdjustBalance struct {
	Correction
	CustomerID CustomerID `json:"customer_id"`
	Currency   Currency   `json:"currency"`
	Amount     Decimal    `json:"amount"`
}

// Key is the customer id.
func (a AdjustBalance) Key() string { return string(a.CustomerID) }

// Money returns the amount of a valid adjustment.
func (a AdjustBalance) Money() Money { return Money{a.Currency.minor(a.Amount), a.Currency} }

// Identity makes another amount under a used reference another message, and so a conflict.
func (a AdjustBalance) Identity() string { return fmt.Sprintln(a.Reference, a.Money()) }

// Validate refuses a change of nothing.
func (a AdjustBalance) Validate() error {
	minor, err := a.Currency.Parse(a.Amount)
	if err == nil && minor == 0 {
		err = errors.New("amount is zero")
	}
	return cmp.Or(checkName("customer_id", a.CustomerID), err, a.check())
}

// BalanceAdjusted says that the balance changed, or with a refusal that it did not.
type BalanceAdjusted struct {
	AdjustBalance
	Refusal string `json:"refusal,omitempty"`
}

func (AdjustStock) Kind() Kind     { return Kind{"rondo.inventory.adjust", InventoryCommands} }
func (StockAdjusted) Kind() Kind   { return Kind{"rondo.inventory.adjusted", InventoryEvents} }
func (AdjustBalance) Kind() Kind   { return Kind{"rondo.payment.adjust", PaymentCommands} }
func (BalanceAdjusted) Kind() Kind { return Kind{"rondo.payment.adjusted", PaymentEvents} }
