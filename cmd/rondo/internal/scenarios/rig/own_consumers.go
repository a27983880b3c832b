package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func Omits(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Fatalf("do not want %q in:\n%.4000s", part, got)
		}
	}
}

// Shopless returns a deployment that has only these consumers.
func Shopless(t *testing.T, all ...consumers.Consumer) *Shop {
	s := BareShop(t)
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, all...))
	return s
}

type Nudge struct {
	About string `json:"about"`
}

func (Nudge) Kind() events.Kind { return events.Kind{Type: "test.nudge"} }

func (n Nudge) Key() string { return n.About }

// Remark is a type that only a newer build of tally handles.
type Remark Note

func (Remark) Kind() events.Kind { return events.Kind{Type: "test.remark", Topic: "tally.events"} }

func (r Remark) Key() string { return r.About }

// OlderTally reads the topic of remarks, and has no handler for them.
func OlderTally() consumers.Consumer {
	c := Tally(nil)
	c.Handlers = append(c.Handlers, consumers.On(func(context.Context, *consumers.Tx, *events.Message, Noted) error { return nil }))
	return c
}

// reading is a line of plain text on a company's own topic. Only the zero value in a handler's Of needs the topic.
type reading struct {
	Meter, Text string
	topic       events.Topic
}

func (r reading) Kind() events.Kind { return events.Kind{Type: "test.reading", Topic: r.topic} }

func (r reading) Key() string { return r.Meter }

// Identity is what follows a #, if anything does.
func (r reading) Identity() string {
	_, id, _ := strings.Cut(r.Text, "#")
	return id
}

// Company is a deployment beside two topics that Rondo did not make.
type Company struct {
	*Shop
	Readings, Echoes string
	Producer         *kgo.Client
	RegistryDown     atomic.Bool
	Lenient          atomic.Bool
}

func NewCompany(t *testing.T) *Company {
	s := BareShop(t, func(s *Shop) { s.Settings.Attempts = 1 })
	return &Company{Shop: s, Readings: "readings-" + s.Settings.TopicPrefix, Echoes: "echoes-" + s.Settings.TopicPrefix, Producer: s.Foreign()}
}

func (c *Company) CreateTopics() {
	created := Must(c.Admin().CreateTopics(c.Context(), 1, 1, map[string]*string{"cleanup.policy": new("compact")}, c.Readings, c.Echoes))
	Check(c.T, created.Error())
	Until(c.T, "migrate to see the topics", func() (bool, string) {
		warnings, err := consumers.Migrate(c.Context(), c.Settings, io.Discard, c.MeterReader())
		return err == nil && !strings.Contains(strings.Join(warnings, " "), "compact"), strings.Join(warnings, "\n")
	})
}

func (c *Company) Produce(values ...string) {
	for _, value := range values {
		record := &kgo.Record{Topic: c.Readings, Key: []byte("m1")}
		if value != "" {
			record.Value = []byte(value)
		}
		Check(c.T, c.Producer.ProduceSync(c.Context(), record).FirstErr())
	}
}

func (c *Company) decode(_ context.Context, r events.Record) (reading, error) {
	switch text := string(r.Value); {
	case c.RegistryDown.Load():
		return reading{}, consumers.Outage(errors.New("the registry is down"))
	case r.Value == nil:
		return reading{Meter: string(r.Key), Text: "removed"}, nil
	case text == "heartbeat":
		return reading{}, consumers.ErrSkip
	case text == "garbled" && !c.Lenient.Load():
		panic("index out of range")
	default:
		return reading{Meter: string(r.Key), Text: text}, nil
	}
}

// MeterReader notes each reading as an effect, and echoes its bytes to the second topic.
func (c *Company) MeterReader() consumers.Consumer {
	echoes := events.Topic("/" + c.Echoes)
	handler := consumers.OnRecord(c.decode, func(ctx context.Context, tx *consumers.Tx, m *events.Message, r reading) error {
		if r.Text == "negative" {
			return errors.New("a meter cannot run backwards")
		}
		tx.EmitRecord(events.Record{Topic: echoes, Key: []byte(r.Meter), Value: m.Raw, Headers: events.Headers{{Key: "unit", Value: []byte("kWh")}}})
		_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, r.Meter, r.Text)
		return err
	})
	handler.Of = []events.Payload{reading{topic: events.Topic("/" + c.Readings)}}
	reader := Tally(nil)
	reader.Handlers, reader.Publishes = []consumers.Handler{handler}, []events.Topic{echoes}
	return reader
}

// Sign is one of several types on a topic.
type Sign struct {
	As   events.Kind
	Text string
}

func (s Sign) Kind() events.Kind { return s.As }

func (s Sign) Key() string { return s.Text }

// TheirTopic makes one that is not Rondo's, and returns its exact name.
func (s *Shop) TheirTopic(name string, partitions int32) events.Topic {
	name += "-" + s.Settings.TopicPrefix
	s.CreateTopic(name, partitions, nil)
	return events.Topic("/" + name)
}

// CreateTopic returns once the partitions are served, which on Apache Kafka is later than its answer.
func (s *Shop) CreateTopic(name string, partitions int32, settings map[string]*string) {
	Must(s.Admin().CreateTopic(s.Context(), partitions, 1, settings, name))
	Until(s.T, "the topic", func() (bool, string) {
		ends, err := s.Admin().ListEndOffsets(s.Context(), name)
		return err == nil && ends.Error() == nil, fmt.Sprint(err)
	})
}

func Raw(topic events.Topic, key, value string) events.Record {
	return events.Record{Topic: topic, Key: []byte(key), Value: []byte(value)}
}

// ForwardTo runs the shipped command.
func (s *Shop) ForwardTo(url string, args ...string) *testkit.Process {
	d := s.Deployment("RONDO_FORWARD_URL="+url, "RONDO_FORWARD_SECRET="+ForwardSecret, "RONDO_RETRY_BACKOFF=20ms", "RONDO_RETRY_MAX_BACKOFF=1s", "RONDO_CALL_TIMEOUT=3s")
	p := Must(d.Serve(context.Background(), "forward", args...))
	s.Cleanup(func() { p.End(syscall.SIGKILL) })
	Check(s.T, p.Ready(s.Context()))
	return p
}

const ForwardSecret = "whsec_b25seSBmb3IgdGVzdHM="

const DepositsTopic events.Topic = "bank.deposits"
