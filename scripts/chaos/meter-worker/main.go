// Command meter-worker is the drill's own consumer: plain SQL on a raw topic, with shared rows, timers and calls.
// METER_TYPES says how many types of record this build handles.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"testing/fstest"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const schema = `
	CREATE TABLE plans (id int PRIMARY KEY, used int NOT NULL);
	INSERT INTO plans SELECT generate_series(0, 4), 0;
	CREATE TABLE entries (place bigint GENERATED ALWAYS AS IDENTITY, id int NOT NULL, account int NOT NULL, by text NOT NULL)`

// use is a record. By says what applies it: its own handler, a timer or a call's reply.
type use struct {
	ID, Account int
	By          string
}

func (u use) Key() string      { return strconv.Itoa(u.Account) }
func (u use) Identity() string { return strconv.Itoa(u.ID) }
func (u use) plain() use       { return u }

type (
	// The drill sends each version only once a copy handles it.
	firstVersion  struct{ use }
	secondVersion struct{ use }
	// fragile comes from a topic with one replica.
	fragile  struct{ use }
	reminder struct{ use }
	request  struct{ use }
)

func (firstVersion) Kind() events.Kind  { return events.Kind{Type: "use.v1", Topic: "/uses"} }
func (secondVersion) Kind() events.Kind { return events.Kind{Type: "use.v2", Topic: "/uses"} }
func (fragile) Kind() events.Kind       { return events.Kind{Type: "use.fragile", Topic: "/fragile-uses"} }
func (reminder) Kind() events.Kind      { return events.Kind{Type: "reminder"} }
func (request) Kind() events.Kind       { return events.Kind{Type: "request"} }

type payload interface {
	events.Payload
	plain() use
}

func decode[T payload](_ context.Context, r events.Record) (data T, err error) {
	err = json.Unmarshal(r.Value, &data)
	return data, err
}

func take[T payload](ctx context.Context, tx *consumers.Tx, m *events.Message, data T) error {
	switch u := data.plain(); u.By {
	case "timer":
		tx.SetTimer(m, time.Duration(u.ID%3)*time.Second, reminder{u})
	case "call":
		tx.Call(m, request{u})
	default:
		return apply(ctx, tx, m, data)
	}
	return nil
}

// apply is not idempotent, so an effect that is doubled shows.
func apply[T payload](ctx context.Context, tx *consumers.Tx, _ *events.Message, data T) error {
	u, used := data.plain(), 0
	if err := tx.QueryRow(ctx, `SELECT used FROM plans WHERE id = $1 FOR UPDATE`, u.ID%5).Scan(&used); err != nil {
		return err
	}
	tx.Queue(`UPDATE plans SET used = $2 WHERE id = $1`, u.ID%5, used+1)
	_, err := tx.Exec(ctx, `INSERT INTO entries (id, account, by) VALUES ($1, $2, $3)`, u.ID, u.Account, u.By)
	return err
}

var client = consumers.NewHTTPClient()

func call(ctx context.Context, m *events.Message, _ time.Time) (events.Payload, error) {
	asked, _ := m.Data.(request)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprint(os.Getenv("METER_URL"), "/", asked.ID), nil)
	if err != nil {
		return nil, err
	}
	post.Header.Set("webhook-id", m.ID)
	response, err := client.Do(post)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return nil, fmt.Errorf("it answered %s", response.Status)
	}
	return asked, nil
}

func main() {
	handlers := []consumers.Handler{
		consumers.OnRecord(decode[firstVersion], take[firstVersion]).When(consumers.HeaderIs("version", "1")),
		consumers.OnRecord(decode[fragile], take[fragile]),
		consumers.On(apply[reminder]),
	}
	if os.Getenv("METER_TYPES") == "2" {
		handlers = append(handlers, consumers.OnRecord(decode[secondVersion], take[secondVersion]).When(consumers.HeaderIs("version", "2")))
	}
	consumers.Main(consumers.Consumer{
		Name: "meter", Concurrency: 4, Handlers: handlers,
		Migrations: fstest.MapFS{"001_meter.sql": {Data: []byte(schema)}},
		Caller:     consumers.Caller{Of: []events.Payload{request{}}, Call: call, Reply: consumers.On(apply[request]).Handle},
	})
}
