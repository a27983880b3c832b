package consumers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/store/control"
)

// untilWoken is the wait of a loop that has nothing to do.
const untilWoken = time.Minute

// watch wakes each loop that has rows waiting. This copy's own commits wake them
// at once; this finds what operators and other programs wrote, and what a dead copy left.
func (w *Worker) watch(ctx context.Context) (time.Duration, error) {
	var outbox, retries, replays, calls bool
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err := w.db.Write(ctx, func(tx pgx.Tx) error {
		if time.Since(w.beat) > control.HeartbeatEvery {
			if err := control.Heartbeat(ctx, tx, w.id, config.Version()); err != nil {
				return err
			}
			w.beat = time.Now()
		}
		return tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outbox),
			EXISTS (SELECT FROM parked) OR EXISTS (SELECT FROM breakers) OR EXISTS (SELECT FROM dead_letters WHERE redrive_at IS NOT NULL),
			EXISTS (SELECT FROM replays WHERE state = 'RUNNING'), EXISTS (SELECT FROM calls)`).Scan(&outbox, &retries, &replays, &calls)
	})
	for bell, waiting := range map[bell]bool{w.relayWake: outbox, w.retryWake: retries, w.replayWake: replays, w.callWake: calls} {
		if waiting {
			bell.ring()
		}
	}
	return time.Second, err
}
