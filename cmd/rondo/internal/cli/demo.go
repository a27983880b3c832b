package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/text"
)

// tour runs the commands of the demo. After a failure it does nothing more.
type tour struct {
	*app
	tools *toolbox.Tools
	err   error
}

// demoFiles are a user's own, to run instead of the story.
type demoFiles struct{ orders, stock, accounts string }

func (a *app) demo() *cobra.Command {
	var files demoFiles
	cmd := a.command("demo", "Run the saga on a throwaway PostgreSQL and broker, and tell what happens",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error { return a.runDemo(ctx, t.Config, files) })
	cmd.Flags().StringVar(&files.orders, "orders", "",
		"run your own orders instead of the story; invalid ones are skipped")
	cmd.Flags().StringVar(&files.stock, "stock", "", "your own stock")
	cmd.Flags().StringVar(&files.accounts, "accounts", "", "your own accounts")
	return cmd
}

func (a *app) runDemo(ctx context.Context, cfg admin.Config, files demoFiles) error {
	a.notef("Starting PostgreSQL, a Kafka broker and the workers…")
	local, err := localstack.StartTemporary(ctx)
	if err != nil {
		return err
	}
	defer local.Stop()
	cfg.Settings = onStack(local, cfg.Settings)
	cfg.Settings.HTTPAddr = "127.0.0.1:0"
	t := &tour{app: a, tools: toolbox.Open(cfg)}
	defer t.tools.Close()
	workers := localShop{settings: cfg.Settings, log: slog.New(slog.DiscardHandler), route: "inventory,payment"}
	if files == (demoFiles{}) {
		workers.route = "inventory,fraud,payment"
		workers.extra = []consumers.Consumer{step.InGo(step.Work{Name: fraudStep, Do: checkFraud})}
	}
	err = workers.run(ctx, func(ctx context.Context, _ string) error {
		if files == (demoFiles{}) {
			t.story(ctx)
		} else {
			t.ownFiles(ctx, files)
		}
		return t.err
	})
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

const fraudStep = "fraud"

func checkFraud(_ context.Context, _ *consumers.Tx, turn step.Turn) (step.Outcome, error) {
	if turn.Order.CustomerID == "eve" {
		return step.Refuse("the account was reported stolen"), nil
	}
	return step.Succeed(nil)
}

// buy places an order, and tells its story once the workers have read all about it.
func (t *tour) buy(ctx context.Context, id, customer, line string) {
	t.rondo(ctx, "", "order", "place", "--id", id, "--customer", customer, "--currency", "GBP", "--line", line, "--wait")
	if t.err == nil {
		t.err = t.tools.Waiter.Await(ctx, "Settling", 1, func(bool) (admin.Remaining, error) {
			story, err := t.tools.Stories.Explain(ctx, events.OrderID(id))
			if story.Settled {
				return admin.Remaining{}, nil
			}
			return admin.Remaining{Count: 1, What: "the workers. " + story.Sentence}, err
		})
	}
	t.rondo(ctx, "", "order", "explain", id)
}

// rondo shows a command and runs it.
func (t *tour) rondo(ctx context.Context, input string, args ...string) {
	if t.err != nil {
		return
	}
	t.sayf("$ rondo %s", strings.Join(args, " "))
	streams := Streams{In: strings.NewReader(input), Out: t.Out, Err: t.Err}
	code := Run(ctx, args, streams, func() (config.Settings, error) { return t.tools.Settings, nil })
	if code != 0 {
		t.err = errReported
	}
}

func (t *tour) heading(words string) {
	if t.err == nil {
		t.sayf("\n== %s", words)
	}
}

func (t *tour) story(ctx context.Context) {
	t.heading("The shop has ten lanterns. Ada and Eve have GBP 100 each, and Bob has GBP 5.")
	t.rondo(ctx, "sku,quantity\nLANTERN,10", "stock", "import", "-", "--wait")
	t.rondo(ctx, "customer_id,amount,currency\nada,100,GBP\nbob,5,GBP\neve,100,GBP",
		"account", "import", "-", "--wait")

	t.heading("A confirmed order: Ada buys three.")
	t.buy(ctx, "A-1", "ada", "LANTERN=3@12.50")

	t.heading("A cancelled order: Bob cannot pay, so a compensation releases his stock.")
	t.buy(ctx, "B-1", "bob", "LANTERN=2@12.50")

	t.heading("A veto: the shop's own fraud step refuses Eve before payment, so she is never charged.")
	t.buy(ctx, "E-1", "eve", "LANTERN=4@12.50")

	t.heading("A duplicate dropped: Ada's order is written to Kafka again.")
	again := events.PlaceOrder{Order: events.Order{
		OrderID: "A-1", CustomerID: "ada", Currency: "GBP",
		Lines: []events.Line{{SKU: "LANTERN", Quantity: 3, UnitPrice: "12.50"}},
	}}
	t.deliver(ctx, again)
	if t.err == nil {
		var copies int
		copies, t.err = t.tools.Sender.Copies(ctx, order.Name, again)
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
func (t *tour) deliver(ctx context.Context, command events.Payload) {
	if t.err == nil {
		t.err = t.tools.Sender.Send(ctx, order.Name, command)
	}
	if t.err == nil {
		t.err = t.tools.Offsets.AwaitCaughtUp(ctx, order.Name)
	}
}

func (t *tour) ownFiles(ctx context.Context, files demoFiles) {
	importFile := func(noun, path string) {
		if path != "" {
			t.rondo(ctx, "", noun, "import", path, "--skip-invalid", "--wait")
		}
	}
	importFile("stock", files.stock)
	importFile("account", files.accounts)
	importFile("order", files.orders)
	t.rondo(ctx, "", "reconcile")
	if t.err != nil {
		return
	}
	var totals books.Totals
	totals, t.err = t.tools.Books.Totals(ctx)
	t.sayf("Sold %s, with %s left reserved. Captured %s.",
		text.Count(totals.Sold, "unit"), text.Number(totals.Reserved), cmp.Or(held(0, totals.Captured...), "nothing"))
}
