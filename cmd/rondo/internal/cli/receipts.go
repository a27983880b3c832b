package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/importer"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) stockImport() *cobra.Command {
	r := receiptImport[events.Delivery]{noun: "SKU", read: importer.Stock}
	var count bool
	var countedAt moment
	var location events.Location
	run := func(ctx context.Context, t *toolbox.Tools, path string) error {
		r.kind = t.Books.Deliveries()
		if location != "" {
			r.amend = func(entries []events.Delivery) error { return locate(entries, location) }
		}
		takenAt := time.Time(countedAt)
		result, err := r.load(a, path)
		switch isCount := count || result.Layout != ""; {
		case err != nil:
			return err
		case !isCount && !takenAt.IsZero():
			return admin.Usagef("--counted-at needs --count")
		case isCount:
			if takenAt.IsZero() {
				takenAt, r.undated = savedAt(path)
				a.notef("Taking it as counted at %s; --counted-at says otherwise.", text.Stamp(takenAt))
			} else {
				result.Former = nil
			}
			r.formerKinds = []books.Receipts[events.Delivery]{t.Books.StockCounts(takenAt), r.kind}
			r.kind = t.Books.StockCounts(takenAt)
			r.again = "If it is a later count with the same figures, say when it was taken with --counted-at."
		}
		if count {
			r.formerKinds = nil
			r.preview = func(entries []events.Delivery) error { return a.printDifferences(ctx, t.Books, entries, takenAt) }
		}
		return r.run(ctx, a, t.Sender, path, result)
	}
	cmd := a.commandWithArgument("import FILE", "Add a delivery to the stock, or take a warehouse count", run)
	cmd.Flags().BoolVar(&count, "count", false, "the quantities are what is on the shelf, "+
		"which is the available and the reserved units; --dry-run previews the differences")
	cmd.Flags().Var(&countedAt, "counted-at", "when the count was taken; what has come or gone since stays booked (default: when the file was saved)")
	cmd.Flags().StringVar((*string)(&location), "location", "", "where, for a file without a location column")
	return r.flags(cmd, "sku, quantity and optionally location;\nor the stock export of Shopify, WooCommerce, Etsy, eBay, Amazon or Odoo, which is a count")
}

// savedAt is now for what is no file, such as standard input.
func savedAt(path string) (_ time.Time, unknown bool) {
	if info, err := os.Stat(path); path != "-" && err == nil && info.Mode().IsRegular() && info.ModTime().Before(time.Now()) {
		return info.ModTime(), false
	}
	return time.Now(), true
}

// locate puts all of a file at one location.
func locate(entries []events.Delivery, location events.Location) error {
	if err := location.Validate(); err != nil {
		return admin.Usagef("--%w", err)
	}
	for i, entry := range entries {
		if entry.Location != "" {
			return admin.Usagef("give a location column or --location, not both")
		}
		entries[i].Location = location
	}
	return nil
}

var differenceListing = listing[books.Difference]{
	header: "SKU\tCOUNTED\tAVAILABLE\tRESERVED\tCHANGE",
	cells: func(d books.Difference) []string {
		change := fmt.Sprintf("%+d", d.Change)
		if d.Available+d.Change < 0 {
			change = "refused: fewer than are reserved"
		}
		return []string{string(d.SKU), itoa(d.Counted), itoa(d.Available), itoa(d.Reserved), change}
	},
}

func (a *app) printDifferences(ctx context.Context, of books.Books, count []events.Delivery, takenAt time.Time) error {
	differences, err := of.Differences(ctx, count, takenAt)
	shown := differenceListing
	if slices.ContainsFunc(count, func(d events.Delivery) bool { return d.Location != "" }) {
		shown = withLocation(shown, 1, func(d books.Difference) events.Location { return d.Location })
	}
	if err := shown.print(a, format{quiet: true}, differences, err); err != nil {
		return err
	}
	a.sayf("The count differs from the books for %s of %s.", text.Number(len(differences)), text.Count(len(count), "SKU"))
	return nil
}

func (a *app) accountImport() *cobra.Command {
	r := receiptImport[events.Funds]{noun: "account", read: importer.Accounts}
	run := func(ctx context.Context, t *toolbox.Tools, path string) error {
		r.kind = t.Books.Deposits()
		result, err := r.load(a, path)
		if err != nil {
			return err
		}
		return r.run(ctx, a, t.Sender, path, result)
	}
	return r.flags(a.commandWithArgument("import FILE", "Pay deposits into accounts", run),
		"customer_id, amount and currency")
}

type keyed interface{ Key() string }

