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

	"github.com/rondo/rondo/internal/testkit"
)

// errMissed says that a fault found nothing to hit, and does not count.
var errMissed = errors.New("missed")

// fault strikes, and returns once it has healed what it did.
type fault struct {
	kind string
	// target is what it needs to itself. With everything, that is a whole wave.
	target string
	strike func(context.Context) error
	// settle, if set, must pass before the next wave.
	settle func(context.Context) error
}

const everything = "everything"

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// dealer makes faults, and chooses their particulars by its seed.
type dealer struct {
	*world
	client *client
	random *rand.Rand
	decks  int
}

// deck returns one shuffled round of faults: every kind, and the cheap ones several times.
func (d *dealer) deck() (all []fault) {
	add := func(times int, next func() fault) {
		for range times {
			all = append(all, next())
		}
	}
	add(1, d.killWorker)
	add(2, d.freezeWorker)
	add(2, d.addAndRemoveCopy)
	add(1, d.killBroker)
	add(1, d.crashPostgres)
	add(1, d.promoteStandby)
	add(2, d.slowTable)
	add(2, d.lockTable)
	add(1, d.quota)
	add(1, d.failRefunds)
	add(1, d.largestOrder)
	add(2, d.moveStock)
	for _, side := range []string{"database", "broker"} {
		add(3, func() fault { return d.harmConnections(side, "cut", (*testkit.Proxy).Cut) })
		add(1, func() fault { return d.harmConnections(side, "half-open", (*testkit.Proxy).HalfOpen) })
		add(2, func() fault { return d.harmConnections(side, "delayed", delayForASecond) })
	}
	add(1, d.rewindGroup)
	add(1, func() fault { return d.outage("Stripe down", &d.stripeDown) })
	add(1, func() fault { return d.outage("webhook down", &d.webhookDown) })
	if !d.noRoute {
		add(1, func() fault { return d.outage("step down", &d.stepDown) })
		add(1, d.decideAtOnce)
	}
	add(1, d.expireOffsets)
	add(1, d.forgetASetting)
	if d.decks++; d.decks%3 == 1 { // these take a wave each, or cannot be repeated for ever
		add(1, d.addPartition)
		add(1, d.truncateLog)
		add(1, func() fault { return d.loseCommits("asynchronous standby promoted", d.seconds(1, 2)) })
		add(1, func() fault { return d.loseCommits("backup restored", d.seconds(5, 8)) })
	}
	if d.decks == 1 {
		add(1, d.deployNewType)
	}
	add(3, d.poison)
	add(2, d.replay)
	add(2, d.redrive)
	d.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func (d dealer) seconds(least, most int) time.Duration {
	return time.Duration(1000*least+d.random.IntN(1000*(most-least))) * time.Millisecond
}

func (d dealer) anyService() string { return oneOf(d.random, d.services()) }

// anyReader leaves out the relay, which has no group.
func (d dealer) anyReader() string {
	return oneOf(d.random, append(d.shopServices(), "meter", "forward"))
}

func (d dealer) killWorker() fault {
	slot := d.random.IntN(len(d.workers))
	return fault{kind: "worker killed", target: fmt.Sprint(slot), strike: func(ctx context.Context) error {
		return d.restart(ctx, slot, syscall.SIGKILL)
	}}
}

func (d dealer) freezeWorker() fault {
	slot := d.random.IntN(len(d.workers))
	length := d.seconds(1, 15) // past the group's session and the database's idle timeout, or not
	return fault{kind: "worker frozen", target: fmt.Sprint(slot), strike: func(ctx context.Context) error {
		err := d.worker(slot).Process.Signal(syscall.SIGSTOP)
		pause(ctx, length)
		return errors.Join(err, d.worker(slot).Process.Signal(syscall.SIGCONT))
	}}
}

func (d dealer) addAndRemoveCopy() fault {
	service, length := d.anyService(), d.seconds(2, 6)
	return fault{kind: "copy added and removed", target: "extra " + service, strike: func(ctx context.Context) error {
		extra, err := d.start(ctx, service)
		if err != nil {
			return err
		}
		pause(ctx, length)
		extra.End(syscall.SIGTERM)
		return nil
	}}
}

func (d dealer) killBroker() fault {
	broker := fmt.Sprint(1 + d.random.IntN(brokerCount))
	return fault{
		kind:   "broker killed",
		target: "brokers",
		strike: func(ctx context.Context) error {
			_, killing := d.kafka.Run(ctx, "kill", broker)
			_, starting := d.kafka.Run(ctx, "start", broker)
			return errors.Join(killing, starting)
		},
		settle: func(ctx context.Context) error { return d.awaitReplicas(ctx, d.client) },
	}
}

// harmConnections strikes the database's proxy, or one broker's. The harm returns how many connections it hit.
func (d dealer) harmConnections(side, how string, harm func(*testkit.Proxy) int) fault {
	proxy := d.kafkaProxies[d.random.IntN(brokerCount)]
	if side == "database" {
		proxy = d.dbProxy
	}
	return fault{kind: side + " connections " + how, target: how + proxy.Addr(), strike: func(context.Context) error {
		if harm(proxy) == 0 {
			return errMissed
		}
		return nil
	}}
}

func delayForASecond(p *testkit.Proxy) (connections int) {
	connections = p.Delay(100 * time.Millisecond)
	time.Sleep(time.Second)
	p.Delay(0)
	return connections
}

func (d dealer) rewindGroup() fault {
	service := consumerOf(d.anyReader())
	return fault{kind: "group rewound", target: "group " + service, strike: func(ctx context.Context) error {
		return errors.Join(
			d.insist(ctx, "pause", service),
			d.insist(ctx, "offsets", "reset", "--consumer", service, "--shift-by", "-300", "--execute"),
			d.insist(ctx, "resume", service))
	}}
}

func (d dealer) outage(kind string, down *atomic.Bool) fault {
	length := d.seconds(2, 8)
	return fault{kind: kind, target: kind, strike: func(ctx context.Context) error {
		down.Store(true)
		pause(ctx, length)
		down.Store(false)
		return nil
	}}
}

func (d dealer) poison() fault {
	n := d.random.IntN(1 << 30)
	return fault{kind: "poison", target: fmt.Sprint("poison", n), strike: func(ctx context.Context) error {
		return d.client.sendPoison(ctx, n)
	}}
}

func (d dealer) replay() fault {
	service := consumerOf(d.anyReader())
	return fault{kind: "replay", target: "replay " + service, strike: func(ctx context.Context) error {
		return d.insist(ctx, "replay", "--consumer", service, "--from-time", "30s", "--execute")
	}}
}

func (d dealer) redrive() fault {
	return fault{kind: "redrive", target: "redrive", strike: func(ctx context.Context) error {
		output, _ := d.operator.Rondo(ctx, "dlq", "redrive", "--all", "--execute") // another fault may fail it
		if output == "" || strings.Contains(output, " 0 requested") {
			return errMissed
		}
		return nil
	}}
}
