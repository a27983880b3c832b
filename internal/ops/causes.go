package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

// Cause is the letters of one consumer that failed alike.
type Cause struct {
	ID        string         `json:"cause"`
	Consumer  string         `json:"consumer"`
	Type      events.Type    `json:"type"`
	Class     inbox.Class    `json:"error_class"`
	Error     string         `json:"error"`
	Letters   int64          `json:"letters"`
	Oldest    time.Time      `json:"oldest"`
	HeldUnits int64          `json:"held_units"`
	Held      []events.Money `json:"held"`
}

// Causes groups the letters by their error without its particulars. Without an order, the largest group is first.
func (o *Ops) Causes(ctx context.Context, f LetterFilter, by LetterOrder) (all []Cause, err error) {
	err = o.eachService(ctx, f.Consumer, func(s service) error {
		return s.db.Read(ctx, func(tx pgx.Tx) error {
			c, held := Cause{Consumer: s.Name}, events.Money{}
			rows, _ := tx.Query(ctx, `SELECT `+causeID+`, type, error_class, cause, count(*), min(created_at), least(sum(held_units), 9e18)::bigint, least(sum(held_amount), 9e18)::bigint, held_currency`+
				whereLetters+`GROUP BY type, error_class, cause, held_currency ORDER BY 1, held_currency`, f.args(s, 0))
			return pg.Each(func() { all = addCause(all, c, held) }, &c.ID, &c.Type, &c.Class, &c.Error, &c.Letters, &c.Oldest, &c.HeldUnits, &held.Minor, &held.Currency)(rows)
		})
	})
	most := func(c Cause) (n int64) {
		for _, held := range c.Held {
			n = max(n, held.Minor)
		}
		return map[LetterOrder]int64{"": c.Letters, ByAge: -c.Oldest.UnixMicro(), ByMoney: n, ByStock: c.HeldUnits}[by]
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(most(b), most(a)) })
	return all, err
}

// addCause merges the rows of one cause, which come together, one for each currency.
func addCause(all []Cause, c Cause, held events.Money) []Cause {
	if n := len(all); n == 0 || all[n-1].ID != c.ID || all[n-1].Consumer != c.Consumer {
		all = append(all, Cause{c.ID, c.Consumer, c.Type, c.Class, c.Error, 0, c.Oldest, 0, []events.Money{}})
	}
	last := &all[len(all)-1]
	if last.Letters, last.HeldUnits = last.Letters+c.Letters, last.HeldUnits+c.HeldUnits; c.Oldest.Before(last.Oldest) {
		last.Oldest = c.Oldest
	}
	if held.Minor > 0 {
		last.Held = append(last.Held, held)
	}
	return all
}
