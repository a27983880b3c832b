package relay

import (
	"context"
	"log/slog"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/pg"
)

// Config is what an outbox works with.
type Config struct {
	Consumer string
	Prefix   string
	// Publishes lacks the prefix.
	Publishes []events.Topic
	DB        *pg.DB
	Kafka     *kafka.Client
	Guard     *marker.Guard
	// ConfirmCluster fails unless the brokers are the schema's.
	ConfirmCluster func(context.Context) error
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
	acks := &acks{
		db: c.DB, wakeSweeper: loop.NewWakeup(), wakeRelay: loop.NewWakeup(),
		acknowledged: map[int64]bool{}, size: loop.NewSize(2 * passRows),
	}
	publisher := &publisher{
		kafka: c.Kafka, prefix: c.Prefix, guard: c.Guard, widths: &widths{db: c.DB, kafka: c.Kafka},
		topics: append([]events.Topic{events.DeadLetters, events.Decisions}, c.Publishes...),
		drain:  c.Drain, log: c.Log, acks: acks, outages: &outages{byTopic: map[events.Topic]outage{}},
	}
	sender := &Sender{
		Wake: loop.NewWakeup(), consumer: c.Consumer, publisher: publisher,
		inHand: map[int64]bool{},
	}
	return Outbox{
		Sender: sender,
		Relay: &Relay{
			Wake: acks.wakeRelay, db: c.DB, publisher: publisher,
			confirmCluster: c.ConfirmCluster, report: c.Report, size: loop.NewSize(passRows), inSender: sender.has,
		},
		Sweeper: &Sweeper{Wake: acks.wakeSweeper, acks: acks, consumer: c.Consumer},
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
