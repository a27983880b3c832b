package consumertest

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/outbox"
)

// member is a consumer in a shuffle. It has a broker to itself, so it hears of the others only what it is handed.
type member struct {
	*Worker
	// failHandler and failCall make the next one fail, after it has done its work.
	failHandler, failCall atomic.Bool
	collected             int64 // the last outbox id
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

	c = configured(c)
	m := &member{Worker: migrate(t, c, settings)}
	_, err = m.db.Exec(t.Context(), taps)
	check(t, err)
	m.run(m.fallible(c), settings)
	return m
}

func (m *member) fallible(c consumers.Consumer) consumers.Consumer {
	for i, handler := range c.Handlers {
		if handler.Handle == nil {
			handler.Handle = consumers.Staged(handler.Book)
		}
		c.Handlers[i].Handle = func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
			err := handler.Handle(ctx, tx, messages)
			if err == nil && m.failHandler.Swap(false) {
				return errInjected
			}
			return err
		}
	}
	if call := c.Caller.Call; call != nil {
		c.Caller.Call = func(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
			reply, err := call(ctx, request, since)
			if err == nil && m.failCall.Swap(false) {
				return nil, errInjected
			}
			return reply, err
		}
	}
	return c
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
	if readsItsOwn := slices.ContainsFunc(m.state.Publishes, m.reads); readsItsOwn {
		m.await(backlog.allSent)
	} else {
		m.await(backlog.allHandled)
	}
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
