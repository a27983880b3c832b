// Package admin is what an operator can ask of any consumer, and do to it. It knows no consumer by name: it finds
// each in a database, and learns what it reads and writes from its schema. It never changes a consumer's own
// tables, but sends ordinary messages, or records requests for the workers.
package admin

import (
	"fmt"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

// Config says which deployment to work on, and for whom.
type Config struct {
	Settings config.Settings
	// Actor is the person that actions are recorded under.
	Actor string
	// Saga names consumers that only work together. They are all expected, and listed
	// first, unless the deployment is known to have other consumers and none of these.
	Saga []string
	// BuiltIn has the first migration of each consumer whose code this program has. A user's consumer may have such a name too.
	BuiltIn map[string]string
	// Payloads holds a value of each type whose records a preview can check. Any other is taken to be valid.
	Payloads []events.Payload
	Waiter   Waiter
}

// Tools holds one tool for each job, on shared connections.
type Tools struct {
	*Deployment
	Monitor     Monitor
	Tracer      Tracer
	Letters     Letters
	Selections  Selections
	Redrives    Redrives
	Replays     Replays
	Offsets     Offsets
	Switches    Switches
	Sender      Sender
	Erasures    Erasures
	Homes       Homes
	Checks      Checks
	Externals   Externals
	Retirements Retirements
	Deeds       Deeds
	Decisions   Decisions
}

// Open returns tools that connect when they are first used. Close them afterwards.
func Open(cfg Config) *Tools {
	d := newDeployment(cfg)
	return &Tools{
		Deployment:  d,
		Monitor:     Monitor{d: d},
		Tracer:      Tracer{d: d},
		Letters:     Letters{d: d},
		Selections:  Selections{d: d},
		Redrives:    Redrives{d: d},
		Replays:     Replays{d: d},
		Offsets:     Offsets{d: d},
		Switches:    Switches{d: d},
		Sender:      Sender{d: d},
		Erasures:    Erasures{d: d},
		Homes:       Homes{d: d},
		Checks:      Checks{d: d},
		Externals:   Externals{d: d},
		Retirements: Retirements{d: d},
		Deeds:       Deeds{d: d},
		Decisions:   Decisions{d: d},
	}
}

// UsageError is a request that cannot be right, whatever the state of the system.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{error: fmt.Errorf(format, args...)} }

// Incomplete says that a result lacks the consumers that could not be read.
type Incomplete struct{ error }
