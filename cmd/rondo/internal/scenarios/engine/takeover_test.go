package engine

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
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

func commitFor(s *Shop, group string, topic events.Topic, offsets ...int64) {
	var all kadm.Offsets
	for partition, offset := range offsets {
		all.AddOffset(s.Topic(topic), int32(partition), offset, -1)
	}
	Check(s.T, s.Admin().CommitAllOffsets(s.Context(), group, all))
}

func TestTakeoverIsAFloor(t *testing.T) {
	s := NewShop(t, OnePartition)
	old := s.Settings.TopicPrefix + "-old"
	s.Send(Notes(3, "old")...)
	s.Send(Notes(2, "new")...)
	commitFor(s, old, NoteTopic, 3)
	takeOver := "offsets reset --consumer tally --execute --from-group " + old

	member := s.Foreign(kgo.ConsumerGroup(old), kgo.ConsumeTopics(s.Topic(NoteTopic)), kgo.DisableAutoCommit())
	member.PollFetches(t.Context())
	Contains(t, s.RondoFails(1, takeOver), "still has members")
	member.Close()
	Contains(t, s.RondoFails(2, takeOver+"x"), "has no offsets")
	Contains(t, s.Rondo(takeOver), "has taken over")

	catchUp := func() {
		w := s.RunWorker(Tally(nil))
		w.AwaitReadiness("ok")
		s.Rondo("replay --consumer tally --from-beginning --execute --wait")
		s.Drain("tally")
		w.Stop()
		s.Want(Effects, "new, new")
	}
	catchUp()
	Contains(t, s.Rondo("offsets reset --consumer tally --to-earliest --execute"), "stops at 3, where it took over")
	catchUp()
	s.MoveGroup("tally", false, NoteTopic)
	catchUp()
	Must(s.Admin().DeleteGroup(t.Context(), s.Settings.Group("tally")))
	catchUp()
	Omits(t, s.Rondo("offsets show --consumer tally"), "skipped")
	Contains(t, s.RondoFails(2, "replay --consumer tally --from-beginning --rebuild"), "--before-takeover")

	s.RunWorker(Tally(nil))
	s.Rondo("replay --consumer tally --from-beginning --before-takeover --execute --wait")
	s.Want(EffectCount, "5")
}

func TestTakeoverCoversEveryPartitionOrNothing(t *testing.T) {
	s := NewShop(t)
	old, topic := s.Settings.TopicPrefix+"-old", s.Topic(NoteTopic)
	s.Send(Notes(20, "old")...)
	commitFor(s, old, NoteTopic, 1)
	Contains(t, s.RondoFails(1, "offsets reset --consumer tally --execute --from-group "+old), "has no offset for "+topic+":1")
	Contains(t, s.RondoFails(2, "offsets reset --consumer tally --execute --topic tally.commands:0 --from-group "+old), "every partition")
	fromFile := strings.Fields("offsets reset --consumer tally --execute --from-file -")
	Contains(t, s.Exit(1, topic+",0,2\n", fromFile...), "has no offset for")
	Contains(t, s.Exit(2, topic+",0,2\n"+topic+",one,2\n", fromFile...), "line 2")
	s.Want(`SELECT count(*) FROM rondo_checkpoints`, "0")

	s.Exit(0, "Offsets of billing\r\ntopic;partition;offset\r\n\r\n"+topic+";0;2\r\n"+topic+";1;3\r\n", fromFile...)
	s.Want(`SELECT next, floor FROM rondo_checkpoints ORDER BY partition`, "2 2, 3 3")
}

func signalHandler(kind events.Kind, when func(events.Record) (bool, error)) consumers.Handler {
	handler := consumers.OnRecord(
		func(_ context.Context, r events.Record) (Sign, error) {
			return Sign{As: kind, Text: string(r.Key)}, nil
		},
		func(ctx context.Context, tx *consumers.Tx, _ *events.Message, s Sign) error {
			_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, s.Text, kind.Type)
			return err
		})
	handler.Of = []events.Payload{Sign{As: kind}}
	return handler.When(when)
}

