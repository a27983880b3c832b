package scenarios

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit"
)

// buried leaves tally running with some dead letters, which succeed once fixed.
func (s *shop) buried(count int) (fixed *atomic.Bool) {
	fixed = new(atomic.Bool)
	s.run(tally(failing(fixed, consumers.Permanent(errors.New("bad deploy")))))
	s.send(notes(count, "bad")...)
	s.await(letterCount, fmt.Sprint(count))
	return fixed
}

var selectionID = regexp.MustCompile(`--selection (\w+)`)

func TestRedriveActsOnExactlyThePreviewedSelectionOnce(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(5)
	selection := selectionID.FindStringSubmatch(s.rondo("dlq redrive --consumer tally"))[1]
	s.want(`SELECT sum(redrives) FROM rondo_dead_letters`, "0")
	contains(t, s.rondoFails(1, "dlq redrive --canary 2 --wait --selection "+selection), "2 failed again", "left 3 dead letters alone")

	s.send(note{"late", "bad"})
	s.await(letterCount, "6")
	fixed.Store(true)
	contains(t, s.rondo("dlq redrive --wait --selection "+selection), "3 resolved, 0 failed again, 2 skipped")
	contains(t, s.rondo("dlq redrive --wait --selection "+selection), "0 requested", "5 skipped")
	s.want(`SELECT count(*), bool_or(about = 'late') FROM effects`, "3 f")
}

func TestAskingAgainAfterFailedCanariesTriesNoMore(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(6)
	selection := selectionID.FindStringSubmatch(s.rondo("dlq redrive --all"))[1]
	s.rondoFails(1, "dlq redrive --canary 2 --selection "+selection)
	again := s.rondoFails(1, "dlq redrive --canary 2 --selection "+selection)
	s.want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")
	contains(t, again, "2 canaries had already failed, which left 4 dead letters alone")
	_, page := s.console().ask(400, "POST", "/selections/"+selection, "action=redrive&canary=2")
	contains(t, page, "had already failed")
	s.want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")

	fixed.Store(true)
	contains(t, s.rondo("dlq redrive --all --execute --canary 2 --wait"), "6 resolved")
}

func TestStoppingARedriveDuringItsCanariesStartsNoMore(t *testing.T) {
	t.Parallel()
	const canaries, rest = `redrive_at IS NOT NULL`, `redrive_at IS NULL`
	ids := func(s *shop, which string) string {
		return s.sql(`SELECT string_agg(id::text, ' ') FROM rondo_dead_letters WHERE ` + which)
	}
	for name, c := range map[string]struct {
		stop    func(s *shop, selection string)
		effects string
	}{
		"by its selection": {
			stop:    func(s *shop, selection string) { s.rondo("dlq redrive --stop --selection " + selection) },
			effects: "0",
		},
		"in the console": {
			stop:    func(s *shop, selection string) { s.console().post("/selections/"+selection, "action=stop") },
			effects: "0",
		},
		"by its canaries": {
			stop:    func(s *shop, _ string) { s.rondo("dlq redrive --stop " + ids(s, canaries)) },
			effects: "0",
		},
		"too late for its canaries": {
			stop:    func(s *shop, _ string) { s.rondo("dlq redrive --stop " + ids(s, rest)) },
			effects: "2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.buried(6).Store(true)
			s.rondo("pause tally")
			selection := selectionID.FindStringSubmatch(s.rondo("dlq redrive --all"))[1]
			ended := make(chan string, 1)
			go func() {
				code, output := s.try("", "dlq", "redrive", "--canary", "2", "--wait", "--selection", selection)
				ended <- fmt.Sprint("exit code ", code, ": ", output)
			}()
			s.await(`SELECT count(redrive_at) FROM rondo_dead_letters`, "2")
			c.stop(s, selection)
			s.rondo("resume tally")
			contains(t, <-ended, "exit code 1", "Someone stopped it, which left 4 dead letters alone")
			s.want(effectCount, c.effects)
			s.want(`SELECT sum(redrives) FROM rondo_dead_letters`, "2")

			contains(t, s.rondo("dlq redrive --canary 1 --wait --selection "+selection), "4 resolved")
		})
	}
}

func TestRedriveCanBeThrottledAndStopped(t *testing.T) {
	s := newShop(t)
	s.buried(3).Store(true)
	s.rondo("dlq redrive --all --execute --rate 0.001")
	s.await(effectCount, "1")
	s.want(`SELECT extract(epoch FROM max(redrive_at) - min(redrive_at))::int FROM rondo_dead_letters`, "1000")
	contains(t, s.rondo("dlq redrive --all --execute --stop"), "Stopped the redrive of 2 dead letters")
	s.want(`SELECT count(redrive_at), count(*) FILTER (WHERE status = 'PENDING') FROM rondo_dead_letters`, "0 2")
}

