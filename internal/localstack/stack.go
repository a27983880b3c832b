package localstack

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Stack is a database server and a broker.
type Stack struct {
	Postgres *Postgres
	Brokers  []string
	broker   *kfake.Cluster
	scratch  string
}

// Start runs a stack that keeps its data in dir, on the usual ports if they are free.
func Start(ctx context.Context, dir string) (*Stack, error) {
	if err := errors.Join(os.MkdirAll(dir, 0o711), os.Chmod(dir, 0o711)); err != nil {
		return nil, err
	}
	// PostgreSQL goes first, as it refuses a directory that another stack is using.
	postgres, err := StartPostgres(ctx, filepath.Join(dir, "postgres"), 15432)
	if err != nil {
		return nil, err
	}
	return withBroker(&Stack{Postgres: postgres},
		kfake.Ports(FreePort(19092)), kfake.DataDir(filepath.Join(dir, "kafka")), kfake.SyncWrites(),
		kfake.AllowAutoTopicCreation(), // as Apache Kafka does by default, so that kcat can make a topic of the user's own
	)
}

// StartTemporary runs a stack that leaves nothing behind.
func StartTemporary(ctx context.Context) (*Stack, error) {
	dir, err := os.MkdirTemp("", "rondo")
	if err != nil {
		return nil, err
	}
	postgres, err := StartPostgres(ctx, dir, 0, "fsync=off", "max_connections=400")
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return withBroker(&Stack{Postgres: postgres, scratch: dir})
}

func withBroker(s *Stack, options ...kfake.Opt) (_ *Stack, err error) {
	if s.broker, err = kfake.NewCluster(append(options, kfake.NumBrokers(1))...); err != nil {
		s.Stop()
		return nil, err
	}
	s.Brokers = s.broker.ListenAddrs()
	return s, nil
}

// Stop ends both.
func (s *Stack) Stop() {
	if s.broker != nil {
		s.broker.Close()
	}
	s.Postgres.Stop()
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch) // the system clears its temporary directory in the end
	}
}
