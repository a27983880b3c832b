package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) location() *cobra.Command {
	return group("location", "Add, rank and close the places that hold stock",
		a.locationAdd(), a.locationList(), a.locationPriority(),
		a.locationSwitch("close NAME", "Keep new orders away from a location; all else goes on there", true),
		a.locationSwitch("open NAME", "Let new orders take from a location again", false))
}

var siteListing = listing[shop.Site]{
	header: "LOCATION\tPRIORITY\tSTATE",
	cells:  func(s shop.Site) []string { return []string{string(s.Location), itoa(s.Priority), stateOf(s)} },
}

func stateOf(s shop.Site) string {
	if s.Closed {
		return "closed"
	}
	return "open"
}

func (a *app) locationList() *cobra.Command {
	var f format
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		sites, err := t.Books.Locations.List(ctx)
		return siteListing.print(a, f, sites, err)
	}
	return f.flags(a.command("list", "List the locations, in the order that new orders prefer", run), 0)
}

func (a *app) locationAdd() *cobra.Command {
	var cmd *cobra.Command
	var priority int64
	var closed bool
	cmd = a.commandWithArgument("add NAME", "Add a location", func(ctx context.Context, t *toolbox.Tools, name string) error {
		set := events.SetLocation{Location: events.Location(name), Add: true, Closed: &closed}
		if cmd.Flags().Changed("priority") {
			set.Priority = &priority
		}
		return a.setLocation(ctx, t, set)
	})
	cmd.Flags().Int64Var(&priority, "priority", 0, "new orders prefer the lowest (default: after all others)")
	cmd.Flags().BoolVar(&closed, "closed", false, "take no orders until it is opened")
	return cmd
}

func (a *app) locationSwitch(use, short string, closed bool) *cobra.Command {
	return a.commandWithArgument(use, short, func(ctx context.Context, t *toolbox.Tools, name string) error {
		return a.setLocation(ctx, t, events.SetLocation{Location: events.Location(name), Closed: &closed})
	})
}

func (a *app) locationPriority() *cobra.Command {
	run := func(ctx context.Context, t *toolbox.Tools, args []string) error {
		priority, err := strconv.ParseInt(args[1], 10, 64)
		if err != nil {
			return admin.Usagef("priority %q is not a whole number", args[1])
		}
		return a.setLocation(ctx, t, events.SetLocation{Location: events.Location(args[0]), Priority: &priority})
	}
	cmd := a.command("priority NAME NUMBER", "Rank a location; new orders prefer the lowest number", run)
	cmd.Args = cobra.ExactArgs(2)
	return cmd
}

func (a *app) setLocation(ctx context.Context, t *toolbox.Tools, set events.SetLocation) error {
	site, changed, err := t.Books.Locations.Set(ctx, set)
	if err != nil {
		return err
	}
	if !changed {
		a.sayf("Location %s exists already. Nothing changed.", site.Location)
	}
	a.sayf("Location %s is %s, with priority %d.", site.Location, stateOf(site), site.Priority)
	return nil
}

func (a *app) stockTransfer() *cobra.Command {
	var move events.TransferStock
	var wait bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		fresh, err := t.Books.Locations.Transfer(ctx, move, wait)
		switch units := text.Count(move.Quantity, "unit"); {
		case err != nil:
			return err
		case !fresh:
			a.sayf("%s was already moved under %s. Nothing changed.", move.SKU, move.Reference)
		case wait:
			a.sayf("Moved %s of %s from %s to %s.", units, move.SKU, move.From, move.To)
		default:
			a.sayf("Asked to move %s of %s from %s to %s.", units, move.SKU, move.From, move.To)
		}
		return nil
	}
	cmd := a.command("transfer", "Move available units of a SKU from one location to another", run)
	describe(cmd, "It moves all of them or is refused. The same reference again changes nothing.")
	cmd.Example = "  rondo stock transfer --sku 85123A --quantity 20 --from default --to leeds --ref van-17"
	flags := cmd.Flags()
	flags.StringVar((*string)(&move.SKU), "sku", "", "the SKU")
	flags.Int64Var(&move.Quantity, "quantity", 0, "how many units")
	flags.StringVar((*string)(&move.From), "from", "", "the location that they leave")
	flags.StringVar((*string)(&move.To), "to", "", "the location that they reach")
	flags.StringVar((*string)(&move.Reference), "ref", "", "a name for this transfer")
	flags.StringVar(&move.Reason, "reason", "", "why, for the record")
	flags.BoolVar(&wait, "wait", true, "return when the worker has made or refused it")
	return required(cmd, "sku", "quantity", "from", "to", "ref")
}

// withLocation gives a listing a column for each row's location, after so many others.
func withLocation[Row any](l listing[Row], after int, of func(Row) events.Location) listing[Row] {
	return listing[Row]{
		header: strings.Join(slices.Insert(strings.Split(l.header, "\t"), after, "LOCATION"), "\t"),
		cells:  func(row Row) []string { return slices.Insert(l.cells(row), after, string(of(row))) },
	}
}

func (a *app) printAllocation(allocation events.Allocation) {
	if len(allocation) > 0 {
		a.sayf("\nAllocation:")
	}
	for _, shipment := range allocation {
		for _, item := range shipment.Items {
			a.sayf("  %s: %d of %s", shipment.Location, item.Quantity, item.SKU)
		}
	}
}
