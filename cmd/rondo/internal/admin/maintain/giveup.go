package maintain

import (
	"context"
	"fmt"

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

// GiveUp has waiting work tried no more, and counts it. A worker ends a call once no attempt at it is in progress.
func (s Switches) GiveUp(ctx context.Context, g GiveUp) (count int64, _ error) {
	c, err := s.Deployment.Consumer(ctx, g.Consumer)
	if err != nil {
		return 0, err
	}
	why := text.Safe(fmt.Sprintf("given up by %s: %s", s.Deployment.Actor, g.Reason), 2000)
	tables := []func(pgx.Tx) (int64, error){
		func(tx pgx.Tx) (int64, error) { return parked.GiveUp(ctx, tx, text.Key(g.Key), g.Type, why) },
		func(tx pgx.Tx) (int64, error) { return calls.GiveUp(ctx, tx, text.Key(g.Key), g.Type, why) },
	}
	if g.Row != 0 {
		tables = []func(pgx.Tx) (int64, error){func(tx pgx.Tx) (int64, error) { return giveUpRow(ctx, tx, c.Name, g.Row, why) }}
	}
	for _, giveUp := range tables { // each in a transaction of its own, since a worker may lock them in either order
		n, err := c.Schema.Change(ctx, "give up what waits", giveUp)
		if count += n; err != nil {
			return count, err
		}
	}
	if count == 0 {
		return 0, nil
	}
	return count, s.Deployment.Record(ctx, c.Name, control.AuditEntry{Action: "gave up " + text.Count(count, "message"), Key: g.Key, Note: g.Reason})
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
