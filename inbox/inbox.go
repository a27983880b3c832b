// Package inbox names what a consumer remembers of each message, so that its effect happens once.
// Package consumers keeps the inbox; a handler needs only [Step], [Claim] or [Tokens], to guard a compensation.
package inbox

import (
	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	store "github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
)

// ID returns the inbox id of a message, which CloudEvents identifies by source and id.
func ID(e events.Envelope) uuid.UUID { return store.ID(e) }

// Status is what became of a message.
type Status = store.Status

// Delivery and replay skip all three. Only a retry takes Waiting, and only a redrive takes Dead.
const (
	Applied = store.Applied
	Waiting = store.Waiting
	Dead    = store.Dead
)

// Class is the kind of failure that made a dead letter.
type Class = letters.Class

// The classes. The first five are not retried.
const (
	Undecodable   = letters.Undecodable
	UnknownType   = letters.UnknownType
	Invalid       = letters.Invalid
	Contradiction = letters.Contradiction
	Permanent     = letters.Permanent
	Failed        = letters.Failed
	Timeout       = letters.Timeout
	Panic         = letters.Panic
)
