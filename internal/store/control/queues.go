package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/outbox"
)

// Queues is what waits in a consumer's tables. Ages are those of the oldest row.
type Queues struct {
	Workers       []string `json:"workers"`
	Outbox        int64    `json:"outbox"`
	OutboxSeconds float64  `json:"outbox_age_seconds"`
	SetAside      int64    `json:"outbox_set_aside"`
	Refusal       string   `json:"outbox_refusal,omitempty"`
	Parked        int64    `json:"parked"`
	DeadLetters   int64    `json:"dead_letters"`
	DeadSeconds   float64  `json:"dead_letter_age_seconds"`
	// Calls are those to other systems that have not ended, and CallError the oldest failure among them.
	Calls       int64   `json:"calls"`
	CallSeconds float64 `json:"call_age_seconds"`
	CallError   string  `json:"call_error,omitempty"`
	// Requests counts redrives and replays that a worker has yet to finish.
	Requests int64 `json:"requests"`
	// Breakers holds the last error of each type that is not being tried.
	Breakers map[string]string `json:"open_breakers"`
}

// ReadQueues counts what waits.
func ReadQueues(ctx context.Context, tx pgx.Tx) (Queues, error) {
	rows, _ := tx.Query(ctx, `SELECT ARRAY(SELECT id || ' ' || version FROM rondo_workers WHERE `+alive+` ORDER BY id),
			o.*, (SELECT count(*) FROM rondo_parked), d.*,
			c.*, coalesce((SELECT last_error FROM rondo_calls WHERE last_error <> '' ORDER BY created_at LIMIT 1), ''),
			(SELECT count(*) FROM rondo_dead_letters WHERE redrive_at IS NOT NULL) + (SELECT count(*) FROM rondo_replays WHERE state = 'RUNNING'),
			(SELECT coalesce(json_object_agg(type, last_error), '{}') FROM rondo_breakers)
		FROM (SELECT coalesce(sum(`+outbox.RecordsInRow+`), 0), coalesce(extract(epoch FROM now() - min(created_at)), 0)::float8,
				count(refusal), coalesce(min(refusal), '') FROM rondo_outbox) AS o,
			(SELECT count(*), coalesce(extract(epoch FROM now() - min(created_at)), 0)::float8 FROM rondo_dead_letters WHERE status = 'PENDING') AS d,
			(SELECT count(*), coalesce(extract(epoch FROM now() - min(created_at)), 0)::float8 FROM rondo_calls) AS c`)
	return pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[Queues])
}
