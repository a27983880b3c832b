// Package admin is what an operator can ask of any consumer, and do to it. It knows no consumer by name: it finds
// each in a database, and learns what it reads and writes from its schema. It never changes a consumer's own
// tables, but sends ordinary messages, or records requests for the workers.
package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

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

// UsageError is a request that cannot be right, whatever the state of the system.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{error: fmt.Errorf(format, args...)} }

// Incomplete says that a result lacks the consumers that could not be read.
type Incomplete struct{ error }

// JoinObjects writes the fields of two values as one JSON object.
func JoinObjects(first, second any) ([]byte, error) {
	a, errA := json.Marshal(first)
	b, errB := json.Marshal(second)
	if err := errors.Join(errA, errB); err != nil || len(b) == len("{}") {
		return a, err
	}
	return slices.Concat(a[:len(a)-1], []byte(","), b[1:]), nil
}
