package engine

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// nudging is tally with a timer for each note.
func nudging() consumers.Consumer {
	c := Tally(nil)
	c.Handlers = []consumers.Handler{
		consumers.On(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
			tx.SetTimer(m, time.Hour, Nudge{About: n.About})
			return nil
		}),
		consumers.On(func(context.Context, *consumers.Tx, *events.Message, Nudge) error { return nil }),
	}
	return c
}

func TestAnyKeyIsFollowedFromUnreadToSettled(t *testing.T) {
	s := Shopless(t, nudging())
	Contains(t, s.RondoFails(1, "explain trip"), "No consumer has a trace")
	s.Send(Note{About: "trip", Text: "book"})
	Contains(t, s.Rondo("explain trip"), "test.note is unread on", "no tally worker is running")

	w := s.RunWorker(nudging())
	s.Await(`SELECT count(*) FROM rondo_timers`, "1")
	w.Stop()
	s.Send(Note{About: "trip", Text: "book"})
	story := s.Rondo("explain trip")
	Contains(t, story, "set the timer test.nudge", "test.nudge is on a timer of tally", "waits for 1 message")
	Omits(t, story, "unread")
	Contains(t, s.Console().Page("/explain?key=trip"), "set the timer test.nudge", "on a timer of tally")
	Contains(t, s.RondoFails(1, "consumer retire tally --skip-unread --execute"), "it has 1 timer")

	s.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.Rondo("status")
	s.SQL(`UPDATE rondo_timers SET due_at = now()`)
	Contains(t, s.RondoFails(1, "status"), "1, 1 overdue", "tally has work waiting and no worker")
	s.RunWorker(nudging())
	s.Await(`SELECT count(*) FROM rondo_timers`, "0")
	Contains(t, s.Rondo("explain trip --json"), `"settled":true`, "Key trip waits for nothing.")

	s.Settings.ByService = map[string]string{"hotel": s.URL}
	story = s.RondoFails(1, "explain trip")
	Contains(t, story, "Could not see", "hotel: its tables do not exist")
	Omits(t, story, "waits for nothing")
}

func TestAnyOrderWaitsForAUsersDeadLetter(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(1, "100")
	s.Send(Place("bad0", "rich"))
	s.Await(StockLevel, "0 0 1")
	fixed := s.Buried(1)
	story := s.Rondo("explain bad0")
	Contains(t, story, "captured", "Order bad0 is CONFIRMED, and waits for", "dead-lettered by tally", "rondo dlq redrive")
	Omits(t, story, "waits for nothing")

	fixed.Store(true)
	s.Rondo("dlq redrive --all --execute --wait")
	s.Drain()
	Contains(t, s.Rondo("explain bad0"), "Order bad0 is CONFIRMED, and waits for nothing.")
}

func TestAnyConsumerHasChecksOfItsOwn(t *testing.T) {
	s := Shopless(t, Tally(nil))
	Contains(t, s.Rondo("reconcile"), "Nothing was checked")
	s.SQL(`CREATE VIEW rondo_findings AS SELECT 'rude' AS kind, about AS subject, seq AS detail FROM effects`)
	Contains(t, s.Rondo("reconcile"), "Checked the findings of tally: there are none.")
	s.SQL(`INSERT INTO effects (about) VALUES ('trip')`)
	Contains(t, s.RondoFails(1, "reconcile --json"), `{"kind":"tally.rude","subject":"trip","detail":"1"}`)
	s.SQL(`ALTER VIEW rondo_findings RENAME kind TO sort`)
	Contains(t, s.RondoFails(1, "reconcile"), "from the view rondo_findings")
}

