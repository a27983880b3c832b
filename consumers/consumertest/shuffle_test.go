package consumertest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/consumertest"
	"github.com/rondo/rondo/events"
)

// word is a record in plain text.
type word struct{ Of, Text string }

func (word) Kind() events.Kind { return events.Kind{Type: "test.word", Topic: "/words"} }
func (w word) Key() string     { return w.Of }

func wordRecord(of, text string) events.Record {
	return events.Record{Topic: "/words", Key: []byte(of), Value: []byte(text)}
}

// reminder is a timer.
type reminder word

func (reminder) Kind() events.Kind { return events.Kind{Type: "test.reminder"} }
func (r reminder) Key() string     { return r.Of }

// parrot stores each word, with no guard. An hour after a key's last word it repeats that, and pings echo.
func parrot() consumers.Consumer {
	decode := func(_ context.Context, r events.Record) (word, error) {
		return word{string(r.Key), string(r.Value)}, nil
	}
	hear := func(ctx context.Context, tx *consumers.Tx, m *events.Message, w word) error {
		tx.SetTimer(m, time.Hour, reminder(w))
		_, err := tx.Exec(ctx, `INSERT INTO words (text) VALUES ($1)`, w.Text)
		return err
	}
	repeat := func(_ context.Context, tx *consumers.Tx, m *events.Message, r reminder) error {
		tx.EmitRecord(events.Record{Topic: "/repeated", Value: []byte(r.Text)})
		tx.Emit(m, ping{r.Of})
		return nil
	}
	return consumers.Consumer{
		Name: "parrot", Publishes: []events.Topic{"/repeated", "echo.commands"},
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE words (seq serial, text text)`)}},
		Handlers:   []consumers.Handler{consumers.OnRecord(decode, hear), consumers.On(repeat)},
	}
}

func TestSkipAheadFiresOnlyWhatIsDue(t *testing.T) {
	t.Parallel()
	w := consumertest.Start(t, parrot())
	w.DeliverRecords(wordRecord("a", "hello"))
	w.SkipAhead(50 * time.Minute)
	if got := w.Records("/repeated"); len(got) != 0 {
		t.Fatalf("after 50 minutes it said %v", got)
	}
	w.SkipAhead(10 * time.Minute)
	if got := w.Records("/repeated"); len(got) != 1 || string(got[0].Value) != "hello" {
		t.Fatalf("after an hour it said %v", got)
	}
}

// chatter is a saga that holds only if no record comes twice.
func chatter() consumertest.Saga {
	saga := consumertest.Saga{Consumers: []consumers.Consumer{parrot(), echo()}, Seeds: []uint64{7}}
	words := strings.Fields("one two three four five six seven eight nine ten eleven twelve")
	for _, text := range words {
		saga.Records = append(saga.Records, wordRecord("a", text))
	}
	saga.Invariant = func(workers map[string]*consumertest.Worker) error {
		heard := consumertest.Query[string](workers["parrot"], `SELECT text FROM words ORDER BY seq`)
		answers := consumertest.Emitted[pong](workers["echo"])
		if !slices.Equal(heard, words) || len(answers) != 1 {
			return fmt.Errorf("heard %v, and answered %v", heard, answers)
		}
		return nil
	}
	return saga
}

func TestAShuffleKeepsAKeysOrderAndRunsToTheEnd(t *testing.T) {
	t.Parallel()
	saga := chatter()
	saga.TrustIDs = true
	consumertest.Shuffle(t, saga)
}

func TestAFailedShuffleTellsTheSameStoryAgain(t *testing.T) {
	t.Parallel()
	d := doomed{t, make(chan string, 1)}
	first := d.verdict(func() { consumertest.Shuffle(d, chatter()) })
	for _, want := range []string{
		"the invariant is broken: heard [one", "Seeds: []uint64{7}", `parrot: gets a record of /words for "a", again`,
		"its transaction fails", `parrot: the timer test.reminder fires for "a"`, "echo: gets test.ping from /rondo/parrot",
	} {
		if !strings.Contains(first, want) {
			t.Errorf("want %q in:\n%s", want, first)
		}
	}
	if second := d.verdict(func() { consumertest.Shuffle(d, chatter()) }); second != first {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
}

func TestAlwaysIsCheckedOnTheWay(t *testing.T) {
	t.Parallel()
	saga := chatter()
	saga.Always = func(workers map[string]*consumertest.Worker) error {
		return fmt.Errorf("heard %v", consumertest.Query[string](workers["parrot"], `SELECT text FROM words`))
	}
	d := doomed{t, make(chan string, 1)}
	if said := d.verdict(func() { consumertest.Shuffle(d, saga) }); !strings.Contains(said, "heard [one]\n") {
		t.Errorf("said %q", said)
	}
}
