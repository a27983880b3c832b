package parked

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Summary is a parked message without its bytes.
type Summary struct {
	Type     events.Type
	Attempts int
	Error    string
	Due      time.Time
	// BehindBreaker says that its type is not being tried.
	BehindBreaker bool
}

// OfKey returns a key's parked messages, in the order in which they will be tried.
func OfKey(ctx context.Context, tx pgx.Tx, key string) ([]Summary, error) {
	return pg.Rows[Summary](ctx, tx, `
		SELECT type, attempts, last_error, due_at, type IN (SELECT type FROM rondo_breakers)
		FROM rondo_parked WHERE key = ANY($1) ORDER BY seq`, text.KeyForms(key))
}

// KeysAmong returns those of some keys that have a parked message.
func KeysAmong(ctx context.Context, tx pgx.Tx, keys []string) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT DISTINCT key FROM rondo_parked WHERE key = ANY(@keys)`,
		pgx.NamedArgs{"keys": keys})
}

// CountByTopic counts the parked messages of each topic.
func CountByTopic(ctx context.Context, tx pgx.Tx) (map[events.Topic]int64, error) {
	counts := map[events.Topic]int64{}
	var topic events.Topic
	var count int64
	rows, _ := tx.Query(ctx, `SELECT topic, count(*) FROM rondo_parked GROUP BY topic`)
	return counts, pg.Each(func() { counts[topic] = count }, &topic, &count)(rows)
}

// EndBackoff makes a key's parked messages due, and returns how many there are.
func EndBackoff(ctx context.Context, tx pgx.Tx, key string) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_parked SET due_at = least(due_at, now()) WHERE key = ANY($1)`, text.KeyForms(key))
	return tag.RowsAffected(), err
}

// CloseAllBreakers has every type tried again.
func CloseAllBreakers(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `DELETE FROM rondo_breakers`)
	return err
}
