package ops

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit"
)

func TestRedriveActsOnExactlyThePreviewedSelectionOnce(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(5)
	selection := SelectionID.FindStringSubmatch(s.Rondo("dlq redrive --consumer tally"))[1]
	s.Want(`SELECT sum(redrives) FROM rondo_dead_letters`, "0")
	Contains(t, s.RondoFails(1, "dlq redrive --canary 2 --wait --selection "+selection), "2 failed again", "left 3 dead letters alone")

	s.Send(Note{About: "late", Text: "bad"})
	s.Await(LetterCount, "6")
	fixed.Store(true)
	Contains(t, s.Rondo("dlq redrive --wait --selection "+selection), "3 resolved, 0 failed again, 2 skipped")
	Contains(t, s.Rondo("dlq redrive --wait --selection "+selection), "0 requested", "5 skipped")
	s.Want(`SELECT count(*), bool_or(about = 'late') FROM effects`, "3 f")
}

func TestAskingAgainAfterFailedCanariesTriesNoMore(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(6)
	selection := SelectionID.FindStringSubmatch(s.Rondo("dlq redrive --all"))[1]
	s.RondoFails(1, "dlq redrive --canary 2 --selection "+selection)
	again := s.RondoFails(1, "dlq redrive --canary 2 --selection "+selection)
	s.Want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")
	Contains(t, again, "2 canaries had already failed, which left 4 dead letters alone")
	_, page := s.Console().Ask(400, "POST", "/selections/"+selection, "action=redrive&canary=2")
	Contains(t, page, "had already failed")
	s.Want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")

	fixed.Store(true)
	Contains(t, s.Rondo("dlq redrive --all --execute --canary 2 --wait"), "6 resolved")
}

func TestStoppingARedriveDuringItsCanariesStartsNoMore(t *testing.T) {
	t.Parallel()
	const canaries, rest = `redrive_at IS NOT NULL`, `redrive_at IS NULL`
	ids := func(s *Shop, which string) string {
		return s.SQL(`SELECT string_agg(id::text, ' ') FROM rondo_dead_letters WHERE ` + which)
	}
	for name, c := range map[string]struct {
		stop    func(s *Shop, selection string)
		effects string
	}{
		"by its selection": {
			stop:    func(s *Shop, selection string) { s.Rondo("dlq redrive --stop --selection " + selection) },
			effects: "0",
		},
		"in the console": {
			stop:    func(s *Shop, selection string) { s.Console().Post("/selections/"+selection, "action=stop") },
			effects: "0",
		},
		"by its canaries": {
			stop:    func(s *Shop, _ string) { s.Rondo("dlq redrive --stop " + ids(s, canaries)) },
			effects: "0",
		},
		"too late for its canaries": {
			stop:    func(s *Shop, _ string) { s.Rondo("dlq redrive --stop " + ids(s, rest)) },
			effects: "2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t)
			s.Buried(6).Store(true)
			s.Rondo("pause tally")
			selection := SelectionID.FindStringSubmatch(s.Rondo("dlq redrive --all"))[1]
			ended := make(chan string, 1)
			go func() {
				code, output := s.Try("", "dlq", "redrive", "--canary", "2", "--wait", "--selection", selection)
				ended <- fmt.Sprint("exit code ", code, ": ", output)
			}()
			s.Await(`SELECT count(redrive_at) FROM rondo_dead_letters`, "2")
			c.stop(s, selection)
			s.Rondo("resume tally")
			Contains(t, <-ended, "exit code 1", "Someone stopped it, which left 4 dead letters alone")
			s.Want(EffectCount, c.effects)
			s.Want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")

			Contains(t, s.Rondo("dlq redrive --canary 1 --wait --selection "+selection), "4 resolved")
		})
	}
}

func TestRedriveCanBeThrottledAndStopped(t *testing.T) {
	s := NewShop(t)
	s.Buried(3).Store(true)
	s.Rondo("dlq redrive --all --execute --rate 0.001")
	s.Await(EffectCount, "1")
	s.Want(`SELECT extract(epoch FROM max(redrive_at) - min(redrive_at))::int FROM rondo_dead_letters`, "1000")
	Contains(t, s.Rondo("dlq redrive --all --execute --stop"), "Stopped the redrive of 2 dead letters")
	s.Want(`SELECT count(redrive_at), count(*) FILTER (WHERE status = 'PENDING') FROM rondo_dead_letters`, "0 2")
}

