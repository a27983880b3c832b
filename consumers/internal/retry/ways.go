package retry

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// retrying is the way of parked messages. A probe is a retry under an open breaker, to see whether it can close.
type retrying struct{ probing bool }

func (w retrying) Rules() engine.Rules {
	rules := engine.Rules{Retakes: engine.OwnRow, PassesParked: true}
	if w.probing {
		rules.Retries, rules.PassesBreaker = engine.Always, true
	}
	return rules
}

// Claim takes a follower only together with all that are parked before it.
func (retrying) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	versions, follows := map[uuid.UUID]int{}, map[uuid.UUID]bool{}
	ids := engine.StoredIDs(batch)
	parked.LookParked(queries, ids, versions)
	parked.LookFollowers(queries, ids, follows)
	previousIsOurs := map[string]bool{}
	return func(d *engine.Delivery) bool {
		ours := unchanged(d, versions) && (!follows[d.Stored.ID] || previousIsOurs[d.Key])
		previousIsOurs[d.Key] = ours
		return ours
	}
}

// unchanged is false if another copy has made the attempt since the row was read.
func unchanged(d *engine.Delivery, versions map[uuid.UUID]int) bool {
	version, found := versions[d.Stored.ID]
	return found && version == d.Stored.Version
}

func (retrying) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var ended []uuid.UUID
	for _, v := range verdicts {
		switch v.Outcome {
		case engine.Ignored, engine.Held: // its row stays as it is
		case engine.Parked:
			s.Keep(v)
		default:
			s.Keep(v)
			ended = append(ended, v.Stored.ID)
		}
	}
	parked.Unpark(&s.Writes, ended)
}

// redriving is the way of dead letters that a person has asked to try once more.
type redriving struct {
	engine *engine.Engine
	worker string
}

func (redriving) Rules() engine.Rules {
	return engine.Rules{Retries: engine.Never, Retakes: engine.OwnRow, PassesParked: true, PassesBreaker: true, Unordered: true}
}

func (w redriving) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	ids := make([]uuid.UUID, len(batch))
	for i, d := range batch {
		ids[i] = w.engine.LetterID(d)
	}
	versions := map[uuid.UUID]int{}
	letters.LookRedrives(queries, ids, versions)
	return func(d *engine.Delivery) bool { return unchanged(d, versions) }
}

func (w redriving) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	for _, v := range verdicts {
		switch {
		case v.Outcome == engine.Ignored:
		case v.Outcome == engine.Parked:
			letters.PostponeRedrive(&s.Writes, w.engine.LetterID(v.Delivery), s.Wait(v))
		case v.Outcome == engine.Applied && v.Record.Topic == calls.Topic: // it ends only with the call
			letters.ProlongRedrive(&s.Writes, w.engine.LetterID(v.Delivery))
		default:
			s.Record(v)
			s.EndRedrive(v, w.worker)
		}
	}
}
