// Avro adds up meters' readings. Another team writes them to its own topic, as Avro in a schema registry's framing.
package main

import (
	"context"
	"embed"
	"errors"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/registry"
	"github.com/rondo/rondo/events"
)

//go:embed migrations
var migrations embed.FS

type settings struct {
	RegistryURL string `envconfig:"METERS_REGISTRY_URL" secret:"true" desc:"URL of the schema registry. Required."`
}

func (s *settings) Validate() error {
	if !consumers.IsWebURL(s.RegistryURL) {
		return errors.New("METERS_REGISTRY_URL must be an http or https URL")
	}
	return nil
}

// reading has no id of its own, so its position on the topic identifies it.
type reading struct {
	Meter     string `avro:"meter"      json:"meter"`
	WattHours int64  `avro:"watt_hours" json:"watt_hours"`
}

func (reading) Kind() events.Kind {
	return events.Kind{Type: "meter.reading", Topic: "/meter-readings"}
}
func (r reading) Key() string { return r.Meter }

// Validate also stops a record of some other schema, which has no such field.
func (r reading) Validate() error {
	if r.Meter == "" {
		return errors.New("the reading names no meter")
	}
	return nil
}

func meters(s *settings) consumers.Consumer {
	var schemas *registry.Registry
	decode := func(ctx context.Context, record events.Record) (reading, error) {
		return registry.Decoder[reading](schemas)(ctx, record)
	}
	return consumers.Consumer{
		Name:       "meters",
		Migrations: migrations,
		Handlers:   []consumers.Handler{consumers.OnRecord(decode, add)},
		Settings:   s,
		Setup: func(*consumers.Worker) (err error) {
			schemas, err = registry.New(s.RegistryURL)
			return err
		},
	}
}

func main() { consumers.Main(meters(&settings{})) }

func add(ctx context.Context, tx *consumers.Tx, _ *events.Message, r reading) error {
	_, err := tx.Exec(ctx, `INSERT INTO totals VALUES ($1, $2)
		ON CONFLICT (meter) DO UPDATE SET watt_hours = totals.watt_hours + excluded.watt_hours`, r.Meter, r.WattHours)
	return err
}
