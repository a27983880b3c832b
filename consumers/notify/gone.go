package notify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

var errGone = errors.New("the webhook answered 410 Gone, so no notice is sent until one is redriven or RONDO_WEBHOOK_URL changes")

// enabledFor is how long a copy goes on posting before it asks again whether another has met a 410.
const enabledFor = time.Second

// goneWebhooks disables a URL that answered 410, for all copies and over a restart, as Standard Webhooks asks.
type goneWebhooks struct {
	worker *consumers.Worker

	mu        sync.Mutex
	enabledAt time.Time
}

func digestOf(url string) []byte {
	sum := sha256.Sum256([]byte(url))
	return sum[:]
}

// check returns a permanent error if the URL is disabled.
func (g *goneWebhooks) check(ctx context.Context, url string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.enabledAt) < enabledFor {
		return nil
	}
	var gone bool
	err := g.worker.Read(ctx, func(ctx context.Context, tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM gone_webhooks WHERE url_digest = $1)`, digestOf(url)).Scan(&gone)
	})
	if err != nil {
		return fmt.Errorf("see whether the webhook is disabled: %w", err)
	}
	if gone {
		return consumers.Permanent(errGone)
	}
	g.enabledAt = time.Now()
	return nil
}

// disable returns the error for the notice that met the 410. It is permanent once the URL is stored.
func (g *goneWebhooks) disable(ctx context.Context, url string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.enabledAt = time.Time{}
	err := g.worker.Transact(ctx, nil, func(ctx context.Context, tx *consumers.Tx, _ []*events.Message) error {
		_, err := tx.Exec(ctx, `INSERT INTO gone_webhooks (url_digest) VALUES ($1) ON CONFLICT DO NOTHING`, digestOf(url))
		return err
	})
	if err != nil {
		return fmt.Errorf("disable the webhook, which answered 410: %w", err)
	}
	return consumers.Permanent(errGone)
}

// enableWebhooks takes a redrive as a person's word that the receiver wants notices again.
func enableWebhooks(ctx context.Context, tx *consumers.Tx, _ []*events.Message) error {
	if _, err := tx.Exec(ctx, `DELETE FROM gone_webhooks`); err != nil {
		return fmt.Errorf("enable the webhook: %w", err)
	}
	return nil
}
