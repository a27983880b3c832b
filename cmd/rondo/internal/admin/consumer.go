package admin

import (
	"fmt"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/external"
)

// Consumer is what a consumer says of itself. If Err is set, only its name is known.
type Consumer struct {
	control.State
	Schema Schema
	// External is set for a participant that is not built on Rondo. Its state then holds only its topics.
	External *external.Declaration
	Err      error
	// BuiltIn says that this program has its code.
	BuiltIn bool
	// Namesake says that it has the name of one of the configuration's BuiltIn, and is a user's own.
	Namesake bool
}

// IsExternal reports whether the participant is not built on Rondo. Any tables under its name are then not its own.
func (c Consumer) IsExternal() bool { return c.External != nil }

// Blindness says what the tools cannot see of an external participant.
func (c Consumer) Blindness() string {
	return fmt.Sprintf("%s is not built on Rondo: the tools see how far its group %s has read, "+
		"and not what it did, retries or gave up", c.Name, c.External.Group)
}

// requireTables fails unless the consumer's tables can be used.
func (c Consumer) requireTables() error {
	if c.IsExternal() {
		return Usagef("%s", c.Blindness())
	}
	return c.Err
}

// stateOf describes an external participant as a consumer would describe itself. The types that it handles are unknown.
func stateOf(d external.Declaration, prefix string) control.State {
	state := control.State{Publishes: d.Publishes, Gate: control.Gate{Identity: control.Identity{Prefix: prefix}}}
	for _, topic := range d.Reads {
		state.Kinds = append(state.Kinds, events.Kind{Topic: topic.In(prefix)})
	}
	return state
}
