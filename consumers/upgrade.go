package consumers

import (
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/control"
)

// Upgrade lets a [Book] refuse a message that workers of the first release would get wrong, for as long as they may
// run on its schema. For a setting, use [Worker.RequireFinishedUpgrade].
type Upgrade struct {
	state control.State
	used  bool
}

// Load queues the look that Require needs.
func (u *Upgrade) Load(queries *pgx.Batch) { control.LookAtOldCopies(queries, &u.state) }

// Require returns an events.ErrContradiction that names the feature, until `rondo upgrade finish` has been run.
// A new schema needs no such step.
func (u *Upgrade) Require(feature string) error {
	err := u.state.RequireFinishedUpgrade(feature)
	u.used = u.used || err == nil
	return err
}

// Store has the database stop those workers on a new schema too, once Require has let a feature through.
func (u *Upgrade) Store(writes *pgx.Batch) {
	if u.used && u.state.OldCopies != control.OldCopiesStopped {
		control.StopOldCopies(writes)
	}
}
