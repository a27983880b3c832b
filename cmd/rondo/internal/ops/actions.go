package ops

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Action is something that was done to a letter.
type Action struct {
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Note   string    `json:"note"`
}

// Dossier is all that is known of a letter.
type Dossier struct {
	Letter
	Record    Record   `json:"record"`
	Corrected *Record  `json:"corrected,omitempty"`
	Stack     string   `json:"stack,omitempty"`
	Actions   []Action `json:"actions"`
}

// Dossier returns a letter's bytes and history.
func (o *Ops) Dossier(ctx context.Context, l Letter) (Dossier, error) {
	d := Dossier{Letter: l}
	db, err := o.db(l.Consumer)
	if err != nil {
		return d, err
	}
	err = db.Read(ctx, func(tx pgx.Tx) (err error) {
		original := events.Record{Topic: l.Topic, Partition: l.Partition, Offset: l.Offset}
		corrected := original
		if err := tx.QueryRow(ctx, `SELECT record_time, record_key, value, headers, corrected_value, corrected_headers, stack FROM dead_letters WHERE id = $1`, l.ID).
			Scan(&original.Time, &original.Key, &original.Value, &original.Headers, &corrected.Value, &corrected.Headers, &d.Stack); err != nil {
			return err
		}
		if d.Record = Record(original); corrected.Value != nil {
			corrected.Time, corrected.Key = original.Time, original.Key
			d.Corrected = (*Record)(&corrected)
		}
		d.Actions, err = pg.Rows[Action](ctx, tx, `SELECT at, actor, action, note FROM dead_letter_actions WHERE letter = $1 ORDER BY seq`, l.ID)
		return err
	})
	return d, inService(l.Consumer, err)
}

// Assign gives pending letters an owner, and returns how many it changed.
func (o *Ops) Assign(ctx context.Context, letters []Letter, owner string) (int64, error) {
	return o.act(ctx, letters, "assigned", owner, `owner = $4 WHERE owner <> $4 AND`)
}

// Abandon closes pending letters for good, and returns how many it changed. No replay applies them afterwards.
func (o *Ops) Abandon(ctx context.Context, letters []Letter, reason string) (int64, error) {
	return o.act(ctx, letters, "abandoned", reason, `status = 'ABANDONED', closed_at = now(), redrive_at = NULL, reason = $4 WHERE`)
}

// StopRedrives withdraws the redrives that no worker has made yet, and returns how many.
func (o *Ops) StopRedrives(ctx context.Context, letters []Letter) (int64, error) {
	return o.act(ctx, letters, "redrive stopped", "", `redrive_at = NULL WHERE redrive_at IS NOT NULL AND`)
}

func (o *Ops) act(ctx context.Context, letters []Letter, action, note, change string) (changed int64, _ error) {
	for consumer, own := range pg.Group(letters, func(l Letter) string { return l.Consumer }) {
		db, err := o.db(consumer)
		if err != nil {
			return changed, err
		}
		n, err := db.Exec(ctx, `WITH changed AS (UPDATE dead_letters SET `+change+` id = ANY($1) AND status = 'PENDING' RETURNING id)
			INSERT INTO dead_letter_actions (letter, actor, action, note) SELECT id, $2, $3, $4 FROM changed`,
			pg.Column(own, func(l Letter) [16]byte { return l.ID }), o.Actor, action, text.Safe(note, 2000))
		if err != nil {
			return changed, inService(consumer, err)
		}
		changed += n
	}
	return changed, nil
}