func TestAnyReplacedServiceIsSeenByItsGroup(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "payment")
	group := s.Settings.TopicPrefix + "-warehouse"
	Contains(t, s.RondoFails(2, "consumer declare inventory --group "+group), "has committed no offset")
	catchUp := func() {
		var ends kadm.Offsets
		Must(s.Admin().ListEndOffsets(t.Context(), s.Topic(events.OrderEvents))).Each(func(end kadm.ListedOffset) {
			ends.AddOffset(end.Topic, end.Partition, end.Offset, -1)
		})
		Check(t, s.Admin().CommitAllOffsets(t.Context(), group, ends))
	}
	catchUp()
	Contains(t, s.Rondo("consumer declare inventory --publishes inventory.events --group "+group), "reads order.events")
	s.Send(Place("A", "rich"))
	s.Drain("order")
	Contains(t, s.RondoFails(1, "status"), "inventory has work waiting and no member in its group", "not built on Rondo")
	Contains(t, s.Rondo("offsets show --consumer inventory --json"), `"checkpoint":null,"lag":1`)
	Contains(t, s.Console().Page("/"), `data-hop="inventory/order.events"`, "lag 1", "Not built on Rondo")
	Contains(t, s.Rondo("explain A"), "has no member")
	Omits(t, s.Rondo("explain A")+s.Rondo("order explain A"), "inventory-worker")

	catchUp()
	Contains(t, s.Rondo("order explain A"), "inventory is not built on Rondo")
	Omits(t, s.Rondo("explain A"), "inventory-worker", "lost", "waits for nothing")
	Contains(t, s.Rondo("reconcile"), "compared with nothing: inventory")
	Contains(t, s.RondoFails(2, "pause inventory"), "not built on Rondo")
	Contains(t, s.RondoFails(1, "consumer declare payment --group "+group), "1 live worker")

	s.Rondo("consumer declare courier --group " + group)
	s.Rondo("consumer undeclare courier")
	s.Rondo("consumer undeclare inventory")
	s.Want(`SELECT to_regnamespace('rondo_courier') IS NULL, count(*) FROM stock`, "t 0")
}

func TestAnyConsumerRetiresOnceNothingIsPending(t *testing.T) {
	s := Shopless(t, Tally(nil))
	w := s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("bad deploy")))))
	s.Send(Notes(1, "bad")...)
	s.Await(LetterCount, "1")
	s.Drain("tally")
	Contains(t, s.RondoFails(1, "consumer retire tally --execute"), "1 live worker", "1 pending dead letter")
	w.Stop()
	s.Rondo("dlq abandon --all --execute --reason retired")
	s.Send(Notes(1, "late")...)
	s.SQL(`CREATE VIEW public.report AS SELECT * FROM effects`)
	Contains(t, s.RondoFails(1, "consumer retire tally --execute"), "1 unread record", "public.report")
	s.SQL(`DROP VIEW public.report`)
	Contains(t, s.Rondo("consumer retire tally --skip-unread"), "effects", "nothing was changed")

	hasGroup := func() bool {
		_, found := Must(s.Admin().ListGroups(t.Context()))[s.Settings.Group("tally")]
		return found
	}
	Equal(t, "the group after a preview", hasGroup(), true)
	s.Rondo("consumer retire tally --skip-unread --execute")
	s.Want(`SELECT to_regnamespace('rondo_tally') IS NULL`, "t")
	Equal(t, "the group afterwards", hasGroup(), false)
}

type gauge struct {
	topic  events.Topic
	Sensor string `json:"sensor"`
	Bytes  []byte `json:"bytes"`
}

func (g gauge) Kind() events.Kind { return events.Kind{Type: "test.gauge", Topic: g.topic} }

func (g gauge) Key() string { return g.Sensor }

func TestAnyRawRecordIsShownCorrectedAndPreviewed(t *testing.T) {
	s := BareShop(t)
	topic := s.TheirTopic("legacy", 1)
	name := string(topic.In(s.Settings.TopicPrefix))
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
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, c))
	s.Write(events.Record{Topic: topic, Key: []byte("boiler"), Value: []byte("bad")})
	preview := "replay --consumer tally --from-beginning --key boiler --topic " + string(topic)
	Contains(t, s.Rondo(preview), "leave out 1 record that the consumer has never handled", "unknown would be applied")
	Contains(t, s.Rondo("explain boiler"), "test.gauge is unread on "+name)

	w := s.RunWorker(c)
	s.Await(LetterCount, "1")
	letter := s.SQL(`SELECT id FROM rondo_dead_letters`)
	Contains(t, s.Rondo("dlq show "+letter), `{"sensor":"boiler","bytes":"YmFk"}`)
	Contains(t, s.Console().Page("/letters/"+letter), "Decoded", "YmFk")
	const likeUTF16 = "\xff\xfe\x00\x01\x02"
	s.Exit(0, likeUTF16, "dlq", "redrive", letter, "--payload", "-", "--wait")
	Equal(t, "the corrected bytes", handled.Load().(string), likeUTF16)
	Contains(t, s.Rondo(preview), "1 would be skipped as already applied")

	s.Drain("tally")
	w.Stop()
	s.Settings.TopicPrefix += "x"
	Omits(t, s.Rondo("deployment move --execute"), "by its position")
	Contains(t, s.Rondo("offsets show"), name)
	s.SQL(`UPDATE rondo_consumer SET cluster = 'the old one'`)
	Contains(t, s.Rondo("deployment move"), "After the move tally is halted", "cannot tell which records")
}
