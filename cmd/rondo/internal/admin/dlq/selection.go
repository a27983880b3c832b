package dlq

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// Selections keeps previewed letters, so that an action takes exactly those.
type Selections struct{ Deployment *admin.Deployment }

// Pick picks the pending letters that match, oldest first.
func (s Selections) Pick(ctx context.Context, f deadletter.Filter) ([]deadletter.Pick, error) {
	f.Status = deadletter.Pending
	var picks []deadletter.Pick
	err := s.Deployment.Each(ctx, f.Consumer, func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "pick dead letters", func(tx pgx.Tx) error {
			found, err := deadletter.PickMatching(ctx, tx, c.Name, f)
			picks = append(picks, found...)
			return err
		})
	})
	return picks, err
}

// Save stores a selection for a week, and returns its id.
func (s Selections) Save(ctx context.Context, picks []deadletter.Pick) (string, error) {
	id := selectionID(picks)
	for consumer, own := range byConsumer(picks) {
		err := s.Deployment.Schema(consumer).Write(ctx, "save a selection", func(tx pgx.Tx) error {
			return deadletter.SaveSelection(ctx, tx, id, own)
		})
		if err != nil {
			return "", err
		}
	}
	return id, nil
}

func selectionID(picks []deadletter.Pick) string {
	return events.DeriveID(fmt.Sprint(picks)).String()[:8]
}

// Load returns a stored selection, always in the same order. With an Incomplete, it may lack some consumers' letters.
func (s Selections) Load(ctx context.Context, id string) ([]deadletter.Pick, error) {
	var picks []deadletter.Pick
	err := s.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "load a selection", func(tx pgx.Tx) error {
			found, err := deadletter.LoadSelection(ctx, tx, c.Name, id)
			picks = append(picks, found...)
			return err
		})
	})
	if len(picks) > 0 && selectionID(picks) == id { // whoever could not be read had no part in it
		return picks, nil
	}
	if err == nil && len(picks) == 0 {
		return nil, admin.Usagef("no selection %q; a preview by `rondo dlq redrive` with filters makes one, which lasts a week", id)
	}
	return picks, err
}

// Selection is what a stored selection holds, and what has become of its letters since.
type Selection struct {
	Causes []Cause
	// Each letter counts in one of these. Untried ones are those that a redrive of the selection would take.
	Untried, Waiting, Resolved, FailedAgain, Stopped, Abandoned int64
}

// Letters counts them all.
func (s Selection) Letters() int64 {
	return s.Untried + s.Waiting + s.Resolved + s.FailedAgain + s.Stopped + s.Abandoned
}

func (s *Selection) count(stage deadletter.Stage, n int64) {
	switch stage {
	case deadletter.StageUntried:
		s.Untried += n
	case deadletter.StageWaiting:
		s.Waiting += n
	case deadletter.StageResolved:
		s.Resolved += n
	case deadletter.StageFailed:
		s.FailedAgain += n
	case deadletter.StageStopped:
		s.Stopped += n
	case deadletter.StageAbandoned:
		s.Abandoned += n
	}
}

// Progress reads a selection as it stands. One that is unknown or has expired has no letters.
func (s Selections) Progress(ctx context.Context, id string) (Selection, error) {
	var all Selection
	err := s.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "count a selection", func(tx pgx.Tx) error {
			tallies, err := deadletter.SelectionTallies(ctx, tx, id)
			for _, t := range tallies {
				all.Causes = addTally(all.Causes, c.Name, t.Tally)
				all.count(t.Stage, t.Letters)
			}
			return err
		})
	})
	return all, err
}

// Pending lists the letters of a selection that are still pending. With an Incomplete it has those that it could read.
func (s Selections) Pending(ctx context.Context, id string) ([]deadletter.Member, error) {
	var all []deadletter.Member
	err := s.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "list a selection", func(tx pgx.Tx) error {
			found, err := deadletter.PendingMembers(ctx, tx, c.Name, id)
			all = append(all, found...)
			return err
		})
	})
	return all, err
}
