package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// orderFlags are an order, as `order place` takes it.
type orderFlags struct {
	events.Order
	lines, adjustments []string
	locations, noStock []string
	includedTax        events.Decimal
	card               events.Card
}

func (a *app) orderPlace() *cobra.Command {
	var given orderFlags
	var wait bool
	run := func(ctx context.Context, t *toolbox.Tools, files []string) error {
		place, err := given.read(a, files)
		if err != nil {
			return err
		}
		if err := a.place(ctx, t, place); err != nil || !wait {
			return err
		}
		_, err = a.awaitOrder(ctx, t, place.Order)
		return err
	}
	cmd := a.command("place [FILE]", "Place one order, from flags or from a JSON file (- for standard input)", run)
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Example = "  rondo order place --id A-1001 --customer c-17 --currency GBP --line 85123A=6@2.55 --wait"
	flags := cmd.Flags()
	flags.StringVar((*string)(&given.OrderID), "id", "", "the order's id")
	flags.StringVar((*string)(&given.CustomerID), "customer", "", "the customer's id")
	flags.StringVar((*string)(&given.Currency), "currency", "", "an ISO 4217 code")
	flags.StringArrayVar(&given.lines, "line", nil, "SKU=QUANTITY@PRICE; repeat it for more lines")
	flags.StringArrayVar(&given.adjustments, "adjustment", nil,
		"KIND=AMOUNT, signed, as in shipping=4.00; add :tax, :shipping, :discount or :surcharge to say what an unusual kind is; repeatable")
	flags.StringArrayVar(&given.locations, "location", nil, "a location to prefer; repeat it for more, best first")
	flags.BoolVar(&given.OnlyLocations, "only-locations", false, "take stock from no other location")
	flags.StringVar((*string)(&given.includedTax), "included-tax", "", "the tax that the prices and the shipping already hold")
	flags.StringArrayVar(&given.noStock, "no-stock", nil, "a SKU among the lines that has no stock, such as a download; repeatable")
	flags.StringVar(&given.card.Reference, "card-reference", "", "pay through your own card provider, which knows the card by this")
	flags.StringVar(&given.card.Customer, "card-customer", "", "pay by a saved card: Stripe's id of the customer")
	flags.StringVar(&given.card.PaymentMethod, "card-payment-method", "", "and of the payment method")
	flags.StringVar(&given.card.PaymentIntent, "card-payment-intent", "",
		"or pay by a PaymentIntent that was authorised at checkout")
	flags.BoolVar(&wait, "wait", false, "return when the order has ended")
	cmd.MarkFlagsRequiredTogether("id", "customer", "currency", "line")
	return cmd
}

// read returns the valid order of the file, if there is one, or else of the flags.
func (f orderFlags) read(a *app, files []string) (events.PlaceOrder, error) {
	if len(files) == 0 {
		return f.parse()
	}
	if f.OrderID != "" || f.card != (events.Card{}) || f.adjustments != nil || f.locations != nil || f.OnlyLocations || f.noStock != nil || f.includedTax != "" {
		return events.PlaceOrder{}, admin.Usagef("give a file or flags, not both")
	}
	data, err := a.readSmall(files[0])
	if err != nil {
		return events.PlaceOrder{}, err
	}
	decoded, err := events.Decode(data, events.PlaceOrder{})
	if err != nil {
		return events.PlaceOrder{}, admin.Usagef("%w", err)
	}
	place, _ := decoded.(events.PlaceOrder)
	return place, nil
}

var linePattern = regexp.MustCompile(`^(.+)=(-?\d+)@([^@=]+)$`)

func (f orderFlags) parse() (events.PlaceOrder, error) {
	place := events.PlaceOrder{Order: f.Order}
	for _, given := range f.lines {
		parts := linePattern.FindStringSubmatch(given)
		if parts == nil {
			return place, admin.Usagef("--line %q is not SKU=QUANTITY@PRICE", given)
		}
		line := events.Line{SKU: events.SKU(parts[1]), Quantity: quantity(parts[2]), UnitPrice: events.Decimal(parts[3])}
		line.NoStock = slices.Contains(f.noStock, parts[1])
		place.Lines = append(place.Lines, line)
	}
	for _, sku := range f.noStock {
		if !slices.Contains(place.NoStock(), events.SKU(sku)) {
			return place, admin.Usagef("--no-stock %q is the SKU of no line", sku)
		}
	}
	if f.includedTax != "" {
		place.Adjustments = append(place.Adjustments, events.Adjustment{Kind: string(events.Tax), Amount: f.includedTax, Included: true})
	}
	for _, given := range f.adjustments {
		kind, amount, _ := strings.Cut(given, "=")
		amount, as, _ := strings.Cut(amount, ":")
		place.Adjustments = append(place.Adjustments, events.Adjustment{Kind: kind, Amount: events.Decimal(amount), As: events.Part(as)})
	}
	for _, given := range f.locations {
		place.Locations = append(place.Locations, events.Location(given))
	}
	if f.card != (events.Card{}) {
		place.Card = &f.card
	}
	if err := place.Validate(); err != nil {
		return place, admin.Usagef("%w", err)
	}
	return place, nil
}

// quantity reads digits. An overflow comes out as the limit, which validation refuses.
func quantity(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

func (a *app) place(ctx context.Context, t *toolbox.Tools, place events.PlaceOrder) error {
	if err := t.Books.Locations.Check(ctx, place.Locations...); err != nil {
		return err
	}
	novelty, err := t.Intake.Compare(ctx, place.Order)
	switch {
	case err != nil:
		return err
	case novelty[0] == shop.Conflicting:
		return fmt.Errorf("order %q was already placed with other content", place.OrderID)
	case novelty[0] == shop.Known:
		a.sayf("Order %s was already placed. Nothing changed.", place.OrderID)
		return nil
	}
	if err := t.Sender.Send(ctx, order.Name, place); err != nil {
		return err
	}
	a.sayf("Sent order %s for %s.", place.OrderID, place.Total())
	return nil
}

// awaitOrder says how an order ends, and reports whether it was confirmed.
func (a *app) awaitOrder(ctx context.Context, t *toolbox.Tools, entry events.Order) (confirmed bool, _ error) {
	outcomes, err := t.Intake.Await(ctx, entry)
	if err != nil {
		return false, err
	}
	if outcomes[saga.Confirmed] > 0 {
		a.note("status", order.Confirmed)
		a.sayf("Order %s is CONFIRMED.", entry.OrderID)
		if ended, _ := t.Orders.Find(ctx, entry.OrderID); len(ended.Unchecked) > 0 {
			a.note("unchecked", ended.Unchecked)
			a.sayf("It went on unchecked by %s.", text.Join(ended.Unchecked))
		}
		return true, nil
	}
	ended, err := t.Orders.Find(ctx, entry.OrderID)
	if err != nil {
		return false, err
	}
	a.note("status", ended.Status)
	a.note("reason", ended.Reason)
	a.sayf("Order %s is CANCELLED (%s).", entry.OrderID, saga.Why(ended.Reason, ended.Step, ended.Cause))
	return false, nil
}
