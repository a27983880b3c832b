package ops

import (
	"context"

	"github.com/rondo/rondo/internal/pg"
)

// Choose picks the pending letters that match, oldest first, without reading the rest of them.
func (o *Ops) Choose(ctx context.Context, f LetterFilter) (picks []Pick, err error) {
	f.Status = Pending
	err = o.eachService(ctx, f.Consumer, func(s service) error {
		found, err := pg.Select[Pick](ctx, s.db, `SELECT @consumer::text, id, redrives`+whereLetters+`ORDER BY created_at, "offset"`, f.args(s, 0))
		picks = append(picks, found...)
		return err
	})
	return picks, err
}

// Selection is what a frozen selection holds, and what has become of its letters since.
type Selection struct {
	Causes []Cause
	// Each letter counts in one of these. Untried ones are those that a redrive of the selection would take.
	Untried, Waiting, Resolved, FailedAgain, Stopped, Abandoned int64
}

// Letters counts them all.
func (s Selection) Letters() int64 {
	return s.Untried + s.Waiting + s.Resolved + s.FailedAgain + s.Stopped + s.Abandoned
}

// Survey reads a selection as it stands. One that is unknown or has expired has no letters.
func (o *Ops) Survey(ctx context.Context, id string) (all Selection, err error) {
	type part struct {
		causePart
		Stage string
	}
	stages := map[string]*int64{"untried": &all.Untried, "waiting": &all.Waiting, "failed": &all.FailedAgain, "stopped": &all.Stopped,
		string(Resolved): &all.Resolved, string(Abandoned): &all.Abandoned}
	err = o.eachService(ctx, "", func(s service) error {
		parts, err := pg.Select[part](ctx, s.db, `SELECT `+causeColumns+`, CASE WHEN status <> 'PENDING' THEN status WHEN redrive_at IS NOT NULL THEN 'waiting'
				WHEN redrives = picked THEN 'untried' WHEN last_failed_at > frozen_at THEN 'failed' ELSE 'stopped' END AS stage
			FROM (SELECT unnest(letters) AS id, unnest(redrives) AS picked, created_at AS frozen_at FROM selections WHERE id = $1) AS picks
			JOIN dead_letters USING (id)`+byCause+`, stage ORDER BY 1, held_currency`, id)
		for _, p := range parts {
			all.Causes = addCause(all.Causes, s.Name, p.causePart)
			*stages[p.Stage] += p.Letters
		}
		return err
	})
	return all, err
}
