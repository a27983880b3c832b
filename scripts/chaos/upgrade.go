package main

import (
	"context"
	"errors"
	"log"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// upgrade takes the shop from the release to this version while orders flow, as the manual says,
// except that the first try fails halfway, and that each released worker is killed.
func upgrade(ctx context.Context, w *world, c *client) error {
	const perSecond = 20
	steady, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ; steady.Err() == nil; pause(steady, time.Second) {
			c.allowed.Add(perSecond)
		}
	}()
	pause(ctx, 2*time.Second)

	log.Print("upgrading from the release")
	w.runFrom(w.todaysBin())
	err := pgx.BeginFunc(ctx, w.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK TABLE rondo_payment.card_cases IN ACCESS SHARE MODE`); err != nil {
			return err
		}
		if _, err := w.operator.Rondo(ctx, "migrate"); err == nil {
			return errors.New("the migration did not fail on a locked table")
		}
		pause(ctx, 2*time.Second)
		return nil
	})
	if err = errors.Join(err, w.migrate(ctx)); err != nil {
		return err
	}
	for slot := range 2 * len(w.shopServices()) {
		w.worker(slot).End(syscall.SIGKILL)
		if err := w.launch(ctx, slot); err != nil {
			return err
		}
	}
	return w.awaitWorkers(ctx)
}
