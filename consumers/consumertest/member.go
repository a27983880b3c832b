package consumertest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/outbox"
)

// member is a consumer in a shuffle. It has a broker to itself, so it hears of the others only what it is handed.
type member struct {
	*Worker
	// failHandler makes the next one fail, after it has done its work.
	failHandler atomic.Bool
	calls       heldCalls
	// detours has a topic for each that the member both writes and reads, so that it hears itself only when it is handed that.
	detours   map[events.Topic]events.Topic
	collected int64 // the last outbox id
}

// taps keep a copy of all that a consumer emits, and keep its timers from firing by themselves.
const taps = `
CREATE TABLE consumertest_sent AS SELECT id, topic, key, value, headers FROM rondo_outbox WHERE false;
CREATE FUNCTION consumertest_copy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	INSERT INTO consumertest_sent VALUES (NEW.id, NEW.topic, NEW.key, NEW.value, CASE WHEN NEW.topic <> '(bundle)' THEN NEW.headers END);
	RETURN NULL;
END $$;
CREATE TRIGGER consumertest AFTER INSERT ON rondo_outbox FOR EACH ROW EXECUTE FUNCTION consumertest_copy();

CREATE FUNCTION consumertest_hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	NEW.due_at = NEW.due_at + interval '1000 days';
	RETURN NEW;
END $$;
CREATE TRIGGER consumertest BEFORE INSERT ON rondo_timers FOR EACH ROW EXECUTE FUNCTION consumertest_hold()`

var errInjected = errors.New("a failure that consumertest injected")

func startMember(t testing.TB, c consumers.Consumer, settings consumers.Settings) *member {
	t.Helper()
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	check(t, err)
	t.Cleanup(broker.Close)
	settings.Brokers = broker.ListenAddrs()

	settings.Partitions = 1 // so that records which are handed over together arrive together
	settings.CallTimeout, settings.CallConcurrency = time.Hour, maxSteps
	c = configured(c)
	m := &member{detours: detoursOf(c)}
	c.Publishes = slices.AppendSeq(c.Publishes, maps.Values(m.detours))
	m.Worker = migrate(t, c, settings)
	_, err = m.db.Exec(t.Context(), taps)
	check(t, err)
	m.run(m.fallible(c), settings)
	return m
}

func detoursOf(c consumers.Consumer) map[events.Topic]events.Topic {
	detours := map[events.Topic]events.Topic{}
	for _, handler := range c.Handlers {
		for _, like := range handler.Of {
			if at := slices.Index(c.Publishes, like.Kind().Topic); at >= 0 {
				detours[like.Kind().Topic] = events.Topic(fmt.Sprint("consumertest.detour-", at))
			}
		}
	}
	return detours
}

func (m *member) fallible(c consumers.Consumer) consumers.Consumer {
	for i, handler := range c.Handlers {
		if handler.Handle == nil {
			handler.Handle = consumers.Staged(handler.Book)
		}
		c.Handlers[i].Handle = m.fallibly(handler.Handle)
	}
	if c.Caller.Reply != nil {
		c.Caller.Reply = m.fallibly(c.Caller.Reply)
	}
	c.Caller = m.calls.hold(c.Caller)
	return c
}

func (m *member) fallibly(handle consumers.HandleFunc) consumers.HandleFunc {
	return func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		err := handle(ctx, tx, messages)
		if err == nil && m.failHandler.Swap(false) {
			return errInjected
		}
		engine.Reroute(tx, func(topic events.Topic) events.Topic { return cmp.Or(m.detours[topic], topic) })
		return err
	}
}

// wants is false for a record that the member would only skip.
func (m *member) wants(record events.Record) bool {
	if !m.reads(record.Topic) {
		return false
	}
	envelope, err := events.Open(record)
	return err != nil || m.decodes(record.Topic) || record.Topic.IsCommands() || m.handles(envelope.Type, record.Topic)
}

func (m *member) decodes(topic events.Topic) bool {
	_, raw := m.state.RawTopics[topic.In(m.prefix)]
	return raw
}

// finish waits until the member has handled all that it has, and returns what it has emitted since the last time.
func (m *member) finish() (emitted []events.Record) {
	m.t.Helper()
	m.await(func() func(backlog) bool {
		held := int64(len(m.calls.all())) // before the table is read, so that a call which ends meanwhile is not counted
		return func(b backlog) bool { return b.quiet() && b.callsDue == held }
	})
	type sent struct {
		ID         int64
		Topic      events.Topic
		Key, Value []byte
		Headers    events.Headers
	}
	rows, err := pg.Select[sent](m.t.Context(), m.db, `SELECT * FROM consumertest_sent WHERE id > $1 ORDER BY id`, m.collected)
	check(m.t, err)
	for _, row := range rows {
		m.collected = row.ID
		records, err := outbox.RecordsIn(events.Record{Topic: row.Topic, Key: row.Key, Value: row.Value, Headers: row.Headers})
		check(m.t, err)
		emitted = append(emitted, records...)
	}
	for topic, detour := range m.detours {
		for i := range emitted {
			if emitted[i].Topic == detour {
				emitted[i].Topic = topic
			}
		}
	}
	return emitted
}

type timer struct {
	ID, Key string
	Type    events.Type
}

// nextTimers returns the earliest timer of each key.
func (m *member) nextTimers() []timer {
	m.t.Helper()
	timers, err := pg.Select[timer](m.t.Context(), m.db,
		`SELECT DISTINCT ON (key) id::text, key, type FROM rondo_timers WHERE type <> $1 ORDER BY key, due_at, id`, wakeUpType)
	check(m.t, err)
	return timers
}

func (m *member) fire(t timer) {
	m.t.Helper()
	m.moveTimers(`UPDATE rondo_timers SET due_at = now() WHERE id = $1`, t.ID)
}
