package control

import (
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// LookAtOldCopies queues a query that fills in what RequireFinishedUpgrade needs.
// A living worker of format 1 counts even on a schema that a later version made.
func LookAtOldCopies(batch *pgx.Batch, s *State) {
	batch.Queue(`SELECT name, CASE
			WHEN old_copies = 'unlikely' AND EXISTS (SELECT FROM workers WHERE format < $1 AND `+alive+`) THEN 'possible'
			ELSE old_copies END
		FROM consumer`, format).QueryRow(func(row pgx.Row) error {
		return row.Scan(&s.Name, &s.OldCopies)
	})
}

// StopOldCopies queues the end of the upgrade, for a caller who knows that no worker of format 1 is alive.
func StopOldCopies(batch *pgx.Batch) {
	batch.Queue(`UPDATE consumer SET old_copies = $1, bundles = true WHERE old_copies <> $1`, string(OldCopiesStopped))
}

// RequireFinishedUpgrade refuses a feature while workers of format 1 may use the schema.
func (s State) RequireFinishedUpgrade(feature string) error {
	if s.OldCopies == OldCopiesUnlikely || s.OldCopies == OldCopiesStopped {
		return nil
	}
	return unfinished{s.Name, feature}
}

type unfinished struct{ consumer, feature string }

func (u unfinished) Error() string {
	return fmt.Sprintf("older %s workers would get %s wrong: stop them all, then run `rondo upgrade finish --execute`",
		u.consumer, u.feature)
}

// Unwrap makes it a dead letter at once, which can be redriven afterwards.
func (unfinished) Unwrap() error { return events.ErrContradiction }
