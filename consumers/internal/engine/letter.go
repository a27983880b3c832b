package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/text"
)

// LetterID returns the id that a delivery has, or would have, as a dead letter.
func (e *Engine) LetterID(d *Delivery) uuid.UUID {
	return letters.Letter{Consumer: e.Consumer, InboxID: d.RowID()}.ID()
}

func (e *Engine) letterOf(v Verdict) letters.Letter {
	l := letters.Letter{
		Consumer: e.Consumer, InboxID: v.RowID(), Record: v.Record,
		Key: v.Key, Type: events.Type(text.Safe(v.Message.Type, 200)),
		Attempts: v.Stored.Attempts + 1, FirstFailed: v.Stored.Since, WorkerVersion: config.Version(),
		Class: v.Cause.Class, Error: v.Cause.Text(), Stack: text.SafeLines(v.Cause.Stack, 8000),
	}
	if v.raw && v.Message.Data != nil {
		l.Decoded, _ = json.Marshal(v.Message.Data) // only an aid, beside the bytes
	}
	if compensation, ok := v.Message.Data.(interface{ Token() events.Token }); ok {
		l.IdempotencyKey = text.Safe(compensation.Token(), 500)
	} else if v.Message.ID != "" {
		l.IdempotencyKey = text.Safe(v.Message.Source+" "+v.Message.ID, 500)
	}
	if staked, ok := v.Message.Data.(interface{ Stake() (events.Money, int64) }); ok {
		l.HeldMoney, l.HeldUnits = staked.Stake()
	}
	if v.erasedBy != nil {
		return l.Erased(*v.erasedBy)
	}
	return l
}

// letterRecord keeps the original key, value and headers, and adds the context as text headers.
func letterRecord(l letters.Letter) events.Record {
	r := l.Record
	var added events.Headers
	add := func(name, value string) {
		added = append(added, events.Header{Key: "rondo_dlq_" + name, Value: []byte(value)})
	}
	add("id", l.ID().String())
	add("consumer", l.Consumer)
	add("topic", string(r.Topic))
	add("partition", strconv.Itoa(int(r.Partition)))
	add("offset", strconv.FormatInt(r.Offset, 10))
	add("time", r.Time.UTC().Format(time.RFC3339Nano))
	add("error_class", string(l.Class))
	add("error", l.Error)
	add("attempts", strconv.Itoa(l.Attempts))
	// The topic might refuse the record with its additions. The row keeps every byte.
	if r.Size()+(events.Record{Headers: added}).Size() > events.MaxRecordBytes {
		const keep = 64 << 10
		add("truncated_from", strconv.Itoa(r.Size()))
		r.Key, r.Value = r.Key[:min(len(r.Key), keep)], r.Value[:min(len(r.Value), keep)]
		if (events.Record{Headers: r.Headers}).Size() > keep {
			r.Headers = nil
		}
	}
	return events.Record{Topic: events.DeadLetters, Key: r.Key, Value: r.Value, Headers: slices.Concat(r.Headers, added)}
}

// announceDeaths runs OnDead under a savepoint: whatever broke the handler may break it too, and the dead letters must stand.
func (e *Engine) announceDeaths(ctx context.Context, outer *Tx, messages []*events.Message) error {
	tx := &Tx{Tx: outer.Tx, Deployment: outer.Deployment, engine: e}
	// A timeout on our side would close the connection, and lose the dead letters with it.
	timeout := e.Settings.HandlerTimeout / 2
	err := pg.WithSavepoint(ctx, outer.Tx, timeout, func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = Panicked(cause)
			}
		}()
		return cmp.Or(e.OnDead.Handle(ctx, tx, messages), tx.err)
	})
	switch {
	case err == nil:
		outer.absorb(tx)
	case pg.Classify(err) == pg.Outage, pg.Code(err) == pg.LockTimeout, collided(err), outer.Conn().IsClosed():
		return err
	default:
		e.Log.Error("could not announce a dead letter", "key", messages[0].Data.Key(), "error", text.Safe(err.Error(), 2000))
	}
	return nil
}