// receiptImport is an import whose entries count once for a reference.
type receiptImport[Entry keyed] struct {
	importFlags
	givenRef events.Reference
	noun     string
	read     reader[Entry]
	kind     books.Receipts[Entry]
	// formerKinds are what a release may have imported the file as, if not only as kind.
	formerKinds []books.Receipts[Entry]
	// preview, if set, shows what entries would change. A dry run then prints that, and not the commands.
	preview func([]Entry) error
	// again, if set, says how to import the same content once more.
	again string
	// undated says that nothing tells when a count was taken.
	undated bool
	// amend, if set, changes the entries as they were read.
	amend func([]Entry) error
}

func (r *receiptImport[Entry]) flags(cmd *cobra.Command, columns string) *cobra.Command {
	cmd.Flags().StringVar((*string)(&r.givenRef), "ref", "",
		"a name that tells it from another with the same content (default: derived from the content)")
	return r.add(cmd, columns)
}

func (r *receiptImport[Entry]) commands(entries []Entry, ref events.Reference) []events.Payload {
	return pg.Column(entries, func(e Entry) events.Payload { return r.kind.Command(e, ref) })
}

func (r *receiptImport[Entry]) load(a *app, path string) (importer.Result[Entry], error) {
	result, err := readFile(a, r.importFlags, path, r.read)
	if err != nil || r.amend == nil {
		return result, err
	}
	for _, former := range result.Former {
		err = cmp.Or(err, r.amend(former.Entries))
	}
	return result, cmp.Or(err, r.amend(result.Entries))
}

// importedByRelease counts the entries of a file that a release has imported. Read in today's way they would count again, under other ids.
func (r *receiptImport[Entry]) importedByRelease(ctx context.Context, result importer.Result[Entry]) (int, error) {
	if r.formerKinds == nil {
		r.formerKinds = []books.Receipts[Entry]{r.kind}
	}
	for _, former := range result.Former {
		for _, kind := range r.formerKinds {
			novelty, err := kind.CompareWithRelease(ctx, former.Release, former.Entries, r.givenRef)
			if err != nil || allKnown(novelty) {
				return len(former.Entries), err
			}
		}
	}
	return 0, nil
}

func (r *receiptImport[Entry]) run(ctx context.Context, a *app, sender admin.Sender, path string, result importer.Result[Entry]) (err error) {
	if !r.dryRun {
		if known, err := r.importedByRelease(ctx, result); err != nil {
			return err
		} else if known > 0 {
			a.saySent(0, known, r.noun)
			return nil
		}
	}
	ref := cmp.Or(r.givenRef, r.kind.Reference(result.Entries, len(result.Problems) > 0))
	if err := (events.Delivery{Reference: ref, SKU: "any"}).Validate(); err != nil {
		return admin.Usagef("--ref: %w", err)
	}
	refused := len(result.Problems) > 0 && !r.skipInvalid
	if refused || r.dryRun && r.preview == nil { // neither needs a database
		if err := reportBadRows(a, r.importFlags, path, r.noun, result); err != nil {
			return err
		}
		return listing[events.Payload]{}.print(a, format{json: true}, r.commands(result.Entries, ref), nil)
	}
	if r.givenRef == "" {
		if ref, err = r.kind.FormerReference(ctx, ref, r.undated); err != nil {
			return err
		}
	}
	novelty, err := r.kind.Compare(ctx, result.Entries, ref, r.givenRef == "")
	if err != nil {
		return err
	}
	fresh := sortOut(&result, novelty, fmt.Sprintf("reference %q was already imported with another figure", ref))
	if err := reportBadRows(a, r.importFlags, path, r.noun, result); err != nil {
		return err
	}
	if r.preview != nil && len(fresh) > 0 {
		if err := r.preview(fresh); err != nil || r.dryRun {
			return err
		}
	}
	commands := r.commands(fresh, ref)
	if err := sender.Send(ctx, r.kind.Consumer, commands...); err != nil {
		return err
	}
	a.saySent(len(fresh), len(result.Entries), r.noun)
	switch {
	case len(result.Problems) > 0:
		a.notef("To add the skipped rows later, import the corrected file with --ref %s", ref)
	case len(fresh) == 0 && r.givenRef == "":
		a.notef("%s", cmp.Or(r.again, "If this is a new one with the same content, name it with --ref."))
	}
	if !r.wait {
		return nil
	}
	if err := sender.AwaitApplied(ctx, r.kind.Consumer, commands...); err != nil {
		return err
	}
	return r.kind.Refusals(ctx, result.Entries, ref)
}

// sortOut moves entries that conflict with stored ones to the problems, and returns those that are new.
func sortOut[Entry keyed](result *importer.Result[Entry], novelty []shop.Novelty, conflict string) (fresh []Entry) {
	var valid []Entry
	for i, entry := range result.Entries {
		if novelty[i] == shop.Conflicting {
			result.Refuse(i, entry.Key(), conflict)
			continue
		}
		valid = append(valid, entry)
		if novelty[i] == shop.Fresh {
			fresh = append(fresh, entry)
		}
	}
	result.Entries = valid
	return fresh
}
