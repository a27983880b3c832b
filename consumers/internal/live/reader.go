// Package live reads a consumer's topics as a member of its group.
package live

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
)

// The parts of a worker that the reader reports under.
const (
	Part       health.Part = "consumer"
	fetchPart  health.Part = "fetch"
	decodePart health.Part = "decoder"
)

// Config is what a Reader works with.
type Config struct {
	Engine    *engine.Engine
	Kafka     *kafka.Client
	Positions *Positions
	// ConfirmCluster fails unless the brokers are the schema's.
	ConfirmCluster func(context.Context) error
	// Unhurried holds the types that may wait a little to share a batch.
	Unhurried map[events.Type]bool
	// Positioned is called whenever the checkpoints have been found sound.
	Positioned func()
}

// Reader is the loop of live delivery.
type Reader struct {
	Config
	pipeline *engine.Pipeline
}

// NewReader returns a reader that has not joined its group.
func NewReader(c Config) *Reader { return &Reader{c, c.Engine.NewPipeline(Part)} }

// Step is a member of the group for as long as the consumer may run. A stopped
// consumer stays out of the group, so that its offsets can be reset.
func (r *Reader) Step(ctx context.Context) (time.Duration, error) {
	if err := r.check(ctx, nil); err != nil {
		return 0, err
	}
	return 0, r.Kafka.Consume(ctx, r.Positions.Group, r.Positions.Topics, r.follow)
}

// follow handles this member's partitions until the next rebalance.
func (r *Reader) follow(ctx context.Context, member kafka.Session) error {
	if err := r.ConfirmCluster(ctx); err != nil {
		return err
	}
	position, err := r.Positions.starting(ctx, member.Assigned)
	if err != nil {
		return err
	}
	if err := member.Commit(position); err != nil {
		return err
	}
	r.Positioned()
	r.Engine.Health.Report(Part, nil)

	err = newSession(r, member, position).run(ctx)
	if !errors.Is(err, control.ErrWentBack) {
		return err
	}
	// A copy that froze may have slept through a reset. When it joins again, it compares the checkpoints with the group.
	if r.Kafka.HasExpelled(context.WithoutCancel(ctx), member) {
		return nil
	}
	return r.Positions.Halt(ctx, err.Error()+". "+r.Positions.remedies())
}

// check fails if the consumer may not run, or if its checkpoints lie before a position that it has committed.
func (r *Reader) check(ctx context.Context, position kafka.Offsets) error {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	checkpoints := map[events.Partition]control.Checkpoint{}
	err := r.Engine.DB.Batch(ctx, func(batch *pgx.Batch) {
		control.Look(batch, control.State.Stopped)
		control.LookCheckpoints(batch, checkpoints)
	})
	if err != nil {
		return err
	}
	for p, next := range position {
		if checkpoints[p].Next < next {
			return control.ErrWentBack
		}
	}
	return r.ConfirmCluster(ctx)
}

// endsSession is false for an outage, which a member waits out without leaving its group.
func endsSession(err error) bool {
	return errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrWentBack) || errors.Is(err, control.ErrOtherHome)
}
