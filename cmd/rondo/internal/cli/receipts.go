package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/importer"
	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) stockImport() *cobra.Command {
	var r receiptImport[events.Delivery]
	var count bool
	cmd := a.command("import FILE", "Add a delivery to the stock, or take a warehouse count", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		if r.noun, r.read, r.kind = "SKU", importer.Stock, ops.Deliveries(); count {
			r.kind, r.preview = o.StockCorrections("warehouse count", true), a.printDifferences
		}
		return r.run(ctx, a, o, args[0])
	})
	cmd.Flags().BoolVar(&count, "count", false, "the quantities are what is on the shelf, which is the available and the reserved units; --dry-run previews the differences")
	return r.flags(cmd, "sku and quantity")
}

func (a *app) printDifferences(ctx context.Context, o *ops.Ops, count []events.Delivery) error {
	differences, err := o.Differences(ctx, count)
	err = columns[ops.Difference]{"SKU\tCOUNTED\tAVAILABLE\tRESERVED\tCHANGE", func(d ops.Difference) []string {
		change := fmt.Sprintf("%+d", d.Change)
		if d.Counted < d.Reserved {
			change = "refused: fewer than are reserved"
		}
		return []string{string(d.SKU), itoa(d.Counted), itoa(d.Available), itoa(d.Reserved), change}
	}}.print(a, format{quiet: true}, differences, err)
	if err == nil {
		a.sayf("The count differs from the books for %s of %s.", text.Number(len(differences)), text.Count(len(count), "SKU"))
	}
	return err
}

func (a *app) accountImport() *cobra.Command {
	r := receiptImport[events.Funds]{noun: "account", read: importer.Accounts, kind: ops.Deposits()}
	return r.flags(a.command("import FILE", "Pay deposits into accounts", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		return r.run(ctx, a, o, args[0])
	}), "customer_id, amount and currency")
}

// receiptImport is an import whose entries count once for a reference.
type receiptImport[Entry interface{ Key() string }] struct {
	importFlags
	given, noun string
	read        func(io.Reader, importer.Mark) (importer.Result[Entry], error)
	kind        ops.Receipts[Entry]
	// preview, if set, shows what entries would change.
	preview func(context.Context, *ops.Ops, []Entry) error
}

func (r *receiptImport[Entry]) flags(cmd *cobra.Command, columns string) *cobra.Command {
	cmd.Flags().StringVar(&r.given, "ref", "", "a name that tells it from another with the same content (default: derived from the content)")
	return r.add(cmd, columns)
}

func (r *receiptImport[Entry]) run(ctx context.Context, a *app, o *ops.Ops, path string) error {
	result, err := readFile(a, r.importFlags, path, r.read)
	if err != nil {
		return err
	}
	ref := cmp.Or(events.Reference(r.given), r.kind.Reference(result.Entries, len(result.Problems) > 0))
	if err := (events.Delivery{Reference: ref, SKU: "any"}).Validate(); err != nil {
		return ops.Usagef("--ref: %w", err)
	}
	fresh, offline := result.Entries, r.dryRun && r.preview == nil
	if !offline && (len(result.Problems) == 0 || r.skipInvalid) {
		novelty, err := r.kind.Compare(ctx, o, result.Entries, ref, r.given == "")
		if err != nil {
			return err
		}
		fresh = sortOut(&result, novelty, fmt.Sprintf("reference %q was already imported with another figure", ref))
	}
	commands := pg.Column(fresh, func(e Entry) events.Payload { return r.kind.Command(e, ref) })
	if err = judge(a, r.importFlags, path, r.noun, result); err == nil && offline {
		err = columns[events.Payload]{}.print(a, format{json: true}, commands, nil)
	} else if err == nil && r.preview != nil && fresh != nil {
		err = r.preview(ctx, o, fresh)
	}
	if err != nil || offline || r.dryRun && len(fresh) > 0 {
		return err
	}
	if err := o.Send(ctx, commands...); err != nil {
		return err
	}
	if a.saySent(len(fresh), len(result.Entries), r.noun); len(result.Problems) > 0 {
		a.notef("To add the skipped rows later, import the corrected file with --ref %s", ref)
	} else if len(fresh) == 0 && r.given == "" {
		a.notef("If this is a new one with the same content, name it with --ref.")
	}
	if !r.wait {
		return nil
	}
	if err := o.AwaitApplied(ctx, r.kind.Consumer, commands); err != nil {
		return err
	}
	return r.kind.Refusals(ctx, o, result.Entries, ref)
}

// sortOut moves entries that conflict with stored ones to the problems, and returns those that are new.
func sortOut[Entry interface{ Key() string }](result *importer.Result[Entry], novelty []ops.Novelty, conflict string) (fresh []Entry) {
	var valid []Entry
	for i, entry := range result.Entries {
		if novelty[i] == ops.Conflicting {
			result.Refuse(i, entry.Key(), conflict)
			continue
		}
		if valid = append(valid, entry); novelty[i] == ops.Fresh {
			fresh = append(fresh, entry)
		}
	}
	result.Entries = valid
	return fresh
}
