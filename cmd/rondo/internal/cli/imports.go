package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/importer"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// importFlags are what the three imports share.
type importFlags struct {
	skipInvalid, wait, dryRun bool
	decimal                   string
}

func (f *importFlags) add(cmd *cobra.Command, columns string) *cobra.Command {
	describe(cmd, "FILE is CSV or JSON Lines, or - for standard input, with the columns "+columns+".",
		"Importing the same file again changes nothing.")
	cmd.Flags().BoolVar(&f.skipInvalid, "skip-invalid", false, "leave out whatever has a bad row, and send the rest")
	cmd.Flags().BoolVar(&f.wait, "wait", false, "return when the workers have finished")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print what the file was read as, in JSON Lines, and send nothing")
	cmd.Flags().Var(oneOf(&f.decimal, "point", "comma"), "decimal", "the file's decimal mark, where it is ambiguous")
	return cmd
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
type reader[Entry any] func(io.Reader, importer.Mark) (importer.Result[Entry], error)

func readFile[Entry any](
	a *app, f importFlags, path string, read reader[Entry],
) (result importer.Result[Entry], _ error) {
	file, err := a.open(path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	if result, err = read(file, f.mark()); err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	if result.IgnoredColumns != nil {
		a.notef("%s: ignoring the columns %s", path, text.Join(result.IgnoredColumns))
	}
	return result, nil
}

// reportBadRows names each bad row, and fails unless they may be skipped.
func reportBadRows[Entry any](a *app, f importFlags, path, noun string, result importer.Result[Entry]) error {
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
		return nil
	case fatal:
		return fmt.Errorf("%s, and nothing was sent. "+
			"A row whose order cannot be told may belong to any, so it cannot be skipped", bad)
	case !f.skipInvalid:
		return fmt.Errorf("line %d: %s; %s in all, and nothing was sent. "+
			"Correct the file, or add --skip-invalid to leave out %s",
			result.Problems[0].Line, result.Problems[0].Cause, bad, text.Count(result.Skipped, noun))
	}
	summary := a.sayf
	if f.dryRun {
		summary = a.notef
	}
	summary("Skipped %s with %s.", text.Count(result.Skipped, noun), bad)
	return nil
}

func (a *app) saySent(sent, valid int, noun string) {
	switch {
	case valid == 0:
		a.sayf("Nothing to import.")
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
	run := func(ctx context.Context, t *shop.Tools, path string) error {
		result, err := readFile(a, f, path, importer.Orders)
		if err != nil {
			return err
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
	return f.add(a.commandWithArgument("import FILE", "Place the orders in a file", run),
		"order_id, customer_id, sku, quantity, unit_price and currency,\n"+
			"and optionally shipping, tax, discount (line_tax and so on for a line's own), order_total,\n"+
			"metadata, metadata.KEY, card_customer, card_payment_method and card_payment_intent")
}

// placing is an events.PlaceOrder that points to its order.
type placing struct{ *events.Order }

func (placing) Kind() events.Kind  { return events.PlaceOrder{}.Kind() }
func (p placing) Identity() string { return events.PlaceOrder{Order: *p.Order}.Identity() }

func (a *app) placeOrders(
	ctx context.Context, t *shop.Tools, f importFlags, path string, result importer.Result[events.Order],
) error {
	novelty, err := t.Intake.Compare(ctx, result.Entries...)
	if err != nil {
		return err
	}
	// A large import has no room for copies of its orders, so they are sorted out in place and sent by reference.
	valid := result.Entries[:0]
	fresh := make([]events.Payload, 0, len(novelty))
	for i, entry := range result.Entries {
		if novelty[i] == shop.Conflicting {
			result.Refuse(i, entry.Key(), "this order_id was already placed with other content")
			continue
		}
		valid = append(valid, entry)
		if novelty[i] == shop.Fresh {
			fresh = append(fresh, placing{Order: &valid[len(valid)-1]})
		}
	}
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
		a.sayf("Outcomes: %s.", outcomes)
	}
	return err
}
