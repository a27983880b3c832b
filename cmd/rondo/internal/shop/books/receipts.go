package books

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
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

	tools *general.Tools
	query func(name string) string
	// kind is the name that its consumer stores it under.
	kind string
	// figure returns what the entry is for and its number, as its consumer stores them.
	figure func(Entry) (key string, amount int64)
	// location, if set, returns where the entry is for.
	location func(Entry) events.Location
	// countedAt is set for a count.
	countedAt time.Time
}

const countKind = "count"

func (b Books) stockReceipts(kind string) Receipts[events.Delivery] {
	figure := func(d events.Delivery) (string, int64) {
		if shop.IsDefault(d.Location) {
			return string(d.SKU), d.Quantity
		}
		return string(d.SKU) + "\n" + string(d.Location), d.Quantity
	}
	return Receipts[events.Delivery]{
		Consumer: inventory.Name, query: inventory.Query, tools: b.Tools, kind: kind, figure: figure,
		location: func(d events.Delivery) events.Location { return d.Location },
	}
}

func (b Books) moneyReceipts(kind string) Receipts[events.Funds] {
	figure := func(f events.Funds) (string, int64) {
		return string(f.CustomerID) + " " + string(f.Currency), f.Money().Minor
	}
	return Receipts[events.Funds]{Consumer: payment.Name, query: payment.Query, tools: b.Tools, kind: kind, figure: figure}
}

// Deliveries add stock.
func (b Books) Deliveries() Receipts[events.Delivery] {
	r := b.stockReceipts("delivery")
	r.Command = func(d events.Delivery, ref events.Reference) events.Payload {
		d.Reference = ref
		return events.ReceiveStock{Delivery: d}
	}
	return r
}

// StockCorrections change the available units by a signed quantity.
func (b Books) StockCorrections(reason string) Receipts[events.Delivery] {
	return b.stockAdjustments("adjustment", reason, time.Time{})
}

// StockCounts set the available units from what was on the shelf at a time.
func (b Books) StockCounts(takenAt time.Time) Receipts[events.Delivery] {
	return b.stockAdjustments(countKind, "warehouse count", takenAt.UTC())
}

func (b Books) stockAdjustments(kind, reason string, countedAt time.Time) Receipts[events.Delivery] {
	r := b.stockReceipts(kind)
	r.countedAt = countedAt
	r.Command = func(d events.Delivery, ref events.Reference) events.Payload {
		why := events.Correction{Reference: ref, Reason: reason, By: b.Tools.Actor}
		return events.AdjustStock{
			Correction: why, SKU: d.SKU, Location: d.Location, Quantity: d.Quantity, Count: kind == countKind, CountedAt: countedAt,
		}
	}
	return r
}

// Deposits add money.
func (b Books) Deposits() Receipts[events.Funds] {
	r := b.moneyReceipts("DEPOSIT")
	r.Command = func(f events.Funds, ref events.Reference) events.Payload {
		f.Reference = ref
		return events.Deposit{Funds: f}
	}
	return r
}

// BalanceCorrections change a balance by a signed amount.
func (b Books) BalanceCorrections(reason string) Receipts[events.Funds] {
	r := b.moneyReceipts("ADJUSTMENT")
	r.Command = func(f events.Funds, ref events.Reference) events.Payload {
		why := events.Correction{Reference: ref, Reason: reason, By: b.Tools.Actor}
		return events.AdjustBalance{Correction: why, CustomerID: f.CustomerID, Currency: f.Currency, Amount: f.Amount}
	}
	return r
}

const filePrefix, partialPrefix = "file-", "partial-"

// Reference derives one from the entries, whatever their order. A partial import is one that left rows out.
func (r Receipts[Entry]) Reference(entries []Entry, partial bool) events.Reference {
	figures := pg.Column(entries, func(e Entry) string { return fmt.Sprintln(r.figure(e)) })
	slices.Sort(figures)
	digest := strings.ReplaceAll(events.DeriveID(figures...).String(), "-", "")[:24]
	switch {
	case r.kind == countKind:
		return events.Reference("count-" + digest + r.countedAt.Format("-20060102T150405.000Z"))
	case partial:
		return events.Reference(partialPrefix + digest)
	}
	return events.Reference(filePrefix + digest)
}

// receipt is an entry as its consumer stores it.
type receipt struct {
	Reference events.Reference
	Key       string
	Amount    int64
	Kind      string
	Refusal   string
}

