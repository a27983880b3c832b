// Command dbos runs the saga as one DBOS workflow per order, checkpointed in a fourth database.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"

	"github.com/rondo/rondo/scripts/bench/peers/steps"
	w "github.com/rondo/rondo/scripts/bench/workload"
)

var (
	concurrency = flag.Int("concurrency", 16, "workflows in flight")

	shop  w.Shop
	clock *w.Clock
)

func checkout(ctx dbos.Context, o w.Order) (captured bool, err error) {
	retries := dbos.WithStepMaxRetries(5)
	// do runs one step, unless an earlier one has failed.
	do := func(name string, db steps.DB, step steps.Step) {
		if err == nil {
			_, err = dbos.RunAsStep(ctx, func(ctx context.Context) (bool, error) { return true, step(ctx, db, o) }, dbos.WithStepName(name), retries)
		}
	}
	do("place", shop.Order, steps.Place)
	do("reserve", shop.Inventory, steps.Reserve)
	if err == nil {
		captured, err = dbos.RunAsStep(ctx, func(ctx context.Context) (bool, error) { return steps.Pay(ctx, shop.Payment, o) }, dbos.WithStepName("pay"), retries)
	}
	if captured {
		do("confirm", shop.Order, steps.Confirm)
		do("sell", shop.Inventory, steps.Last(clock, steps.Sell))
	} else {
		do("begin-cancel", shop.Order, steps.BeginCancel)
		do("release", shop.Inventory, steps.Release)
		do("cancel", shop.Order, steps.Last(clock, steps.Cancel))
	}
	return captured, err
}

func main() {
	flag.Parse()
	ctx := context.Background()
	shop = w.NewShop(ctx, "")
	app, err := dbos.NewContext(ctx, dbos.Config{
		AppName:      "checkout",
		SystemDBPool: w.Fresh(ctx, "lab_dbos", ""),
		Logger:       slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	w.Must(err)
	dbos.RegisterWorkflow(app, checkout)
	w.Must(dbos.Launch(app))

	var feed <-chan w.Order
	clock, feed = w.Feed(w.Orders())
	var starters sync.WaitGroup
	for range *concurrency {
		starters.Go(func() {
			for o := range feed {
				run, err := dbos.RunWorkflow(app, checkout, o, dbos.WithWorkflowID(o.ID.String()))
				w.Must(err)
				_, err = run.GetResult()
				w.Must(err)
			}
		})
	}
	clock.Report(ctx, fmt.Sprintf("dbos/concurrency=%d", *concurrency), shop)
	starters.Wait()
	w.Must(dbos.Shutdown(app, 5*time.Second))
}
