// Package erase takes data out of the shop: a customer's identity, and old orders' content.
package erase

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Eraser finds all that is a customer's, and has the workers put it under a pseudonym.
type Eraser struct{ Tools *general.Tools }

// ErasurePlan is what an erasure would do.
type ErasurePlan struct {
	// Erasure lists what an earlier run covered too, since that may have been interrupted.
	events.Erasure
	// Again says that there was an earlier run.
	Again    bool
	Balances []books.Account
	// Letters counts the closed dead letters.
	Letters int
	// Archives are the files that name the customer.
	Archives []string
	// Consumers are all that have run. Those in Unreached take no part.
	Consumers []admin.Consumer
	Unreached []string
	// Lookalikes are other customers' ids that differ only in letter case.
	Lookalikes []events.CustomerID
	// Obstacles are the reasons why it cannot be done now.
	Obstacles []string
}

type customerReference struct{ Reference events.Reference }

var (
	customerPayments = shop.Query[shop.CustomerOrder]{
		Service: payment.Name, Doing: "find a customer's payments", SQL: payment.Query("customer_payments"),
	}
	customerReferences = shop.Query[customerReference]{
		Service: payment.Name, Doing: "find a customer's deposits", SQL: payment.Query("customer_references"),
	}
)

// erasureFor returns the message by which a consumer hears of an erasure.
func erasureFor(consumer string, e events.Erasure) *events.Message {
	switch consumer {
	case order.Name:
		return admin.Command(events.EraseCustomer{Erasure: e})
	case payment.Name:
		return events.New(order.Name, events.EraseAccounts{Erasure: e})
	}
	return events.New(order.Name, events.CustomerErased{Erasure: e})
}

// Plan changes nothing. Archives are files of `rondo archive`, or directories of them.
func (er Eraser) Plan(ctx context.Context, id events.CustomerID, archives []string) (p ErasurePlan, err error) {
	p.CustomerID, p.At = id, time.Now().UTC()
	if err := er.addConsumers(ctx, &p); err != nil {
		return p, err
	}
	if p.Pseudonym, p.Again, err = er.Tools.Erasures.Pseudonym(ctx, order.Name, id); err != nil {
		return p, err
	}
	if err := p.Validate(); err != nil {
		return p, admin.Usagef("%w", err)
	}
	if p.Archives, err = archivesNaming(p.Erasure, archives); err != nil {
		return p, err
	}
	if err := er.addBooks(ctx, &p, id, p.Pseudonym); err != nil {
		return p, err
	}
	if err := er.addWork(ctx, &p); err != nil {
		return p, err
	}
	if p.Lookalikes, err = er.lookalikes(ctx, p); err != nil {
		return p, err
	}
	if !p.Again && len(p.Orders)+len(p.References)+p.Letters+len(p.Archives)+len(p.Obstacles) == 0 {
		return p, fmt.Errorf("nothing is known of a customer %q; ids are case-sensitive%s", id, p.Hint())
	}
	return p, nil
}

// Hint names the ids that may be the same person's. It is empty, or a clause.
func (p ErasurePlan) Hint() string {
	if len(p.Lookalikes) == 0 {
		return ""
	}
	return ", and these are other customers, to be erased by themselves: " + text.Join(p.Lookalikes)
}

func (er Eraser) lookalikes(ctx context.Context, p ErasurePlan) (all []events.CustomerID, _ error) {
	for service, query := range map[string]func(string) string{order.Name: order.Query, payment.Name: payment.Query} {
		if slices.Contains(p.Unreached, service) {
			continue
		}
		others := shop.Query[struct{ ID events.CustomerID }]{Service: service, Doing: "look for the id in another letter case", SQL: query("lookalikes")}
		found, err := others.All(ctx, er.Tools, pgx.NamedArgs{"id": p.CustomerID})
		if err != nil {
			return nil, err
		}
		for _, row := range found {
			all = append(all, row.ID)
		}
	}
	return sortedSet(all), nil
}

func (er Eraser) addConsumers(ctx context.Context, p *ErasurePlan) error {
	all, err := shop.AllConsumers(ctx, er.Tools)
	if err != nil {
		return err
	}
	for _, c := range all {
		if c.Err != nil {
			return c.Err
		}
		if c.Unused() {
			continue
		}
		p.Consumers = append(p.Consumers, c)
		ours := slices.Contains(shop.Participants(), c.Name) || c.Name == notify.Name
		takesPart := maintain.Handles(c, erasureFor(c.Name, p.Erasure).Data)
		switch {
		case c.IsExternal() && c.Name == order.Name:
			return errors.New("the order service is not built on Rondo, so an erasure is up to it")
		case c.IsExternal() || !ours && !takesPart:
			p.Unreached = append(p.Unreached, c.Name)
		case !takesPart:
			p.Obstacles = append(p.Obstacles, c.Name+" has not been started on this version")
		}
	}
	return nil
}

