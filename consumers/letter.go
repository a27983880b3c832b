package consumers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

func (w *Worker) letterID(inboxID uuid.UUID) uuid.UUID {
	return inbox.Letter{Consumer: w.consumer.Name, InboxID: inboxID}.ID()
}

func (w *Worker) letter(v verdict) inbox.Letter {
	l := inbox.Letter{
		Consumer: w.consumer.Name, InboxID: v.rowID(), Record: v.record,
		Key: v.key, Type: events.Type(text.Safe(v.message.Type, 200)),
		Attempts: v.stored.Attempts + 1, FirstFailed: v.stored.Since, WorkerVersion: config.Version(),
		Class: v.cause.class, Error: v.cause.text(), Stack: text.SafeLines(v.cause.stack, 8000),
	}
	if compensation, ok := v.message.Data.(interface{ Token() events.Token }); ok {
		l.IdempotencyKey = text.Safe(compensation.Token(), 500)
	} else if v.message.ID != "" {
		l.IdempotencyKey = text.Safe(v.message.Source+" "+v.message.ID, 500)
	}
	if staked, ok := v.message.Data.(interface{ Stake() (events.Money, int64) }); ok {
		l.HeldMoney, l.HeldUnits = staked.Stake()
	}
	return l
}

// letterRecord keeps the original key, value and headers, and adds the context as text headers.
func letterRecord(l inbox.Letter) events.Record {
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

// announceDeaths runs OnDead under a savepoint: whatever broke the handler may break it too.
func (a *attempt) announceDeaths(ctx context.Context, messages []*events.Message) error {
	if len(messages) == 0 || a.consumer.OnDead == nil {
		return nil
	}
	tx := a.newTx(a.tx.Tx)
	err := pgx.BeginFunc(ctx, tx, func(pgx.Tx) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		// A timeout on our side would close the connection, and lose the dead letters with it.
		if _, err := tx.Exec(ctx, `SELECT set_config('statement_timeout', $1, true)`, strconv.FormatInt(a.limits.Lock.Milliseconds()*3/2, 10)); err != nil {
			return err
		}
		return cmp.Or(a.consumer.OnDead(ctx, tx, messages), tx.emitErr)
	})
	switch {
	case err == nil:
		a.tx.out, a.tx.calls, a.tx.committed = append(a.tx.out, tx.out...), append(a.tx.calls, tx.calls...), append(a.tx.committed, tx.committed...)
	case pg.Classify(err) == pg.Outage || collided(err) || tx.Conn().IsClosed():
		return err
	default:
		a.log.Error("could not announce a dead letter", "key", messages[0].Data.Key(), "error", text.Safe(err.Error(), 2000))
	}
	return nil
}
