package events

import (
	"errors"
	"fmt"
)

// What a participant can say of a message instead of applying it.
var (
	// ErrRepeat means that the effect already happened, under another message id.
	ErrRepeat = errors.New("already done")
	// ErrContradiction means that the message cannot be true of the stored state.
	ErrContradiction = errors.New("contradiction")
)

// Contradicts returns an ErrContradiction that names both sides.
func Contradicts(data Payload, stored string) error {
	return fmt.Errorf("%w: got %s for %q, but %s", ErrContradiction, data.Kind().Type, data.Key(), stored)
}

// Overrule returns an ErrRepeat that tells a person why their decision did not count.
func Overrule(why string) error { return fmt.Errorf("%w: %s", ErrRepeat, why) }
