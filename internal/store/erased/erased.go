// Package erased owns the tables rondo_erased and rondo_erasure_key, which let a consumer recognise an erased
// customer's messages without keeping their id. The migrations of package control create them.
package erased

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Name is something that can be erased. Only its hash is stored.
type Name string

// Customer names a customer's id.
func Customer(id events.CustomerID) Name { return Name("customer\n" + id) }

// Order names an order.
func Order(id events.OrderID) Name { return Name("order\n" + id) }

// Reference names a deposit or a correction.
func Reference(id events.CustomerID, reference events.Reference) Name {
	return Name("reference\n" + string(id) + "\n" + string(reference))
}

// bytes lets a name from a damaged message be looked up too.
func (n Name) bytes() []byte { return []byte(n) }

// Mark says whose a name was, and when it was last erased.
type Mark struct {
	Pseudonym events.CustomerID
	At        time.Time
}

// hashed gives each name in $1 its hash. This is HMAC's construction, which PostgreSQL has only in an extension.
const hashed = `(SELECT name, sha256(outer_key || sha256(inner_key || name)) AS hash
	FROM rondo_erasure_key, unnest($1::bytea[]) AS name) AS hashed`

// QueueMarks queues a query for the marks of some names. An error from found fails the batch.
func QueueMarks(batch *pgx.Batch, names []Name, found func(map[Name]Mark) error) {
	batch.Queue(`SELECT name, pseudonym, at FROM `+hashed+`,
		LATERAL (SELECT pseudonym, at FROM rondo_erased WHERE hash = hashed.hash LIMIT 1) AS mark`,
		pg.Column(names, Name.bytes)).Query(func(rows pgx.Rows) error {
		marks := map[Name]Mark{}
		var name []byte
		var mark Mark
		if err := pg.Each(func() { marks[Name(name)] = mark }, &name, &mark.Pseudonym, &mark.At)(rows); err != nil {
			return err
		}
		return found(marks)
	})
}

// Find returns the marks of those names that have one.
func Find(ctx context.Context, tx pgx.Tx, names []Name) (marks map[Name]Mark, _ error) {
	var queries pgx.Batch
	QueueMarks(&queries, names, func(found map[Name]Mark) error {
		marks = found
		return nil
	})
	err := pg.Send(ctx, tx, &queries)
	return marks, err
}

// Record marks all that an erasure covers.
func Record(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	names := append(pg.Column(e.Orders, Order), Customer(e.CustomerID))
	for _, reference := range e.References {
		names = append(names, Reference(e.CustomerID, reference))
	}
	_, err := tx.Exec(ctx, `INSERT INTO rondo_erased (hash, pseudonym, at)
		SELECT DISTINCT hash, $2::text, $3::timestamptz FROM `+hashed+`
		ON CONFLICT (hash) DO UPDATE SET at = greatest(rondo_erased.at, excluded.at)`,
		pg.Column(names, Name.bytes), e.Pseudonym, e.At)
	if err != nil {
		return fmt.Errorf("record the erasure: %w", err)
	}
	return nil
}

// NewPseudonym derives one from the key, so that an erasure that was interrupted goes on under the same.
func NewPseudonym(ctx context.Context, tx pgx.Tx, id events.CustomerID) (pseudonym events.CustomerID, _ error) {
	err := tx.QueryRow(ctx, `SELECT 'erased-' || left(encode(hash, 'hex'), 32) FROM `+hashed,
		[][]byte{[]byte("pseudonym\n" + id)}).Scan(&pseudonym)
	return pseudonym, err
}

// Args are an erasure's, for the SQL of other tables. The pattern @mention finds the id in text.
func Args(e events.Erasure) pgx.NamedArgs {
	return pgx.NamedArgs{
		"id": e.CustomerID, "pseudonym": e.Pseudonym, "orders": pg.Strings(e.Orders), "at": e.At,
		"erased": events.ErasedText, "mention": e.CustomerID.Pattern(),
	}
}
