package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Step guards one step of a saga and its compensation. Each takes effect at most once, whatever
// the ids of its messages, and a step whose undo came first never takes effect.
//
// Call Do or Undo before the handler writes anything, and return their error as it is.
// Their tokens commit with the handler's effects, and never expire.
type Step struct {
	// Key names the saga, such as a trip's id. Any text will do.
	Key string
	// Name tells it from this consumer's other steps for that key.
	Name string
}

// Do returns [events.ErrRepeat] if the step was done before, or has been undone.
func (s Step) Do(ctx context.Context, tx pgx.Tx) error { return s.once(ctx, tx, "do") }

// Undo reports whether the step was done, so that there is something to compensate. If not, it leaves
// a tombstone that stops the step when it comes. A second Undo returns [events.ErrRepeat].
func (s Step) Undo(ctx context.Context, tx pgx.Tx) (done bool, _ error) {
	if err := s.once(ctx, tx, "undo"); err != nil {
		return false, err
	}
	// The tombstone is the step's own token, so the table's key decides even a race between the two.
	first, err := Claim(ctx, tx, s.token("do"))
	if err != nil {
		return false, err
	}
	return !first, nil
}

func (s Step) once(ctx context.Context, tx pgx.Tx, action string) error {
	first, err := Claim(ctx, tx, s.token(action))
	if err == nil && !first {
		return events.ErrRepeat
	}
	return err
}

// token is a hash, as a key may be too long for an index, or hold bytes that text cannot.
func (s Step) token(action string) events.Token {
	return events.Token(action + "-" + events.DeriveID(fmt.Sprintf("%q %q", s.Key, s.Name)).String())
}
