// Package runtime is what a worker does beside handling messages: it migrates and registers with its schema,
// wakes its loops, answers its probes, counts, traces and prunes.
package runtime

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/outbox"
)

// Schema is a consumer's tables, as one process knows them. It keeps a worker off a schema that is not migrated,
// is migrated past its format, or belongs to another deployment.
type Schema struct {
	DB    *pg.DB
	Kafka *kafka.Client
	// Description is what the consumer says of itself there.
	Description control.State
	// Own holds the consumer's own migrations. It may be nil.
	Own fs.FS
	// Remember is the consumer's. It may be nil.
	Remember func(context.Context, pgx.Tx) error

	upgradedAt atomic.Pointer[time.Time]

	mu         sync.Mutex
	registered bool
	cluster    string // once the schema has agreed to it
	refusal    error  // why the schema is another deployment's
}

var errNotRegistered = errors.New("the database has not been reached yet, or needs `rondo migrate`")

// Migrations returns all of them, in the order of their parts.
func (s *Schema) Migrations() []pg.Migrations {
	parts := []pg.Migrations{
		{Part: "control", Files: control.Migrations},
		{Part: "inbox", Files: inbox.Migrations},
		{Part: "outbox", Files: outbox.Migrations},
		{Part: "calls", Files: calls.Migrations},
		{Part: "timers", Files: timers.Migrations},
		{Part: "journal", Files: journal.Migrations},
	}
	if s.Own != nil {
		parts = append(parts, pg.Migrations{Part: "service", Files: s.Own})
	}
	return parts
}

// Pending names the migrations that the schema lacks.
func (s *Schema) Pending(ctx context.Context) ([]string, error) {
	return pg.Fetch(ctx, s.DB, func(ctx context.Context, tx pgx.Tx) ([]string, error) {
		steps, err := pg.Pending(ctx, tx, s.Description.Name, s.Migrations())
		return pg.Column(steps, func(step pg.Step) string { return step.Name }), err
	})
}

// Migration is what migrating did to one schema.
type Migration struct {
	Applied int
	// Risks warn of server settings that can lose data.
	Risks []string
}

// InUse reports whether a worker of any format has reported lately.
func (s *Schema) InUse(ctx context.Context) (inUse bool, _ error) {
	err := s.DB.Read(ctx, func(tx pgx.Tx) (err error) {
		inUse, err = control.HadWorker(ctx, tx, s.Description.Name)
		return err
	})
	return inUse, err
}

// Migrate applies the pending migrations, and commits them only if then, which migrates other schemas, succeeds too.
// A schema that is in use must belong to this deployment. One that is not may be on its way to another.
func (s *Schema) Migrate(ctx context.Context, inUse bool, then func() error) (m Migration, _ error) {
	cluster := s.clusterIfKnown(ctx)
	var later error
	err := s.DB.Write(ctx, func(tx pgx.Tx) error {
		steps, err := pg.Migrate(ctx, tx, s.Description.Name, s.Migrations(), control.Drain)
		if err != nil {
			return err
		}
		m.Applied = len(steps)
		if m.Risks, err = pg.Risks(ctx, tx); err != nil {
			return err
		}
		if err := control.LearnPrefix(ctx, tx, s.topicsWithoutPrefix()); err != nil {
			return err
		}
		if state, err := control.Read(ctx, tx); err == nil && inUse {
			if err := state.CheckIdentity(control.Identity{Prefix: s.Description.Identity.Prefix, Cluster: cluster}); err != nil {
				return err
			}
		}
		later = then()
		return later
	})
	if later != nil {
		return m, later
	} else if err == nil {
		err = s.register(ctx, false)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", s.Description.Name, err)
	}
	return m, nil
}

func (s *Schema) topicsWithoutPrefix() (topics []events.Topic) {
	for _, topic := range s.Description.Topics() {
		if own, found := strings.CutPrefix(string(topic), s.Description.Identity.Prefix+"."); found {
			topics = append(topics, events.Topic(own))
		}
	}
	return topics
}

// Register records a worker's start. It fails until the schema has every migration that this version knows.
// A newer schema is fine, unless it has raised the fence.
func (s *Schema) Register(ctx context.Context) error { return s.register(ctx, true) }

// clusterIfKnown does not wait for the brokers: the API takes orders without them. Nothing is read or sent before ConfirmCluster.
func (s *Schema) clusterIfKnown(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	cluster, _ := s.Kafka.ClusterID(ctx)
	return cluster
}

func (s *Schema) register(ctx context.Context, starting bool) error {
	return s.settle(ctx, s.clusterIfKnown(ctx), func(ctx context.Context, tx pgx.Tx) error {
		pending, err := pg.Pending(ctx, tx, s.Description.Name, s.Migrations())
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			return fmt.Errorf("schema %s%s lacks migration %s: run `rondo migrate`, or this program with the argument `migrate`",
				pg.SchemaPrefix, s.Description.Name, pending[0].Name)
		}
		if state, err := control.Read(ctx, tx); err == nil {
			if s.upgradedAt.Store(state.UpgradedAt); state.Fenced() != nil {
				return state.Fenced()
			}
		}
		if err := control.Register(ctx, tx, s.Description, starting); err != nil || s.Remember == nil {
			return err
		}
		return s.Remember(ctx, tx)
	})
}

// UpgradedAt is that of the consumer's row, once Register has succeeded.
func (s *Schema) UpgradedAt() *time.Time { return s.upgradedAt.Load() }

// ConfirmCluster fails unless the brokers answer, and are the schema's.
func (s *Schema) ConfirmCluster(ctx context.Context) error {
	cluster, err := s.Kafka.ClusterID(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	agreed := s.cluster == cluster
	s.mu.Unlock()
	if agreed {
		return nil
	}
	return s.settle(ctx, cluster, func(context.Context, pgx.Tx) error { return nil })
}

// settle commits some work, if the schema's deployment is this process's.
func (s *Schema) settle(ctx context.Context, cluster string, work func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := s.DB.Write(ctx, func(tx pgx.Tx) error {
		if err := work(ctx, tx); err != nil {
			return err
		}
		return control.Settle(ctx, tx, control.Identity{Prefix: s.Description.Identity.Prefix, Cluster: cluster})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.registered, s.cluster, s.refusal = true, cluster, nil
	} else if errors.Is(err, control.ErrOtherDeployment) {
		s.cluster, s.refusal = "", err
	}
	return err
}

// Usable fails before Register has succeeded, and while the schema is known to be another deployment's.
func (s *Schema) Usable() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusal == nil && !s.registered {
		return errNotRegistered
	}
	return s.refusal
}
