package scenarios

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/internal/store/control"
)

func (s *shop) adminTools() *general.Tools {
	tools := general.Open(admin.Config{Settings: s.settings, Actor: "ada"})
	s.Cleanup(tools.Close)
	return tools
}

func (s *shop) awaitReplayList(says string) {
	s.Helper()
	until(s.T, "the replays to say "+says, func() (bool, string) {
		list := s.rondo("replay list")
		return strings.Contains(list, says), list
	})
}

func TestReplayThatIsNotMovingSaysWhyAndShowsItsRange(t *testing.T) {
	s := newShop(t, onePartition, stallsSoon)
	s.caughtUp(200)
	s.rondo("replay --consumer tally --from-offset 2 --rate 1 --execute")
	contains(t, s.rondo("replay list"), "no tally worker is running", "partition 0 offsets 2 to 199")

	s.rondo("pause tally --by ada --reason upgrade")
	s.run(tally(nil))
	contains(t, s.rondo("replay list"), "paused by ada (upgrade)")
	contains(t, s.awaitProblem(admin.ConsumerPaused, "tally").Cause, "1 replay")

	s.settings.StallAfter = time.Minute // the throttle is as slow as the short limit
	s.rondo("resume tally")
	s.rondo("replay --consumer tally --from-beginning --execute")
	s.awaitReplayList("queued behind replay 1")
	s.rondo("replay cancel 1 --consumer tally")
	s.awaitReplayList("DONE")
	list := s.rondo("replay list")
	contains(t, list, "offsets 2 to 199", "offsets 0 to 199")
	omits(t, list, "queued")
}

func TestSampledPreviewSaysAtLeastAndCountsWhatWasSkipped(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(5)
	s.send(notes(20, "skipped")...)
	s.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.caughtUp(11_000) // so that the skipped ones are far from either end of a sample
	replays := s.adminTools().Replays
	plan := must(replays.Plan(t.Context(), replay.ReplayRequest{Scope: admin.Scope{Consumer: "tally"}}))

	glance := must(replays.Sample(t.Context(), plan))
	equal(t, "applied for the first time", glance.Applied, 20)
	equal(t, "never read", glance.NeverRead, 20)
	equal(t, "counted", glance.Applied+glance.Skipped, plan.Total-glance.Uncounted)
	contains(t, strings.Join(glance.Warnings(), "\n"), "at least", "20 offsets that the consumer skipped")
	equal(t, "a full count is only a lower bound", must(replays.Preview(t.Context(), plan)).AtLeast(), false)
}

func TestReplayCountsAsAppliedOnlyWhatIs(t *testing.T) {
	s := newShop(t, onePartition)
	first := s.start("inventory")["inventory"]
	s.send(delivery(5))
	s.drain("inventory")
	first.stop()
	fresh := delivery(1)
	fresh.Reference = "second"
	invalid, broken, junk := underNewID(fresh), underNewID(fresh), encode(fresh)
	invalid.Value = []byte(`{"reference": "third", "sku": "B-201", "quantity": -1}`)
	broken.Value = []byte(`{"refer`)
	junk.Headers = nil
	s.write(encode(fresh), underNewID(delivery(5)), invalid, broken, junk)
	s.rondo("offsets reset --consumer inventory --to-latest --skip-unread --execute")
	counts := func(flags string) control.Counts {
		var replay replay.Replay
		output := s.rondo("replay --consumer inventory --topic inventory.commands --from-beginning --json " + flags)
		check(t, json.Unmarshal([]byte(output), &replay))
		return replay.Counts
	}
	equal(t, "the preview", counts(""), control.Counts{Skipped: 1, Applied: 2, Dead: 3})
	s.start("inventory")
	equal(t, "the run", counts("--execute --wait"), control.Counts{Skipped: 1, Applied: 1, NoEffect: 1, Dead: 3})
	s.want(stockLevel, "6 0 0")
}

func TestReplayOfAMistypedKeyIsRefused(t *testing.T) {
	s := newShop(t)
	s.caughtUp(2)
	for _, flags := range []string{"", " --execute"} {
		contains(t, s.rondoFails(2, "replay --consumer tally --from-beginning --key OLD1"+flags), "has the key OLD1")
	}
	s.want(`SELECT count(*) FROM rondo_replays`, "0")
	contains(t, s.rondo("replay --consumer tally --from-beginning --key old1"), "1 would be skipped")
}

func TestTwoConstraintsAreTwoCausesWithARealExampleEach(t *testing.T) {
	s := newShop(t)
	s.sql(`ALTER TABLE effects ADD CONSTRAINT no_x1 CHECK (text <> 'x'), ADD CONSTRAINT no_x2 CHECK (text <> 'y')`)
	s.run(tally(func(_ context.Context, n note) error {
		return consumers.Permanent(fmt.Errorf("no account %q", n.About))
	}))
	s.send(append(append(notes(2, "x"), notes(3, "y")...), notes(4, "z")...)...)
	s.await(letterCount, "9")
	var causes []string
	for line := range strings.Lines(s.rondo("dlq list --group --json")) {
		var cause dlq.Cause
		check(t, json.Unmarshal([]byte(line), &cause))
		causes = append(causes, fmt.Sprint(cause.Letters, " ", cause.Error, " as in ", cause.Example))
	}
	equal(t, "causes", len(causes), 3)
	equal(t, "the largest", causes[0], `4 no account * as in no account "z0"`)
	contains(t, causes[1], "3 ", `constraint "no_x2"`)
	contains(t, causes[2], "2 ", `constraint "no_x1"`)
}

func TestDeedsTellWhoDidWhatAndTheLastHourWhatHappened(t *testing.T) {
	s := newShop(t)
	s.run(tally(failing(nil, consumers.Permanent(errors.New("no")))))
	s.send(append(notes(3, "bad"), notes(2, "good")...)...)
	s.await(letterCount, "3")
	s.await(effectCount, "2")
	s.rondo("dlq abandon --key bad0 --execute --reason junk --by ada")
	s.rondo("dlq assign --all --execute --to cy --by bob")
	s.rondo("pause tally --reason upgrade --by ada")
	s.rondo("replay --consumer tally --from-beginning --execute --by bob")
	s.rondo("replay cancel 1 --consumer tally --by cy")
	s.rondo("resume tally --by bob")

	tools := s.adminTools()
	told := func(f admin.AuditFilter, limit int) (lines string, last time.Time) {
		for _, d := range must(tools.Audit.List(t.Context(), f, limit)) {
			lines += fmt.Sprintf("%s %s (%s) %d %s; ", d.Actor, d.Action, d.Note, d.Letters, d.Key)
			last = d.At
		}
		return lines, last
	}
	page, last := told(admin.AuditFilter{}, 3)
	equal(t, "the newest", page, "bob resumed () 0 ; cy stopped a replay () 0 ; bob asked for a replay (offsets: 5) 0 ; ")
	page, _ = told(admin.AuditFilter{Before: last}, 9)
	equal(t, "the rest", page, "ada paused (upgrade) 0 ; bob assigned (cy) 2 ; ada abandoned (junk) 1 bad0; ")
	page, _ = told(admin.AuditFilter{Actor: "cy"}, 9)
	equal(t, "one person's", page, "cy stopped a replay () 0 ; ")

	until(t, "the last hour to count every message", func() (bool, string) {
		var sum control.Activity
		for _, minute := range must(tools.Monitor.LastHour(t.Context())) {
			sum.Handled += minute.Handled
			sum.Dead += minute.Dead
		}
		return sum == control.Activity{Handled: 2, Dead: 3}, fmt.Sprint(sum)
	})
}
