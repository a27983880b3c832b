package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/lab/stack"
	"github.com/rondo/rondo/internal/text"
)

// telling runs the commands of the demo. After a failure it does nothing more.
type telling struct {
	*app
	ops *ops.Ops
	err error
}

func (a *app) demo() *cobra.Command {
	var orders, stock, accounts string
	cmd := a.command("demo", "Run the saga on a throwaway PostgreSQL and broker, and tell what happens", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		a.notef("Starting PostgreSQL, a Kafka broker and the three workers…")
		local, err := stack.StartTemporary(ctx)
		if err != nil {
			return err
		}
		defer local.Stop()
		o.Settings.HTTPAddr = "127.0.0.1:0"
		err = runLocally(ctx, local, o.Settings, slog.New(slog.DiscardHandler), func(ctx context.Context, settings config.Settings, _ string) error {
			t := &telling{app: a, ops: o}
			if o.Settings = settings; orders+stock+accounts == "" {
				t.story(ctx)
			} else {
				t.ownFiles(ctx, orders, stock, accounts)
			}
			return t.err
		})
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		return err
	})
	cmd.Flags().StringVar(&orders, "orders", "", "run your own orders instead of the story; invalid ones are skipped")
	cmd.Flags().StringVar(&stock, "stock", "", "your own stock")
	cmd.Flags().StringVar(&accounts, "accounts", "", "your own accounts")
	return cmd
}

// rondo shows a command and runs it.
func (t *telling) rondo(ctx context.Context, input string, args ...string) {
	if t.err == nil {
		t.sayf("$ rondo %s", strings.Join(args, " "))
		if Run(ctx, args, Streams{strings.NewReader(input), t.Out, t.Err}, func() (config.Settings, error) { return t.ops.Settings, nil }) != 0 {
			t.err = errReported
		}
	}
}

func (t *telling) heading(words string) {
	if t.err == nil {
		t.sayf("\n== %s", words)
	}
}

func (t *telling) story(ctx context.Context) {
	t.heading("The shop has ten lanterns. Ada has GBP 100 and Bob has GBP 5.")
	t.rondo(ctx, "sku,quantity\nLANTERN,10", "stock", "import", "-", "--wait")
	t.rondo(ctx, "customer_id,amount,currency\nada,100,GBP\nbob,5,GBP", "account", "import", "-", "--wait")

	t.heading("A confirmed order: Ada buys three.")
	t.rondo(ctx, "", strings.Fields("order place --id A-1 --customer ada --currency GBP --line LANTERN=3@12.50 --wait")...)
	t.rondo(ctx, "", "order", "explain", "A-1")

	t.heading("A cancelled order: Bob cannot pay, so a compensation releases his stock.")
	t.rondo(ctx, "", strings.Fields("order place --id B-1 --customer bob --currency GBP --line LANTERN=2@12.50 --wait")...)
	t.rondo(ctx, "", "order", "explain", "B-1")

	t.heading("A duplicate dropped: Ada's order is written to Kafka again.")
	again := events.PlaceOrder{Order: events.Order{OrderID: "A-1", CustomerID: "ada", Currency: "GBP", Lines: []events.Line{{SKU: "LANTERN", Quantity: 3, UnitPrice: "12.50"}}}}
	t.deliver(ctx, again)
	if t.err == nil {
		var copies int
		copies, t.err = t.ops.Copies(ctx, order.Name, again)
		t.sayf("The inbox has seen %s of that message, and the books show one sale:", text.Count(copies, "copy"))
	}
	t.rondo(ctx, "", "stock", "list")
	t.rondo(ctx, "", "account", "list")

	t.heading("A dead letter: other content arrives under Ada's order id. It can never succeed, so it waits for a person.")
	again.Lines[0].Quantity = 30
	t.deliver(ctx, again)
	t.rondo(ctx, "", "dlq", "list", "--group")
	t.rondo(ctx, "", "reconcile")
	t.heading("To try it yourself, run: go run ./cmd/rondo dev")
}

// deliver sends a command straight to Kafka, past the checks of `order place`.
func (t *telling) deliver(ctx context.Context, command events.Payload) {
	if t.err == nil {
		t.err = t.ops.Send(ctx, command)
	}
	if t.err == nil {
		t.err = t.ops.AwaitCaughtUp(ctx, order.Name)
	}
}

func (t *telling) ownFiles(ctx context.Context, orders, stock, accounts string) {
	for _, file := range [][2]string{{"stock", stock}, {"account", accounts}, {"order", orders}} {
		if file[1] != "" {
			t.rondo(ctx, "", file[0], "import", file[1], "--skip-invalid", "--wait")
		}
	}
	t.rondo(ctx, "", "reconcile")
	if t.err == nil {
		var totals ops.Totals
		totals, t.err = t.ops.Totals(ctx)
		t.sayf("Sold %s, with %s left reserved. Captured %s.", text.Count(totals.Sold, "unit"), text.Number(totals.Reserved), cmp.Or(held(0, totals.Captured...), "nothing"))
	}
}
