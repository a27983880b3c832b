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

var trip = consumers.Consumer{
	Name:       "trip",
	Migrations: tripTables,
	Handlers:   []consumers.Handler{consumers.On(start), consumers.On(noteAnswer), consumers.On(timeOut)},
	Publishes:  []events.Topic{starts, endings},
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
	tx.SetTimer(m, timeAllowed, deadline{r.forTrip})
	return nil
}

func noteAnswer(ctx context.Context, tx *consumers.Tx, m *events.Message, a answer) error {
	if !a.Booked {
		return end(ctx, tx, m, cancelled{a.forTrip})
	}
	_, err := tx.Exec(ctx, `INSERT INTO booked VALUES ($1, $2) ON CONFLICT DO NOTHING`, a.TripID, a.Supplier)
	if err != nil {
		return err
	}
	var booked int
	err = tx.QueryRow(ctx, `SELECT count(*) FROM booked WHERE trip_id = $1`, a.TripID).Scan(&booked)
	if err != nil || booked < len(suppliers) {
		return err
	}
	return end(ctx, tx, m, confirmed{a.forTrip})
}

func timeOut(ctx context.Context, tx *consumers.Tx, m *events.Message, d deadline) error {
	return end(ctx, tx, m, cancelled(d))
}

// end announces a trip's first ending, and no later one.
func end(ctx context.Context, tx *consumers.Tx, m *events.Message, ending events.Payload) error {
	tag, err := tx.Exec(ctx, `UPDATE trips SET ending = $2 WHERE id = $1 AND ending IS NULL`, ending.Key(), ending.Kind().Type)
	if err != nil || tag.RowsAffected() == 0 {
		return err
	}
	tx.Emit(m, ending)
	tx.CancelTimer(deadline{forTrip{ending.Key()}})
	return nil
}
