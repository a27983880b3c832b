package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Summary is an unsent message without its value.
type Summary struct {
	Headers events.Headers
	Since   time.Time
	// Refusal is the broker's, if the message is set aside.
	Refusal string
}

// Type returns the message's CloudEvents type.
func (s Summary) Type() events.Type { return events.Type(s.Headers.Get("ce_type")) }

// OfKey returns a key's unsent messages, oldest first, apart from the copies of its dead letters.
func OfKey(ctx context.Context, tx pgx.Tx, key string) ([]Summary, error) {
	return pg.Rows[Summary](ctx, tx, `
		SELECT headers, created_at, coalesce(refusal, '') FROM outbox
		WHERE key = @key AND topic <> @dead_letters ORDER BY id`,
		pgx.NamedArgs{"key": []byte(key), "dead_letters": events.DeadLetters})
}

// IsEmpty reports whether everything has been sent.
func IsEmpty(ctx context.Context, tx pgx.Tx) (bool, error) {
	first, err := pg.Values[int64](ctx, tx, `SELECT id FROM outbox ORDER BY id LIMIT 1`)
	return len(first) == 0, err
}
