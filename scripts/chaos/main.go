// Command chaos runs the shipped binaries, two copies of each, on three Apache Kafka brokers and
// PostgreSQL. While orders flow, it upgrades them from the release, and strikes them with waves of seeded faults.
// Beside the shop run a user's own consumer, a relay and a forwarder.
// Then it waits, and judges the books, two card providers, a webhook and the endpoints.
// Meanwhile `rondo status` must report every stall of over 45 seconds, and with -faults 0 nothing at all.
// It stays on loopback, stops by itself, and keeps the logs of a failed run.
//
//	go run ./scripts/chaos [-seed 1] [-orders 100000] [-faults 200] [-wave 10] [-rolling] [-no-route] [-no-upgrade]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

type options struct {
	seed                        uint64
	orders, faults, wave, port  int
	gap, recoverWithin          time.Duration
	rolling, noRoute, noUpgrade bool
}

func (o options) strikes() bool  { return o.faults > 0 && !o.rolling }
func (o options) upgrades() bool { return o.strikes() && !o.noUpgrade }

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the orders and the faults, though not their timing")
	flag.IntVar(&o.orders, "orders", 100_000, "orders to place")
	flag.IntVar(&o.faults, "faults", 200, "faults that must strike")
	flag.DurationVar(&o.gap, "gap", 500*time.Millisecond, "time between faults")
	flag.DurationVar(&o.recoverWithin, "recover-within", 30*time.Second,
		"how soon after a wave's last fault has ended a new order on every partition must finish")
	flag.IntVar(&o.wave, "wave", 10, "faults that overlap; with 1, each recovery's time is that fault's own")
	flag.BoolVar(&o.noUpgrade, "no-upgrade", false, "start on this version, and not on the release, which needs the git history")
	flag.BoolVar(&o.rolling, "rolling", false, "instead of faults, restart each worker and then each broker in turn")
	flag.BoolVar(&o.noRoute, "no-route", false, "run without the HTTP step; only then do orders race their deadlines")
	flag.IntVar(&o.port, "port", 19392, "the first of 30 ports for the brokers")
	flag.Parse()
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, time.Hour+time.Duration(o.faults)*5*time.Second)
	defer cancel()
	dir, err := os.MkdirTemp("", "rondo-chaos")
	if err != nil {
		return err
	}
	if err := drill(ctx, o, dir); err != nil {
		return fmt.Errorf("seed %d FAILED, and its logs are in %s:\n%w", o.seed, dir, err)
	}
	fmt.Printf("seed %d: no violation\n", o.seed)
	return os.RemoveAll(dir)
}

func drill(ctx context.Context, o options, dir string) error {
	w := &world{dir: dir, options: o}
	defer w.close(ctx)
	if err := w.open(ctx); err != nil {
		return err
	}
	c, err := startClient(ctx, w)
	if err != nil {
		return err
	}
	defer c.close()
	if o.upgrades() {
		if err := upgrade(ctx, w, c); err != nil {
			return err
		}
	}
	if err := errors.Join(w.prepareSlowTables(ctx), w.addLocations(ctx), w.startOwn(ctx, c)); err != nil {
		return err
	}
	tools := watchTools(ctx, w, c)
	defer tools.stop()
	if o.strikes() {
		if err := tools.lockOutInventory(ctx, c); err != nil {
			return err
		}
	}
	var missed error
	if o.rolling {
		missed, err = roll(ctx, w, c)
	} else {
		missed, err = strike(ctx, w, c)
	}
	if err != nil {
		return err
	}
	log.Print("all is healed; waiting for the last orders")
	// Even if work is left, the judge says best what it is.
	return errors.Join(missed, c.finish(), w.stopFeeding(), w.quiet(ctx), tools.finish(ctx), judge(ctx, w, c))
}
