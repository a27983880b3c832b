package saga

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// Returns takes back parts of confirmed orders.
type Returns struct {
	Tools   *general.Tools
	Stories Stories
}

// Send sends a return that fits its order as it stands, and reports whether it was new.
// One that is refused here does not use up its reference.
func (rs Returns) Send(ctx context.Context, r events.Return) (fresh bool, _ error) {
	if err := r.Validate(); err != nil {
		return false, admin.Usagef("%w", err)
	}
	if err := (shop.Locations{Tools: rs.Tools}).Check(ctx, r.Location); err != nil {
		return false, err
	}
	f := rs.Stories.gather(ctx, rs.Tools.Describe(ctx, order.Name), r.OrderID)
	if err := f.trail.Of(order.Name).Err; err != nil {
		return false, err
	}
	command := events.ReturnOrder{Return: r, By: rs.Tools.Actor}
	next, out, err := order.Decide(f.order.State, command, time.Time{})
	if err != nil {
		return false, err
	}
	if err := refusal(next.Return(r.Reference)); err != nil || out == nil {
		return false, err
	}
	return true, rs.Tools.Sender.Send(ctx, order.Name, command)
}

// Including returns a clause that names the tax and shipping in a refund. It is empty if there are none.
func Including(c events.Credit) string {
	var parts []string
	if c.Tax.Minor > 0 {
		parts = append(parts, c.Tax.String()+" of tax")
	}
	if c.Shipping.Minor > 0 {
		parts = append(parts, c.Shipping.String()+" of shipping")
	}
	if parts == nil {
		return ""
	}
	return ", with " + strings.Join(parts, " and ")
}

func refusal(r order.Return) error {
	if r.Status != order.Refused {
		return nil
	}
	return fmt.Errorf("return %q is refused: %s", r.Reference, r.Refusal)
}

// Await waits until a return is refunded and restocked. It fails if that is refused, or left to a person.
func (rs Returns) Await(ctx context.Context, sent events.Return) (order.Return, error) {
	var made order.Return
	var failure error
	err := rs.Tools.Waiter.Await(ctx, "Returning", 1, func(stalled bool) (admin.Remaining, error) {
		f := rs.Stories.gather(ctx, rs.Tools.Describe(ctx, shop.Participants()...), sent.OrderID)
		made = f.order.Return(sent.Reference)
		h, open := f.follow(made.Announcement())
		if made.Status == "" {
			h, open = newHop("", order.Name, events.ReturnOrder{Return: sent}), true
		}
		if !open {
			failure = checkMade(made, sent)
			return admin.Remaining{}, nil
		}
		awaited := admin.ShortType(h.Type)
		if at, _ := f.trail.InTables(h.Hop); at.Place == monitor.DeadLettered {
			remedy := at.Problem.Remedy
			failure = fmt.Errorf("%s is %s. %s %s", awaited, at.Words, remedy.Lead(), remedy.Line())
			return admin.Remaining{}, nil
		}
		left := admin.Remaining{Count: 1, What: "the return"}
		if stalled {
			left.What = fmt.Sprintf("%s to %s (%s)", awaited, h.To, rs.Tools.WhyIdle(ctx, h.To))
		}
		return left, nil
	})
	return made, errors.Join(err, failure)
}

func checkMade(made order.Return, sent events.Return) error {
	if made.Status != order.Refused && made.Digest != sent.Digest() {
		return fmt.Errorf("return %q was made with other content", made.Reference)
	}
	return refusal(made)
}
