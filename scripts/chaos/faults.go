package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/rondo/rondo/internal/lab/rig"
)

// errMissed says that a fault found nothing to hit, and does not count.
var errMissed = errors.New("missed")

// fault strikes, and returns once it has healed what it did.
type fault struct {
	kind string
	// target is what it needs to itself.
	target string
	strike func(context.Context) error
	// settle, if set, must pass before its target is struck again.
	settle func(context.Context) error
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// deck returns one shuffled round of faults: every kind, and the cheap ones several times.
func deck(w *world, c *client, r *rand.Rand) []fault {
	var all []fault
	add := func(times int, next func() fault) {
		for range times {
			all = append(all, next())
		}
	}
	seconds := func(least, most int) time.Duration {
		return time.Duration(1000*least+r.IntN(1000*(most-least))) * time.Millisecond
	}
	add(1, func() fault {
		slot := r.IntN(len(w.workers))
		return fault{kind: "worker killed", target: fmt.Sprint(slot), strike: func(ctx context.Context) error { return w.restart(ctx, slot, syscall.SIGKILL) }}
	})
	add(2, func() fault {
		slot, length := r.IntN(len(w.workers)), seconds(1, 15) // past the group's session and the database's idle timeout, or not
		return fault{kind: "worker frozen", target: fmt.Sprint(slot), strike: func(ctx context.Context) error {
			err := w.worker(slot).Process.Signal(syscall.SIGSTOP)
			pause(ctx, length)
			return errors.Join(err, w.worker(slot).Process.Signal(syscall.SIGCONT))
		}}
	})
	add(2, func() fault {
		service, length := services[r.IntN(len(services))], seconds(2, 6)
		return fault{kind: "copy added and removed", target: "extra " + service, strike: func(ctx context.Context) error {
			extra, err := w.proxied.Start(ctx, service)
			if err == nil {
				pause(ctx, length)
				extra.End(syscall.SIGTERM)
			}
			return err
		}}
	})
	add(1, func() fault {
		broker := fmt.Sprint(1 + r.IntN(brokerCount))
		return fault{"broker killed", "brokers", func(ctx context.Context) error {
			_, err := w.kafka.Run(ctx, "kill", broker)
			_, again := w.kafka.Run(ctx, "start", broker)
			return errors.Join(err, again)
		}, func(ctx context.Context) error { return w.awaitReplicas(ctx, c) }}
	})
	add(1, func() fault {
		return fault{kind: "PostgreSQL crashed", target: "postgres", strike: func(ctx context.Context) error {
			w.postgres.Crash()
			return w.postgres.Start(ctx)
		}}
	})
	for _, side := range []string{"database", "broker"} {
		network := func(what string, strike func(context.Context, *rig.Proxy) int) func() fault {
			return func() fault {
				proxy := map[string]*rig.Proxy{"database": w.dbProxy, "broker": w.kafkaProxies[r.IntN(brokerCount)]}[side]
				return fault{kind: side + " connections " + what, target: what + proxy.Addr(), strike: func(ctx context.Context) error {
					if strike(ctx, proxy) == 0 {
						return errMissed
					}
					return nil
				}}
			}
		}
		add(4, network("cut", func(_ context.Context, p *rig.Proxy) int { return p.Cut() }))
		add(1, network("half-open", func(_ context.Context, p *rig.Proxy) int { return p.HalfOpen() }))
		add(3, network("delayed", func(ctx context.Context, p *rig.Proxy) int {
			defer p.Delay(0)
			defer pause(ctx, time.Second)
			return p.Delay(50 * time.Millisecond)
		}))
	}
	add(1, func() fault {
		service := services[r.IntN(len(services))]
		return fault{kind: "group rewound", target: "group " + service, strike: func(ctx context.Context) error {
			return errors.Join(w.insist(ctx, "pause", service),
				w.insist(ctx, "offsets", "reset", "--consumer", service, "--shift-by", "-300", "--execute"), w.insist(ctx, "resume", service))
		}}
	})
	for i, down := range []*atomic.Bool{&w.stripeDown, &w.webhookDown} {
		kind, length := []string{"Stripe down", "webhook down"}[i], seconds(2, 8)
		all = append(all, fault{kind: kind, target: kind, strike: func(ctx context.Context) error {
			down.Store(true)
			pause(ctx, length)
			down.Store(false)
			return nil
		}})
	}
	add(3, func() fault {
		n := r.IntN(1 << 30)
		return fault{kind: "poison", target: fmt.Sprint("poison", n), strike: func(ctx context.Context) error { return c.sendPoison(ctx, n) }}
	})
	add(3, func() fault {
		service := services[r.IntN(len(services))]
		return fault{kind: "replay", target: "replay " + service, strike: func(ctx context.Context) error {
			return w.insist(ctx, "replay", "--consumer", service, "--from-time", "30s", "--execute")
		}}
	})
	add(2, func() fault {
		return fault{kind: "redrive", target: "redrive", strike: func(ctx context.Context) error {
			output, _ := w.operator.Rondo(ctx, "dlq", "redrive", "--all", "--execute")
			if output == "" || strings.Contains(output, " 0 requested") {
				return errMissed
			}
			return nil
		}}
	})
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
