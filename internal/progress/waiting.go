package progress

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Awaited is what a key can wait for.
type Awaited string

// All of them.
const (
	ForTimer  Awaited = "timer"
	ForCall   Awaited = "call"
	ForRetry  Awaited = "retry"
	ForLetter Awaited = "dead letter"
	ForOutbox Awaited = "outbox"
)

// Waiting is a key and one thing that it waits for, as of its oldest such message.
type Waiting struct {
	Key   string    `json:"key"`
	For   Awaited   `json:"for" db:"-"`
	Since time.Time `json:"since"`
	// What is the message's type, or in the outbox its topic.
	What string `json:"what"`
	// Until is when it is next tried or fires, if that is known.
	Until *time.Time `json:"until,omitempty"`
}

var waitingIn = map[Awaited]string{
	ForTimer:  `SELECT key, set_at, type, due_at FROM rondo_timers`,
	ForCall:   `SELECT key, created_at, type, nullif(due_at, 'infinity') FROM rondo_calls`,
	ForRetry:  `SELECT key, parked_at, type, CASE WHEN NOT follows THEN due_at END FROM rondo_parked`,
	ForLetter: `SELECT key, created_at, type, NULL::timestamptz FROM rondo_dead_letters WHERE status = 'PENDING'`,
	ForOutbox: `SELECT coalesce(key, ''), created_at, topic, retry_at FROM rondo_outbox WHERE topic <> '(bundle)'`,
}

// ListWaiting returns the oldest first. With no kind it takes all, and a limit of 0 means all.
func ListWaiting(ctx context.Context, tx pgx.Tx, only Awaited, limit int) (all []Waiting, _ error) {
	for kind, query := range waitingIn {
		if only != "" && kind != only {
			continue
		}
		found, err := oldestOfEachKey(ctx, tx, kind, query, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, CompareWaiting)
	return all, nil
}

// CompareWaiting puts the oldest first.
func CompareWaiting(a, b Waiting) int {
	return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Key, b.Key), cmp.Compare(a.For, b.For))
}

// oldestOfEachKey reads more rows until it has enough keys, since grouping a million timers would take seconds.
func oldestOfEachKey(ctx context.Context, tx pgx.Tx, kind Awaited, query string, limit int) ([]Waiting, error) {
	for rows := limit; ; rows *= 16 {
		var found []Waiting
		var w Waiting
		var key []byte
		seen, read := map[string]bool{}, 0
		result, _ := tx.Query(ctx, query+` ORDER BY 2 LIMIT nullif($1::bigint, 0)`, rows)
		err := pg.Each(func() {
			w.Key, w.For, w.Since = text.Key(string(key)), kind, w.Since.UTC()
			if read++; !seen[w.Key] {
				seen[w.Key], found = true, append(found, w)
			}
		}, &key, &w.Since, &w.What, &w.Until)(result)
		if err != nil || len(found) >= limit || read < rows {
			return found, err
		}
	}
}

// AllAwaited lists them.
func AllAwaited() []Awaited { return []Awaited{ForTimer, ForCall, ForRetry, ForLetter, ForOutbox} }
