package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Receipts is a kind of change to the books that counts once for a reference.
type Receipts[Entry any] struct {
	Consumer string
	// Command returns the entry's command under a reference.
	Command func(Entry, events.Reference) events.Payload
	// figure returns what the entry is for and its number, as the table has them.
	figure      func(Entry) (string, int64)
	table, kind string
}

const (
	stockMovements   = `(SELECT reference, sku AS key, asked AS amount, kind, refusal FROM stock_movements) AS m`
	accountMovements = `(SELECT reference, customer_id || ' ' || currency AS key, amount, kind, refusal FROM account_movements) AS m`
	counted          = "count"
)

func units(d events.Delivery) (string, int64) { return string(d.SKU), d.Quantity }

func funds(f events.Funds) (string, int64) {
	return string(f.CustomerID) + " " + string(f.Currency), f.Money().Minor
}

// Deliveries add stock.
func Deliveries() Receipts[events.Delivery] {
	return Receipts[events.Delivery]{inventory.Name, func(d events.Delivery, ref events.Reference) events.Payload {
		d.Reference = ref
		return events.ReceiveStock{Delivery: d}
	}, units, stockMovements, "delivery"}
}

// StockCorrections change the available units by a signed quantity, or with count set them from one.
func (o *Ops) StockCorrections(reason string, count bool) Receipts[events.Delivery] {
	return Receipts[events.Delivery]{inventory.Name, func(d events.Delivery, ref events.Reference) events.Payload {
		return events.AdjustStock{Correction: events.Correction{Reference: ref, Reason: reason, By: o.Actor}, SKU: d.SKU, Quantity: d.Quantity, Count: count}
	}, units, stockMovements, map[bool]string{true: counted, false: "adjustment"}[count]}
}

// Deposits add money.
func Deposits() Receipts[events.Funds] {
	return Receipts[events.Funds]{payment.Name, func(f events.Funds, ref events.Reference) events.Payload {
		f.Reference = ref
		return events.Deposit{Funds: f}
	}, funds, accountMovements, "DEPOSIT"}
}

// BalanceCorrections change a balance by a signed amount.
func (o *Ops) BalanceCorrections(reason string) Receipts[events.Funds] {
	return Receipts[events.Funds]{payment.Name, func(f events.Funds, ref events.Reference) events.Payload {
		return events.AdjustBalance{Correction: events.Correction{Reference: ref, Reason: reason, By: o.Actor}, CustomerID: f.CustomerID, Currency: f.Currency, Amount: f.Amount}
	}, funds, accountMovements, "ADJUSTMENT"}
}

const partialPrefix = "partial-"

// Reference derives one from the entries, whatever their order. A partial import is one that left rows out.
func (r Receipts[Entry]) Reference(entries []Entry, partial bool) events.Reference {
	figures := pg.Column(entries, func(e Entry) string { return fmt.Sprintln(r.figure(e)) })
	slices.Sort(figures)
	digest := strings.ReplaceAll(events.DeriveID(figures...).String(), "-", "")[:24]
	if r.kind == counted {
		return events.Reference("count-" + digest)
	} else if partial {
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
		Kind      string
	}
	rows, err := query[stored](ctx, o, r.Consumer, `SELECT reference, key, amount, kind FROM `+r.table+` WHERE reference = $1 OR $2 AND reference LIKE $3`,
		ref, derived && r.kind != counted, partialPrefix+"%")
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
			if same = amount == row.Amount && row.Kind == r.kind; row.Reference == ref {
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

// Refusals returns an error that names each entry that was refused under a reference.
func (r Receipts[Entry]) Refusals(ctx context.Context, o *Ops, entries []Entry, ref events.Reference) error {
	keys := pg.Column(entries, func(e Entry) string { key, _ := r.figure(e); return key })
	refused, err := query[struct{ Key, Refusal string }](ctx, o, r.Consumer, `SELECT key, refusal FROM `+r.table+` WHERE reference = $1 AND refusal <> '' AND key = ANY($2) ORDER BY key`, ref, keys)
	for _, row := range refused {
		err = errors.Join(err, fmt.Errorf("%s was refused, as %s; to try again, use a new reference", row.Key, row.Refusal))
	}
	return err
}

// Difference is a counted SKU beside its counters.
type Difference struct {
	Stock
	Counted, Change int64
}

// Differences returns the SKUs that a count would change if it were applied now.
func (o *Ops) Differences(ctx context.Context, count []events.Delivery) ([]Difference, error) {
	return query[Difference](ctx, o, inventory.Name, `SELECT sku, coalesce(available, 0), coalesce(reserved, 0), coalesce(sold, 0), coalesce(removed, 0), counted, change
		FROM unnest($1::text[], $2::bigint[]) AS c (sku, counted) LEFT JOIN stock USING (sku), LATERAL (SELECT counted - coalesce(available + reserved, 0) AS change) AS d
		WHERE change <> 0 ORDER BY sku`,
		pg.Column(count, events.Delivery.Key), pg.Column(count, func(d events.Delivery) int64 { return d.Quantity }))
}
