package scenarios

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func omits(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Fatalf("do not want %q in:\n%.4000s", part, got)
		}
	}
}

// shopless returns a deployment that has only these consumers.
func shopless(t *testing.T, all ...consumers.Consumer) *shop {
	s := bareShop(t)
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, all...))
	return s
}

type nudge struct {
	About string `json:"about"`
}

func (nudge) Kind() events.Kind { return events.Kind{Type: "test.nudge"} }
func (n nudge) Key() string     { return n.About }

// nudging is tally with a timer for each note.
func nudging() consumers.Consumer {
	c := tally(nil)
	c.Handlers = []consumers.Handler{
		consumers.On(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
			tx.SetTimer(m, time.Hour, nudge{About: n.About})
			return nil
		}),
		consumers.On(func(context.Context, *consumers.Tx, *events.Message, nudge) error { return nil }),
	}
	return c
}

func TestAnyKeyIsFollowedFromUnreadToSettled(t *testing.T) {
	s := shopless(t, nudging())
	contains(t, s.rondoFails(1, "explain trip"), "No consumer has a trace")
	s.send(note{"trip", "book"})
	contains(t, s.rondo("explain trip"), "test.note is unread on", "no tally worker is running")

	w := s.run(nudging())
	s.await(`SELECT count(*) FROM rondo_timers`, "1")
	w.stop()
	s.send(note{"trip", "book"})
	story := s.rondo("explain trip")
	contains(t, story, "set the timer test.nudge", "test.nudge is on a timer of tally", "waits for 1 message")
	omits(t, story, "unread")
	contains(t, s.console().page("/explain?key=trip"), "set the timer test.nudge", "on a timer of tally")
	contains(t, s.rondoFails(1, "consumer retire tally --skip-unread --execute"), "it has 1 timer")

	s.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.rondo("status")
	s.sql(`UPDATE rondo_timers SET due_at = now()`)
	contains(t, s.rondoFails(1, "status"), "1, 1 overdue", "tally has work waiting and no worker")
	s.run(nudging())
	s.await(`SELECT count(*) FROM rondo_timers`, "0")
	contains(t, s.rondo("explain trip --json"), `"settled":true`, "Key trip waits for nothing.")

	s.settings.ByService = map[string]string{"hotel": s.url}
	story = s.rondoFails(1, "explain trip")
	contains(t, story, "Could not see", "hotel: its tables do not exist")
	omits(t, story, "waits for nothing")
}

func TestAnyOrderWaitsForAUsersDeadLetter(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(1, "100")
	s.send(place("bad0", "rich"))
	s.await(stockLevel, "0 0 1")
	fixed := s.buried(1)
	story := s.rondo("explain bad0")
	contains(t, story, "captured", "Order bad0 is CONFIRMED, and waits for", "dead-lettered by tally", "rondo dlq redrive")
	omits(t, story, "waits for nothing")

	fixed.Store(true)
	s.rondo("dlq redrive --all --execute --wait")
	s.drain()
	contains(t, s.rondo("explain bad0"), "Order bad0 is CONFIRMED, and waits for nothing.")
}

func TestAnyConsumerHasChecksOfItsOwn(t *testing.T) {
	s := shopless(t, tally(nil))
	contains(t, s.rondo("reconcile"), "Nothing was checked")
	s.sql(`CREATE VIEW rondo_findings AS SELECT 'rude' AS kind, about AS subject, seq AS detail FROM effects`)
	contains(t, s.rondo("reconcile"), "Checked the findings of tally: there are none.")
	s.sql(`INSERT INTO effects (about) VALUES ('trip')`)
	contains(t, s.rondoFails(1, "reconcile --json"), `{"kind":"tally.rude","subject":"trip","detail":"1"}`)
	s.sql(`ALTER VIEW rondo_findings RENAME kind TO sort`)
	contains(t, s.rondoFails(1, "reconcile"), "from the view rondo_findings")
}

func TestAnyReplacedServiceIsSeenByItsGroup(t *testing.T) {
	s := newShop(t)
	s.start("order", "payment")
	group := s.settings.TopicPrefix + "-warehouse"
	contains(t, s.rondoFails(2, "consumer declare inventory --group "+group), "has committed no offset")
	catchUp := func() {
		var ends kadm.Offsets
		must(s.admin().ListEndOffsets(t.Context(), s.topic(events.OrderEvents))).Each(func(end kadm.ListedOffset) {
			ends.AddOffset(end.Topic, end.Partition, end.Offset, -1)
		})
		check(t, s.admin().CommitAllOffsets(t.Context(), group, ends))
	}
	catchUp()
	contains(t, s.rondo("consumer declare inventory --publishes inventory.events --group "+group), "reads order.events")
	s.send(place("A", "rich"))
	s.drain("order")
	contains(t, s.rondoFails(1, "status"), "inventory has work waiting and no member in its group", "not built on Rondo")
	contains(t, s.rondo("offsets show --consumer inventory --json"), `"checkpoint":null,"lag":1`)
	contains(t, s.console().page("/"), `data-hop="inventory/order.events"`, "lag 1", "Not built on Rondo")
	contains(t, s.rondo("explain A"), "has no member")
	omits(t, s.rondo("explain A")+s.rondo("order explain A"), "inventory-worker")

	catchUp()
	contains(t, s.rondo("order explain A"), "inventory is not built on Rondo")
	omits(t, s.rondo("explain A"), "inventory-worker", "lost", "waits for nothing")
	contains(t, s.rondo("reconcile"), "compared with nothing: inventory")
	contains(t, s.rondoFails(2, "pause inventory"), "not built on Rondo")
	contains(t, s.rondoFails(1, "consumer declare payment --group "+group), "1 live worker")

	s.rondo("consumer declare courier --group " + group)
	s.rondo("consumer undeclare courier")
	s.rondo("consumer undeclare inventory")
	s.want(`SELECT to_regnamespace('rondo_courier') IS NULL, count(*) FROM stock`, "t 0")
}

