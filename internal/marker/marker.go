// Package marker shows that a database was restored, by a count of its commits that is kept outside it.
//
// A transaction that leads to a publish or a call is stamped with a count, which goes to Kafka after the commit
// and before that publish or call. So after a plain crash the database has every count that Kafka has, and after
// a restore or a failover that lost such a transaction it does not. No one acts on a database that has not been compared.
package marker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/singleflight"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Counts holds a count for each of some slots. Sessions use different slots, so that their commits need not take turns.
type Counts map[int32]int64

func (c Counts) raise(to Counts) {
	for slot, count := range to {
		c[slot] = max(c[slot], count)
	}
}

var (
	// ErrUnverified says that the database must be compared with Kafka before it is used.
	ErrUnverified = errors.New("the database has not been compared with its commit markers")
	// ErrCannotVerify says that the comparison failed.
	ErrCannotVerify = errors.New("compare the database with its commit markers")
)

// Guard stamps one instance's transactions, publishes their counts, and compares the database with all that are published.
type Guard struct {
	db       *pg.DB
	kafka    *kafka.Client
	consumer string
	topic    events.Topic
	// confirmCluster fails unless the brokers are the schema's.
	confirmCluster func(context.Context) error

	verified    atomic.Pointer[string] // the incarnation that was found whole
	brokersDown atomic.Bool
	verifying   singleflight.Group
	publishing  sync.Mutex

	mu          sync.Mutex
	unpublished Counts
}

// NewGuard returns one that has verified nothing.
func NewGuard(db *pg.DB, client *kafka.Client, consumer, prefix string, confirmCluster func(context.Context) error) *Guard {
	return &Guard{
		db: db, kafka: client, consumer: consumer, topic: events.MarkersOf(consumer).In(prefix),
		confirmCluster: confirmCluster, unpublished: Counts{},
	}
}

// Admit returns ErrUnverified unless the database is the very one that was last found whole.
func (g *Guard) Admit(gate control.Gate) error {
	if verified := g.verified.Load(); verified == nil || *verified != gate.Incarnation {
		return ErrUnverified
	}
	return nil
}

// Admitted runs work, which calls Admit, and if need be verifies the database and runs it again.
func (g *Guard) Admitted(ctx context.Context, work func() error) error {
	before := g.verified.Load()
	err := work()
	if !errors.Is(err, ErrUnverified) {
		return err
	}
	if err = nil; g.verified.Load() == before {
		err = g.awaitVerified(ctx)
	}
	if errors.Is(err, control.ErrStopped) {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrCannotVerify, err)
	}
	return work()
}

// awaitVerified shares one comparison among all who wait for it, and waits for no brokers that hang.
func (g *Guard) awaitVerified(ctx context.Context) error {
	result := g.verifying.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		return nil, g.Verify(ctx)
	})
	select {
	case r := <-result:
		return r.Err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(slowBrokers + 100*time.Millisecond):
		return kafka.AsFailure(errors.New("the brokers are slow to answer"))
	}
}

// slowBrokers is how long a comparison may take before requests go on without it.
const slowBrokers = 2 * time.Second

// BrokersDown reports whether the last comparison failed for want of the brokers.
func (g *Guard) BrokersDown() bool { return g.brokersDown.Load() }

// Stamp queues the count of a transaction, as its last write. The function that it returns is called if that commits.
func (g *Guard) Stamp(last *pgx.Batch) (committed func()) {
	var slot int32
	var count int64
	last.Queue(`INSERT INTO rondo_commits AS c VALUES (pg_backend_pid() % 251, 1)
		ON CONFLICT (slot) DO UPDATE SET count = c.count + 1 RETURNING slot, count`).QueryRow(pg.Into(&slot, &count))
	return func() { g.note(Counts{slot: count}) }
}

func (g *Guard) note(counts Counts) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.unpublished.raise(counts)
}

// Publish returns once Kafka has the count of every stamped transaction that has committed.
func (g *Guard) Publish(ctx context.Context) error {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	g.mu.Lock()
	counts := g.unpublished
	g.unpublished = Counts{}
	g.mu.Unlock()
	if len(counts) == 0 {
		return nil
	}
	if err := g.kafka.Produce(ctx, []events.Record{{Topic: g.topic, Value: pg.JSON(counts)}})[0].Err; err != nil {
		g.note(counts)
		return kafka.AsFailure(fmt.Errorf("write a commit marker: %w", err))
	}
	return nil
}