func TestTypesOnOneTopicAreToldApart(t *testing.T) {
	s := BareShop(t)
	topic := s.TheirTopic("mixed", 1)
	c := Tally(nil)
	c.Handlers = []consumers.Handler{
		signalHandler(events.Kind{Type: "opened", Topic: topic}, consumers.HeaderIs("type", "opened")),
		signalHandler(events.Kind{Type: "closed", Topic: topic}, consumers.FieldIs("event", "closed")),
	}
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, c))
	opened := Raw(topic, "a", "not JSON")
	opened.Headers = events.Headers{{Key: "type", Value: []byte("opened")}}
	s.Write(opened, Raw(topic, "b", `{"event": "closed"}`), Raw(topic, "c", `{"event": "renamed"}`), Raw(topic, "d", `{`))
	w := s.RunWorker(c)
	s.Drain("tally")
	s.Want(`SELECT about, text FROM effects ORDER BY about`, "a opened, b closed")
	s.Want(`SELECT key, error_class FROM rondo_dead_letters`, "d undecodable")
	Contains(t, w.Get("/metrics"), `outcome="applied",type="opened"} 1`, `outcome="applied",type="closed"} 1`)
}

func TestWorkerFitsIntoAServiceWithItsOwnMigrationsAndServer(t *testing.T) {
	s := BareShop(t)
	script := Must(consumers.SQL(Tally(nil)))
	s.SQL(script)
	s.SQL(script)
	settings := consumers.DefaultSettings()
	settings.Brokers, settings.URL, settings.TopicPrefix = s.Settings.Brokers, s.URL, s.Settings.TopicPrefix
	var said strings.Builder
	Must(consumers.Migrate(t.Context(), settings, &said, Tally(nil)))
	Contains(t, said.String(), "tables are up to date")

	running := Must(consumers.NewWorker(Tally(nil), settings, slog.New(slog.DiscardHandler)))
	server := httptest.NewServer(http.StripPrefix("/rondo", running.Mount()))
	defer server.Close()
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- running.Run(ctx) }()
	defer func() { stop(); Check(t, <-done) }()
	s.Send(Note{About: "a", Text: "good"})
	w := &Worker{T: t, Addr: server.Listener.Addr().String() + "/rondo"}
	w.AwaitReadiness("ok")
	w.AwaitCount("applied", 1)
	Equal(t, "a port of its own", running.Addr(), "")
}

func TestWaitingListsEachKeyOldestFirst(t *testing.T) {
	s := Shopless(t, nudging())
	s.RunWorker(nudging())
	for i, key := range []string{"first", "<b>second"} {
		s.Send(Note{About: key, Text: "book"})
		s.Await(`SELECT count(*) FROM rondo_timers`, fmt.Sprint(i+1))
	}
	s.Write(events.Record{Topic: NoteTopic, Key: []byte("third"), Value: []byte("junk")})
	s.Drain("tally")
	var got []string
	for line := range strings.Lines(s.Rondo("waiting --consumer tally --json")) {
		var w monitor.WaitingKey
		Check(t, json.Unmarshal([]byte(line), &w))
		got = append(got, w.Key+" "+string(w.For))
	}
	Equal(t, "what waits", strings.Join(got, ", "), "first timer, <b>second timer, third dead letter")
	Omits(t, s.Rondo("waiting --for dead-letter"), "first")
	Contains(t, s.Console().Page("/waiting?for=timer"), "&lt;b&gt;second")
	Contains(t, s.Rondo("handled tally"), "first", s.Topic(NoteTopic)+"/", config.Version())
}

func TestEverydayComforts(t *testing.T) {
	s := Shopless(t, Tally(nil))
	s.Buried(2)
	Contains(t, s.Rondo("consumer list"), s.Settings.Group("tally"), s.Topic(NoteTopic))
	Contains(t, s.Exit(0, "", "__complete", "pause", "--consumer", ""), "tally\n")
	Contains(t, s.Exit(0, "", "__complete", "dlq", "list", "--status", ""), "ABANDONED\n")
	Contains(t, s.Exit(0, "", "__complete", "dlq", "show", ""), "bad deploy")
	Equal(t, "a pause in JSON", s.Rondo("pause tally --json"), `{"messages":["Paused tally. To go on, run: rondo resume --consumer tally"],"ok":true}`+"\n")
	Contains(t, s.Rondo("dlq assign --all --execute --json"), `{"changed":2,`)
	Contains(t, s.RondoFails(2, "resume nobody --json"), `"ok":false`)
	help := s.Rondo("--help")
	Equal(t, "the commands come before the shop's, and those before the settings",
		slices.IsSorted([]int{0, strings.Index(help, "  dlq "), strings.Index(help, "The shop:"), strings.Index(help, "RONDO_KAFKA_BROKERS")}), true)
}
