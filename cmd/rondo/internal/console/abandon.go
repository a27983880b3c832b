package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (c *console) askToAbandonLetter(ctx context.Context, r *http.Request) (question, error) {
	letter, err := findLetter(ctx, c.tools, r)
	if err != nil {
		return question{}, err
	}
	if letter.Status != deadletter.Pending {
		return question{}, letterChanged(ctx, c.tools, letter)
	}
	return c.askToAbandon(ctx, r, []deadletter.Member{letter.Member()}, seenOfLetter(letter))
}

func (c *console) askToAbandonSelection(ctx context.Context, r *http.Request) (question, error) {
	members, partial := c.tools.Selections.Pending(ctx, r.PathValue("id"))
	if fatal(partial) {
		return question{}, partial
	}
	if len(members) == 0 {
		return question{}, stale("None of the selection's letters that can be read is pending.")
	}
	q, err := c.askToAbandon(ctx, r, members, digest(members))
	return q, cmp.Or(err, partial)
}

// picksToAbandon returns the selection's pending letters, if they are those that the question listed.
func picksToAbandon(ctx context.Context, t *toolbox.Tools, f *form, selection string) ([]deadletter.Pick, error) {
	members, err := t.Selections.Pending(ctx, selection)
	if fatal(err) {
		return nil, err
	}
	if f.outdated(digest(members)) {
		return nil, stale("Some of the letters have been closed, redriven or assigned since they were listed. "+
			"Pending now: %s.", text.Number(len(members)))
	}
	return pg.Column(members, func(m deadletter.Member) deadletter.Pick { return m.Pick }), nil
}

func (c *console) askToAbandon(
	ctx context.Context, r *http.Request, members []deadletter.Member, seen string,
) (question, error) {
	f := &form{Values: r.Form}
	number := f.page("page")
	if f.text("reason") == "" || f.err != nil {
		return question{}, cmp.Or(f.err, errNoReason)
	}
	count := text.Count(len(members), "dead letter")
	back := strings.TrimSuffix(r.URL.EscapedPath(), "/abandon")
	orders, unread := c.ordersOf(ctx, members)
	row := func(m deadletter.Member) []cell {
		key := cell{Text: m.Key, Link: link("/explain", "key", m.Key)}
		if o, isOrder := orders[m.Key]; isOrder && shop.SubjectOf(m.Type) == shop.AboutOrder {
			key = cell{Text: m.Key + " (" + string(o.Status) + ")", Link: orderPath(o.OrderID)}
		}
		id := cell{Text: m.ID.String()[:8], Link: "/letters/" + m.ID.String()}
		return []cell{id, {Text: m.Consumer}, {Text: admin.ShortType(m.Type)}, key, {Text: cmp.Or(m.Owner, "nobody")}}
	}
	q := question{
		Title:    "Abandon " + count + " for good?",
		Lead:     "No redrive or replay handles an abandoned letter. The reason on record will be: " + f.text("reason"),
		Warnings: abandonWarnings(members, orders, c.visitor(r).name),
		Columns:  []string{"Letter", "Consumer", "Type", "Key", "Owner"},
		Items:    mapRows(pageOf(members, number), row),
		Action:   back, Back: back, Button: "Abandon " + count,
		Fields: map[string]string{"action": "abandon", "reason": f.text("reason"), "seen": seen},
	}
	if unread != nil {
		q.Warnings = append(q.Warnings, "The orders could not be read, so some may be left waiting for these letters.")
	}
	return q, nil
}

// ordersOf returns the orders that some letters are about.
func (c *console) ordersOf(ctx context.Context, members []deadletter.Member) (map[string]shop.Order, error) {
	if errors.Is(c.tools.Require(ctx), shop.ErrAbsent) {
		return nil, nil
	}
	var ids []events.OrderID
	for _, m := range members {
		if shop.SubjectOf(m.Type) == shop.AboutOrder {
			ids = append(ids, events.OrderID(m.Key))
		}
	}
	slices.Sort(ids)
	found, err := c.tools.Orders.Among(ctx, slices.Compact(ids))
	orders := make(map[string]shop.Order, len(found))
	for _, o := range found {
		orders[string(o.OrderID)] = o
	}
	return orders, err
}

func abandonWarnings(members []deadletter.Member, orders map[string]shop.Order, visitor string) (all []string) {
	var manual, refunding, others int
	for _, o := range orders {
		if o.Status == order.ManualPending {
			manual++
		}
		if len(o.OpenReturns()) > 0 {
			refunding++
		}
	}
	for _, m := range members {
		if m.Owner != "" && m.Owner != visitor {
			others++
		}
	}
	const instead = "To end one, settle it or write it off on the order's page, which closes its letter too."
	if manual > 0 {
		all = append(all, fmt.Sprintf("%s will stay MANUAL_PENDING, and keep what is held. %s",
			text.Count(manual, "order"), instead))
	}
	if refunding > 0 {
		all = append(all, fmt.Sprintf("%s with a return that waits for its refund may wait for ever. %s",
			text.Count(refunding, "order"), instead))
	}
	if others > 0 {
		all = append(all, fmt.Sprintf("Someone else is looking into %s.", text.Count(others, "letter")))
	}
	return all
}
