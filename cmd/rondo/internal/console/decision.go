package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// decision is something that a person does to an order, and cannot undo.
type decision interface {
	// ask fills in a question's words. It fails if the order is past the decision.
	ask(shop.Purchase) (question, error)
	// take carries it out, and says what came of it.
	take(context.Context, *toolbox.Tools, shop.Purchase) (said string, _ error)
}

func decisionOf(f *form) (d decision, _ error) {
	switch f.Get("action") {
	case "cancel":
		d = cancelling{}
	case "resolve":
		d = resolvingOf(f)
	case "close-case":
		d = closingCaseOf(f)
	case "extend":
		d = extendingOf(f)
	case "approve", "refuse":
		d = answeringOf(f, f.Get("action") == "approve")
	default:
		return nil, badRequest("action must be one of cancel, resolve, approve, refuse, extend, close-case.")
	}
	return d, f.err
}

// seenOfOrder stands for how far an order has come.
func seenOfOrder(p shop.Purchase) string { return digest(p.Status, p.Awaiting) }

func orderChanged(p shop.Purchase) error {
	return stale("Order %q has moved on, and is now %s.", p.OrderID, p.Status)
}

func findPurchase(ctx context.Context, t *toolbox.Tools, id string) (shop.Purchase, error) {
	found, err := t.Orders.Purchase(ctx, events.OrderID(id))
	switch {
	case err != nil:
		return shop.Purchase{}, err
	case found == nil:
		return shop.Purchase{}, notFound(fmt.Sprintf("There is no order %q.", id))
	}
	return *found, nil
}

func (c *console) askAboutOrder(ctx context.Context, r *http.Request) (question, error) {
	f := &form{Values: r.Form}
	number := f.page("page")
	d, err := decisionOf(f)
	if err != nil {
		return question{}, err
	}
	purchase, err := findPurchase(ctx, c.tools, f.Get("id"))
	if err != nil {
		return question{}, err
	}
	q, err := d.ask(purchase)
	q.Items = pageOf(q.Items.Rows, number)
	q.Action, q.Back = "/order", orderPath(purchase.OrderID)
	q.Fields = map[string]string{}
	for name := range r.Form {
		q.Fields[name] = f.Get(name)
	}
	q.Fields["seen"] = seenOfOrder(purchase)
	return q, err
}

func decideOrder(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	f := &form{Values: r.PostForm}
	d, err := decisionOf(f)
	if err != nil {
		return outcome{}, err
	}
	purchase, err := findPurchase(ctx, t, f.Get("id"))
	if err != nil {
		return outcome{}, err
	}
	if f.outdated(seenOfOrder(purchase)) {
		return outcome{}, orderChanged(purchase)
	}
	if _, err := d.ask(purchase); err != nil {
		return outcome{}, err
	}
	said, err := d.take(ctx, t, purchase)
	if first, forestalled := errors.AsType[admin.ForestalledError](err); forestalled {
		return outcome{}, stale("%s.", first.First.Words())
	}
	return outcome{next: orderPath(purchase.OrderID), said: said}, err
}

// listing lists some money, and some units of stock. Either may be nothing.
func (q question) listing(money events.Money, customer events.CustomerID, items []events.Item) question {
	q.Columns = []string{"What", "How much"}
	if money.Currency != "" {
		q.Items.Rows = append(q.Items.Rows, []cell{{Text: "Money of customer " + string(customer)}, {Text: money.String()}})
	}
	for _, item := range items {
		q.Items.Rows = append(q.Items.Rows, []cell{{Text: string(item.SKU)}, {Text: text.Count(item.Quantity, "unit")}})
	}
	return q
}

type cancelling struct{}

func (cancelling) ask(p shop.Purchase) (question, error) {
	if p.Status != order.Pending {
		return question{}, orderChanged(p)
	}
	return question{
		Title: fmt.Sprintf("Cancel order %s?", p.OrderID), Button: "Cancel this order",
		Lead: "All that was done for it is undone, and its id cannot be used again.",
	}.listing(p.Money(), p.CustomerID, p.Content.Items()), nil
}

func (cancelling) take(ctx context.Context, t *toolbox.Tools, p shop.Purchase) (string, error) {
	was, err := t.Intake.Cancel(ctx, p.OrderID, false)
	if was.Status != "" && was.Status != order.Pending {
		return "", orderChanged(shop.Purchase{Order: was})
	}
	return "Asked to cancel the order.", err
}

// resolving ends a compensation, or a return's refund, that can never run.
type resolving struct{ saga.Decision }

func resolvingOf(f *form) resolving {
	d := saga.Decision{
		As:     oneOf(f, "as", []events.Settlement{events.SettledOutside, events.WrittenOff}),
		Return: events.Reference(f.Get("ref")), Note: f.text("reason"), StopCalls: f.Get("stop-calls") != "",
	}
	f.check(d.As != "", "Choose whether it was settled outside Rondo, or is written off.")
	f.check(d.Note != "", "Give a reason. Nothing was changed.")
	return resolving{Decision: d}
}

func compensationName(step order.Step) string {
	if step.Participant().IsStep() {
		return "the undo of " + string(step)
	}
	return "the " + string(step)
}

func refundName(reference events.Reference) string {
	return "the refund of return " + string(reference)
}

func (r resolving) ask(p shop.Purchase) (question, error) {
	open := p.OpenReturns()
	at := slices.IndexFunc(open, func(o order.Return) bool { return o.Reference == r.Return })
	switch {
	case at >= 0:
		return r.question(p, refundName(r.Return), "Rondo pays the customer nothing. The return then ends, and restocks its units if it was to.").listing(open[at].Refund, p.CustomerID, nil), nil
	case r.Return != "":
		return question{}, stale("Return %q no longer waits for its refund.", r.Return)
	case p.Awaiting == "":
		return question{}, orderChanged(p)
	}
	what := compensationName(p.Awaiting)
	switch p.Awaiting {
	case order.Refund:
		return r.question(p, what, "Rondo pays the customer nothing. The order's stock is then released as usual.").listing(p.Money(), p.CustomerID, nil), nil
	case order.Release:
		const effect = "These units are no longer reserved, and do not become available. Any payment has been refunded already."
		return r.question(p, what, effect).listing(events.Money{}, "", p.Content.Items()), nil
	}
	return r.question(p, what, fmt.Sprintf("Whatever %s holds for the order, it keeps. The rest is then undone as usual, money and stock included.", p.Awaiting)), nil
}

func (r resolving) question(p shop.Purchase, what, effect string) question {
	q := question{
		Title:    fmt.Sprintf("Write off %s of order %s?", what, p.OrderID),
		Button:   "Write it off",
		Lead:     "Its dead letter is abandoned, and can no longer be redriven. The reason on record will be: " + r.Note,
		Warnings: []string{effect, "If the cause can be mended, a redrive loses nothing."},
	}
	if r.As == events.SettledOutside {
		q.Title = fmt.Sprintf("Book %s of order %s as settled outside Rondo?", what, p.OrderID)
		q.Button = "Book it as settled"
	}
	if r.StopCalls {
		q.Warnings = append(q.Warnings, "Its calls to the card provider are stopped first. Look the order up there, and settle it there.")
	}
	return q
}

func (r resolving) take(ctx context.Context, t *toolbox.Tools, p shop.Purchase) (string, error) {
	r.Order = p.OrderID
	made, err := t.Resolver.Resolve(ctx, r.Decision)
	return saySent(made.Subject, r.As), err
}

func saySent(what string, as events.Settlement) string {
	return fmt.Sprintf("Sent your decision to book %s as %s. This page shows when it has been taken.", what, as)
}
