package shop

import (
	"context"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// An import compares a file with what is stored. The file has an erased customer's id, and the rows their pseudonym.

// underPseudonyms returns some orders, with those that are stored under their customer's pseudonym changed to it.
func underPseudonyms(
	ctx context.Context, tools *admin.Tools, entries []events.Order, stored map[events.OrderID]Order,
) ([]events.Order, error) {
	var ids []events.CustomerID
	for _, entry := range entries {
		if stored[entry.OrderID].CustomerID.IsPseudonym() {
			ids = append(ids, entry.CustomerID)
		}
	}
	if ids == nil {
		return entries, nil
	}
	pseudonyms, err := tools.Erasures.Pseudonyms(ctx, order.Name, ids...)
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if pseudonym := pseudonyms[entry.CustomerID]; pseudonym != "" && pseudonym == stored[entry.OrderID].CustomerID {
			entries[i].CustomerID = pseudonym
		}
	}
	return entries, err
}

// underIDs gives the receipts of erased customers the keys that they have in a file.
func (r Receipts[Entry]) underIDs(ctx context.Context, entries []Entry, rows []receipt) error {
	isErased := func(row receipt) bool { return customerOf(row.Key).IsPseudonym() }
	if r.Consumer != payment.Name || !slices.ContainsFunc(rows, isErased) {
		return nil
	}
	ids := pg.Column(entries, func(entry Entry) events.CustomerID {
		key, _ := r.figure(entry)
		return customerOf(key)
	})
	pseudonyms, err := r.tools.Erasures.Pseudonyms(ctx, payment.Name, ids...)
	idOf := map[events.CustomerID]events.CustomerID{}
	for id, pseudonym := range pseudonyms {
		idOf[pseudonym] = id
	}
	for i, row := range rows {
		pseudonym := customerOf(row.Key)
		if id, inFile := idOf[pseudonym]; inFile {
			rows[i].Key = string(id) + strings.TrimPrefix(row.Key, string(pseudonym))
		}
	}
	return err
}

// customerOf returns the customer of a receipt's key, which ends with a space and a currency.
func customerOf(key string) events.CustomerID {
	return events.CustomerID(key[:max(0, strings.LastIndexByte(key, ' '))])
}
