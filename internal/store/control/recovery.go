package control

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Recovery is the state of a request that a worker recover its consumer.
type Recovery string

// The states.
const (
	RecoveryNotAsked         Recovery = ""
	RecoveryAsked            Recovery = "asked"
	RecoveryAcceptingMissing Recovery = "asked, accepting what is missing"
	RecoveryRunning          Recovery = "running"
	RecoveryFailed           Recovery = "failed"
)

// SetRecovery records a request, or its end with a report.
func SetRecovery(ctx context.Context, tx pgx.Tx, state Recovery, report string) error {
	_, err := tx.Exec(ctx, `UPDATE rondo_consumer SET recovery = $1, recovery_report = $2`, state, report)
	return err
}

// ReadRecovery returns what SetRecovery recorded.
func ReadRecovery(ctx context.Context, tx pgx.Tx) (state Recovery, report string, err error) {
	err = tx.QueryRow(ctx, `SELECT recovery, recovery_report FROM rondo_consumer`).Scan(&state, &report)
	return state, report, err
}

// TakeRecovery returns a request that no other instance has taken, if there is one.
func TakeRecovery(ctx context.Context, tx pgx.Tx) (Recovery, error) {
	asked, err := pg.Values[Recovery](ctx, tx, `UPDATE rondo_consumer SET recovery = $1
		FROM (SELECT recovery AS asked FROM rondo_consumer WHERE starts_with(recovery, 'asked') FOR NO KEY UPDATE) AS request
		RETURNING asked`, RecoveryRunning)
	if len(asked) == 0 {
		return RecoveryNotAsked, err
	}
	return asked[0], err
}

// QueueAnyRecovery queues a query for whether one is asked for, or has left something to catch up on.
func QueueAnyRecovery(batch *pgx.Batch, open *bool) {
	batch.Queue(`SELECT starts_with(recovery, 'asked') OR catch_up IS NOT NULL FROM rondo_consumer`).QueryRow(pg.Into(open))
}

// SetCatchUp queues the note of what a recovered consumer has to read before its tables are whole.
func SetCatchUp(batch *pgx.Batch, unread []kafka.Range) {
	batch.Queue(`UPDATE rondo_consumer SET catch_up = $1`, pg.JSON(unread))
}

// EndCatchUp drops that note if it has all been read, and reports whether there is none now.
func EndCatchUp(ctx context.Context, tx pgx.Tx) (whole bool, err error) {
	err = tx.QueryRow(ctx, `WITH ended AS (
			UPDATE rondo_consumer SET catch_up = NULL WHERE catch_up IS NOT NULL AND NOT EXISTS (
				SELECT FROM json_to_recordset(catch_up) AS unread (topic text, partition int, "to" bigint)
				JOIN rondo_checkpoints USING (topic, partition) WHERE next < "to") RETURNING true)
		SELECT catch_up IS NULL OR EXISTS (TABLE ended) FROM rondo_consumer`).Scan(&whole)
	return whole, err
}

// Whole fails while the consumer's tables may lack what it has published or read.
func (s State) Whole(checkpoints kafka.Offsets) error {
	if s.Halt != "" {
		return fmt.Errorf("%s is halted, so its tables may lack what it has done: %s", s.Name, s.Halt)
	}
	if lag := Lag(s.CatchUp, checkpoints); lag > 0 {
		return fmt.Errorf("%s was restored, and has %d records to read again before its tables are whole: "+
			"start its workers, and see `rondo status`", s.Name, lag)
	}
	return nil
}
