package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

func (s *shop) commitFor(group string, topic events.Topic, offsets ...int64) {
	var all kadm.Offsets
	for partition, offset := range offsets {
		all.AddOffset(s.topic(topic), int32(partition), offset, -1)
	}
	check(s.T, s.admin().CommitAllOffsets(s.Context(), group, all))
}

func TestTakeoverIsAFloor(t *testing.T) {
	s := newShop(t, onePartition)
	old := s.settings.TopicPrefix + "-old"
	s.send(notes(3, "old")...)
	s.send(notes(2, "new")...)
	s.commitFor(old, noteTopic, 3)
	takeOver := "offsets reset --consumer tally --execute --from-group " + old

	member := s.foreign(kgo.ConsumerGroup(old), kgo.ConsumeTopics(s.topic(noteTopic)), kgo.DisableAutoCommit())
	member.PollFetches(t.Context())
	contains(t, s.rondoFails(1, takeOver), "still has members")
	member.Close()
	contains(t, s.rondoFails(2, takeOver+"x"), "has no offsets")
	contains(t, s.rondo(takeOver), "has taken over")

	catchUp := func() {
		w := s.run(tally(nil))
		w.awaitReadiness("ok")
		s.rondo("replay --consumer tally --from-beginning --execute --wait")
		s.drain("tally")
		w.stop()
		s.want(effects, "new, new")
	}
	catchUp()
	contains(t, s.rondo("offsets reset --consumer tally --to-earliest --execute"), "stops at 3, where it took over")
	catchUp()
	s.moveGroup("tally", false, noteTopic)
	catchUp()
	must(s.admin().DeleteGroup(t.Context(), s.settings.Group("tally")))
	catchUp()
	omits(t, s.rondo("offsets show --consumer tally"), "skipped")
	contains(t, s.rondoFails(2, "replay --consumer tally --from-beginning --rebuild"), "--before-takeover")

	s.run(tally(nil))
	s.rondo("replay --consumer tally --from-beginning --before-takeover --execute --wait")
	s.want(effectCount, "5")
}

func TestTakeoverCoversEveryPartitionOrNothing(t *testing.T) {
	s := newShop(t)
	old, topic := s.settings.TopicPrefix+"-old", s.topic(noteTopic)
	s.send(notes(20, "old")...)
	s.commitFor(old, noteTopic, 1)
	contains(t, s.rondoFails(1, "offsets reset --consumer tally --execute --from-group "+old), "has no offset for "+topic+":1")
	contains(t, s.rondoFails(2, "offsets reset --consumer tally --execute --topic tally.commands:0 --from-group "+old), "every partition")
	fromFile := strings.Fields("offsets reset --consumer tally --execute --from-file -")
	contains(t, s.exit(1, topic+",0,2\n", fromFile...), "has no offset for")
	contains(t, s.exit(2, topic+",0,2\n"+topic+",one,2\n", fromFile...), "line 2")
	s.want(`SELECT count(*) FROM rondo_checkpoints`, "0")

	s.exit(0, "Offsets of billing\r\ntopic;partition;offset\r\n\r\n"+topic+";0;2\r\n"+topic+";1;3\r\n", fromFile...)
	s.want(`SELECT next, floor FROM rondo_checkpoints ORDER BY partition`, "2 2, 3 3")
}

// sign is one of several types on a topic.
type sign struct {
	kind events.Kind
	text string
}

func (s sign) Kind() events.Kind { return s.kind }
func (s sign) Key() string       { return s.text }

func signalHandler(kind events.Kind, when func(events.Record) (bool, error)) consumers.Handler {
	handler := consumers.OnRecord(
		func(_ context.Context, r events.Record) (sign, error) { return sign{kind, string(r.Key)}, nil },
		func(ctx context.Context, tx *consumers.Tx, _ *events.Message, s sign) error {
			_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, s.text, kind.Type)
			return err
		})
	handler.Of = []events.Payload{sign{kind: kind}}
	return handler.When(when)
}

