package relay

import (
	"context"
	"log/slog"
	"time"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Cluster says whether the brokers are the schema's.
type Cluster interface {
	ConfirmCluster(context.Context) error
	ClusterConfirmed() bool
}

// Config is what an outbox works with.
type Config struct {
	Consumer string
	Prefix   string
	// Publishes lacks the prefix.
	Publishes []events.Topic
	DB        *pg.DB
	Kafka     *kafka.Client
	Cluster   Cluster
	// Drain is how long a request may go on at a shutdown.
	Drain time.Duration
	Log   *slog.Logger
	// Report is told of partitions that fail, and of nil once none does.
	Report func(error)
}

// Outbox is the three loops that empty one consumer's outbox.
type Outbox struct {
	Sender  *Sender
	Relay   *Relay
	Sweeper *Sweeper
}

// New wires them to each other.
func New(c Config) Outbox {
	ledger := &ledger{
		db: c.DB, wakeSweeper: loop.NewBell(), wakeRelay: loop.NewBell(),
		acknowledged: map[int64]bool{}, size: loop.NewSize(2 * passRows),
	}
	courier := &courier{
		kafka: c.Kafka, prefix: c.Prefix, topics: append([]events.Topic{events.DeadLetters}, c.Publishes...),
		drain: c.Drain, log: c.Log, ledger: ledger, outages: &outages{byTopic: map[events.Topic]outage{}},
	}
	sender := &Sender{
		Wake: loop.NewBell(), consumer: c.Consumer, courier: courier,
		clusterConfirmed: c.Cluster.ClusterConfirmed, inHand: map[int64]bool{},
	}
	return Outbox{
		Sender: sender,
		Relay: &Relay{
			Wake: ledger.wakeRelay, db: c.DB, courier: courier,
			confirmCluster: c.Cluster.ConfirmCluster, report: c.Report, size: loop.NewSize(passRows), inSender: sender.has,
		},
		Sweeper: &Sweeper{Wake: ledger.wakeSweeper, ledger: ledger, consumer: c.Consumer},
	}
}

// Finish sends what the last batches wrote, once the loops have stopped. Whatever it cannot is left for the next copy.
func (o Outbox) Finish(ctx context.Context) {
	defer o.Relay.probes.Wait()
	_, _ = o.Sender.Step(ctx) // it never fails
	for ctx.Err() == nil {
		wait, err := o.Relay.pass(ctx)
		if wait > 0 || err != nil {
			return
		}
	}
}
