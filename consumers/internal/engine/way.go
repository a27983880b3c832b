package engine

import (
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/inbox"
)

// Way is how some deliveries arrived: live, by a replay, a retry, a redrive, the end of a call, or from the process itself.
type Way interface {
	Rules() Rules
	// Claim queues what makes the batch this transaction's, under the locks of its keys. Once that has
	// run, ours is asked of each delivery in order, and is false for one that another copy has taken.
	Claim(queries *pgx.Batch, batch []*Delivery) (ours func(*Delivery) bool)
	// Settle stores what became of them.
	Settle(s *Settlement, verdicts []Verdict)
}

// AllOurs is the claim of a way whose deliveries no other copy can take one by one.
func AllOurs(*Delivery) bool { return true }

// Rules are what differs between ways. The zero value is the strictest.
type Rules struct {
	// Retries says what follows a failure.
	Retries Retries
	// Retakes, if set, says whether a message may be handled although the inbox has it.
	Retakes func(d *Delivery, seen inbox.Entry) bool
	// PassesParked handles a message although its key has parked ones, which it may be the first of.
	PassesParked bool
	// PassesBreaker handles a message although its type's breaker is open.
	PassesBreaker bool
	// Unordered lets a message be handled after an earlier one of its key has failed.
	Unordered bool
	// Unrecorded leaves no trace in the inbox, the parked messages or the dead letters.
	Unrecorded bool
	// WhileStopped handles messages although the consumer is paused or halted.
	WhileStopped bool
	// Quick lets a Book's statements travel with the engine's. That suits messages that are mostly new and sound:
	// it loads before duplicates are known, and cannot tell a slow handler from a slow commit.
	Quick bool
}

// Retries says when a failure makes a dead letter. A blameless one never does.
type Retries int

const (
	// WithinBudget retries until the type's attempts are spent.
	WithinBudget Retries = iota
	// UnlessFinal retries for as long as it takes.
	UnlessFinal
	// Always retries even a final failure, and spends no attempt.
	Always
	// Never retries.
	Never
)

// OwnRow is the Retakes of a way that reads from a table: the inbox has such a message, as waiting
// or dead. A corrected record can bring another id, and then the inbox's word on that id stands.
func OwnRow(d *Delivery, seen inbox.Entry) bool {
	return d.ID == d.Stored.ID && seen.Status != inbox.Applied
}
