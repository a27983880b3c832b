// Command meter-worker is a user's consumer on Rondo, of a raw topic and with plain SQL.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/scripts/bench/usage"
)

var (
	topic  = events.Topic("/" + os.Getenv("METER_TOPIC"))
	queues = os.Getenv("METER_QUEUES") != ""
)

type (
	used     struct{ usage.Record }
	reminder struct{ used }
	request  struct{ used }
)

func (u used) Key() string         { return strconv.Itoa(u.Account) }
func (u used) Identity() string    { return strconv.Itoa(u.ID) }
func (used) Kind() events.Kind     { return events.Kind{Type: "used", Topic: topic} }
func (reminder) Kind() events.Kind { return events.Kind{Type: "reminder"} }
func (request) Kind() events.Kind  { return events.Kind{Type: "request"} }

func decode(_ context.Context, record events.Record) (u used, err error) {
	err = json.Unmarshal(record.Value, &u)
	return u, err
}

func take(ctx context.Context, tx *consumers.Tx, m *events.Message, u used) error {
	switch {
	case u.Due > 0:
		tx.SetTimer(m, time.Until(time.Unix(u.Due, 0)), reminder{u})
	case u.Call != "":
		tx.Call(m, request{u})
	default:
		return apply(ctx, tx, m, u)
	}
	return nil
}

func (u used) record() usage.Record { return u.Record }

func apply[T interface{ record() usage.Record }](ctx context.Context, tx *consumers.Tx, _ *events.Message, data T) error {
	write := usage.Exec(ctx, tx)
	if queues {
		write = func(sql string, args ...any) error {
			tx.Queue(sql, args...)
			return nil
		}
	}
	err := usage.Apply(ctx, tx, data.record(), write)
	if errors.Is(err, pgx.ErrNoRows) {
		return consumers.Permanent(errors.New("there is no such account"))
	}
	return err
}

func call(ctx context.Context, m *events.Message, _ time.Time) (events.Payload, error) {
	if r, _ := m.Data.(request); r.Call == usage.Hangs {
		<-ctx.Done()
	}
	return m.Data, ctx.Err()
}

func main() {
	consumers.Main(consumers.Consumer{
		Name:     "meter",
		Handlers: []consumers.Handler{consumers.OnRecord(decode, take), consumers.On(apply[reminder])},
		Caller:   consumers.Caller{Of: []events.Payload{request{}}, Call: call, Reply: consumers.On(apply[request]).Handle},
	})
}
