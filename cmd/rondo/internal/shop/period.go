package shop

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// Period is the time from one moment until just before another. A zero time leaves that end open.
type Period struct {
	From, Before time.Time
	// Zone is where its days begin and end.
	Zone *time.Location
}

// Over reports whether the period can get no more entries.
func (p Period) Over() bool { return !p.Before.IsZero() && p.Before.Before(time.Now()) }

func (p Period) Lower() pgtype.Timestamptz { return bound(p.From, pgtype.NegativeInfinity) }
func (p Period) Upper() pgtype.Timestamptz { return bound(p.Before, pgtype.Infinity) }

func bound(t time.Time, ifZero pgtype.InfinityModifier) pgtype.Timestamptz {
	if t.IsZero() {
		return pgtype.Timestamptz{InfinityModifier: ifZero, Valid: true}
	}
	return pgtype.Timestamptz{Time: t, Valid: true}
}