func TestTypesOnOneTopicAreToldApart(t *testing.T) {
	s := bareShop(t)
	topic := s.theirTopic("mixed", 1)
	c := tally(nil)
	c.Handlers = []consumers.Handler{
		signalHandler(events.Kind{Type: "opened", Topic: topic}, consumers.HeaderIs("type", "opened")),
		signalHandler(events.Kind{Type: "closed", Topic: topic}, consumers.FieldIs("event", "closed")),
	}
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
	opened := raw(topic, "a", "not JSON")
	opened.Headers = events.Headers{{Key: "type", Value: []byte("opened")}}
	s.write(opened, raw(topic, "b", `{"event": "closed"}`), raw(topic, "c", `{"event": "renamed"}`), raw(topic, "d", `{`))
	w := s.run(c)
	s.drain("tally")
	s.want(`SELECT about, text FROM effects ORDER BY about`, "a opened, b closed")
	s.want(`SELECT key, error_class FROM rondo_dead_letters`, "d undecodable")
	contains(t, w.get("/metrics"), `outcome="applied",type="opened"} 1`, `outcome="applied",type="closed"} 1`)
}

func TestWorkerFitsIntoAServiceWithItsOwnMigrationsAndServer(t *testing.T) {
	s := bareShop(t)
	script := must(consumers.SQL(tally(nil)))
	s.sql(script)
	s.sql(script)
	settings := consumers.DefaultSettings()
	settings.Brokers, settings.URL, settings.TopicPrefix = s.settings.Brokers, s.url, s.settings.TopicPrefix
	var said strings.Builder
	must(consumers.Migrate(t.Context(), settings, &said, tally(nil)))
	contains(t, said.String(), "tables are up to date")

	running := must(consumers.NewWorker(tally(nil), settings, slog.New(slog.DiscardHandler)))
	server := httptest.NewServer(http.StripPrefix("/rondo", running.Mount()))
	defer server.Close()
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- running.Run(ctx) }()
	defer func() { stop(); check(t, <-done) }()
	s.send(note{"a", "good"})
	w := &worker{T: t, addr: server.Listener.Addr().String() + "/rondo"}
	w.awaitReadiness("ok")
	w.awaitCount("applied", 1)
	equal(t, "a port of its own", running.Addr(), "")
}

func TestWaitingListsEachKeyOldestFirst(t *testing.T) {
	s := shopless(t, nudging())
	s.run(nudging())
	for i, key := range []string{"first", "<b>second"} {
		s.send(note{key, "book"})
		s.await(`SELECT count(*) FROM rondo_timers`, fmt.Sprint(i+1))
	}
	s.write(events.Record{Topic: noteTopic, Key: []byte("third"), Value: []byte("junk")})
	s.drain("tally")
	var got []string
	for line := range strings.Lines(s.rondo("waiting --consumer tally --json")) {
		var w monitor.WaitingKey
		check(t, json.Unmarshal([]byte(line), &w))
		got = append(got, w.Key+" "+string(w.For))
	}
	equal(t, "what waits", strings.Join(got, ", "), "first timer, <b>second timer, third dead letter")
	omits(t, s.rondo("waiting --for dead-letter"), "first")
	contains(t, s.console().page("/waiting?for=timer"), "&lt;b&gt;second")
	contains(t, s.rondo("handled tally"), "first", s.topic(noteTopic)+"/", config.Version())
}

func TestEverydayComforts(t *testing.T) {
	s := shopless(t, tally(nil))
	s.buried(2)
	contains(t, s.rondo("consumer list"), s.settings.Group("tally"), s.topic(noteTopic))
	contains(t, s.exit(0, "", "__complete", "pause", "--consumer", ""), "tally\n")
	contains(t, s.exit(0, "", "__complete", "dlq", "list", "--status", ""), "ABANDONED\n")
	contains(t, s.exit(0, "", "__complete", "dlq", "show", ""), "bad deploy")
	equal(t, "a pause in JSON", s.rondo("pause tally --json"), `{"messages":["Paused tally. To go on, run: rondo resume --consumer tally"],"ok":true}`+"\n")
	contains(t, s.rondo("dlq assign --all --execute --json"), `{"changed":2,`)
	contains(t, s.rondoFails(2, "resume nobody --json"), `"ok":false`)
	help := s.rondo("--help")
	equal(t, "the commands come before the shop's, and those before the settings",
		slices.IsSorted([]int{0, strings.Index(help, "  dlq "), strings.Index(help, "The shop:"), strings.Index(help, "RONDO_KAFKA_BROKERS")}), true)
}
