package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/importer"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// importFlags are what the three imports share.
type importFlags struct {
	skipInvalid, wait, dryRun bool
	decimal                   string
	options                   importer.Options
}

func (f *importFlags) add(cmd *cobra.Command, columns string) *cobra.Command {
	describe(cmd, "FILE is CSV, .xlsx or JSON Lines, or - for standard input, with the columns "+columns+".",
		"Importing the same file again changes nothing.")
	flags := cmd.Flags()
	flags.BoolVar(&f.skipInvalid, "skip-invalid", false, "leave out whatever has a bad row, and send the rest")
	flags.BoolVar(&f.wait, "wait", false, "return when the workers have finished")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print what the file was read as, in JSON Lines, and send nothing")
	flags.Var(oneOf(&f.decimal, "point", "comma"), "decimal", "the file's decimal mark, where it is ambiguous")
	flags.Var((*assignments)(&f.options.Columns), "column",
		"read a field from the column with that header, as `FIELD=HEADER`, or from none, as FIELD=; repeatable")
	flags.Var((*assignments)(&f.options.Constants), "set", "give a field one value in all rows, as `FIELD=VALUE`; repeatable")
	flags.StringArrayVar(&f.options.Ignore, "ignore", nil, "a `HEADER` that means nothing, whatever it looks like; repeatable")
	flags.BoolVar(&f.options.Plain, "plain", false, "do not take the file for a platform's export")
	flags.StringVar(&f.options.Encoding, "encoding", "", "the file's encoding if it is not UTF-8, such as windows-1252")
	flags.StringVar(&f.options.Sheet, "sheet", "", "the sheet to read, if several in the workbook have the columns")
	return cmd
}

// assignments is a repeatable flag.
type assignments []importer.Assignment

func (*assignments) String() string { return "" }
func (*assignments) Type() string   { return "assignment" }

func (all *assignments) Set(given string) error {
	field, value, found := strings.Cut(given, "=")
	if !found {
		return errors.New("write a field and then =, as in sku=Article")
	}
	*all = append(*all, importer.Assignment{Field: field, Value: value})
	return nil
}

func (f importFlags) mark() importer.Mark {
	switch f.decimal {
	case "point":
		return '.'
	case "comma":
		return ','
	}
	return 0
}

// reader reads one kind of import.
type reader[Entry any] func(io.Reader, importer.Options) (importer.Result[Entry], error)

