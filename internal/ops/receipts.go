package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Receipts is a kind of import that adds to the books under a reference.
type Receipts[Entry any] struct {
	Consumer string
	// Command returns the entry's command under a reference.
	Command func(Entry, events.Reference) events.Payload
	// figure returns what the entry is for and how much it adds, as the query table does.
	figure func(Entry) (string, int64)
	table  string
}

// Deliveries add stock.
func Deliveries() Receipts[events.Delivery] {
	return Receipts[events.Delivery]{
		inventory.Name,
		func(d events.Delivery, ref events.Reference) events.Payload {
			d.Reference = ref
			return events.ReceiveStock{Delivery: d}
		},
		func(d events.Delivery) (string, int64) { return string(d.SKU), d.Quantity },
		`SELECT reference, sku, quantity FROM deliveries`,
	}
}

// Deposits add money.
func Deposits() Receipts[events.Funds] {
	return Receipts[events.Funds]{
		payment.Name,
		func(f events.Funds, ref events.Reference) events.Payload {
			f.Reference = ref
			return events.Deposit{Funds: f}
		},
		func(f events.Funds) (string, int64) {
			return string(f.CustomerID) + " " + string(f.Currency), f.Money().Minor
		},
		`SELECT reference, customer_id || ' ' || currency, amount FROM deposits`,
	}
}

const partialPrefix = "partial-"

// Reference derives one from the entries, whatever their order. A partial import is one that left rows out.
func (r Receipts[Entry]) Reference(entries []Entry, partial bool) events.Reference {
	figures := pg.Column(entries, func(e Entry) string { return fmt.Sprintln(r.figure(e)) })
	slices.Sort(figures)
	digest := strings.ReplaceAll(events.DeriveID(figures...).String(), "-", "")[:24]
	if partial {
		return events.Reference(partialPrefix + digest)
	}
	return events.Reference("file-" + digest)
}

// Compare returns the novelty of each entry under a reference.
//
// A derived reference changes when a partly imported file is corrected, which would add its good
// rows again. So if it is derived, and the entries hold all of a partial import, that is an error.
func (r Receipts[Entry]) Compare(ctx context.Context, o *Ops, entries []Entry, ref events.Reference, derived bool) ([]Novelty, error) {
	type stored struct {
		Reference events.Reference
		Key       string
		Amount    int64
	}
	rows, err := query[stored](ctx, o, r.Consumer, r.table+` WHERE reference = $1 OR $2 AND reference LIKE $3`, ref, derived, partialPrefix+"%")
	if err != nil {
		return nil, err
	}
	index := map[string]int{}
	for i, entry := range entries {
		key, _ := r.figure(entry)
		index[key] = i
	}
	novelty, contained := make([]Novelty, len(entries)), map[events.Reference]bool{}
	for _, row := range rows {
		at, same := index[row.Key]
		if same {
			_, amount := r.figure(entries[at])
			if same = amount == row.Amount; row.Reference == ref {
				novelty[at] = map[bool]Novelty{true: Known, false: Conflicting}[same]
			}
		}
		soFar, seen := contained[row.Reference]
		contained[row.Reference] = same && (soFar || !seen)
	}
	for earlier, whole := range contained {
		if _, begun := contained[ref]; whole && !begun {
			return nil, fmt.Errorf("this file holds every row of an import that skipped invalid rows. If it is that file corrected, "+
				"add --ref %s to import only the rest. If it is a new one, give it a --ref of its own", earlier)
		}
	}
	return novelty, nil
}
