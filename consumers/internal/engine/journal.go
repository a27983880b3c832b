package engine

import (
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/text"
)

// mostEffects bounds an entry. A message that fans out further is told by its first effects.
const mostEffects = 20

// noteEffect remembers, for the journal, what a message made its handler ask for.
func (tx *Tx) noteEffect(cause *events.Message, action journal.Action, kind events.Type) {
	if !tx.engine.Journals || len(tx.effects[cause]) >= mostEffects {
		return
	}
	if tx.effects == nil {
		tx.effects = map[*events.Message][]journal.Effect{}
	}
	tx.effects[cause] = append(tx.effects[cause], journal.Effect{Action: action, Type: kind})
}

func (s *Settlement) queueJournal(verdicts []Verdict) {
	var entries []journal.Entry
	for _, v := range verdicts {
		if m := v.Message; v.Handled() && v.Key != "" {
			entries = append(entries, journal.Entry{
				Key: text.Safe(v.Key, 200), Type: m.Type, Source: text.Safe(m.Source, 200),
				MessageID: text.Safe(m.ID, 200), CausationID: text.Safe(m.CausationID, 200),
				Repeat: v.Outcome == Repeated, Effects: s.tx.effects[m],
			})
		}
	}
	journal.Add(&s.Writes, entries)
}
