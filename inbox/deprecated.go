package inbox

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	store "github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// Migrations creates the inbox in a consumer's schema.
//
// Deprecated: consumers.Migrate applies it.
var Migrations = store.Migrations

// UnknownTypeError is a command that its consumer has no handler for.
//
// Deprecated: only deprecated functions use it.
type UnknownTypeError = store.UnknownTypeError

// Entry is a message's row.
//
// Deprecated: only deprecated functions use it.
type Entry = store.Entry

// Stored is a parked or dead record, read back for another attempt.
//
// Deprecated: only deprecated functions use it.
type Stored = store.Stored

// Parking is a message that has to wait.
//
// Deprecated: only deprecated functions use it.
type Parking = parked.Parking

// Letter is a message that needs a person.
//
// Deprecated: only deprecated functions use it.
type Letter = letters.Letter

// Identify opens a record for a consumer that handles some types on its topic.
// With an error, the record is a dead letter. With neither an id nor an error, it is not for this consumer.
//
// Deprecated: package consumers does this itself.
func Identify(r events.Record, handles func(events.Type) bool) (events.Envelope, uuid.UUID, error) {
	return store.Identify(r, handles)
}

// Look queues a query that fills found with the entries of those ids that have one.
//
// Deprecated: package consumers does this itself.
func Look(batch *pgx.Batch, ids []uuid.UUID, found map[uuid.UUID]Entry) {
	store.Look(batch, ids, found)
}

// Add queues the claim of new messages. If another transaction claimed one under
// another key since Look, the batch fails with an error that Raced recognises.
//
// Deprecated: package consumers does this itself.
func Add(batch *pgx.Batch, entries []Entry) {
	store.Add(batch, entries)
}

// Raced reports whether a transaction lost a claim to another, and should run again.
//
// Deprecated: package consumers does this itself.
func Raced(err error) bool {
	return store.Raced(err)
}

// Update queues changes to entries. A new position counts as another copy.
//
// Deprecated: package consumers does this itself.
func Update(batch *pgx.Batch, entries []Entry) {
	store.Update(batch, entries)
}

// Prune looks at a thousand entries after a given id, and deletes those that were applied over
// minAge ago and lie before their log's start. It returns the last id it saw, or uuid.Nil at the end.
//
// Deprecated: package consumers does this itself.
func Prune(ctx context.Context, tx pgx.Tx, after uuid.UUID, starts map[events.Partition]int64, minAge time.Duration) (last uuid.UUID, err error) {
	return store.Pruning{Starts: starts, MinAge: minAge}.Prune(ctx, tx, after, 1000)
}

// Park queues messages to wait in the order given. One that is parked already keeps its place.
//
// Deprecated: package consumers does this itself.
func Park(batch *pgx.Batch, parkings []Parking) {
	parked.Park(batch, parkings)
}

// Unpark queues the removal of messages that no longer wait.
//
// Deprecated: package consumers does this itself.
func Unpark(batch *pgx.Batch, ids []uuid.UUID) {
	parked.Unpark(batch, ids)
}

// LookHeld queues a query that marks those keys that have a parked message.
//
// Deprecated: package consumers does this itself.
func LookHeld(batch *pgx.Batch, keys []string, held map[string]bool) {
	parked.LookHeld(batch, keys, held)
}

// LookParked queues a query for the versions of those messages that are still parked.
//
// Deprecated: package consumers does this itself.
func LookParked(batch *pgx.Batch, ids []uuid.UUID, versions map[uuid.UUID]int) {
	parked.LookParked(batch, ids, versions)
}

// Due returns parked messages whose time has come, at most one for each key.
//
// Deprecated: package consumers does this itself.
func Due(ctx context.Context, tx pgx.Tx, limit int) ([]Stored, error) {
	return parked.Due(ctx, tx, limit)
}

// NextDue returns how long it is until a retry or a redrive is due, up to longest.
//
// Deprecated: package consumers does this itself.
func NextDue(ctx context.Context, tx pgx.Tx, longest time.Duration) (wait time.Duration, err error) {
	wait, err = parked.NextDue(ctx, tx, longest)
	if err != nil {
		return 0, err
	}
	return letters.NextRedrive(ctx, tx, wait)
}

// LookBreakers queues a query that marks the types whose breaker is open.
//
// Deprecated: package consumers does this itself.
func LookBreakers(batch *pgx.Batch, open map[events.Type]bool) {
	parked.LookBreakers(batch, open)
}

// OpenBreaker queues the opening of a type's breaker, for every copy of the consumer.
//
// Deprecated: package consumers does this itself.
func OpenBreaker(batch *pgx.Batch, kind events.Type, lastError string) {
	parked.OpenBreaker(batch, kind, lastError)
}

// CloseBreaker queues the reverse.
//
// Deprecated: package consumers does this itself.
func CloseBreaker(batch *pgx.Batch, kind events.Type) {
	parked.CloseBreaker(batch, kind)
}

// Probes returns a parked message for each breaker that is due a probe, a different key each
// time, and sets the next probe. A breaker with nothing to probe closes once it is older than window.
//
// Deprecated: package consumers does this itself.
func Probes(ctx context.Context, tx pgx.Tx, every, window time.Duration) (probes []Stored, err error) {
	return parked.Probes(ctx, tx, every, window)
}

// Bury queues dead letters. One that exists keeps its original record and takes the new failure.
//
// Deprecated: package consumers does this itself.
func Bury(batch *pgx.Batch, all []Letter) {
	letters.Bury(batch, all)
}

// Redrives returns the letters that a person has asked to try again, by inbox id, with any correction in place.
//
// Deprecated: package consumers does this itself.
func Redrives(ctx context.Context, tx pgx.Tx, limit int) ([]Stored, error) {
	return letters.Redrives(ctx, tx, limit)
}

// Corrections returns the records that were applied in place of some messages.
//
// Deprecated: package consumers does this itself.
func Corrections(ctx context.Context, tx pgx.Tx) ([]Stored, error) {
	return letters.Corrections(ctx, tx)
}

// LookRedrives queues a query that locks those letters that still await a redrive, and gives their versions by inbox id.
//
// Deprecated: package consumers does this itself.
func LookRedrives(batch *pgx.Batch, ids []uuid.UUID, versions map[uuid.UUID]int) {
	letters.LookRedrives(batch, ids, versions)
}

// ProlongRedrive queues a note that a redrive is under way and will end later, so that it is not made again.
//
// Deprecated: package consumers does this itself.
func ProlongRedrive(batch *pgx.Batch, letter uuid.UUID) {
	letters.ProlongRedrive(batch, letter)
}

// EndRedrive queues the result of a redrive. An empty failure resolves the letter.
//
// Deprecated: package consumers does this itself.
func EndRedrive(batch *pgx.Batch, letter uuid.UUID, worker, failure string) {
	letters.EndRedrive(batch, letter, worker, failure)
}
