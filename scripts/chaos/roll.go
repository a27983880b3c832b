package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"syscall"
	"time"
)

// roll restarts each worker and then each broker, under a steady load.
// It returns as missed an order that waited over ten seconds during the workers' part.
func roll(ctx context.Context, w *world, c *client) (missed, err error) {
	const perSecond, limit = 200, 10 * time.Second
	steady, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ; steady.Err() == nil; pause(steady, time.Second) {
			c.allowed.Add(perSecond)
		}
	}()
	pause(ctx, 5*time.Second)
	began := time.Now()
	for slot := range w.workers {
		log.Printf("restarting %s worker %d", w.services()[slot/2], slot%2+1)
		if err := errors.Join(w.restart(ctx, slot, syscall.SIGTERM), w.worker(slot).Ready(ctx)); err != nil {
			return nil, err
		}
	}
	ended := time.Now()
	if err := c.probe(ctx, 0); err != nil {
		return nil, err
	}
	for n := range brokerCount {
		log.Printf("restarting broker %d", n+1)
		_, stopped := w.kafka.Run(ctx, "stop", fmt.Sprint(n+1))
		_, started := w.kafka.Run(ctx, "start", fmt.Sprint(n+1))
		if err := errors.Join(stopped, started, w.awaitReplicas(ctx, c), c.probe(ctx, n+1)); err != nil {
			return nil, err
		}
	}
	stop()
	if c.allowed.Load() > int64(w.orders) {
		return nil, errors.New("the orders ran out before the last restart; raise -orders")
	}
	if err := errors.Join(c.finish(), w.stopFeeding(), w.quiet(ctx)); err != nil {
		return nil, err
	}
	longest, err := longestWait(ctx, c, began, ended)
	fmt.Printf("longest wait of an order during the workers' restart: %.1fs\n", longest.Seconds())
	if longest > limit {
		missed = fmt.Errorf("an order waited %s, over %s", longest, limit)
	}
	return missed, err
}

// longestWait returns the most that any order took of those that were open during a period.
func longestWait(ctx context.Context, c *client, from, to time.Time) (longest time.Duration, err error) {
	ends := table[time.Time](ctx, c.world, &err, `SELECT order_id, updated_at FROM rondo_order.orders`)
	for id, end := range ends {
		if p := c.accepted[id]; p != nil && end.After(from) && p.sent.Before(to) {
			longest = max(longest, end.Sub(p.sent))
		}
	}
	return longest, err
}
