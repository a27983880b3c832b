package scenarios

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/google/uuid"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// reading is a line of plain text on a company's own topic. Only the zero value in a handler's Of needs the topic.
type reading struct {
	Meter, Text string
	topic       events.Topic
}

func (r reading) Kind() events.Kind { return events.Kind{Type: "test.reading", Topic: r.topic} }
func (r reading) Key() string       { return r.Meter }

// Identity is what follows a #, if anything does.
func (r reading) Identity() string {
	_, id, _ := strings.Cut(r.Text, "#")
	return id
}

// company is a deployment beside two topics that Rondo did not make.
type company struct {
	*shop
	readings, echoes string
	producer         *kgo.Client
	registryDown     atomic.Bool
	lenient          atomic.Bool
}

func newCompany(t *testing.T) *company {
	s := bareShop(t, func(s *shop) { s.settings.Attempts = 1 })
	return &company{shop: s, readings: "readings-" + s.settings.TopicPrefix, echoes: "echoes-" + s.settings.TopicPrefix, producer: s.foreign()}
}

func (c *company) createTopics() {
	created := must(c.admin().CreateTopics(c.Context(), 1, 1, map[string]*string{"cleanup.policy": new("compact")}, c.readings, c.echoes))
	check(c.T, created.Error())
	until(c.T, "migrate to see the topics", func() (bool, string) {
		warnings, err := consumers.Migrate(c.Context(), c.settings, io.Discard, c.meterReader())
		return err == nil && !strings.Contains(strings.Join(warnings, " "), "compact"), strings.Join(warnings, "\n")
	})
}

func (c *company) produce(values ...string) {
	for _, value := range values {
		record := &kgo.Record{Topic: c.readings, Key: []byte("m1")}
		if value != "" {
			record.Value = []byte(value)
		}
		check(c.T, c.producer.ProduceSync(c.Context(), record).FirstErr())
	}
}

func (c *company) decode(_ context.Context, r events.Record) (reading, error) {
	switch text := string(r.Value); {
	case c.registryDown.Load():
		return reading{}, consumers.Outage(errors.New("the registry is down"))
	case r.Value == nil:
		return reading{Meter: string(r.Key), Text: "removed"}, nil
	case text == "heartbeat":
		return reading{}, consumers.ErrSkip
	case text == "garbled" && !c.lenient.Load():
		panic("index out of range")
	default:
		return reading{Meter: string(r.Key), Text: text}, nil
	}
}

// meterReader notes each reading as an effect, and echoes its bytes to the second topic.
func (c *company) meterReader() consumers.Consumer {
	echoes := events.Topic("/" + c.echoes)
	handler := consumers.OnRecord(c.decode, func(ctx context.Context, tx *consumers.Tx, m *events.Message, r reading) error {
		if r.Text == "negative" {
			return errors.New("a meter cannot run backwards")
		}
		tx.EmitRecord(events.Record{Topic: echoes, Key: []byte(r.Meter), Value: m.Raw, Headers: events.Headers{{Key: "unit", Value: []byte("kWh")}}})
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, r.Meter, r.Text)
		return err
	})
	handler.Of = []events.Payload{reading{topic: events.Topic("/" + c.readings)}}
	reader := tally(nil)
	reader.Handlers, reader.Publishes = []consumers.Handler{handler}, []events.Topic{echoes}
	return reader
}

func TestMigrateCreatesNoExactTopicAndNamesOneThatIsMissing(t *testing.T) {
	c := newCompany(t)
	_, err := consumers.Migrate(t.Context(), c.settings, io.Discard, c.meterReader())
	if err == nil {
		t.Fatal("migrate did not miss the topics")
	}
	contains(t, err.Error(), "topic "+c.readings+" does not exist", "topic "+c.echoes+" does not exist")
	equal(t, "the topic was made", must(c.admin().ListTopics(t.Context())).Has(c.readings), false)
}

func TestRawRecordsAreHandledOnceAndEchoedAsTheyAre(t *testing.T) {
	c := newCompany(t)
	c.createTopics()
	c.produce("7", "7", "8#a", "8#a", "heartbeat", "")
	c.run(c.meterReader())
	const handled = "7, 7, 8#a, removed" // without an id, a producer's own duplicate is a new record
	c.await(effects, handled)
	c.drain("tally")
	c.rondo("replay --consumer tally --from-beginning --execute --wait")
	c.want(effects, handled)

	echoes := c.read(events.Topic("/" + c.echoes))
	equal(t, "echoes", len(echoes), 4)
	equal(t, "the first echo", string(echoes[0].Key)+" "+string(echoes[0].Value)+" "+echoes[0].Headers.Get("unit"), "m1 7 kWh")
	equal(t, "its headers, with the id by which a reader drops a second copy", len(echoes[0].Headers), 2)
	must(uuid.Parse(echoes[0].Headers.Get("rondo_id")))
	equal(t, "the last is a tombstone", echoes[3].Value == nil, true)
}

func TestRawRecordAtAUsedOffsetOfATopicMadeAnewIsNew(t *testing.T) {
	c := newCompany(t)
	c.createTopics()
	c.produce("1")
	first := c.run(c.meterReader())
	c.await(effects, "1")
	c.drain("tally")
	first.stop()
	must(c.admin().DeleteTopics(t.Context(), c.readings, c.echoes))
	until(t, "the group to forget the topic", func() (bool, string) { return c.groupOffsets("tally") == 0, "" })
	c.createTopics()
	c.producer = c.foreign()
	c.produce("1")
	c.run(c.meterReader())
	c.await(effects, "1, 1")
}

func TestDecodersOutageWaitsAndItsFailureIsADeadLetter(t *testing.T) {
	c := newCompany(t)
	c.createTopics()
	c.registryDown.Store(true)
	c.produce("1", "garbled", "negative", "2")
	c.run(c.meterReader()).awaitReadiness("the registry is down")
	c.want(letterCount, "0")

	c.registryDown.Store(false)
	c.await(effects, "1, 2")
	c.want(`SELECT key, error_class, convert_from(decoded, 'UTF8') FROM rondo_dead_letters ORDER BY "offset"`,
		`m1 undecodable, m1 error {"Meter":"m1","Text":"negative"}`)
	c.lenient.Store(true)
	contains(t, c.rondo("dlq redrive --insist --wait "+c.sql(`SELECT id FROM rondo_dead_letters WHERE decoded IS NULL`)), "1 resolved")
	c.want(effects, "1, 2, garbled")
}
