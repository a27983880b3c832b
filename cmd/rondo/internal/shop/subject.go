package shop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
)

// Subject is what a message's key names.
type Subject string

// The subjects. Nothing is known of the key of a user's own message, or of a record that could not be read.
const (
	AboutOrder    Subject = "order"
	AboutSKU      Subject = "SKU"
	AboutLocation Subject = "location"
	AboutCustomer Subject = "customer"
	AboutKey      Subject = "key"
)

var (
	stockMessages = []events.Payload{
		events.ReceiveStock{}, events.StockReceived{}, events.AdjustStock{}, events.StockAdjusted{},
		events.TransferStock{}, events.StockTransferred{},
	}
	locationMessages = []events.Payload{events.SetLocation{}, events.LocationSet{}}
	accountMessages  = []events.Payload{
		events.Deposit{}, events.Deposited{}, events.AdjustBalance{}, events.BalanceAdjusted{},
	}
	shopsTypes = []string{"rondo.order.", "rondo.inventory.", "rondo.payment.", "rondo.step.", "rondo.notify."}
)

// SubjectOf returns what messages of a type are about.
func SubjectOf(t events.Type) Subject {
	switch {
	case IsAmong(t, stockMessages):
		return AboutSKU
	case IsAmong(t, locationMessages):
		return AboutLocation
	case IsAmong(t, accountMessages):
		return AboutCustomer
	case slices.ContainsFunc(shopsTypes, func(prefix string) bool { return strings.HasPrefix(string(t), prefix) }):
		return AboutOrder
	}
	return AboutKey
}

// Label returns the subject as a heading.
func (s Subject) Label() string { return strings.ToUpper(string(s[:1])) + string(s[1:]) }

func IsAmong(t events.Type, all []events.Payload) bool {
	return slices.ContainsFunc(all, func(like events.Payload) bool { return like.Kind().Type == t })
}

func CountUnits(items []events.Item) (n int64) {
	for _, item := range items {
		n += item.Quantity
	}
	return n
}

func Resolved(r events.Resolution) string { return fmt.Sprintf("%s by %s: %s", r.As, r.By, r.Note) }

// LimitGrace is how long a step may take to announce that its limit has ended.
const LimitGrace = 5 * time.Second
