package source

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

const (
	mostRetries = 1000
	probeEvery  = 2 * time.Second
)

// Retries hands parked messages to the engine again, and probes open breakers.
type Retries struct {
	DB            *pg.DB
	Pipeline      *engine.Pipeline
	Routes        engine.Routes
	BreakerWindow time.Duration
	// Review is told when the next retry is due.
	Review func(time.Duration)
}

// Step implements loop.Step.
func (r *Retries) Step(ctx context.Context) (wait time.Duration, _ error) {
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var retries, probes []inbox.Stored
	err := r.DB.Write(query, func(tx pgx.Tx) (err error) {
		if wait, err = parked.NextDue(query, tx, loop.UntilWoken); err != nil || wait > 0 {
			return err
		}
		if retries, err = parked.DueWithFollowers(query, tx, mostRetries); err != nil {
			return err
		}
		probes, err = parked.Probes(query, tx, probeEvery, r.BreakerWindow)
		return err
	})
	if err != nil {
		return 0, err
	}
	r.Review(wait)
	return unlessLeft(wait, errors.Join(r.process(ctx, retrying{}, retries), r.process(ctx, retrying{probing: true}, probes)))
}

func (r *Retries) process(ctx context.Context, source retrying, rows []inbox.Stored) error {
	deliveries, err := reopen(ctx, r.Routes, rows)
	if err == nil {
		_, err = r.Pipeline.Process(ctx, source, deliveries)
	}
	return err
}

func reopen(ctx context.Context, routes engine.Routes, rows []inbox.Stored) (all []*engine.Delivery, _ error) {
	for _, row := range rows {
		d, err := routes.Reopen(ctx, row)
		if err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	return all, nil
}

// Rekey files under their whole keys the messages that format 2 parked under cut ones. Later records would pass them otherwise.
func (r *Retries) Rekey(ctx context.Context) error {
	for {
		rows, err := pg.Fetch(ctx, r.DB, parked.WithCutKeys)
		if err != nil || len(rows) == 0 {
			return err
		}
		deliveries, err := reopen(ctx, r.Routes, rows)
		if err != nil {
			return err
		}
		keys := pg.Column(deliveries, func(d *engine.Delivery) string {
			if d.Key == d.Stored.About { // it cannot be decoded any more
				return d.Key + "#"
			}
			return d.Key
		})
		err = r.DB.Write(ctx, func(tx pgx.Tx) error {
			return errors.Join(control.LockAll(ctx, tx), parked.Rekey(ctx, tx, engine.StoredIDs(deliveries), keys))
		})
		if err != nil {
			return err
		}
	}
}

// retrying is the source of parked messages. A probe is a retry under an open breaker, to see whether it can close.
type retrying struct{ probing bool }

func (w retrying) Rules() engine.Rules {
	rules := engine.Rules{Retakes: engine.OwnRow, PassesParked: true, Background: true}
	if w.probing {
		rules.Retries, rules.PassesBreaker = engine.Always, true
	}
	return rules
}

// Claim takes a follower only together with all that are parked before it.
func (retrying) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	versions, follows := map[uuid.UUID]int{}, map[uuid.UUID]bool{}
	ids := engine.StoredIDs(batch)
	parked.QueueLock(queries, ids, versions)
	parked.QueueFollowers(queries, ids, follows)
	previousIsOurs := map[string]bool{}
	return func(d *engine.Delivery) bool {
		version, found := versions[d.Stored.ID] // which differs if another instance has made the attempt since
		ours := found && version == d.Stored.Version && (!follows[d.Stored.ID] || previousIsOurs[d.Key])
		previousIsOurs[d.Key] = ours
		return ours
	}
}

func (retrying) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var ended []uuid.UUID
	for _, v := range verdicts {
		switch {
		case v.Outcome == engine.Parked, v.BehindLetter:
			s.Keep(v)
		case v.Outcome == engine.Ignored, v.Outcome == engine.Held: // its row stays as it is
		default:
			s.Keep(v)
			ended = append(ended, v.Stored.ID)
		}
	}
	parked.Unpark(&s.Writes, ended)
}
