// Package schema makes a consumer's schema, and keeps a worker off one that is not migrated or belongs to another deployment.
package schema

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/outbox"
	"github.com/rondo/rondo/internal/store/timers"
)

// Schema is a consumer's tables, as one process knows them.
type Schema struct {
	DB    *pg.DB
	Kafka *kafka.Client
	// Description is what the consumer says of itself there.
	Description control.State
	// Own holds the consumer's own migrations. It may be nil.
	Own fs.FS
	// NewFeature, if set, names a setting that workers of format 1 would get wrong.
	NewFeature string

	mu         sync.Mutex
	registered bool
	cluster    string // once the schema has agreed to it
	refusal    error  // why the schema is another deployment's
}

var errNotRegistered = errors.New("the database has not been reached yet, or needs `rondo migrate`")

func (s *Schema) migrations() []pg.Migrations {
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

// Migrate applies the pending migrations, and counts them. It returns warnings of server settings that can lose data.
func (s *Schema) Migrate(ctx context.Context) (applied int, risks []string, _ error) {
	// This commits even for a schema of another deployment, which `rondo deployment move` needs.
	err := s.DB.Write(ctx, func(tx pgx.Tx) error {
		steps, err := pg.Migrate(ctx, tx, s.Description.Name, s.migrations())
		if err != nil {
			return err
		}
		applied = len(steps)
		if risks, err = pg.Risks(ctx, tx); err != nil {
			return err
		}
		return control.LearnPrefix(ctx, tx, s.topicsWithoutPrefix())
	})
	if err != nil {
		return 0, nil, err
	}
	return applied, risks, s.register(ctx, false)
}

func (s *Schema) topicsWithoutPrefix() (topics []events.Topic) {
	for _, topic := range s.Description.Topics() {
		if own, found := strings.CutPrefix(string(topic), s.Description.Home.Prefix+"."); found {
			topics = append(topics, events.Topic(own))
		}
	}
	return topics
}

// Register records a worker's start. It fails until the schema has every migration that this version knows; a newer schema is fine.
func (s *Schema) Register(ctx context.Context) error { return s.register(ctx, true) }

func (s *Schema) register(ctx context.Context, starting bool) error {
	// With the brokers down, the API still takes orders. Nothing is read or sent before ConfirmCluster.
	asking, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	cluster, _ := s.Kafka.ClusterID(asking)
	return s.settle(ctx, cluster, func(ctx context.Context, tx pgx.Tx) error {
		pending, err := pg.Pending(ctx, tx, s.Description.Name, s.migrations())
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			return fmt.Errorf("schema %s%s lacks migration %s: run `rondo migrate`, or this program with the argument `migrate`",
				pg.SchemaPrefix, s.Description.Name, pending[0].Name)
		}
		if err := s.shutOutOldCopies(ctx, tx); err != nil {
			return err
		}
		return control.Register(ctx, tx, s.Description, starting)
	})
}

// shutOutOldCopies makes sure, before a new feature is used, that no worker of format 1 can misread it.
func (s *Schema) shutOutOldCopies(ctx context.Context, tx pgx.Tx) error {
	if s.NewFeature == "" {
		return nil
	}
	state, err := control.Read(ctx, tx)
	switch {
	case err != nil || state.OldCopies == control.OldCopiesStopped:
		return err
	case state.OldCopies == control.OldCopiesPossible:
		return fmt.Errorf("%s is set, which older workers would get wrong: stop them all, then run `rondo upgrade finish --consumer %s --execute`",
			s.NewFeature, state.Name)
	}
	return control.FinishUpgrade(ctx, tx)
}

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

// settle commits some work, if the schema's home is this process's.
func (s *Schema) settle(ctx context.Context, cluster string, work func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := s.DB.Write(ctx, func(tx pgx.Tx) error {
		if err := work(ctx, tx); err != nil {
			return err
		}
		return control.Settle(ctx, tx, control.Home{Prefix: s.Description.Home.Prefix, Cluster: cluster})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.registered, s.cluster, s.refusal = true, cluster, nil
	} else if errors.Is(err, control.ErrOtherHome) {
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

// ClusterConfirmed reports whether the brokers were the schema's when they last answered.
func (s *Schema) ClusterConfirmed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cluster != ""
}
