package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/outbox"
	"github.com/rondo/rondo/internal/store/parked"
)

// Home is the deployment that a schema belongs to. An empty field is not known.
type Home struct {
	Prefix  string `json:"prefix"`
	Cluster string `json:"cluster"`
}

// ErrOtherHome says that a program's settings name another deployment than its schema's.
var ErrOtherHome = errors.New("belongs to another deployment")

// CheckHome returns an ErrOtherHome if the schema is known to belong elsewhere.
func (s State) CheckHome(here Home) error {
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	elsewhere := func(topic events.Topic) bool { return !strings.HasPrefix(string(topic), here.Prefix+".") }
	var difference string
	switch {
	case differs(s.Home.Prefix, here.Prefix):
		difference = fmt.Sprintf("its topic prefix is %q, and RONDO_TOPIC_PREFIX is %q", s.Home.Prefix, here.Prefix)
	case differs(s.Home.Cluster, here.Cluster):
		difference = fmt.Sprintf("its Kafka cluster is %s, and RONDO_KAFKA_BROKERS leads to %s", s.Home.Cluster, here.Cluster)
	case s.Home.Prefix == "" && slices.ContainsFunc(s.Topics(), elsewhere): // a schema of format 1
		difference = fmt.Sprintf("it reads %s, and RONDO_TOPIC_PREFIX is %q", s.Topics()[0], here.Prefix)
	default:
		return nil
	}
	return fmt.Errorf("schema %s%s %w: %s. Correct the settings, or to move it on purpose run `rondo deployment move --consumer %[2]s`",
		pg.SchemaPrefix, s.Name, ErrOtherHome, difference)
}

// Settle records what the schema does not yet know of its home, and fails if it has another.
func Settle(ctx context.Context, tx pgx.Tx, here Home) error {
	s, err := readHome(ctx, tx)
	if err != nil {
		return err
	}
	if err := s.CheckHome(here); err != nil {
		return err
	}
	if s.Home.Cluster == "" {
		s.Home.Cluster = here.Cluster
	}
	s.Home.Prefix = here.Prefix
	if s.Deployment == "" && s.Home.Cluster != "" {
		// Derived, so that a backup from before this moment comes to the same name.
		s.Deployment = deploymentName(s.Home.Prefix, s.Home.Cluster)
	}
	return writeHome(ctx, tx, s)
}

// LearnPrefix finds the prefix of a schema of format 1, which has it only in the names of its topics.
// The topics given lack it. If workers of two prefixes have used the schema, the one that read more counts.
func LearnPrefix(ctx context.Context, tx pgx.Tx, topics []events.Topic) error {
	_, err := tx.Exec(ctx, `UPDATE consumer SET prefix = coalesce((
			SELECT left(used.topic, -length(own.topic) - 1)
			FROM (SELECT topic, next FROM checkpoints
				UNION ALL SELECT kind->>'topic', -1 FROM json_array_elements(kinds) AS kind) AS used
			JOIN unnest($1::text[]) AS own (topic) ON right(used.topic, length(own.topic) + 1) = '.' || own.topic
			GROUP BY 1 ORDER BY max(next) DESC, min(length(own.topic)) DESC LIMIT 1), '')
		WHERE prefix = ''`, pg.Strings(topics))
	if err != nil {
		return fmt.Errorf("find the schema's prefix: %w", err)
	}
	return nil
}

func deploymentName(parts ...string) string {
	return strings.ReplaceAll(events.DeriveID(parts...).String(), "-", "")[:12]
}

// MoveHome gives a schema another home. Its positions in the old logs are forgotten, so it reads the new
// ones from their beginning, and its inbox drops what it has seen. A copy also takes a new deployment name.
func MoveHome(ctx context.Context, tx pgx.Tx, to Home, isCopy bool) error {
	if err := LockAll(ctx, tx); err != nil {
		return err
	}
	s, err := readHome(ctx, tx)
	if err != nil {
		return err
	}
	from := s.Home
	if from.Prefix == "" {
		return fmt.Errorf("schema %s%s does not know its deployment yet: migrate it with this version first", pg.SchemaPrefix, s.Name)
	}
	if isCopy {
		s.Deployment = deploymentName(rand.Text())
	}
	s.Home = to
	if err := writeHome(ctx, tx, s); err != nil || from == to {
		return err
	}
	var batch pgx.Batch
	batch.Queue(`DELETE FROM checkpoints`)
	batch.Queue(`DELETE FROM skips`)
	batch.Queue(`UPDATE replays SET state = 'CANCELLED', error = 'the deployment moved' WHERE state = 'RUNNING'`)
	outbox.ForgetPublished(&batch)
	for i, kind := range s.Kinds {
		if name, found := strings.CutPrefix(string(kind.Topic), from.Prefix+"."); found {
			s.Kinds[i].Topic = events.Topic(name).In(to.Prefix)
		}
	}
	batch.Queue(`UPDATE consumer SET kinds = $1`, s.Kinds)
	parked.ChangePrefix(&batch, from.Prefix, to.Prefix)
	letters.ChangePrefix(&batch, from.Prefix, to.Prefix)
	return pg.Send(ctx, tx, &batch)
}

// readHome locks the consumer's row, and returns its state.
func readHome(ctx context.Context, tx pgx.Tx) (State, error) {
	if _, err := tx.Exec(ctx, `SELECT FROM consumer FOR NO KEY UPDATE`); err != nil {
		return State{}, fmt.Errorf("lock the consumer's row: %w", err)
	}
	return Read(ctx, tx)
}

func writeHome(ctx context.Context, tx pgx.Tx, s State) error {
	_, err := tx.Exec(ctx, `UPDATE consumer SET prefix = $1, cluster = $2, deployment = $3
		WHERE (prefix, cluster, deployment) <> ($1, $2, $3)`, s.Home.Prefix, s.Home.Cluster, s.Deployment)
	if err != nil {
		return fmt.Errorf("record the schema's deployment: %w", err)
	}
	return nil
}