// stored returns the receipts under a reference, and under any that a LIKE pattern matches.
func (r Receipts[Entry]) stored(ctx context.Context, ref events.Reference, pattern string) ([]receipt, error) {
	receipts := shop.Query[receipt]{
		Service: r.Consumer, Doing: "read earlier imports", SQL: r.query("receipts"),
	}
	return receipts.All(ctx, r.tools, pgx.NamedArgs{"reference": ref, "pattern": pattern})
}

func (r Receipts[Entry]) indexByKey(entries []Entry) map[string]int {
	index := make(map[string]int, len(entries))
	for i, entry := range entries {
		key, _ := r.figure(entry)
		index[key] = i
	}
	return index
}

// Compare returns the novelty of each entry under a reference. It fails for a location that the shop lacks.
//
// A derived reference changes when a file is corrected, which would add its other rows again.
// So if it is derived, and the entries look like an earlier import corrected, that is an error.
func (r Receipts[Entry]) Compare(
	ctx context.Context, entries []Entry, ref events.Reference, derived bool,
) ([]shop.Novelty, error) {
	if r.location != nil {
		if err := (shop.Locations{Tools: r.tools}).Check(ctx, pg.Column(entries, r.location)...); err != nil {
			return nil, err
		}
	}
	rows, err := r.stored(ctx, ref, "")
	if err == nil {
		err = r.underIDs(ctx, entries, rows)
	}
	if err != nil {
		return nil, err
	}
	index := r.indexByKey(entries)
	differs := func(row receipt) bool {
		at, found := index[row.Key]
		if !found {
			return true
		}
		_, amount := r.figure(entries[at])
		return amount != row.Amount || row.Kind != r.kind
	}
	if derived && r.kind != countKind && len(rows) == 0 {
		if err := r.requireUnlikeEarlier(ctx, entries, differs); err != nil {
			return nil, err
		}
	}
	novelty := make([]shop.Novelty, len(entries))
	for _, row := range rows {
		at, found := index[row.Key]
		switch {
		case !found:
		case differs(row):
			novelty[at] = shop.Conflicting
		default:
			novelty[at] = shop.Known
		}
	}
	return novelty, nil
}

// requireUnlikeEarlier fails if the entries repeat all of a partial import, or half of a whole one.
func (r Receipts[Entry]) requireUnlikeEarlier(ctx context.Context, entries []Entry, differs func(receipt) bool) error {
	rows, err := r.stored(ctx, "", filePrefix+"%")
	if err != nil {
		return err
	}
	partial, err := r.stored(ctx, "", partialPrefix+"%")
	rows = append(rows, partial...)
	if err := cmp.Or(err, r.underIDs(ctx, entries, rows)); err != nil {
		return err
	}
	for earlier, its := range pg.Group(rows, func(row receipt) events.Reference { return row.Reference }) {
		same := len(slices.DeleteFunc(slices.Clone(its), differs))
		var likeness string
		switch {
		case same == len(its) && strings.HasPrefix(string(earlier), partialPrefix):
			likeness = "this file holds every row of an import that skipped invalid rows"
		case 2*same >= min(len(its), len(entries)) && 10*same >= max(len(its), len(entries)):
			likeness = fmt.Sprintf("%d of this file's %d rows were in an earlier import, and would count twice", same, len(entries))
		default:
			continue
		}
		return fmt.Errorf("%s. If it is that file corrected, add --ref %s to import only the rest, and to name the rows that differ. "+
			"If it is a new one, give it a --ref of its own", likeness, earlier)
	}
	return nil
}

// Refusals returns an error that names each entry that was refused under a reference.
func (r Receipts[Entry]) Refusals(ctx context.Context, entries []Entry, ref events.Reference) error {
	rows, err := r.stored(ctx, ref, "")
	if err != nil {
		return err
	}
	slices.SortFunc(rows, func(a, b receipt) int { return strings.Compare(a.Key, b.Key) })
	index := r.indexByKey(entries)
	var refusals []error
	for _, row := range rows {
		if _, asked := index[row.Key]; asked && row.Refusal != "" {
			what := strings.Replace(row.Key, "\n", " at ", 1)
			refusal := fmt.Errorf("%s was refused, as %s; to try again, use a new reference", what, row.Refusal)
			refusals = append(refusals, refusal)
		}
	}
	return errors.Join(refusals...)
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