func TestCorrectedPayloadKeepsTheOriginal(t *testing.T) {
	s := newShop(t, onePartition)
	s.run(tally(nil))
	typo := encode(note{"a", "typo"})
	typo.Value = []byte(`{"about": 7}`)
	s.write(typo, events.Record{Topic: noteTopic, Value: []byte("no envelope")})
	s.await(letterCount, "2")
	ids := strings.Split(s.sql(`SELECT id FROM rondo_dead_letters ORDER BY "offset"`), ", ")
	const data = `{"about": "a", "text": "mended"}`
	s.exit(0, data, "dlq", "redrive", ids[0], "--payload", "-", "--wait")
	contains(t, s.exit(2, data, "dlq", "redrive", ids[1], "--payload", "-"), "give a whole CloudEvent")
	whole := `{"specversion": "1.0", "id": "9", "source": "me", "type": "test.note", "data": {"about": "a", "text": "wrapped"}}`
	s.exit(0, whole, "dlq", "redrive", ids[1], "--payload", "-", "--wait")
	equal(t, "original", s.rondo("dlq show --value "+ids[0]), `{"about": 7}`)

	// The sender's own retry of either is now a duplicate.
	s.write(encode(note{"a", "typo"}), events.Record{Topic: noteTopic, Value: []byte(whole), Headers: events.Headers{{Key: "content-type", Value: []byte("application/cloudevents+json")}}})
	s.drain("tally")
	s.want(effects, "mended, wrapped")
}

func TestListFiltersSortsAndGroups(t *testing.T) {
	s := newShop(t)
	s.buried(2)
	s.start("order")
	for i, minor := range []int64{500, 90000, 7000} {
		s.send(events.PaymentCaptured{Charge: events.Charge{ForOrder: forOrder(fmt.Sprint("=ghost", i)), Total: events.Money{Minor: minor, Currency: "GBP"}}})
		s.await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, fmt.Sprint(i+1))
	}
	for flags, want := range map[string]int{
		"": 5, "--consumer order": 3, "--type payment.captured": 3, "--order =ghost1": 1, "--error DEPLOY": 2, "--class contradiction": 3,
		"--older-than 1h": 0, "--newer-than 1h": 5, "--status resolved": 0, "--group": 2, "--owner ada": 0,
	} {
		equal(t, flags, strings.Count(s.rondo("dlq list --json "+flags), "\n"), want)
	}
	contains(t, s.rondo("dlq list --sort money --limit 1 --csv"), "GBP 900.00", "'=ghost1", "Showing the first 1")
	contains(t, s.rondo("dlq list --group"), "GBP 975.00", "for *, but there is no such order")

	letter := s.sql(`SELECT id FROM rondo_dead_letters LIMIT 1`)
	s.rondo("dlq assign --to ada --by bob " + letter)
	s.rondoFails(2, "dlq abandon "+letter)
	s.rondo("dlq abandon --reason duplicate --by ada " + letter)
	contains(t, s.rondo("dlq show "+letter), "ABANDONED", "assigned by bob: ada", "abandoned by ada: duplicate")
	contains(t, s.rondo("dlq redrive "+letter), "1 skipped")

	s.settings.ByService = map[string]string{"order": testkit.Rewrite(s.url, func(u *url.URL) { u.Path = "gone" })}
	contains(t, s.rondoFails(1, "dlq list"), "bad deploy", "incomplete", "order:")
	contains(t, s.rondoFails(1, "dlq redrive --all --execute"), "nothing was changed")
}

func TestTailNeedsOnlyTheBrokers(t *testing.T) {
	s := newShop(t)
	s.buried(3)
	s.drain("tally")
	brokersOnly := given(config.Settings{Kafka: s.settings.Kafka})
	out, done := &worker{}, make(chan int)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		done <- cli.Run(ctx, strings.Fields("dlq tail --follow --limit 2 --json"), cli.Streams{Out: out, Err: out}, brokersOnly)
	}()
	lines := func(want int) {
		until(t, fmt.Sprint(want, " lines"), func() (bool, string) { return strings.Count(out.logged(), "\n") == want, out.logged() })
	}
	lines(2)
	s.send(note{"later", "bad"})
	lines(3)
	interrupt()
	equal(t, "exit code", <-done, 0)
}