// Published returns the highest counts among the newest markers. A database loses only its latest commits, so those tell.
func (g *Guard) Published(ctx context.Context) (Counts, error) {
	const newest = 200
	if err := g.confirmCluster(ctx); err != nil {
		return nil, err
	}
	if err := g.Publish(ctx); err != nil {
		return nil, err
	}
	logs, err := g.kafka.Logs(ctx, g.topic)
	if err != nil {
		return nil, fmt.Errorf("read the commit markers: %w", err)
	}
	for i, log := range logs {
		logs[i].From = max(log.From, log.To-newest)
	}
	counts, written := Counts{}, time.Now()
	err = g.kafka.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			var one Counts
			if json.Unmarshal(record.Value, &one) == nil {
				counts.raise(one)
				written = record.Time
			}
		}
		return nil
	})
	if err != nil {
		return nil, kafka.AsFailure(fmt.Errorf("read the commit markers: %w", err))
	}
	if time.Since(written) > 12*time.Hour { // or the topic's retention would leave an idle consumer with none
		g.note(counts)
	}
	return counts, nil
}

// Verify compares the database with the markers. If it is behind, the consumer halts.
func (g *Guard) Verify(ctx context.Context) error {
	late := time.AfterFunc(slowBrokers, func() { g.brokersDown.Store(true) })
	published, err := g.Published(ctx)
	late.Stop()
	g.brokersDown.Store(kafka.IsFailure(err))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var gate control.Gate
	var behind bool
	// The markers were read first, so a whole database can only be ahead of them.
	err = g.db.Batch(ctx, func(batch *pgx.Batch) {
		control.QueueGate(batch, func(read control.Gate) error { gate = read; return nil })
		published.queueBehind(batch, &behind)
	})
	if err != nil {
		return err
	}
	if !behind {
		g.verified.Store(&gate.Incarnation)
		return nil
	}
	g.verified.Store(nil)
	if gate.Halt != "" {
		return gate.Halted()
	}
	return g.halt(ctx, published)
}

// Cause says why a consumer whose database is behind its markers is halted.
func Cause(consumer string) string {
	return "its database lacks commits whose messages or calls have gone out, as after a restore or a failover. " +
		"Run `rondo recover --consumer " + consumer + "`"
}

func (g *Guard) halt(ctx context.Context, published Counts) error {
	cause := Cause(g.consumer)
	var behind bool
	err := g.db.Transact(ctx, pg.Transaction{
		First: func(batch *pgx.Batch) {
			control.LockAlone(batch) // a recovery may be just ending
			published.queueBehind(batch, &behind)
		},
		Run: func(_ pgx.Tx, last *pgx.Batch) error {
			last.Queue(`UPDATE rondo_consumer SET halt = $1 WHERE $2 AND halt = ''`, cause, behind)
			return nil
		},
	})
	if err == nil && !behind {
		return ErrUnverified
	} else if err != nil {
		return err
	}
	return control.Gate{Halt: cause}.Halted()
}

func (c Counts) columns() (slots []int32, counts []int64) {
	for slot := range maps.Keys(c) {
		slots, counts = append(slots, slot), append(counts, c[slot])
	}
	return slots, counts
}

func (c Counts) queueBehind(batch *pgx.Batch, behind *bool) {
	slots, counts := c.columns()
	batch.Queue(`SELECT EXISTS (SELECT FROM unnest($1::int[], $2::bigint[]) AS published (slot, count)
		LEFT JOIN rondo_commits stored USING (slot) WHERE published.count > coalesce(stored.count, 0))`, slots, counts).QueryRow(pg.Into(behind))
}

// Behind reports whether a database lacks any of the counts.
func (c Counts) Behind(ctx context.Context, tx pgx.Tx) (behind bool, _ error) {
	var batch pgx.Batch
	c.queueBehind(&batch, &behind)
	err := pg.Send(ctx, tx, &batch)
	return behind, err
}

// Adopt queues the raising of a recovered database's counts.
func (c Counts) Adopt(batch *pgx.Batch) {
	slots, counts := c.columns()
	batch.Queue(`INSERT INTO rondo_commits AS c SELECT * FROM unnest($1::int[], $2::bigint[])
		ON CONFLICT (slot) DO UPDATE SET count = greatest(c.count, excluded.count)`, slots, counts)
}
