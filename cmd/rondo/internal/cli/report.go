package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

// printReport prints a period's books, and returns what it could not split.
type printReport func(context.Context, books.Reports, shop.Period, format) (books.Unsplit, error)

// report returns a command with a period and a format. It has no --limit, as part of the books would not add up.
func (a *app) report(use, short string, show printReport) *cobra.Command {
	var f format
	var when dates
	cmd := a.command(use, short, func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		period, err := when.period()
		if err != nil {
			return err
		}
		if err := t.Require(ctx); err != nil {
			return err
		}
		over := period.Over()
		unsplit, err := show(ctx, t.Reports, period, f)
		if unsplit.Count > 0 {
			a.notef("Could not split %s into goods, tax and shipping, as for %s. The first release archived such an "+
				"order, or the order service lacks it. Its total is shown as unsplit.",
				text.Count(unsplit.Count, "sale"), text.Join(unsplit.Examples))
		}
		if err == nil && !over && !f.json && !f.csv {
			a.notef("The period is not over, so these figures can still change.")
		}
		return err
	})
	when.flags(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object a line")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print CSV for a spreadsheet")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

var salesListing = listing[books.Sales]{
	header: "DAY\tCURRENCY\tPAID BY\tORDERS\tGOODS\tDISCOUNT\tTAX\tSHIPPING\tFEES\tUNSPLIT\tREFUNDS\tWRITE OFFS\tNET\t" +
		"TAX REFUNDED\tOUTSIDE REFUNDS\tDISPUTES",
	cells: func(s books.Sales) []string {
		return []string{
			cmp.Or(s.Day, "total"), string(s.Currency), cmp.Or(string(s.PaidBy), "any"), itoa(s.Orders),
			string(s.Goods), string(s.Discount), string(s.Tax), string(s.Shipping), string(s.Fees), string(s.Unsplit),
			string(s.Refunds), string(s.WriteOffs), string(s.Net),
			string(s.TaxRefunded), string(s.OutsideRefunds), string(s.Disputes),
		}
	},
}

func (a *app) reportSales() *cobra.Command {
	var byTender bool
	show := func(ctx context.Context, r books.Reports, p shop.Period, f format) (books.Unsplit, error) {
		sales, err := r.Sales(ctx, p, byTender)
		rows := sales.Days
		if !f.json && !f.csv { // a program would count them twice
			rows = append(rows, sales.Totals...)
		}
		return sales.Unsplit, salesListing.print(a, f, rows, err)
	}
	cmd := a.report("sales", "Sum goods, discounts, tax, shipping, fees and refunds by day and currency", show)
	describe(cmd, "A sale or a refund counts on the day that its money moved.",
		"net = goods - discount + tax + shipping + fees + unsplit - refunds - write_offs")
	cmd.Example = "  rondo report sales --month 2026-11 --time-zone Europe/London --by-tender --csv"
	cmd.Flags().BoolVar(&byTender, "by-tender", false, "show what balances and cards paid apart")
	return cmd
}

var trialBalanceListing = listing[books.TrialBalance]{
	header: "CURRENCY\tACCOUNT\tOPENING\tDEBIT\tCREDIT\tCLOSING",
	cells: func(b books.TrialBalance) []string {
		return []string{
			string(b.Currency), string(b.Account), string(b.Opening), string(b.Debit), string(b.Credit), string(b.Closing),
		}
	},
}

func (a *app) reportTrialBalance() *cobra.Command {
	show := func(ctx context.Context, r books.Reports, p shop.Period, f format) (books.Unsplit, error) {
		rows, unsplit, err := r.TrialBalance(ctx, p)
		return unsplit, trialBalanceListing.print(a, f, rows, err)
	}
	cmd := a.report("trial-balance", "Show each account's opening balance, debits, credits and closing balance", show)
	describe(cmd, "A balance is debits less credits. The command fails if a currency's do not sum to zero.")
	return cmd
}

var ledgerListing = listing[books.LedgerEntry]{
	header: "AT\tKIND\tREFERENCE\tDETAIL\tCUSTOMER ID\tPAID BY\tACCOUNT\tCURRENCY\tDEBIT\tCREDIT",
	cells: func(e books.LedgerEntry) []string {
		return []string{
			e.At.Format("2006-01-02 15:04:05Z07:00"), string(e.Kind), e.Reference, e.Detail, string(e.CustomerID),
			string(e.PaidBy), string(e.Account), string(e.Currency), string(e.Debit), string(e.Credit),
		}
	},
}

func (a *app) reportLedger() *cobra.Command {
	show := func(ctx context.Context, r books.Reports, p shop.Period, f format) (unsplit books.Unsplit, _ error) {
		err := ledgerListing.stream(a, f, func(visit func(books.LedgerEntry) error) (err error) {
			unsplit, err = r.Ledger(ctx, p, visit)
			return err
		})
		return unsplit, err
	}
	cmd := a.report("ledger", "List every debit and credit, oldest first", show)
	cmd.Example = "  rondo report ledger --month 2026-11 --time-zone Europe/London --csv > ledger.csv"
	return cmd
}
