package step

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

const migrationsDir = "step_migrations"

//go:embed step_migrations
var migrations embed.FS

// withOwn lists every step's migrations, and then those of one step.
type withOwn struct{ own fs.FS }

func (w withOwn) holderOf(name string) fs.FS {
	if dir, _, _ := strings.Cut(name, "/"); dir == migrationsDir {
		return migrations
	}
	return w.own
}

func (w withOwn) Open(name string) (fs.File, error) { return w.holderOf(name).Open(name) }

func (w withOwn) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.holderOf(name), name)
	if err != nil || name != "." {
		return entries, err
	}
	first, err := migrations.ReadDir(".")
	return append(first, entries...), err
}

// book is what one batch reads and changes.
type book struct {
	step    events.StepName
	now     time.Time
	records map[events.OrderID]Record
	changed map[events.OrderID]bool
	tokens  inbox.Tokens
}

func newBook(step events.StepName) *book {
	return &book{
		step: step, now: time.Now().UTC(),
		records: map[events.OrderID]Record{}, changed: map[events.OrderID]bool{},
	}
}

// Read returns what a step knows of an order. The step's schema must be on the transaction's search path.
func Read(ctx context.Context, tx pgx.Tx, step events.StepName, order events.OrderID) (State, error) {
	b := newBook(step)
	if err := b.load(ctx, tx, []string{string(order)}); err != nil {
		return State{}, err
	}
	return b.state(order), nil
}

func (b *book) state(order events.OrderID) State {
	compensated := b.tokens.Claimed(events.UndoToken(order, b.step))
	return State{Record: b.records[order], Step: b.step, Compensated: compensated, Now: b.now}
}

func (b *book) apply(order events.OrderID, c Change) {
	if c.Record.Status != "" {
		b.records[order] = c.Record
		b.changed[order] = true
	}
	if c.ClaimToken {
		b.tokens.Claim(events.UndoToken(order, b.step))
	}
}

func (b *book) load(ctx context.Context, tx pgx.Tx, orders []string) error {
	var queries pgx.Batch
	b.queueLoad(&queries, orders)
	if err := tx.SendBatch(ctx, &queries).Close(); err != nil {
		return fmt.Errorf("load the step's orders: %w", err)
	}
	return nil
}

func (b *book) queueLoad(queries *pgx.Batch, orders []string) {
	tokens := make([]events.Token, len(orders))
	for i, order := range orders {
		tokens[i] = events.UndoToken(events.OrderID(order), b.step)
	}
	b.tokens.Load(queries, tokens)
	query := queries.Queue(`SELECT order_id, record::text FROM turns WHERE order_id = ANY($1)`, orders)
	query.Query(func(rows pgx.Rows) error {
		var order, encoded string
		_, err := pgx.ForEachRow(rows, []any{&order, &encoded}, func() error {
			var record Record
			err := json.Unmarshal([]byte(encoded), &record)
			b.records[events.OrderID(order)] = record
			return err
		})
		return err
	})
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	if len(b.changed) == 0 {
		return nil
	}
	var orders, statuses, records []string
	var owed []bool
	for order := range b.changed {
		encoded, err := json.Marshal(b.records[order], json.Deterministic(true))
		if err != nil {
			return fmt.Errorf("encode the step's record of %q: %w", order, err)
		}
		orders = append(orders, string(order))
		statuses = append(statuses, string(b.records[order].Status))
		records = append(records, string(encoded))
		owed = append(owed, b.records[order].OwesUndo())
	}
	var writes pgx.Batch
	writes.Queue(`INSERT INTO turns (order_id, status, record, owes_undo)
		SELECT order_id, status, record::json, owes_undo
		FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[]) AS u (order_id, status, record, owes_undo)
		ON CONFLICT (order_id) DO UPDATE
		SET status = excluded.status, record = excluded.record, owes_undo = excluded.owes_undo, updated_at = now()`,
		orders, statuses, records, owed)
	b.tokens.Store(&writes)
	if err := tx.SendBatch(ctx, &writes).Close(); err != nil {
		return fmt.Errorf("store the step's orders: %w", err)
	}
	return nil
}

// Standings is the query of what reconcile compares with the orders.
const Standings = `SELECT order_id, status, owes_undo FROM turns WHERE order_id = ANY(@ids)`
