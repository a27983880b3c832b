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
	// Owners counts the letters of each owner, and under "" those that have none.
	Owners map[string]int64 `json:"owners"`
}

// Causes groups the letters by their error without its particulars. Without an order, the largest group is first.
func (o *Ops) Causes(ctx context.Context, f LetterFilter, by LetterOrder) (all []Cause, err error) {
	err = o.eachService(ctx, f.Consumer, func(s service) error {
		return s.db.Read(ctx, func(tx pgx.Tx) error {
			parts, err := pg.Rows[causePart](ctx, tx, `SELECT `+causeColumns+whereLetters+byCause+` ORDER BY 1, held_currency`, f.args(s, 0))
			for _, part := range parts {
				all = addCause(all, s.Name, part)
			}
			return err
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

// causePart is the letters of a cause that have one currency and one owner.
type causePart struct {
	ID                    string
	Type                  events.Type
	Class                 inbox.Class
	Error, Owner          string
	Oldest                time.Time
	Letters, Units, Minor int64
	Currency              events.Currency
}

const (
	causeColumns = causeID + `, type, error_class, cause, owner, min(created_at), count(*), least(sum(held_units), 9e18)::bigint, least(sum(held_amount), 9e18)::bigint, held_currency`
	byCause      = ` GROUP BY type, error_class, cause, held_currency, owner`
)

// addCause merges the parts of one cause, which come together, sorted by currency.
func addCause(all []Cause, consumer string, p causePart) []Cause {
	if n := len(all); n == 0 || all[n-1].ID != p.ID || all[n-1].Consumer != consumer {
		all = append(all, Cause{p.ID, consumer, p.Type, p.Class, p.Error, 0, p.Oldest, 0, []events.Money{}, map[string]int64{}})
	}
	last := &all[len(all)-1]
	last.Owners[p.Owner] += p.Letters
	if last.Letters, last.HeldUnits = last.Letters+p.Letters, last.HeldUnits+p.Units; p.Oldest.Before(last.Oldest) {
		last.Oldest = p.Oldest
	}
	if n := len(last.Held); n > 0 && last.Held[n-1].Currency == p.Currency {
		last.Held[n-1].Minor += min(p.Minor, 9e18-last.Held[n-1].Minor)
	} else if p.Minor > 0 {
		last.Held = append(last.Held, events.Money{Minor: p.Minor, Currency: p.Currency})
	}
	return all
}
