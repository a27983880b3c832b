package outbox

import (
	"context"
	"encoding/binary"
	"fmt"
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
	type row struct {
		Summary
		Bundle []byte
	}
	lane := binary.BigEndian.AppendUint64(nil, uint64(LaneOf("", []byte(key))))
	rows, err := pg.Rows[row](ctx, tx, `
		SELECT CASE WHEN `+isBundle+` THEN '' ELSE headers END, created_at, coalesce(refusal, ''), CASE WHEN `+isBundle+` THEN value END
		FROM rondo_outbox WHERE key = @key AND topic <> ALL(@own) OR `+isBundle+` AND position(@lane::bytea IN key) > 0
		ORDER BY id`,
		pgx.NamedArgs{"key": []byte(key), "lane": lane, "own": []events.Topic{events.DeadLetters, events.Decisions}})
	if err != nil {
		return nil, err
	}
	var unsent []Summary
	for _, row := range rows {
		if row.Bundle == nil {
			unsent = append(unsent, row.Summary)
			continue
		}
		records, err := unpack(row.Bundle)
		if err != nil {
			return nil, fmt.Errorf("read a bundle in the outbox: %w", err)
		}
		for _, r := range records {
			if string(r.Key) == key && r.Topic != events.DeadLetters {
				unsent = append(unsent, Summary{Headers: r.Headers, Since: row.Since})
			}
		}
	}
	return unsent, nil
}

// AnyInFlight reports whether an instance may be sending any row.
func AnyInFlight(ctx context.Context, tx pgx.Tx) (held bool, err error) {
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM rondo_outbox WHERE held_until IS NOT NULL AND retry_at IS NULL AND held_until > now() - interval '30 seconds')`).Scan(&held)
	return held, err
}

// CountOf counts the rows for one topic that are not in bundles.
func CountOf(ctx context.Context, tx pgx.Tx, topic events.Topic) (count int64, err error) {
	err = tx.QueryRow(ctx, `SELECT count(*) FROM rondo_outbox WHERE topic = $1`, topic).Scan(&count)
	return count, err
}

// IsEmpty reports whether everything has been sent.
func IsEmpty(ctx context.Context, tx pgx.Tx) (bool, error) {
	first, err := pg.Values[int64](ctx, tx, `SELECT id FROM rondo_outbox ORDER BY id LIMIT 1`)
	return len(first) == 0, err
}
