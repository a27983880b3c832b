package outbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// A Bundle is the records of a large transaction in one row, which spares most of their cost. It serves only while
// all goes well: its writer sends them all from memory, and deletes it. Otherwise it is unpacked into ordinary rows.
//
// Its topic is a mark. Its key has each record's lane and its headers each record's id, as words, and its
// value has the records, compressed.
type Bundle struct {
	ID      int64
	Records int
}

const (
	isBundle  = `topic = '(bundle)'`
	wordBytes = 8
	// RecordsInRow is SQL for the number of records that a row of the outbox stands for.
	RecordsInRow = `CASE WHEN ` + isBundle + ` THEN length(key) / 8 ELSE 1 END`
)

// Neither can fail with these options, and neither starts a goroutine for whole buffers.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	decompressor, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
)

var errDamagedBundle = errors.New("it is damaged")

// InsertBundle is QueueHeld in one row.
func InsertBundle(batch *pgx.Batch, records []events.Record, held *[]Row) {
	lanes := make([]byte, 0, wordBytes*len(records))
	for _, r := range records {
		lanes = binary.BigEndian.AppendUint64(lanes, uint64(LaneOf(r.Topic, r.Key)))
	}
	bundle := Bundle{Records: len(records)}
	var ids []byte
	batch.Queue(`INSERT INTO rondo_outbox (topic, key, value, headers, held_until)
		VALUES ('(bundle)', $1, $2, rondo_reserve_ids($3), clock_timestamp() + $4::interval)
		RETURNING id, headers`, lanes, pack(records), len(records), HoldFor).Query(pg.Each(func() {
		for i, r := range records {
			*held = append(*held, Row{ID: int64(word(ids, i)), Bundle: bundle, Record: r})
		}
	}, &bundle.ID, &ids))
}

func word(words []byte, i int) uint64 { return binary.BigEndian.Uint64(words[i*wordBytes:]) }

// Unpack replaces bundles with their rows, which keep their place, age and hold. The caller has the relay's lock.
func Unpack(ctx context.Context, tx pgx.Tx, bundles []int64) error {
	for _, id := range bundles {
		var ids, packed []byte
		var createdAt time.Time
		var heldUntil *time.Time
		err := tx.QueryRow(ctx, `DELETE FROM rondo_outbox WHERE id = $1 RETURNING headers, value, created_at, held_until`, id).
			Scan(&ids, &packed, &createdAt, &heldUntil)
		if errors.Is(err, pgx.ErrNoRows) { // another copy was quicker
			continue
		}
		if err == nil {
			err = insertUnpacked(ctx, tx, ids, packed, createdAt, heldUntil)
		}
		if err != nil {
			return fmt.Errorf("unpack row %d of the outbox: %w", id, err)
		}
	}
	return nil
}

func insertUnpacked(ctx context.Context, tx pgx.Tx, idWords, packed []byte, createdAt time.Time, heldUntil *time.Time) error {
	records, err := unpack(packed)
	if err != nil || len(idWords) != wordBytes*len(records) {
		return errDamagedBundle
	}
	ids := make([]int64, len(records))
	for i := range ids {
		ids[i] = int64(word(idWords, i))
	}
	c := columnsOf(records)
	_, err = tx.Exec(ctx, `INSERT INTO rondo_outbox (id, topic, key, value, headers, created_at, held_until) OVERRIDING SYSTEM VALUE
		SELECT *, $6::timestamptz, $7::timestamptz FROM unnest($1::bigint[], $2::text[], $3::bytea[], $4::bytea[], $5::bytea[])`,
		ids, c.topics, c.keys, c.values, c.headers, createdAt, heldUntil)
	return err
}

// pack writes each record's topic, key, value and headers.
func pack(records []events.Record) []byte {
	size := 0
	for _, r := range records {
		size += len(r.Topic) + r.Size()
	}
	plain := make([]byte, 0, size)
	for _, r := range records {
		headers, _ := r.Headers.BytesValue() // it cannot fail
		for _, field := range [...][]byte{[]byte(r.Topic), r.Key, r.Value, headers} {
			plain = appendField(plain, field)
		}
	}
	return compressor.EncodeAll(plain, make([]byte, 0, size/4))
}

// appendField writes a length of -1 for nil, which Kafka tells from empty.
func appendField(to, field []byte) []byte {
	if field == nil {
		return binary.AppendVarint(to, -1)
	}
	return append(binary.AppendVarint(to, int64(len(field))), field...)
}

func unpack(packed []byte) (records []events.Record, _ error) {
	plain, err := decompressor.DecodeAll(packed, nil)
	if err != nil {
		return nil, errDamagedBundle
	}
	for len(plain) > 0 {
		var r events.Record
		var topic, headers []byte
		for _, field := range [...]*[]byte{&topic, &r.Key, &r.Value, &headers} {
			if *field, plain, err = cutField(plain); err != nil {
				return nil, err
			}
		}
		r.Topic = events.Topic(topic)
		if err := r.Headers.ScanBytes(headers); err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

func cutField(from []byte) (field, rest []byte, _ error) {
	size, n := binary.Varint(from)
	if n <= 0 || size > int64(len(from)-n) {
		return nil, nil, errDamagedBundle
	}
	rest = from[n:]
	if size < 0 {
		return nil, rest, nil
	}
	return rest[:size], rest[size:], nil
}

// RecordsIn returns the records that a row stands for: those of a bundle, or else itself.
func RecordsIn(row events.Record) ([]events.Record, error) {
	if row.Topic != "(bundle)" {
		return []events.Record{row}, nil
	}
	return unpack(row.Value)
}
