package consumertest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/consumertest"
	"github.com/rondo/rondo/events"
)

type ping struct{ Name string }

func (ping) Kind() events.Kind { return events.Kind{Type: "test.ping", Topic: "echo.commands"} }
func (p ping) Key() string     { return p.Name }

type pong ping

func (pong) Kind() events.Kind { return events.Kind{Type: "test.pong", Topic: "echo.events"} }
func (p pong) Key() string     { return p.Name }

// echo has no guard of its own. It fails "flaky" once, and "broken" always.
func echo() consumers.Consumer {
	var failed atomic.Bool
	return consumers.Consumer{
		Name: "echo", SkipHistory: true, Publishes: []events.Topic{"echo.events"},
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE pings (name text)`)}},
		Handlers: []consumers.Handler{consumers.On(func(ctx context.Context, tx *consumers.Tx, m *events.Message, p ping) error {
			if p.Name == "broken" || p.Name == "flaky" && !failed.Swap(true) {
				return errors.New("no luck")
			}
			tx.Emit(m, pong(p))
			_, err := tx.Exec(ctx, `INSERT INTO pings VALUES ($1)`, p.Name)
			return err
		})},
	}
}

func TestOnlyNewIDsPassTheInbox(t *testing.T) {
	t.Parallel()
	w := consumertest.Start(t, echo())
	w.Deliver(ping{"a"}, ping{"flaky"})
	w.DeliverUnderNewIDs(ping{"a"})
	type count struct {
		Name  string
		Times int
	}
	for _, diff := range []string{
		cmp.Diff([]count{{"a", 2}, {"flaky", 1}}, consumertest.Query[count](w, `SELECT ROW(name, count(*)) FROM pings GROUP BY name ORDER BY name`)),
		cmp.Diff([]int{3, 3, 3}, consumertest.Query[int](w, `SELECT copies FROM rondo_inbox`)),
		cmp.Diff([]pong{{"a"}, {"flaky"}, {"a"}}, consumertest.Emitted[pong](w)),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
}

func TestDeliverWaitsForCalls(t *testing.T) {
	t.Parallel()
	c := echo()
	var tries atomic.Int64
	c.Caller = consumers.Caller{Of: []events.Payload{ping{}}, Reply: c.Handlers[0].Handle, Call: func(context.Context, *events.Message, time.Time) (events.Payload, error) {
		if tries.Add(1) == 1 {
			return nil, consumers.RetryAfter(500*time.Millisecond, errors.New("busy"))
		}
		return nil, nil
	}}
	c.Handlers = []consumers.Handler{consumers.On(func(_ context.Context, tx *consumers.Tx, m *events.Message, p ping) error {
		tx.Call(m, p)
		return nil
	})}
	w := consumertest.Start(t, c)
	w.Deliver(ping{"a"})
	if diff := cmp.Diff([]pong{{"a"}}, consumertest.Emitted[pong](w)); diff != "" {
		t.Error(diff)
	}
}

// doomed is a test that is meant to fail.
type doomed struct {
	testing.TB
	said chan string
}

func (d doomed) Errorf(format string, args ...any) {
	select {
	case d.said <- fmt.Sprintf(format, args...):
	default: // the first failure stands
	}
}

func (d doomed) Fatalf(format string, args ...any) {
	d.Errorf(format, args...)
	runtime.Goexit()
}

// verdict runs some steps, and returns what they failed the test with, or "nothing".
func (d doomed) verdict(steps func()) string {
	var running sync.WaitGroup
	running.Go(steps)
	running.Wait()
	d.Errorf("nothing")
	return <-d.said
}

func TestWhatFailsTheTest(t *testing.T) {
	t.Parallel()
	d := doomed{t, make(chan string, 1)}
	w := consumertest.Start(d, echo())
	for want, data := range map[string]events.Payload{
		"test.ping for broken: no luck":     ping{"broken"},
		"echo has no handler for test.pong": pong{"a"},
	} {
		if said := d.verdict(func() { w.Deliver(data) }); !strings.Contains(said, want) {
			t.Errorf("said %q, want %q", said, want)
		}
	}
}

// parcel can occur many times for a name.
type parcel struct{ Name, Content string }

func (parcel) Kind() events.Kind  { return events.Kind{Type: "test.parcel", Topic: "echo.commands"} }
func (p parcel) Key() string      { return p.Name }
func (p parcel) Identity() string { return p.Content }

// label lacks the Identity that it needs, so all of one name share an id.
type label parcel

func (label) Kind() events.Kind { return events.Kind{Type: "test.label", Topic: "echo.events"} }
func (l label) Key() string     { return l.Name }

func labeller(send func(*consumers.Tx, *events.Message, label)) consumers.Consumer {
	return consumers.Consumer{
		Name: "echo", Publishes: []events.Topic{"echo.events"},
		Handlers: []consumers.Handler{consumers.On(func(_ context.Context, tx *consumers.Tx, m *events.Message, p parcel) error {
			send(tx, m, label(p))
			return nil
		})},
		Caller: consumers.Caller{
			Of:   []events.Payload{label{}},
			Call: func(context.Context, *events.Message, time.Time) (events.Payload, error) { return nil, nil },
		},
	}
}

func TestDifferentCallsWithOneIDFailTheTest(t *testing.T) {
	t.Parallel()
	d := doomed{t, make(chan string, 1)}
	w := consumertest.Start(d, labeller(func(tx *consumers.Tx, m *events.Message, l label) { tx.Call(m, l) }))
	sameTwice := d.verdict(func() {
		w.Deliver(parcel{"a", "books"})
		w.DeliverUnderNewIDs(parcel{"a", "books"})
	})
	if sameTwice != "nothing" {
		t.Fatalf("the same content twice failed the test: %s", sameTwice)
	}
	if said := d.verdict(func() { w.Deliver(parcel{"a", "shoes"}) }); !strings.Contains(said, "Identity") {
		t.Errorf("said %q, want a word about Identity", said)
	}
}
