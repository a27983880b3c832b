package cli

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

var linePattern = regexp.MustCompile(`^(.+)=(-?\d+)@([^@=]+)$`)

func (a *app) orderPlace() *cobra.Command {
	var place events.PlaceOrder
	var lines, adjustments []string
	var card events.Card
	var wait bool
	cmd := a.command("place [FILE]", "Place one order, from flags or from a JSON file (- for standard input)", cobra.MaximumNArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		for _, line := range lines {
			parts := linePattern.FindStringSubmatch(line)
			if parts == nil {
				return ops.Usagef("--line %q is not SKU=QUANTITY@PRICE", line)
			}
			quantity, _ := strconv.ParseInt(parts[2], 10, 64) // an overflow comes out as the limit, and is refused
			place.Lines = append(place.Lines, events.Line{SKU: events.SKU(parts[1]), Quantity: quantity, UnitPrice: events.Decimal(parts[3])})
		}
		for _, adjustment := range adjustments {
			kind, amount, _ := strings.Cut(adjustment, "=")
			place.Adjustments = append(place.Adjustments, events.Adjustment{Kind: kind, Amount: events.Decimal(amount)})
		}
		if card != (events.Card{}) {
			place.Card = &card
		}
		invalid := place.Validate()
		if len(args) == 1 {
			if place.OrderID != "" || place.Card != nil || adjustments != nil {
				return ops.Usagef("give a file or flags, not both")
			}
			data, err := a.readSmall(args[0])
			if err != nil {
				return err
			}
			var decoded events.Payload
			decoded, invalid = events.Decode(data, events.PlaceOrder{})
			place, _ = decoded.(events.PlaceOrder)
		}
		if invalid != nil {
			return ops.Usagef("%w", invalid)
		}
		switch novelty, err := o.CompareOrders(ctx, []events.Order{place.Order}); {
		case err != nil:
			return err
		case novelty[0] == ops.Conflicting:
			return fmt.Errorf("order %q was already placed with other content", place.OrderID)
		case novelty[0] == ops.Known:
			a.sayf("Order %s was already placed. Nothing changed.", place.OrderID)
		default:
			if err := o.Send(ctx, place); err != nil {
				return err
			}
			a.sayf("Sent order %s for %s.", place.OrderID, place.Total())
		}
		_, err := a.awaitOrder(ctx, o, place.Order, wait)
		return err
	})
	cmd.Example = "  rondo order place --id A-1001 --customer c-17 --currency GBP --line 85123A=6@2.55 --wait"
	cmd.Flags().StringVar((*string)(&place.OrderID), "id", "", "the order's id")
	cmd.Flags().StringVar((*string)(&place.CustomerID), "customer", "", "the customer's id")
	cmd.Flags().StringVar((*string)(&place.Currency), "currency", "", "an ISO 4217 code")
	cmd.Flags().StringArrayVar(&lines, "line", nil, "SKU=QUANTITY@PRICE; repeat it for more lines")
	cmd.Flags().StringArrayVar(&adjustments, "adjustment", nil, "KIND=AMOUNT, signed, as in shipping=4.00; repeat it for more")
	cmd.Flags().StringVar(&card.Customer, "card-customer", "", "pay by a saved card: Stripe's id of the customer")
	cmd.Flags().StringVar(&card.PaymentMethod, "card-payment-method", "", "and of the payment method")
	cmd.Flags().StringVar(&card.PaymentIntent, "card-payment-intent", "", "or pay by a PaymentIntent that was authorised at checkout")
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the order has ended")
	cmd.MarkFlagsRequiredTogether("id", "customer", "currency", "line")
	return cmd
}

func (a *app) awaitOrder(ctx context.Context, o *ops.Ops, entry events.Order, wait bool) (ops.Outcomes, error) {
	if !wait {
		return nil, nil
	}
	outcomes, err := o.AwaitOrders(ctx, []events.Order{entry})
	for outcome := range outcomes {
		if outcome == ops.Confirmed {
			a.sayf("Order %s is CONFIRMED.", entry.OrderID)
		} else if err == nil {
			a.sayf("Order %s is CANCELLED (%s).", entry.OrderID, outcome)
		}
	}
	return outcomes, err
}