// addBooks adds the orders, references and balances under some names.
func (er Eraser) addBooks(ctx context.Context, p *ErasurePlan, names ...events.CustomerID) error {
	args := pgx.NamedArgs{"names": pg.Strings(names)}
	orders, err := shop.CustomerOrders.All(ctx, er.Tools, args)
	if err != nil {
		return err
	}
	if !slices.Contains(p.Unreached, payment.Name) {
		payments, err := customerPayments.All(ctx, er.Tools, args)
		if err != nil {
			return err
		}
		orders = append(orders, payments...)
		if err := er.addAccounts(ctx, p, names); err != nil {
			return err
		}
	}
	var open []events.OrderID
	for _, o := range orders {
		p.Orders = append(p.Orders, o.ID)
		if o.Open {
			open = append(open, o.ID)
		}
	}
	p.Orders, open = sortedSet(p.Orders), sortedSet(open)
	if len(open) > 0 {
		p.Obstacles = append(p.Obstacles, fmt.Sprintf("they have %s; see `rondo order explain %s`",
			text.Count(len(open), "open order"), admin.LastArgument(string(open[0]))))
	}
	return nil
}

func (er Eraser) addAccounts(ctx context.Context, p *ErasurePlan, names []events.CustomerID) error {
	references, err := customerReferences.All(ctx, er.Tools, pgx.NamedArgs{"names": pg.Strings(names)})
	if err != nil {
		return err
	}
	p.References = sortedSet(pg.Column(references, func(r customerReference) events.Reference { return r.Reference }))
	return books.Books{Tools: er.Tools}.Accounts(ctx, p.CustomerID, 0, func(a books.Account) error {
		p.Balances = append(p.Balances, a)
		return nil
	})
}

func sortedSet[Name ~string](names []Name) []Name {
	slices.Sort(names)
	return slices.Compact(names)
}

// addWork adds the customer's dead letters, and what else of theirs waits in any consumer.
func (er Eraser) addWork(ctx context.Context, p *ErasurePlan) error {
	pending := false
	for _, c := range p.Consumers {
		if c.IsExternal() {
			continue
		}
		about, err := er.Tools.Erasures.Letters(ctx, c, p.Erasure)
		if err != nil {
			return err
		}
		for _, l := range about {
			if l.Pending {
				pending = true
				p.Obstacles = append(p.Obstacles, fmt.Sprintf("%s has a pending dead letter; see `rondo dlq show %s`", c.Name, l.ID))
			} else if !slices.Contains(p.Unreached, c.Name) {
				p.Letters++
			}
		}
	}
	if pending {
		return nil
	}
	keys := append(pg.Strings(p.Orders), string(p.CustomerID))
	busy, err := er.Tools.Tracer.Busy(ctx, keys)
	for _, key := range keys {
		if busy[key] {
			p.Obstacles = append(p.Obstacles, fmt.Sprintf("a message or a call waits; see `rondo explain %s`", admin.LastArgument(key)))
		}
	}
	return err
}

// CatchUp waits until the orders and deposits that have been sent are in the books, where a plan finds them.
func (er Eraser) CatchUp(ctx context.Context) error {
	for _, c := range er.Tools.Describe(ctx, order.Name, payment.Name) {
		if c.IsExternal() {
			continue
		}
		if err := er.Tools.Offsets.AwaitCaughtUp(ctx, c.Name); err != nil {
			return err
		}
	}
	return nil
}

// Erase carries out a plan that has no obstacles. One command starts it, and the workers finish it even if this is interrupted.
func (er Eraser) Erase(ctx context.Context, p ErasurePlan) error {
	reached := slices.DeleteFunc(slices.Clone(p.Consumers), func(c admin.Consumer) bool { return slices.Contains(p.Unreached, c.Name) })
	parts := partsOf(p.Erasure)
	commands := pg.Column(parts, func(part events.Erasure) events.Payload { return events.EraseCustomer{Erasure: part} })
	if err := er.Tools.Sender.Send(ctx, order.Name, commands...); err != nil {
		return err
	}
	if err := er.Tools.Audit.Note(ctx, order.Name, "erased a customer", p.Key(), ""); err != nil {
		return err
	}
	for _, c := range reached {
		messages := pg.Column(parts, func(part events.Erasure) *events.Message { return erasureFor(c.Name, part) })
		if err := er.Tools.Erasures.Await(ctx, c.Name, messages); err != nil {
			return err
		}
	}
	for _, file := range p.Archives {
		if err := eraseFromArchive(p.Erasure, file); err != nil {
			return err
		}
	}
	return er.requireNothingLeft(ctx, p)
}

// partsOf cuts an erasure to the size of its messages.
func partsOf(whole events.Erasure) (parts []events.Erasure) {
	for from := 0; from == 0 || from < max(len(whole.Orders), len(whole.References)); from += events.MaxErased {
		part := whole
		part.Orders, part.References = pageOf(whole.Orders, from), pageOf(whole.References, from)
		parts = append(parts, part)
	}
	return parts
}

func pageOf[Name ~string](all []Name, from int) []Name {
	return all[min(from, len(all)):min(from+events.MaxErased, len(all))]
}

func (er Eraser) requireNothingLeft(ctx context.Context, done ErasurePlan) error {
	left := ErasurePlan{Erasure: events.Erasure{CustomerID: done.CustomerID}, Unreached: done.Unreached}
	if err := er.addBooks(ctx, &left, done.CustomerID); err != nil {
		return err
	}
	if len(left.Orders)+len(left.References) > 0 {
		return errors.New("an order or a deposit arrived under the id meanwhile")
	}
	if len(left.Balances) > 0 {
		return errors.New("a balance is left under the id, as it is not the sum of its entries; see `rondo reconcile`")
	}
	return nil
}
