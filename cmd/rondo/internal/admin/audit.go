package admin

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/store/control"
)

// Audit tells who did what.
type Audit struct{ Deployment *Deployment }

// AuditEntry is one action of a person.
type AuditEntry struct {
	At                            time.Time
	Consumer, Actor, Action, Note string
	// Letters counts the dead letters that it was on, and Letter is the id of an only one.
	Letters int64
	Letter  string
	// Key and Replay are set if it concerns one.
	Key    string
	Replay int64
}

// AuditFilter selects deeds. Empty fields match all.
type AuditFilter struct {
	Consumer, Actor, Key string
	Before               time.Time
}

// List returns the newest deeds, newest first. With an Incomplete it returns those that it could read.
func (ds Audit) List(ctx context.Context, f AuditFilter, limit int) ([]AuditEntry, error) {
	var all []AuditEntry
	err := ds.Deployment.Each(ctx, f.Consumer, func(c Consumer) error {
		return c.Schema.Read(ctx, "list who did what", func(tx pgx.Tx) error {
			onLetters, err := deadletter.AuditLog(ctx, tx, f.Actor, f.Key, f.Before, limit)
			if err != nil {
				return err
			}
			for _, d := range onLetters {
				all = append(all, AuditEntry{
					At: d.At, Consumer: c.Name, Actor: d.Actor, Action: d.Action.Action, Note: d.Note,
					Letters: d.Letters, Letter: d.Letter, Key: d.Key,
				})
			}
			others, err := control.AuditLog(ctx, tx, f.Actor, f.Key, f.Before, limit)
			for _, d := range others {
				all = append(all, AuditEntry{
					At: d.At, Consumer: c.Name, Actor: d.Actor, Action: d.Action, Note: d.Note, Key: d.Key, Replay: d.Replay,
				})
			}
			return err
		})
	})
	slices.SortStableFunc(all, func(a, b AuditEntry) int { return b.At.Compare(a.At) })
	return all[:min(limit, len(all))], err
}

// Note records that the actor has done something to a consumer. The key may be empty.
func (ds Audit) Note(ctx context.Context, consumer, action, key, note string) error {
	return ds.Deployment.Record(ctx, consumer, control.AuditEntry{Action: action, Key: key, Note: note})
}

func (d *Deployment) Record(ctx context.Context, consumer string, deed control.AuditEntry) error {
	deed.Actor = d.Actor
	return d.Schema(consumer).Write(ctx, "it is done, but recording who did it failed", func(tx pgx.Tx) error {
		return control.Audit(ctx, tx, deed)
	})
}
