package order

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Store implements consumers.Book. It writes each order's row once, unless it has returns.
func (b *book) Store(writes *pgx.Batch) {
	var added, plain, detailed []*row
	for _, r := range b.changed {
		switch {
		case !r.stored:
			added = append(added, r)
		case r.routed() || r.Allocation != nil || r.failure != nil:
			detailed = append(detailed, r)
		default:
			plain = append(plain, r)
		}
	}
	insertOrders(writes, added)
	updatePlain(writes, plain)
	updateDetailed(writes, detailed)
	for _, r := range b.changed {
		if r.Returns != nil {
			writes.Queue(`UPDATE orders SET returns = $2, refunding = $3 WHERE order_id = $1`, r.Content.Key(), r.Returns, r.refunding())
		}
	}
	if len(b.history) > 0 {
		b.insertHistory(writes)
	}
}

// changing has the columns that change in an order's life, as arrays for unnest.
type changing struct {
	ids, statuses, awaiting, reasons []string
	deadlines, updatedAt             []time.Time
	progress, allocations, failures  [][]byte
	turns                            []*string
	turnsDue                         []*time.Time
}

const (
	changingColumns = `order_id, status, awaiting, reason, updated_at, progress, turn, turn_due, allocation, failure, deadline`
	changingArrays  = `$1::text[], $2::text[], $3::text[], $4::text[], $5::timestamptz[],
		$6::json[], $7::text[], $8::timestamptz[], $9::json[], $10::json[], $11::timestamptz[]`
)

func changingOf(rows []*row) []any {
	n := len(rows)
	c := changing{
		ids: make([]string, 0, n), statuses: make([]string, 0, n), awaiting: make([]string, 0, n), reasons: make([]string, 0, n),
		deadlines: make([]time.Time, 0, n), updatedAt: make([]time.Time, 0, n),
		progress: make([][]byte, 0, n), allocations: make([][]byte, 0, n), failures: make([][]byte, 0, n),
	}
	for _, r := range rows {
		var turn *string
		if name := r.Turn(); r.routed() && name != "" {
			turn = new(string(name))
		}
		c.ids = append(c.ids, r.Content.Key())
		c.statuses = append(c.statuses, string(r.Status))
		c.awaiting = append(c.awaiting, string(r.Awaiting))
		c.reasons = append(c.reasons, string(r.Reason))
		c.updatedAt = append(c.updatedAt, r.updatedAt)
		c.deadlines = append(c.deadlines, r.Deadline)
		c.progress = append(c.progress, encodeIf(r.routed(), &r.Progress))
		c.turns = append(c.turns, turn)
		c.turnsDue = append(c.turnsDue, r.turnDue)
		c.allocations = append(c.allocations, encodeIf(r.Allocation != nil, &r.Allocation))
		c.failures = append(c.failures, encodeIf(r.failure != nil, r.failure))
	}
	return []any{c.ids, c.statuses, c.awaiting, c.reasons, c.updatedAt, c.progress, c.turns, c.turnsDue, c.allocations, c.failures, c.deadlines}
}

// encodeIf returns nil, which is stored as null, for a part that the order lacks.
func encodeIf[Part any](present bool, part *Part) []byte {
	if !present {
		return nil
	}
	encoded, _ := json.Marshal(part, json.Deterministic(true)) // it is plain data, and steps' results were checked on arrival
	return encoded
}

func insertOrders(writes *pgx.Batch, rows []*row) {
	if len(rows) == 0 {
		return
	}
	var customers, currencies []string
	var totals []int64
	var digests [][16]byte
	var contents [][]byte
	var placedAt []time.Time
	for _, r := range rows {
		content, _ := json.Marshal(r.Content) // plain data always encodes
		customers = append(customers, string(r.Content.CustomerID))
		currencies = append(currencies, string(r.Content.Currency))
		totals = append(totals, r.Total.Minor)
		digests = append(digests, r.Digest)
		contents = append(contents, content)
		placedAt = append(placedAt, r.placedAt)
	}
	writes.Queue(`INSERT INTO orders (`+changingColumns+`, customer_id, currency, total, digest, content, placed_at)
		SELECT * FROM unnest(`+changingArrays+`,
			$12::text[], $13::text[], $14::bigint[], $15::uuid[], $16::json[], $17::timestamptz[])`,
		append(changingOf(rows), customers, currencies, totals, digests, contents, placedAt)...)
}

// updatePlain makes one statement for each state that the orders come to, which needs no join.
func updatePlain(writes *pgx.Batch, rows []*row) {
	type end struct {
		status   Status
		awaiting Step
		reason   events.Reason
		at       time.Time
	}
	byEnd := map[end][]string{}
	for _, r := range rows {
		to := end{r.Status, r.Awaiting, r.Reason, r.updatedAt}
		byEnd[to] = append(byEnd[to], r.Content.Key())
	}
	for to, ids := range byEnd {
		writes.Queue(`UPDATE orders SET status = $2, awaiting = $3, reason = $4, updated_at = $5 WHERE order_id = ANY($1)`,
			ids, string(to.status), string(to.awaiting), string(to.reason), to.at)
	}
}

func updateDetailed(writes *pgx.Batch, rows []*row) {
	if len(rows) == 0 {
		return
	}
	writes.Queue(`UPDATE orders o SET status = u.status, awaiting = u.awaiting, reason = u.reason, updated_at = u.updated_at,
			progress = u.progress, turn = u.turn, turn_due = u.turn_due, allocation = u.allocation, failure = u.failure, deadline = u.deadline
		FROM unnest(`+changingArrays+`) AS u (`+changingColumns+`)
		WHERE o.order_id = ANY($1) AND o.order_id = u.order_id`, changingOf(rows)...)
}

func (b *book) insertHistory(writes *pgx.Batch) {
	n := len(b.history)
	ids, statuses, awaiting, times := make([]string, n), make([]string, n), make([]string, n), make([]time.Time, n)
	notes, causes, causeIDs := make([]string, n), make([]string, n), make([]string, n)
	for i, e := range b.history {
		ids[i], statuses[i], awaiting[i], times[i] = string(e.order), string(e.Status), string(e.Awaiting), e.At
		notes[i], causes[i], causeIDs[i] = e.Note, string(e.Cause), e.CauseID
	}
	writes.Queue(`INSERT INTO history (order_id, at, status, awaiting, note, cause, cause_id)
		SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[])`,
		ids, times, statuses, awaiting, notes, causes, causeIDs)
}