func TestCorrectedPayloadKeepsTheOriginal(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.RunWorker(Tally(nil))
	typo := Encode(Note{About: "a", Text: "typo"})
	typo.Value = []byte(`{"about": 7}`)
	s.Write(typo, events.Record{Topic: NoteTopic, Value: []byte("no envelope")})
	s.Await(LetterCount, "2")
	ids := strings.Split(s.SQL(`SELECT id FROM rondo_dead_letters ORDER BY "offset"`), ", ")
	const data = `{"about": "a", "text": "mended"}`
	s.Exit(0, data, "dlq", "redrive", ids[0], "--payload", "-", "--wait")
	Contains(t, s.Exit(2, data, "dlq", "redrive", ids[1], "--payload", "-"), "give a whole CloudEvent")
	whole := `{"specversion": "1.0", "id": "9", "source": "me", "type": "test.note", "data": {"about": "a", "text": "wrapped"}}`
	s.Exit(0, whole, "dlq", "redrive", ids[1], "--payload", "-", "--wait")
	Equal(t, "original", s.Rondo("dlq show --value "+ids[0]), `{"about": 7}`)

	// The sender's own retry of either is now a duplicate.
	s.Write(Encode(Note{About: "a", Text: "typo"}), events.Record{Topic: NoteTopic, Value: []byte(whole), Headers: events.Headers{{Key: "content-type", Value: []byte("application/cloudevents+json")}}})
	s.Drain("tally")
	s.Want(Effects, "mended, wrapped")
}

func TestListFiltersSortsAndGroups(t *testing.T) {
	s := NewShop(t)
	s.Buried(2)
	s.Start("order")
	for i, minor := range []int64{500, 90000, 7000} {
		s.Send(events.PaymentCaptured{Charge: events.Charge{ForOrder: ForOrder(fmt.Sprint("=ghost", i)), Total: events.Money{Minor: minor, Currency: "GBP"}}})
		s.Await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, fmt.Sprint(i+1))
	}
	for flags, want := range map[string]int{
		"": 5, "--consumer order": 3, "--type payment.captured": 3, "--order =ghost1": 1, "--error DEPLOY": 2, "--class contradiction": 3,
		"--older-than 1h": 0, "--newer-than 1h": 5, "--status resolved": 0, "--group": 2, "--owner ada": 0,
	} {
		Equal(t, flags, strings.Count(s.Rondo("dlq list --json "+flags), "\n"), want)
	}
	Contains(t, s.Rondo("dlq list --sort money --limit 1 --csv"), "GBP 900.00", "'=ghost1", "Showing the first 1")
	Contains(t, s.Rondo("dlq list --group"), "GBP 975.00", "for *, but there is no such order")

	letter := s.SQL(`SELECT id FROM rondo_dead_letters LIMIT 1`)
	s.Rondo("dlq assign --to ada --by bob " + letter)
	s.RondoFails(2, "dlq abandon "+letter)
	s.Rondo("dlq abandon --reason duplicate --by ada " + letter)
	Contains(t, s.Rondo("dlq show "+letter), "ABANDONED", "assigned by bob: ada", "abandoned by ada: duplicate")
	Contains(t, s.Rondo("dlq redrive "+letter), "1 skipped")

	s.Settings.ByService = map[string]string{"order": testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = "gone" })}
	Contains(t, s.RondoFails(1, "dlq list"), "bad deploy", "incomplete", "order:")
	Contains(t, s.RondoFails(1, "dlq redrive --all --execute"), "nothing was changed")
}

func TestTailNeedsOnlyTheBrokers(t *testing.T) {
	s := NewShop(t)
	s.Buried(3)
	s.Drain("tally")
	brokersOnly := Given(config.Settings{Kafka: s.Settings.Kafka})
	out, done := &Worker{}, make(chan int)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		done <- cli.Run(ctx, strings.Fields("dlq tail --follow --limit 2 --json"), cli.Streams{Out: out, Err: out}, brokersOnly)
	}()
	lines := func(want int) {
		Until(t, fmt.Sprint(want, " lines"), func() (bool, string) { return strings.Count(out.Logged(), "\n") == want, out.Logged() })
	}
	lines(2)
	s.Send(Note{About: "later", Text: "bad"})
	lines(3)
	interrupt()
	Equal(t, "exit code", <-done, 0)
}