func TestAnyConsumerRetiresOnceNothingIsPending(t *testing.T) {
	s := shopless(t, tally(nil))
	w := s.run(tally(failing(nil, consumers.Permanent(errors.New("bad deploy")))))
	s.send(notes(1, "bad")...)
	s.await(letterCount, "1")
	s.drain("tally")
	contains(t, s.rondoFails(1, "consumer retire tally --execute"), "1 live worker", "1 pending dead letter")
	w.stop()
	s.rondo("dlq abandon --all --execute --reason retired")
	s.send(notes(1, "late")...)
	s.sql(`CREATE VIEW public.report AS SELECT * FROM effects`)
	contains(t, s.rondoFails(1, "consumer retire tally --execute"), "1 unread record", "public.report")
	s.sql(`DROP VIEW public.report`)
	contains(t, s.rondo("consumer retire tally --skip-unread"), "effects", "nothing was changed")

	hasGroup := func() bool {
		_, found := must(s.admin().ListGroups(t.Context()))[s.settings.Group("tally")]
		return found
	}
	equal(t, "the group after a preview", hasGroup(), true)
	s.rondo("consumer retire tally --skip-unread --execute")
	s.want(`SELECT to_regnamespace('rondo_tally') IS NULL`, "t")
	equal(t, "the group afterwards", hasGroup(), false)
}

type gauge struct {
	topic  events.Topic
	Sensor string `json:"sensor"`
	Bytes  []byte `json:"bytes"`
}

func (g gauge) Kind() events.Kind { return events.Kind{Type: "test.gauge", Topic: g.topic} }
func (g gauge) Key() string       { return g.Sensor }

func TestAnyRawRecordIsShownCorrectedAndPreviewed(t *testing.T) {
	s := bareShop(t)
	name := "legacy-" + s.settings.TopicPrefix
	topic := events.Topic("/" + name)
	must(s.admin().CreateTopic(t.Context(), 1, 1, nil, name))
	var handled atomic.Value
	handler := consumers.OnRecord(
		func(_ context.Context, r events.Record) (gauge, error) {
			return gauge{topic: topic, Sensor: string(r.Key), Bytes: r.Value}, nil
		},
		func(_ context.Context, _ *consumers.Tx, _ *events.Message, g gauge) error {
			if string(g.Bytes) == "bad" {
				return consumers.Permanent(errors.New("out of range"))
			}
			handled.Store(string(g.Bytes))
			return nil
		})
	handler.Of = []events.Payload{gauge{topic: topic}}
	c := consumers.Consumer{Name: "tally", Handlers: []consumers.Handler{handler}}
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
	s.write(events.Record{Topic: topic, Key: []byte("boiler"), Value: []byte("bad")})
	preview := "replay --consumer tally --from-beginning --key boiler --topic " + string(topic)
	contains(t, s.rondo(preview), "leave out 1 record that the consumer has never handled", "unknown would be applied")
	contains(t, s.rondo("explain boiler"), "test.gauge is unread on "+name)

	w := s.run(c)
	s.await(letterCount, "1")
	letter := s.sql(`SELECT id FROM rondo_dead_letters`)
	contains(t, s.rondo("dlq show "+letter), `{"sensor":"boiler","bytes":"YmFk"}`)
	contains(t, s.console().page("/letters/"+letter), "Decoded", "YmFk")
	const likeUTF16 = "\xff\xfe\x00\x01\x02"
	s.exit(0, likeUTF16, "dlq", "redrive", letter, "--payload", "-", "--wait")
	equal(t, "the corrected bytes", handled.Load().(string), likeUTF16)
	contains(t, s.rondo(preview), "1 would be skipped as already applied")

	s.drain("tally")
	w.stop()
	s.settings.TopicPrefix += "x"
	omits(t, s.rondo("deployment move --execute"), "by its position")
	contains(t, s.rondo("offsets show"), name)
	s.sql(`UPDATE rondo_consumer SET cluster = 'the old one'`)
	contains(t, s.rondo("deployment move"), "After the move tally is halted", "cannot tell which records")
}