func (a *app) orderCancel() *cobra.Command {
	var wait, early bool
	cmd := a.command("cancel ID", "Cancel an order that is not yet confirmed", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		id := events.OrderID(args[0])
		was, err := o.Cancel(ctx, id, early)
		if err != nil {
			return err
		}
		if was.Status == "" || was.Status == order.Pending {
			a.sayf("Asked to cancel order %s.", id)
		} else {
			a.sayf("Order %s is already %s. Nothing changed.", id, was.Status)
		}
		outcomes, err := a.awaitOrder(ctx, o, events.Order{OrderID: id}, wait)
		if outcomes[ops.Confirmed] > 0 {
			return fmt.Errorf("order %q was confirmed before the cancel reached it", id)
		}
		return err
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the order has ended")
	cmd.Flags().BoolVar(&early, "early", false, "cancel an order that has yet to arrive, so that it does nothing when it does")
	return cmd
}

func (a *app) orderList() *cobra.Command {
	var f format
	var filter ops.OrderFilter
	cmd := a.command("list", "List orders, newest first", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		return columns[ops.Order]{"ORDER ID\tSTATUS\tREASON\tCUSTOMER ID\tTOTAL\tRETURNED\tCURRENCY\tPLACED AT", func(r ops.Order) []string {
			return []string{string(r.OrderID), string(r.Status), string(r.Reason), string(r.CustomerID), string(r.Total), string(r.Returned), string(r.Currency), text.Stamp(r.PlacedAt)}
		}}.stream(a, f, func(visit func(ops.Order) error) error { return o.Orders(ctx, filter, f.fetch(), visit) })
	})
	cmd.Flags().Var(oneOf(&filter.Status, order.Pending, order.Confirmed, order.Cancelling, order.Cancelled, order.ManualPending), "status", "only this state")
	cmd.Flags().Var(oneOf(&filter.Reason, events.OutOfStock, events.Declined, events.Requested, events.TimedOut), "reason", "only this reason for cancelling")
	cmd.Flags().StringVar((*string)(&filter.Customer), "customer", "", "only this customer's")
	return f.flags(cmd, 100)
}

func (a *app) orderExplain() *cobra.Command {
	var asJSON bool
	cmd := a.command("explain ID", "Show an order's timeline, what it waits for, and what would move it", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		story, err := o.Explain(ctx, events.OrderID(args[0]))
		if err != nil {
			return err
		}
		if asJSON {
			return writeJSON(a.Out, story)
		}
		if len(story.Timeline) > 0 {
			err = columns[ops.Step]{"TIME (UTC)\tTOOK\tSERVICE\tCAUSE\tWHAT HAPPENED", func(s ops.Step) []string {
				return []string{s.At.Format("2006-01-02 15:04:05.000"), seconds(s.Seconds).Round(time.Millisecond).String(), s.Service, string(s.Cause), s.What}
			}}.print(a, format{}, story.Timeline, nil)
		}
		for _, unseen := range story.Unseen {
			a.sayf("Could not see %s", text.Safe(unseen, 400))
		}
		a.sayf("\n%s", story.Sentence)
		return err
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (a *app) orderRetry() *cobra.Command {
	return a.command("retry ID", "Try an order's parked messages and failed calls now, without waiting out their backoff", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		parked, err := o.RetryNow(ctx, args[0])
		if parked > 0 || err == nil {
			a.sayf("Made %s due.", text.Count(parked, "waiting message"))
		}
		return err
	})
}

func (a *app) orderResolve() *cobra.Command {
	var as, reason, ref string
	var wait bool
	cmd := a.command("resolve ID", "End a compensation, or a return's refund, that can never run", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		settlement := map[string]events.Settlement{"settled-outside": events.SettledOutside, "written-off": events.WrittenOff}[as]
		step, err := o.Resolve(ctx, events.OrderID(args[0]), events.Reference(ref), settlement, reason, wait)
		if step != "" {
			a.sayf("The %s of order %s goes into the books as %s, by %s.", step, args[0], settlement, o.Actor)
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nThe money does not return to the balance, nor the stock to what is available: the books show it under your decision. The order then goes on to its next step."
	cmd.Flags().Var(oneOf(&as, "settled-outside", "written-off"), "as", "whether it was put right outside Rondo, or is a loss")
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	cmd.Flags().StringVar(&ref, "ref", "", "the return whose refund is stuck")
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the order has moved on")
	return required(cmd, "as", "reason")
}

func required(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
	return cmd
}
