package erase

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
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Archiver moves the content and history of finished orders to files.
type Archiver struct{ Tools *general.Tools }

// Archiving says what to archive.
type Archiving struct {
	// Before takes the orders that last changed before it.
	Before time.Time
	Dir    string
	// Execute is false to only count them.
	Execute bool
}

// Archived is what an archiving took, or would take.
type Archived struct {
	Orders, Files int64
	// Kept counts the old orders that something still waits for, or that changed meanwhile.
	Kept int64
}

// The bounds of one file.
const (
	archiveOrders = 1000
	archiveBytes  = 16 << 20
)

type finished struct {
	ID      events.OrderID
	Updated time.Time
	Record  json.RawMessage
}

func (f finished) key() string { return string(f.ID) }

var (
	countArchivable = shop.Query[struct{ Orders int64 }]{
		Service: order.Name, Doing: "count finished orders", SQL: order.Query("count_archivable"),
	}
	archivable = shop.Query[finished]{
		Service: order.Name, Doing: "read finished orders",
		SQL: order.Query("archivable_orders"),
	}
)

// Archive has each batch on disk before it leaves the database, so an interrupted run loses nothing and the next goes on.
func (a Archiver) Archive(ctx context.Context, what Archiving) (Archived, error) {
	var done Archived
	args := pgx.NamedArgs{"before": what.Before, "after": "", "orders": archiveOrders, "bytes": archiveBytes}
	total, err := countArchivable.One(ctx, a.Tools, args)
	if err != nil {
		return done, err
	}
	for {
		batch, err := archivable.All(ctx, a.Tools, args)
		if err != nil || len(batch) == 0 {
			return done, err
		}
		seen := int64(len(batch))
		args["after"] = batch[seen-1].ID
		if batch, err = a.atRest(ctx, batch); err != nil {
			return done, err
		}
		taken := int64(len(batch))
		if what.Execute && taken > 0 {
			if taken, err = a.move(ctx, batch, what.Dir); err != nil {
				return done, err
			}
			done.Files++
		}
		done.Orders += taken
		done.Kept += seen - taken
		a.Tools.Waiter.Progress("Archiving", done.Orders+done.Kept, total.Orders)
	}
}

// atRest leaves out each order that reconcile would report, or that any consumer still has work for.
func (a Archiver) atRest(ctx context.Context, batch []finished) ([]finished, error) {
	ids := pg.Column(batch, finished.key)
	sound, err := reconcile.Reconciler(a).Sound(ctx, ids)
	if err != nil {
		return nil, err
	}
	busy, err := a.Tools.Tracer.Busy(ctx, ids)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(batch, func(f finished) bool { return busy[f.key()] || !sound[f.ID] }), nil
}

func (a Archiver) move(ctx context.Context, batch []finished, dir string) (int64, error) {
	if err := writeArchive(dir, batch); err != nil {
		return 0, fmt.Errorf("write to the archive: %w", err)
	}
	args := pgx.NamedArgs{
		"ids":     pg.Column(batch, finished.key),
		"read_at": pg.Column(batch, func(f finished) time.Time { return f.Updated }),
	}
	var taken int64
	err := a.Tools.Schema(order.Name).Write(ctx, "drop archived content", func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, order.Query("archive_orders"), args).Scan(&taken)
	})
	return taken, err
}

// writeArchive names a file by its content, so that a batch written again after a crash replaces itself and no other.
func writeArchive(dir string, batch []finished) error {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	lines := json.NewEncoder(zip)
	for _, f := range batch {
		if err := lines.Encode(f.Record); err != nil {
			return err
		}
	}
	if err := zip.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	sum := sha256.Sum256(packed.Bytes())
	name := fmt.Sprintf("orders-%x.jsonl.gz", sum[:12])
	return storeArchive(filepath.Join(dir, name), packed.Bytes())
}

// storeArchive makes or replaces a file at once, and has it on disk.
func storeArchive(file string, packed []byte) error {
	if err := renameio.WriteFile(file, packed, 0o600); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(file)) // the name must outlast a power cut too
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
