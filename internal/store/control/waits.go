package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Reason is the sort of thing that a part of a worker waits for.
type Reason string

// The reasons.
const (
	ForStart    Reason = "start"
	ForPerson   Reason = "person" // to end a pause or a halt
	ForLock     Reason = "lock"
	ForWrites   Reason = "writes" // which a read-only database refuses
	ForDatabase Reason = "database"
	ForBrokers  Reason = "brokers"
	ForHandler  Reason = "handler" // which ignores its timeout
	ForOther    Reason = "other"
	// AsAdvice marks what holds nothing up, and would make the worker faster.
	AsAdvice Reason = "advice"
)

// MaxWaitError is how many bytes of an error a copy reports.
const MaxWaitError = 300

// Wait is what one part of a copy waits for, and has for so long.
type Wait struct {
	Worker  string  `json:"-"`
	Part    string  `json:"part"`
	Reason  Reason  `json:"reason"`
	Error   string  `json:"error"`
	Seconds float64 `json:"seconds"`
}

// Waits returns what the living copies wait for, the longest first.
func Waits(ctx context.Context, tx pgx.Tx) ([]Wait, error) {
	return pg.Rows[Wait](ctx, tx, `
		SELECT id, part, reason, error, seconds
		FROM rondo_workers w, json_to_recordset(waits) AS wait (part text, reason text, error text, seconds float8)
		WHERE `+alive+` ORDER BY seconds DESC, id`)
}

// CallsHealed is the advice of an instance at which a call that had failed has succeeded, and none has failed since.
const CallsHealed = "its calls succeed again"
