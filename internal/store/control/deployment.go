package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Identity is the deployment that a schema belongs to. An empty field is not known.
type Identity struct {
	Prefix  string `json:"prefix"`
	Cluster string `json:"cluster"`
}

// ErrOtherDeployment says that a program's settings name another deployment than its schema's.
var ErrOtherDeployment = errors.New("belongs to another deployment")

// CheckIdentity returns an ErrOtherDeployment if the schema is known to belong elsewhere.
func (s Gate) CheckIdentity(here Identity) error {
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	var difference string
	switch {
	case differs(s.Identity.Prefix, here.Prefix):
		difference = fmt.Sprintf("its topic prefix is %q, and RONDO_TOPIC_PREFIX is %q", s.Identity.Prefix, here.Prefix)
	case differs(s.Identity.Cluster, here.Cluster):
		difference = fmt.Sprintf("its Kafka cluster is %s, and RONDO_KAFKA_BROKERS leads to %s", s.Identity.Cluster, here.Cluster)
	default:
		return nil
	}
	return fmt.Errorf("schema %s%s %w: %s. Correct the settings, or to move it on purpose run `rondo deployment move --consumer %[2]s`",
		pg.SchemaPrefix, s.Name, ErrOtherDeployment, difference)
}

// Settle records what the schema does not yet know of its home, and fails if it has another.
func Settle(ctx context.Context, tx pgx.Tx, here Identity) error {
	s, err := lockState(ctx, tx)
	if err != nil {
		return err
	}
	if err := s.CheckIdentity(here); err != nil {
		return err
	}
	if s.Identity.Cluster == "" {
		s.Identity.Cluster = here.Cluster
	}
	s.Identity.Prefix = here.Prefix
	if s.Deployment == "" && s.Identity.Cluster != "" {
		// Derived, so that a backup from before this moment comes to the same name.
		s.Deployment = deploymentName(s.Identity.Prefix, s.Identity.Cluster)
	}
	return writeIdentity(ctx, tx, s)
}

// LearnPrefix finds the prefix of a schema of format 1, which has it only in the names of its topics.
// The topics given lack it. If workers of two prefixes have used the schema, the one that read more counts.
func LearnPrefix(ctx context.Context, tx pgx.Tx, topics []events.Topic) error {
	_, err := tx.Exec(ctx, `UPDATE rondo_consumer SET prefix = coalesce((
			SELECT left(used.topic, -length(own.topic) - 1)
			FROM (SELECT topic, next FROM rondo_checkpoints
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

// Move gives a schema another identity. Its positions in the logs that it leaves are forgotten, so it reads the new
// ones from their beginning, and its inbox drops what it has seen. A copy also takes a new deployment name.
func Move(ctx context.Context, tx pgx.Tx, to Identity, isCopy bool) error {
	if err := LockAll(ctx, tx); err != nil {
		return err
	}
	s, err := lockState(ctx, tx)
	if err != nil {
		return err
	}
	from := s.Identity
	if isCopy {
		s.Deployment = deploymentName(rand.Text())
	}
	s.Identity = to
	if err := writeIdentity(ctx, tx, s); err != nil || from == to {
		return err
	}
	var batch pgx.Batch
	for _, table := range []string{"rondo_checkpoints", "rondo_skips"} {
		batch.Queue(`DELETE FROM `+table+` WHERE $1 OR starts_with(topic, $2 || '.')`, from.Cluster != to.Cluster, from.Prefix)
	}
	for _, table := range []string{"rondo_parked", "rondo_dead_letters"} {
		batch.Queue(`UPDATE `+table+` SET topic = $2 || substr(topic, length($1) + 1) WHERE starts_with(topic, $1 || '.') AND $1 <> $2`,
			from.Prefix, to.Prefix)
	}
	batch.Queue(`UPDATE rondo_replays SET state = 'CANCELLED', error = 'the deployment moved' WHERE state = 'RUNNING'`)
	batch.Queue(`DELETE FROM rondo_published`)
	if isCopy {
		batch.Queue(`UPDATE rondo_consumer SET copied_at = now()`)
		batch.Queue(`UPDATE rondo_calls SET given_up = 'this call is the original''s, of whose database this one is a copy', due_at = now()`)
	}
	for i, kind := range s.Kinds {
		if name, found := strings.CutPrefix(string(kind.Topic), from.Prefix+"."); found {
			s.Kinds[i].Topic = events.Topic(name).In(to.Prefix)
		}
	}
	batch.Queue(`UPDATE rondo_consumer SET kinds = $1, widths = '{}', catch_up = NULL`, s.Kinds)
	return pg.Send(ctx, tx, &batch)
}

// lockState locks the consumer's row, and returns its state.
func lockState(ctx context.Context, tx pgx.Tx) (State, error) {
	if _, err := tx.Exec(ctx, `SELECT FROM rondo_consumer FOR NO KEY UPDATE`); err != nil {
		return State{}, fmt.Errorf("lock the consumer's row: %w", err)
	}
	return Read(ctx, tx)
}

func writeIdentity(ctx context.Context, tx pgx.Tx, s State) error {
	_, err := tx.Exec(ctx, `UPDATE rondo_consumer SET prefix = $1, cluster = $2, deployment = $3
		WHERE (prefix, cluster, deployment) <> ($1, $2, $3)`, s.Identity.Prefix, s.Identity.Cluster, s.Deployment)
	if err != nil {
		return fmt.Errorf("record the schema's deployment: %w", err)
	}
	return nil
}
