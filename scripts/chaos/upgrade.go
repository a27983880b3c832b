package main

import (
	"context"
	"errors"
	"log"
	"syscall"
	"time"
)

// releasedServices is how many of the services the release has. The others start after the upgrade.
const releasedServices = 4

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
	if err := w.insist(ctx, "migrate"); err != nil {
		return err
	}
	if err := w.replaceWorkers(ctx, syscall.SIGKILL); err != nil {
		return err
	}
	if err := w.insist(ctx, "upgrade", "finish", "--execute"); err != nil {
		return err
	}
	if w.noRoute {
		return nil
	}
	log.Print("adding the step to the route")
	w.set("RONDO_ORDER_ROUTE=inventory,payment") // every worker must know of routes before the first step
	if err := errors.Join(w.insist(ctx, "migrate"), w.replaceWorkers(ctx, syscall.SIGTERM)); err != nil {
		return err
	}
	return errors.Join(w.addStep(ctx), w.replaceWorkers(ctx, syscall.SIGTERM))
}

// replaceWorkers restarts the release's services, a copy at a time. The order worker, which stamps the route, goes last.
func (w *world) replaceWorkers(ctx context.Context, signal syscall.Signal) error {
	for _, slots := range [][]int{{2, 4, 6}, {3, 5, 7}, {0}, {1}} {
		for _, slot := range slots {
			if err := w.restart(ctx, slot, signal); err != nil {
				return err
			}
		}
		if err := w.awaitWorkers(ctx); err != nil {
			return err
		}
	}
	return nil
}