func readFile[Entry any](
	a *app, f importFlags, path string, read reader[Entry],
) (result importer.Result[Entry], _ error) {
	file, err := a.open(path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	f.options.Mark = f.mark()
	result, err = read(file, f.options)
	if _, misused := errors.AsType[importer.OptionError](err); misused {
		return result, admin.Usagef("%w", err)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	if result.IgnoredColumns != nil {
		a.notef("%s: ignoring the columns %s", path, text.Join(result.IgnoredColumns))
	}
	if result.Layout != "" {
		a.note("layout", result.Layout)
		a.notef("%s: read as %s", path, result.Layout)
	}
	var omitted []string
	for what, count := range result.LeftOut {
		omitted = append(omitted, fmt.Sprintf("%s (%s)", text.Count(count, what.Noun), what.Why))
	}
	if slices.Sort(omitted); omitted != nil {
		a.note("left_out", omitted)
		a.notef("%s: left out %s", path, text.Join(omitted))
	}
	if result.Guests > 0 {
		a.notef("%s: the customer id %q stands for the guest of %s; --guest names another", path, cmp.Or(f.options.Guest, importer.DefaultGuest), text.Count(result.Guests, "order"))
	}
	if result.Warning != "" {
		a.notef("%s: warning: %s", path, result.Warning)
	}
	return result, nil
}

// allKnown reports whether something was imported before, and nothing of it is new.
func allKnown(novelty []shop.Novelty) bool {
	return slices.Contains(novelty, shop.Known) && !slices.Contains(novelty, shop.Fresh)
}

// asImported returns the file as a release read it, if all of that is imported already.
// Read in today's way it would conflict, or count again under other ids.
func asImported(ctx context.Context, t *toolbox.Tools, result importer.Result[events.Order]) (importer.Result[events.Order], error) {
	for _, former := range result.Former {
		novelty, err := t.Intake.Compare(ctx, former.Entries...)
		if err != nil || allKnown(novelty) && !slices.Contains(novelty, shop.Conflicting) {
			return former, err
		}
	}
	return result, nil
}

// withoutIncludedTax returns an order as a release took it, which could not state such tax.
func withoutIncludedTax(entry events.Order) events.Order {
	entry.Adjustments = slices.DeleteFunc(slices.Clone(entry.Adjustments), func(a events.Adjustment) bool { return a.Included })
	return entry
}

// reportBadRows names each bad row. It fails unless they may be skipped, and something is left.
func reportBadRows[Entry any](a *app, f importFlags, path, noun string, result importer.Result[Entry]) error {
	var nothing error
	if len(result.Entries) == 0 {
		nothing = fmt.Errorf("%s: nothing to import", path)
	}
	spoiled := text.Count(result.Skipped, noun)
	if keyless := text.Count(result.Keyless, "row") + " with no " + noun; result.Keyless > 0 && result.Skipped > 0 {
		spoiled += " and " + keyless
	} else if result.Keyless > 0 {
		spoiled = keyless
	}
	const mostShown = 50
	fatal := slices.ContainsFunc(result.Problems, func(p importer.Problem) bool { return p.Fatal })
	for i, p := range result.Problems {
		switch {
		case i >= mostShown && !f.skipInvalid:
		case p.Key == "":
			a.notef("%s: line %d: %s", path, p.Line, p.Cause)
		default:
			a.notef("%s: line %d: %s %s: %s", path, p.Line, noun, text.Safe(p.Key, 200), p.Cause)
		}
	}
	bad := text.Count(len(result.Problems), "bad row")
	switch {
	case len(result.Problems) == 0:
		return nothing
	case fatal:
		return fmt.Errorf("%s, and nothing was sent. "+
			"A row whose order cannot be told may belong to any, so it cannot be skipped", bad)
	case !f.skipInvalid:
		return fmt.Errorf("line %d: %s; %s in all, and nothing was sent. "+
			"Correct the file, or add --skip-invalid to leave out %s",
			result.Problems[0].Line, result.Problems[0].Cause, bad, spoiled)
	}
	summary := a.sayf
	if f.dryRun {
		summary = a.notef
	}
	if result.Keyless == 0 {
		spoiled += " with " + bad
	}
	summary("Skipped %s.", spoiled)
	return nothing
}

func (a *app) saySent(sent, valid int, noun string) {
	a.note("sent", sent)
	a.note("already_imported", valid-sent)
	switch {
	case sent == 0:
		a.sayf("Already imported: %s. Nothing changed.", text.Count(valid, noun))
	case sent < valid:
		a.sayf("Sent %s; %s already imported.", text.Count(sent, noun), text.Number(valid-sent))
	default:
		a.sayf("Sent %s.", text.Count(sent, noun))
	}
}

func (a *app) orderImport() *cobra.Command {
	var f importFlags
	run := func(ctx context.Context, t *toolbox.Tools, path string) error {
		f.options.Currency = sync.OnceValue(func() events.Currency {
			currency := t.Books.OnlyCurrency(ctx)
			if currency != "" {
				a.notef("%s: it names no currency, and is read as %s, which all accounts have; --set currency says otherwise", path, currency)
			}
			return currency
		})
		result, err := readFile(a, f, path, importer.Orders)
		if err == nil && !f.dryRun {
			result, err = asImported(ctx, t, result)
		}
		if err != nil {
			return err
		}
		if result.Doubt != nil && (f.dryRun || !allPlaced(ctx, t, result.Entries)) {
			return fmt.Errorf("%s: %w", path, result.Doubt)
		}
		refused := len(result.Problems) > 0 && !f.skipInvalid
		if !f.dryRun && !refused {
			return a.placeOrders(ctx, t, f, path, result)
		}
		if err := reportBadRows(a, f, path, "order", result); err != nil {
			return err
		}
		return listing[events.Order]{}.print(a, format{json: true}, result.Entries, nil)
	}
	cmd := a.commandWithArgument("import FILE", "Place the orders in a file", run)
	cmd.Flags().Var(oneOf(&f.options.Discounts, importer.Amounts, importer.Rates, importer.Percent), "discounts",
		"what the discounts are, where that is ambiguous: money, rates such as 0.15, or percent such as 15")
	cmd.Flags().StringVar(&f.options.Guest, "guest", "", "the customer id for an export's orders that name none (default guest)")
	return f.add(cmd,
		"order_id, customer_id, sku, quantity, unit_price and currency,\n"+
			"and optionally shipping, tax, discount (line_tax and so on for a line's own), order_total,\n"+
			"included_tax, tip, surcharge, no_stock, locations, metadata, metadata.KEY and the card's fields, such as card_reference;\n"+
			"or the order export of Shopify, WooCommerce, Etsy, eBay, Amazon or Odoo")
}

// allPlaced reports whether some orders are known to be there already, so that importing them sends nothing.
func allPlaced(ctx context.Context, t *toolbox.Tools, orders []events.Order) bool {
	novelty, err := t.Intake.Compare(ctx, orders...)
	isNews := func(n shop.Novelty) bool { return n != shop.Known }
	return err == nil && len(novelty) > 0 && !slices.ContainsFunc(novelty, isNews)
}

func locationsIn(orders []events.Order) (all []events.Location) {
	for _, entry := range orders {
		all = append(all, entry.Locations...)
	}
	return all
}

// placing is an events.PlaceOrder that points to its order.
type placing struct{ *events.Order }

func (placing) Kind() events.Kind  { return events.PlaceOrder{}.Kind() }
func (p placing) Identity() string { return events.PlaceOrder{Order: *p.Order}.Identity() }

func (a *app) placeOrders(
	ctx context.Context, t *toolbox.Tools, f importFlags, path string, result importer.Result[events.Order],
) error {
	novelty, err := t.Intake.Compare(ctx, result.Entries...)
	if err != nil {
		return err
	}
	if err := t.Books.Locations.Check(ctx, locationsIn(result.Entries)...); err != nil {
		return err
	}
	// A large import has no room for copies of its orders, so they are sorted out in place and sent by reference.
	valid := result.Entries[:0]
	fresh := make([]events.Payload, 0, len(novelty))
	for i, entry := range result.Entries {
		if novelty[i] == shop.Conflicting && result.Layout != "" && entry.IncludesTax() && allPlaced(ctx, t, []events.Order{withoutIncludedTax(entry)}) {
			entry, novelty[i] = withoutIncludedTax(entry), shop.Known
		}
		if novelty[i] == shop.Conflicting {
			result.Refuse(i, entry.Key(), "this order_id was already placed with other content")
			continue
		}
		valid = append(valid, entry)
		if novelty[i] == shop.Fresh {
			fresh = append(fresh, placing{Order: &valid[len(valid)-1]})
		}
	}
	result.Entries = valid
	if err := reportBadRows(a, f, path, "order", result); err != nil {
		return err
	}
	if err := t.Sender.Send(ctx, order.Name, fresh...); err != nil {
		return err
	}
	a.saySent(len(fresh), len(valid), "order")
	if !f.wait {
		return nil
	}
	outcomes, err := t.Intake.Await(ctx, valid...)
	if len(outcomes) > 0 {
		a.note("outcomes", outcomes)
		a.sayf("Outcomes: %s.", outcomes)
	}
	return err
}
