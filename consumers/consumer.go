// Package consumers runs a Kafka consumer whose effects happen once.
//
// Describe a [Consumer] and pass it to [Main]. Its handlers run in a PostgreSQL transaction
// that also holds the inbox claim, the messages that they emit and the consumer's position.
// A failing message is retried and then dead-lettered; an outage pauses and loses nothing.
package consumers

import (
	"io/fs"
	"slices"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

// Consumer describes a service.
type Consumer struct {
	// Name, in lower-case letters, digits and underscores, names its schema (rondo_<name>) and its group.
	Name string
	// Migrations holds its own .sql files, which run once each, in the order of their names.
	Migrations fs.FS
	// Handlers say what it reads. With none, it only relays its outbox.
	Handlers []Handler
	// Publishes lists the topics that it emits to.
	Publishes []events.Topic
	// SkipHistory makes it begin with the records written after its first start. By default it reads all.
	SkipHistory bool
	// Rebuildable lets `rondo replay --rebuild` hand it applied messages again, as suits a report.
	Rebuildable bool

	// Caller, if set, makes its calls to other systems.
	Caller Caller
	// OnDead, if set, runs in the transaction that dead-letters some valid messages.
	// If it fails, its work is undone and the dead letters stand.
	OnDead HandleFunc
	// Adopt, if set, is handed the consumer's own messages by Recover, to store what they announced.
	Adopt Handler
	// Setup, if set, runs before the worker starts, to add routes, loops and metrics.
	Setup func(*Worker) error
	// Settings, if set, points to a struct that Main fills from the environment. Its fields
	// take the tags envconfig (the variable's full name), default, desc, min and secret.
	Settings interface{ Validate() error }
	// Port is its loopback port unless RONDO_HTTP_ADDR is set. By default it takes a free one.
	Port int
	// Configure, if set, runs once Settings is filled and before all else, to set the fields that depend on it.
	Configure func(*Consumer)
	// OwnHistory says that its own tables tell what it did with each key. Otherwise the runtime keeps a journal, for `rondo explain`.
	OwnHistory bool
	// Unhurried holds a zero value of each type that may wait up to 200 ms to share another
	// message's transaction. That suits news on which no one waits.
	Unhurried []events.Payload
}

// Settings are the variables that all workers share.
type Settings = config.Settings

// LoadSettings reads them from the environment, and reports every bad one at once.
func LoadSettings() (Settings, error) { return config.Load() }

// configured returns the consumer as its settings make it.
func (c Consumer) configured() Consumer {
	if configure := c.Configure; configure != nil {
		c.Configure = nil
		c.Handlers, c.Publishes = slices.Clone(c.Handlers), slices.Clone(c.Publishes)
		configure(&c)
	}
	return c
}
