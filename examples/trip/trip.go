package main

import (
	"context"
	"embed"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

//go:embed migrations/trip
var tripTables embed.FS

const timeAllowed = 15 * time.Minute

func trip(b bank) consumers.Consumer {
	return consumers.Consumer{
		Name:       "trip",
		Migrations: tripTables,
		Handlers:   []consumers.Handler{consumers.On(start), consumers.On(noteAnswer), consumers.On(timeOut)},
		Publishes:  []events.Topic{starts, endings},
		Caller:     consumers.Caller{Of: []events.Payload{charge{}, refund{}}, Call: b.call, Reply: consumers.On(noteReply).Handle},
	}
}

func start(ctx context.Context, tx *consumers.Tx, m *events.Message, r request) error {
	tag, err := tx.Exec(ctx, `INSERT INTO trips (id) VALUES ($1) ON CONFLICT DO NOTHING`, r.TripID)
	if err != nil {
		return err
	}
	if tag.RowsAffected() == 0 {
		return events.ErrRepeat
	}
	tx.Emit(m, started(r))
	tx.Call(m, charge{r.forTrip})
	tx.SetTimer(m, timeAllowed, deadline{r.forTrip})
	return nil
}

func noteAnswer(ctx context.Context, tx *consumers.Tx, m *events.Message, a answer) error {
	if !a.Booked {
		return cancel(ctx, tx, m, a.forTrip)
	}
	_, err := tx.Exec(ctx, `INSERT INTO booked VALUES ($1, $2) ON CONFLICT DO NOTHING`, a.TripID, a.Supplier)
	if err != nil {
		return err
	}
	return confirmIfReady(ctx, tx, m, a.forTrip)
}

func noteReply(ctx context.Context, tx *consumers.Tx, m *events.Message, answered events.Payload) error {
	c, charged := answered.(charge)
	if !charged {
		return nil
	}
	if _, err := tx.Exec(ctx, `UPDATE trips SET paid = true WHERE id = $1`, c.TripID); err != nil {
		return err
	}
	return confirmIfReady(ctx, tx, m, c.forTrip)
}

func confirmIfReady(ctx context.Context, tx *consumers.Tx, m *events.Message, t forTrip) error {
	var ready bool
	err := tx.QueryRow(ctx, `SELECT paid AND (SELECT count(*) FROM booked WHERE trip_id = id) = $2 FROM trips WHERE id = $1`,
		t.TripID, len(suppliers)).Scan(&ready)
	if err == nil && ready {
		_, err = end(ctx, tx, m, confirmed{t})
	}
	return err
}

func timeOut(ctx context.Context, tx *consumers.Tx, m *events.Message, d deadline) error {
	return cancel(ctx, tx, m, d.forTrip)
}

func cancel(ctx context.Context, tx *consumers.Tx, m *events.Message, t forTrip) error {
	if first, err := end(ctx, tx, m, cancelled{t}); err != nil || !first {
		return err
	}
	mayHaveLanded, err := tx.Withdraw(ctx, charge{t})
	if mayHaveLanded {
		tx.Call(m, refund{t}) // made only once a charge that is in flight has ended
	}
	return err
}

// end announces a trip's first ending, and no later one.
func end(ctx context.Context, tx *consumers.Tx, m *events.Message, ending events.Payload) (first bool, _ error) {
	tag, err := tx.Exec(ctx, `UPDATE trips SET ending = $2 WHERE id = $1 AND ending IS NULL`, ending.Key(), ending.Kind().Type)
	if err != nil || tag.RowsAffected() == 0 {
		return false, err
	}
	tx.Emit(m, ending)
	tx.CancelTimer(deadline{forTrip{ending.Key()}})
	return true, nil
}
