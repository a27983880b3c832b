package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/text"
)

// ReplayRequest says what to read again. With no start it begins at the beginning, and with no end it stops at the present end.
type ReplayRequest struct {
	Scope
	FromOffset, LastOffset *int64
	FromTime, ToTime       time.Time
	OrderID                string
	Rebuild                bool
	Rate                   int
}

// Replay is a replay of one consumer.
type Replay struct {
	Consumer string `json:"consumer"`
	control.Replay
	// Notes tell of parts of the request that the logs cannot serve.
	Notes []string `json:"-"`
}

// PlanReplay turns a request into ranges of offsets.
func (o *Ops) PlanReplay(ctx context.Context, q ReplayRequest) (Replay, error) {
	r, err := o.read(ctx, q.Scope)
	if err != nil {
		return Replay{}, err
	}
	plan := Replay{Consumer: r.Name, Replay: control.Replay{Key: q.OrderID, Rebuild: q.Rebuild, Rate: q.Rate, RequestedBy: o.Actor}}
	if q.Rebuild && !r.Rebuildable {
		return plan, Usagef("%s is not rebuildable: handling its records again would double their effects", r.Name)
	}
	if q.FromOffset != nil && !slices.ContainsFunc(r.logs, func(log kafka.Range) bool { return 0 <= *q.FromOffset && *q.FromOffset < max(log.To, 1) }) {
		return plan, Usagef("no chosen partition has offset %d; they hold:\n  %s", *q.FromOffset, strings.Join(pg.Column(r.logs, holding), "\n  "))
	}
	var fromTime, toTime kafka.Offsets
	if !q.FromTime.IsZero() {
		fromTime, err = r.client.At(ctx, r.logs, q.FromTime)
	}
	if !q.ToTime.IsZero() && err == nil {
		toTime, err = r.client.At(ctx, r.logs, q.ToTime)
	}
	for _, log := range r.logs {
		part := log
		part.From = max(part.From, fromTime[log.Partition], *cmp.Or(q.FromOffset, new(int64)))
		if end, set := toTime[log.Partition]; set {
			part.To = end
		}
		if q.LastOffset != nil && *q.LastOffset < part.To {
			part.To = *q.LastOffset + 1
		}
		switch {
		case part.From >= part.To:
		case part.From > max(log.From, r.checkpoints[log.Partition]):
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s are left to live delivery, which has yet to read the records before them", part))
		default:
			plan.Remaining = append(plan.Remaining, part)
		}
		if part.From == log.From && log.From > *cmp.Or(q.FromOffset, new(int64)) {
			plan.Notes = append(plan.Notes, fmt.Sprintf("%s partition %d no longer holds offsets before %d", log.Topic, log.Index, log.From))
		}
	}
	plan.Total = plan.Left()
	return plan, err
}

func holding(log kafka.Range) string {
	if log.From == log.To {
		return fmt.Sprintf("%s partition %d nothing", log.Topic, log.Index)
	}
	return log.String()
}

// PreviewReplay counts what a replay would do, and changes nothing.
func (o *Ops) PreviewReplay(ctx context.Context, plan Replay) (counts control.Counts, _ error) {
	r, err := o.read(ctx, Scope{Consumer: plan.Consumer})
	if err != nil {
		return counts, err
	}
	taken, read := map[uuid.UUID]bool{}, int64(0)
	err = r.client.Scan(ctx, plan.Remaining, func(chunk kafka.Chunk) error {
		var ids []uuid.UUID
		flawed := map[uuid.UUID]bool{}
		for _, record := range chunk.Records {
			if plan.Covers(record) {
				_, id, err := inbox.Identify(record, func(t events.Type) bool { return slices.Contains(r.Kinds, events.Kind{Type: t, Topic: record.Topic}) })
				ids, flawed[id] = append(ids, id), err != nil
			}
		}
		entries, err := o.entries(ctx, r.Name, ids)
		for _, id := range ids {
			switch status := entries[id].Status; {
			case id == uuid.Nil:
				counts.Ignored++
			case status == inbox.Dead || flawed[id] && status == "":
				counts.Dead++
			case status == inbox.Waiting:
				counts.Waiting++
			case taken[id] || status == inbox.Applied && !plan.Rebuild:
				counts.Skipped++
			default:
				counts.Applied++
				taken[id] = true
			}
		}
		read += chunk.Next - chunk.From
		o.Progress("Reading", read, plan.Total)
		return err
	})
	return counts, err
}

