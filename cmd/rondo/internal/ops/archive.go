package ops

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Archived is what an archiving took, or would take.
type Archived struct {
	Orders, Files int64
	// Kept counts the old orders that something still waits for, or that changed meanwhile.
	Kept int64
}

const (
	archiveOrders = 1000
	archiveBytes  = 16 << 20
	archivable    = ` FROM orders WHERE status IN ('CONFIRMED', 'CANCELLED') AND content IS NOT NULL AND updated_at < $1 `
)

type finished struct {
	ID      events.OrderID
	Updated time.Time
	Record  json.RawMessage
}

// Archive moves the content and history of orders that last changed before a time to files in dir. With no dir it only counts.
// A batch is on disk before it leaves the database, so an interrupted run loses nothing and the next goes on.
func (o *Ops) Archive(ctx context.Context, before time.Time, dir string) (done Archived, _ error) {
	total, err := query[struct{ Count int64 }](ctx, o, order.Name, `SELECT count(*)`+archivable, before)
	for after := events.OrderID(""); err == nil; {
		var batch []finished
		batch, err = query[finished](ctx, o, order.Name, `SELECT order_id, updated_at, json_build_object('order_id', order_id, 'status', status, 'reason', reason,
				'placed_at', placed_at, 'updated_at', updated_at, 'order', content, 'returns', returns,
				'history', (SELECT json_agg(h) FROM (SELECT at, status, awaiting, note, cause, cause_id FROM history WHERE order_id = page.order_id ORDER BY seq) AS h))
			FROM (SELECT *, sum(length(content::text)) OVER (ORDER BY order_id) AS bytes`+archivable+`AND order_id > $2 ORDER BY order_id LIMIT $3) AS page
			WHERE bytes <= $4 ORDER BY order_id`, before, after, archiveOrders, archiveBytes)
		if len(batch) == 0 {
			break
		}
		seen := int64(len(batch))
		after = batch[seen-1].ID
		batch, err = o.atRest(ctx, batch)
		taken := int64(len(batch))
		if err == nil && dir != "" && taken > 0 {
			taken, err = o.move(ctx, batch, dir)
			done.Files++
		}
		if err == nil {
			done.Orders, done.Kept = done.Orders+taken, done.Kept+seen-taken
			o.Progress("Archiving", done.Orders+done.Kept, total[0].Count)
		}
	}
	return done, err
}

// atRest leaves out each order that reconcile would report, or that any consumer still has work or a pending dead letter for.
func (o *Ops) atRest(ctx context.Context, batch []finished) ([]finished, error) {
	ids := pg.Column(batch, func(f finished) string { return string(f.ID) })
	rows, _, err := o.sides(ctx, `WHERE order_id = ANY($1)`, ids)
	if err != nil {
		return nil, err
	}
	err = o.eachService(ctx, "", func(s service) error {
		busy, err := pg.SelectValues[events.OrderID](ctx, s.db, `SELECT key FROM dead_letters WHERE status = 'PENDING' AND key = ANY($1)
			UNION SELECT key FROM parked WHERE key = ANY($1) UNION SELECT key FROM calls WHERE key = ANY($1)`, ids)
		for _, id := range busy {
			delete(rows, id)
		}
		return err
	})
	return slices.DeleteFunc(batch, func(f finished) bool { return rows[f.ID] == nil || rows[f.ID].compare(0) != nil }), err
}

// move names a file by its content, so that a batch written again after a crash replaces itself and no other.
func (o *Ops) move(ctx context.Context, batch []finished, dir string) (int64, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	lines := json.NewEncoder(zip)
	for _, f := range batch {
		if err := lines.Encode(f.Record); err != nil {
			return 0, err
		}
	}
	if err := errors.Join(zip.Close(), os.MkdirAll(dir, 0o750)); err != nil {
		return 0, err
	}
	sum := sha256.Sum256(packed.Bytes())
	if err := writeDurably(dir, fmt.Sprintf("orders-%x.jsonl.gz", sum[:12]), packed.Bytes()); err != nil {
		return 0, err
	}
	db, err := o.db(order.Name)
	if err != nil {
		return 0, err
	}
	// It waits for no lock, so it cannot deadlock with a worker.
	taken, err := db.Exec(ctx, `WITH unchanged AS (
			SELECT order_id FROM orders JOIN unnest($1::text[], $2::timestamptz[]) AS u (order_id, updated_at) USING (order_id, updated_at)
			WHERE order_id = ANY($1) FOR UPDATE OF orders SKIP LOCKED),
		gone AS (DELETE FROM history WHERE order_id = ANY(ARRAY(TABLE unchanged)))
		UPDATE orders SET content = NULL WHERE order_id = ANY(ARRAY(TABLE unchanged))`,
		pg.Column(batch, func(f finished) string { return string(f.ID) }), pg.Column(batch, func(f finished) time.Time { return f.Updated }))
	return taken, inService(order.Name, err)
}

func writeDurably(dir, name string, data []byte) error {
	if err := renameio.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
		return err
	}
	folder, err := os.Open(dir) // the name must outlast a power cut too
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
