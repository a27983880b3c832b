package consumers

import (
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/control"
)

// Upgrade lets a [Book] refuse a message that workers of the first release would get wrong, for as long as they may
// run on its schema. For a setting, use [Worker.RequireFinishedUpgrade].
type Upgrade struct{ state control.State }

// Load queues the look that Require needs.
func (u *Upgrade) Load(queries *pgx.Batch) { control.LookAtOldCopies(queries, &u.state) }

// Require returns an events.ErrContradiction that names the feature, until `rondo upgrade finish` has been run.
// A new schema needs no such step.
func (u *Upgrade) Require(feature string) error { return u.state.RequireFinishedUpgrade(feature) }
