package console

import (
	"context"
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
)

// closingCase ends a refund or a dispute that Stripe told of.
type closingCase struct{ shop.CaseDecision }

func closingCaseOf(f *form) closingCase {
	d := shop.CaseDecision{
		Case: events.CaseID(f.Get("case")), Seen: events.CaseStatus(f.Get("status")), Note: f.text("reason"),
		As: oneOf(f, "as", []events.Settlement{events.Accepted, events.SettledOutside, events.WrittenOff}),
	}
	f.check(d.As != "", "Choose how the case goes into the books.")
	f.check(d.Note != "", "Give a reason. Nothing was changed.")
	return closingCase{CaseDecision: d}
}

func (c closingCase) ask(p shop.Purchase) (question, error) {
	return question{
		Title:  fmt.Sprintf("Close case %s of order %s as %s?", c.Case, p.OrderID, c.As),
		Button: "Close the case",
		Lead:   "No money moves at Stripe. The reason on record will be: " + c.Note,
	}, nil
}

func (c closingCase) take(ctx context.Context, t *toolbox.Tools, p shop.Purchase) (string, error) {
	open, err := t.Cases.List(ctx, shop.CaseFilter{Order: p.OrderID, Case: c.Case, OnlyOpen: true})
	switch {
	case err != nil:
		return "", err
	case len(open) == 0 || open[0].Status != c.Seen:
		return "", stale("Case %q has moved on, or someone has closed it.", c.Case)
	}
	_, err = t.Cases.Close(ctx, c.CaseDecision)
	return saySent("case "+string(c.Case), c.As), err
}