// StartReplay records a plan for the consumer's workers, and returns its id.
func (o *Ops) StartReplay(ctx context.Context, plan Replay) (id int64, _ error) {
	db, err := o.db(plan.Consumer)
	if err != nil {
		return 0, err
	}
	err = db.Write(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK TABLE replays IN SHARE UPDATE EXCLUSIVE MODE`); err != nil { // one request at a time
			return err
		}
		others, err := control.Replays(ctx, tx)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(others, func(r control.Replay) bool { return r.State == control.Running && r.Rebuild }); at >= 0 && plan.Rebuild {
			return fmt.Errorf("replay %d is already rebuilding %s", others[at].ID, plan.Consumer)
		}
		id, err = plan.Request(ctx, tx)
		return err
	})
	return id, err
}

// Replays returns those of one consumer, or of all, newest first.
func (o *Ops) Replays(ctx context.Context, consumer string) (all []Replay, err error) {
	err = o.eachService(ctx, consumer, func(s service) error {
		found, err := pg.Fetch(ctx, s.db, control.Replays)
		all = append(all, pg.Column(found, func(r control.Replay) Replay { return Replay{Consumer: s.Name, Replay: r} })...)
		return err
	})
	slices.SortStableFunc(all, func(a, b Replay) int { return b.RequestedAt.Compare(a.RequestedAt) })
	return all, err
}

func (o *Ops) replay(ctx context.Context, consumer string, id int64) (Replay, error) {
	if _, err := o.service(ctx, consumer); err != nil {
		return Replay{}, err
	}
	all, err := o.Replays(ctx, consumer)
	if at := slices.IndexFunc(all, func(r Replay) bool { return r.ID == id }); at >= 0 {
		return all[at], nil
	}
	ids := pg.Column(all[:min(len(all), 10)], func(r Replay) string { return fmt.Sprint(r.ID) })
	return Replay{}, cmp.Or(err, Usagef("%s has no replay %d; its latest are: %s", consumer, id, cmp.Or(text.Join(ids), "none")))
}

// AwaitReplay waits for a replay's end, and fails unless it finished.
func (o *Ops) AwaitReplay(ctx context.Context, consumer string, id int64) (Replay, error) {
	r, err := o.replay(ctx, consumer, id)
	if err != nil {
		return r, err
	}
	err = o.await(ctx, "Replaying", r.Total, func(thorough bool) (int64, string, error) {
		now, err := o.replay(ctx, consumer, id)
		if err != nil {
			return 0, "", err
		}
		waitingFor := fmt.Sprintf("replay %d (`rondo replay cancel %[1]d --consumer %s` stops it)", id, consumer)
		if r = now; thorough {
			waitingFor += ": " + o.idle(ctx, consumer)
		}
		if r.State != control.Running {
			return 0, "", nil
		}
		return r.Left(), waitingFor, nil
	})
	if err == nil && r.State != control.Done {
		err = errors.New("the replay is " + string(r.State) + ": " + r.Error)
	}
	return r, err
}

// CancelReplay stops a replay after its present batch, and reports whether it was running.
func (o *Ops) CancelReplay(ctx context.Context, consumer string, id int64) (bool, error) {
	if _, err := o.replay(ctx, consumer, id); err != nil {
		return false, err
	}
	db, _ := o.db(consumer) // just used
	return control.EndReplay(ctx, db, id, control.Cancelled, "by "+o.Actor)
}
