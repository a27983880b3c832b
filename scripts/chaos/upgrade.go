package main

import (
	"context"
	"log"
	"syscall"
	"time"
)

// upgrade takes the shop from the release to this version while orders flow, as the manual says,
// except that each released worker is killed.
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
	w.use(w.todaysBin())
	if err := w.migrate(ctx); err != nil {
		return err
	}
	for slot := range w.workers {
		w.worker(slot).End(syscall.SIGKILL)
		if err := w.launch(ctx, slot); err != nil {
			return err
		}
	}
	return w.awaitWorkers(ctx)
}
