package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Claim takes a compensation's token in the transaction that applies it, and reports whether
// this is the first time. The inbox stops the same message; a token stops the same
// compensation under another message id.
func Claim(ctx context.Context, tx pgx.Tx, token events.Token) (first bool, err error) {
	tag, err := tx.Exec(ctx, `INSERT INTO rondo_tokens (token) VALUES ($1) ON CONFLICT DO NOTHING`, token)
	if err != nil {
		return false, fmt.Errorf("claim a token: %w", err)
	}
	return tag.RowsAffected() == 1, nil
}

// Tokens is Claim for a batch handler, which loads, decides and then stores.
type Tokens struct {
	claimed map[events.Token]bool
	fresh   []events.Token
}

// Load queues a query for which of the tokens are claimed.
func (t *Tokens) Load(batch *pgx.Batch, tokens []events.Token) {
	t.claimed = map[events.Token]bool{}
	if len(tokens) > 0 {
		var token events.Token
		batch.Queue(`SELECT token FROM rondo_tokens WHERE token = ANY($1)`, pg.Strings(tokens)).
			Query(pg.Each(func() { t.claimed[token] = true }, &token))
	}
}

// Claimed reports whether a loaded token is claimed.
func (t *Tokens) Claimed(token events.Token) bool { return t.claimed[token] }

// Claim takes a loaded token, unless it is claimed.
func (t *Tokens) Claim(token events.Token) {
	if !t.claimed[token] {
		t.claimed[token] = true
		t.fresh = append(t.fresh, token)
	}
}

// Store queues the new claims. The batch fails if another transaction made one of them.
func (t *Tokens) Store(batch *pgx.Batch) {
	if len(t.fresh) > 0 {
		batch.Queue(`INSERT INTO rondo_tokens (token) SELECT unnest($1::text[])`, pg.Strings(t.fresh))
	}
}
