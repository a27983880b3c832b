package dlq

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// Cause is the letters of one consumer that failed alike.
type Cause struct {
	ID       string           `json:"cause"`
	Consumer string           `json:"consumer"`
	Type     events.Type      `json:"type"`
	Class    deadletter.Class `json:"error_class"`
	Error    string           `json:"error"`
	// Example is the error of one of its letters, as it was.
	Example   string         `json:"example"`
	Letters   int64          `json:"letters"`
	Oldest    time.Time      `json:"oldest"`
	HeldUnits int64          `json:"held_units"`
	Held      []events.Money `json:"held"`
	// Owners counts the letters of each owner, and under "" those that have none.
	Owners map[string]int64 `json:"owners"`
}

// Causes groups the letters by their error without its particulars. Without a sort, the largest group is first.
func (l Letters) Causes(ctx context.Context, f deadletter.Filter, by deadletter.Sort) ([]Cause, error) {
	var all []Cause
	err := l.Deployment.Each(ctx, f.Consumer, func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "group its dead letters", func(tx pgx.Tx) error {
			tallies, err := deadletter.Tallies(ctx, tx, f)
			for _, tally := range tallies {
				all = addTally(all, c.Name, tally)
			}
			return err
		})
	})
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(b.weight(by), a.weight(by)) })
	return all, err
}

// weight is greatest for the cause that a sort puts first.
func (c Cause) weight(by deadletter.Sort) int64 {
	switch by {
	case deadletter.ByAge:
		return -c.Oldest.UnixMicro()
	case deadletter.ByNewest:
		return c.Oldest.UnixMicro()
	case deadletter.ByStock:
		return c.HeldUnits
	case deadletter.ByMoney:
		var most int64
		for _, held := range c.Held {
			most = max(most, held.Minor)
		}
		return most
	}
	return c.Letters
}

// addTally merges the tallies of one cause, which come together, sorted by currency.
func addTally(all []Cause, consumer string, t deadletter.Tally) []Cause {
	last := len(all) - 1
	if last < 0 || all[last].ID != t.CauseID || all[last].Consumer != consumer {
		all = append(all, Cause{
			ID: t.CauseID, Consumer: consumer, Type: t.Type, Class: t.Class, Error: t.Error, Oldest: t.Oldest,
			Example: t.Example, Held: []events.Money{}, Owners: map[string]int64{},
		})
	}
	all[len(all)-1].add(t)
	return all
}

func (c *Cause) add(t deadletter.Tally) {
	c.Letters += t.Letters
	c.Owners[t.Owner] += t.Letters
	c.HeldUnits += min(t.Units, deadletter.MaxSum-c.HeldUnits)
	if t.Oldest.Before(c.Oldest) {
		c.Oldest = t.Oldest
	}
	last := len(c.Held) - 1
	switch {
	case last >= 0 && c.Held[last].Currency == t.Currency:
		c.Held[last].Minor += min(t.Minor, deadletter.MaxSum-c.Held[last].Minor)
	case t.Minor > 0:
		c.Held = append(c.Held, events.Money{Minor: t.Minor, Currency: t.Currency})
	}
}
