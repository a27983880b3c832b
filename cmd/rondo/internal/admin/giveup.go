package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// GiveUp says which waiting work is to become dead letters.
type GiveUp struct {
	Consumer string
	// Key chooses its open calls and its first parked message. Type, if set, narrows them.
	Key  string
	Type events.Type
	// Row, in place of a key, is a row of the outbox that is set aside.
	Row    int64
	Reason string
}

// GiveUp has waiting work tried no more, and counts it. A worker ends a call once no attempt at it is in progress.
func (s Switches) GiveUp(ctx context.Context, g GiveUp) (count int64, _ error) {
	c, err := s.d.Consumer(ctx, g.Consumer)
	if err != nil {
		return 0, err
	}
	why := text.Safe(fmt.Sprintf("given up by %s: %s", s.d.Actor, g.Reason), 2000)
	tables := []func(pgx.Tx) (int64, error){
		func(tx pgx.Tx) (int64, error) { return parked.GiveUp(ctx, tx, text.Key(g.Key), g.Type, why) },
		func(tx pgx.Tx) (int64, error) { return calls.GiveUp(ctx, tx, text.Key(g.Key), g.Type, why) },
	}
	if g.Row != 0 {
		tables = []func(pgx.Tx) (int64, error){func(tx pgx.Tx) (int64, error) { return giveUpRow(ctx, tx, c.Name, g.Row, why) }}
	}
	for _, giveUp := range tables { // each in a transaction of its own, since a worker may lock them in either order
		n, err := c.Schema.change(ctx, "give up what waits", giveUp)
		if count += n; err != nil {
			return count, err
		}
	}
	if count == 0 {
		return 0, nil
	}
	return count, s.d.note(ctx, c.Name, control.AuditEntry{Action: "gave up " + text.Count(count, "message"), Key: g.Key, Note: g.Reason})
}

func giveUpRow(ctx context.Context, tx pgx.Tx, consumer string, id int64, why string) (int64, error) {
	removed, err := outbox.Remove(ctx, tx, id)
	if err != nil || len(removed) == 0 {
		return 0, err
	}
	row, bare := removed[0], removed[0]
	bare.Value, bare.Headers = nil, nil // with them it may be too large for a record, which it will not be
	m := events.New(consumer, bare)
	record, err := m.Encode()
	if err != nil {
		return 0, err
	}
	record.Value, record.Time = pg.JSON(row), row.Since
	letter := deadletter.Letter{
		Consumer: consumer, InboxID: inbox.ID(m.Envelope), Record: record, Key: row.Key(), Type: m.Type, Attempts: 1,
		Class: deadletter.GivenUp, Error: text.Safe(why+"; "+row.Refusal, 2000), WorkerVersion: config.Version(), FirstFailed: row.Since,
	}
	var writes pgx.Batch
	inbox.Add(&writes, []inbox.Entry{{ID: letter.InboxID, Status: inbox.Dead, Partition: events.Partition{Topic: record.Topic}}})
	deadletter.Insert(&writes, []deadletter.Letter{letter})
	outbox.Insert(&writes, consumer, []events.Record{letter.OnTopic()})
	return 1, pg.Send(ctx, tx, &writes)
}

// SetAsideRow is a row of a consumer's outbox that cannot be sent.
type SetAsideRow struct {
	Consumer string       `json:"consumer"`
	Row      int64        `json:"row"`
	Topic    events.Topic `json:"topic"`
	Key      string       `json:"key"`
	Since    time.Time    `json:"since"`
	Refusal  string       `json:"refusal"`
}

// SetAside lists those of one consumer, or of all. A limit of 0 means all.
func (m Monitor) SetAside(ctx context.Context, consumer string, limit int) (all []SetAsideRow, _ error) {
	err := m.d.Each(ctx, consumer, func(c Consumer) error {
		return c.Schema.Read(ctx, "read its outbox", func(tx pgx.Tx) error {
			rows, err := outbox.SetAside(ctx, tx, limit)
			for _, row := range rows {
				all = append(all, SetAsideRow{c.Name, row.ID, row.Topic, text.Key(string(row.Record().Key)), row.Since, row.Refusal})
			}
			return err
		})
	})
	return all, err
}
