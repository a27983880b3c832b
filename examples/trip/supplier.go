package main

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

//go:embed migrations/supplier
var supplierTables embed.FS

// supplier has some places in each city, and books one for a trip.
type supplier string

var suppliers = []supplier{"flight", "hotel", "car"}

func (s supplier) consumer() consumers.Consumer {
	return consumers.Consumer{
		Name:       string(s),
		Migrations: supplierTables,
		Handlers:   []consumers.Handler{consumers.On(s.book), consumers.On(giveBack)},
		Publishes:  []events.Topic{answers},
	}
}

func booking(tripID string) inbox.Step { return inbox.Step{Key: tripID, Name: "booking"} }

func (s supplier) book(ctx context.Context, tx *consumers.Tx, m *events.Message, t started) error {
	if err := booking(t.TripID).Do(ctx, tx); err != nil {
		return err
	}
	var places int
	err := tx.QueryRow(ctx, `SELECT places FROM cities WHERE city = $1 FOR UPDATE`, t.City).Scan(&places)
	if errors.Is(err, pgx.ErrNoRows) {
		return consumers.Permanent(fmt.Errorf("%s does not know the city %q", s, t.City))
	} else if err != nil {
		return err
	}
	tag, err := tx.Exec(ctx, `INSERT INTO bookings SELECT $1, $2 WHERE (SELECT count(*) FROM bookings WHERE city = $2) < $3`,
		t.TripID, t.City, places)
	if err != nil {
		return err
	}
	tx.Emit(m, answer{forTrip: t.forTrip, Supplier: s, Booked: tag.RowsAffected() == 1})
	return nil
}

func giveBack(ctx context.Context, tx *consumers.Tx, _ *events.Message, c cancelled) error {
	if done, err := booking(c.TripID).Undo(ctx, tx); err != nil || !done {
		return err
	}
	_, err := tx.Exec(ctx, `DELETE FROM bookings WHERE trip_id = $1`, c.TripID)
	return err
}
