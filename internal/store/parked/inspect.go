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

// keyArgs also gives the key as that of a raw record is stored: escaped, and cut.
func keyArgs(key string) pgx.NamedArgs {
	return pgx.NamedArgs{"key": key, "stored": text.Safe(key, 200)}
}

// OfKey returns a key's parked messages, in the order in which they will be tried.
func OfKey(ctx context.Context, tx pgx.Tx, key string) ([]Summary, error) {
	return pg.Rows[Summary](ctx, tx, `
		SELECT type, attempts, last_error, due_at, type IN (SELECT type FROM breakers)
		FROM parked WHERE key IN (@key, @stored) ORDER BY seq`, keyArgs(key))
}

// KeysAmong returns those of some keys that have a parked message.
func KeysAmong(ctx context.Context, tx pgx.Tx, keys []string) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT DISTINCT key FROM parked WHERE key = ANY(@keys)`,
		pgx.NamedArgs{"keys": keys})
}

// CountByTopic counts the parked messages of each topic.
func CountByTopic(ctx context.Context, tx pgx.Tx) (map[events.Topic]int64, error) {
	counts := map[events.Topic]int64{}
	var topic events.Topic
	var count int64
	rows, _ := tx.Query(ctx, `SELECT topic, count(*) FROM parked GROUP BY topic`)
	return counts, pg.Each(func() { counts[topic] = count }, &topic, &count)(rows)
}

// EndBackoff makes a key's parked messages due, and returns how many there are.
func EndBackoff(ctx context.Context, tx pgx.Tx, key string) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE parked SET due_at = least(due_at, now()) WHERE key IN (@key, @stored)`,
		keyArgs(key))
	return tag.RowsAffected(), err
}

// CloseAllBreakers has every type tried again.
func CloseAllBreakers(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `DELETE FROM breakers`)
	return err
}
