package consumers

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// retry makes the retries, probes and redrives that are due. Any copy may make
// any of them: the key's lock and the row's version settle who does.
func (w *Worker) retry(ctx context.Context) (wait time.Duration, err error) {
	if !w.positioned.Load() {
		return time.Second, nil
	}
	const limit = 500
	due := map[way][]inbox.Stored{}
	query, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err = w.db.Write(query, func(tx pgx.Tx) (err error) {
		if wait, err = inbox.NextDue(query, tx, untilWoken); err != nil || wait > 0 {
			return err
		}
		if due[retry], err = inbox.Due(query, tx, limit); err != nil {
			return err
		}
		if due[redrive], err = inbox.Redrives(query, tx, limit); err != nil {
			return err
		}
		due[probe], err = inbox.Probes(query, tx, probeEvery, w.settings.BreakerWindow)
		return err
	})
	for way, rows := range due {
		if err == nil && len(rows) > 0 {
			deliveries := pg.Column(rows, w.reopen)
			for _, d := range deliveries {
				d.redriven = way == redrive
			}
			err = w.process(ctx, batch{way: way, deliveries: deliveries})
		}
	}
	if errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	}
	return wait, err
}

func (w *Worker) reopen(stored inbox.Stored) *delivery {
	d := open(w.routes, stored.Record)
	d.stored = stored
	if d.id == uuid.Nil { // this version no longer handles it, which a person should see
		d.id, d.flaw = stored.ID, &failure{error: inbox.UnknownTypeError(d.message.Type), class: inbox.UnknownType, final: true}
	}
	return d
}
