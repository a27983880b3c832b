package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/store/decisions"
	"github.com/rondo/rondo/internal/text"
)

// ruling judges the people's decisions in one batch: of each subject's, the first that applies wins.
type ruling struct {
	carried map[*Delivery]decisions.Decision
	known   []decisions.Decision
}

func (r *ruling) queue(queries *pgx.Batch, consumer string, batch []*Delivery) {
	var keys []string
	for _, d := range batch {
		if decision, carries := decisions.Of(d.Message, consumer); carries {
			if r.carried == nil {
				r.carried = map[*Delivery]decisions.Decision{}
			}
			r.carried[d] = decision
			keys = append(keys, decision.Key)
		}
	}
	if len(keys) > 0 {
		decisions.Queue(queries, keys, &r.known)
	}
}

// overrule returns an events.ErrRepeat if another decision on the delivery's subject has been taken.
func (r *ruling) overrule(d *Delivery) error {
	decision, carries := r.carried[d]
	first := slices.IndexFunc(r.known, func(other decisions.Decision) bool {
		return carries && other.State == decisions.Taken && other.Rivals(decision)
	})
	if first < 0 {
		return nil
	}
	return events.Overrule(r.known[first].Deed())
}

func (r *ruling) note(v Verdict) {
	if decision, carries := r.carried[v.Delivery]; carries && v.Outcome == Applied {
		decision.State = decisions.Taken
		r.known = append(r.known, decision)
	}
}

// mark queues each decision's fate, so that it commits with its effect.
func (r *ruling) mark(s *Settlement, verdicts []Verdict) {
	for _, v := range verdicts {
		decision, carries := r.carried[v.Delivery]
		switch {
		case !carries || v.Outcome == Ignored || s.rules.Unrecorded && !v.Handled():
			continue
		case v.Outcome == Duplicate:
			if s.Status(v.ID) != inbox.Waiting {
				decision.MarkCopy(&s.Writes)
			}
			continue
		case v.Outcome == Applied:
			decision.State = decisions.Taken
		case v.Outcome == Repeated:
			decision.State = decisions.Overruled
			decision.Why = text.Safe(strings.TrimPrefix(v.why.Error(), fmt.Sprint(events.ErrRepeat, ": ")), 500)
		case v.Outcome == Dead:
			decision.State, decision.Why = decisions.Failed, v.Cause.Text()
		}
		decision.Mark(&s.Writes)
	}
}
