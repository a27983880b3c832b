package ops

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
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/internal/store/control"
)

func adminTools(s *Shop) *general.Tools {
	tools := general.Open(admin.Config{Settings: s.Settings, Actor: "ada"})
	s.Cleanup(tools.Close)
	return tools
}

func awaitReplayList(s *Shop, says string) {
	s.Helper()
	Until(s.T, "the replays to say "+says, func() (bool, string) {
		list := s.Rondo("replay list")
		return strings.Contains(list, says), list
	})
}

func TestReplayThatIsNotMovingSaysWhyAndShowsItsRange(t *testing.T) {
	s := NewShop(t, OnePartition, StallsSoon)
	s.CaughtUp(200)
	s.Rondo("replay --consumer tally --from-offset 2 --rate 1 --execute")
	Contains(t, s.Rondo("replay list"), "no tally worker is running", "partition 0 offsets 2 to 199")

	s.Rondo("pause tally --by ada --reason upgrade")
	s.RunWorker(Tally(nil))
	Contains(t, s.Rondo("replay list"), "paused by ada (upgrade)")
	Contains(t, s.AwaitProblem(admin.ConsumerPaused, "tally").Cause, "1 replay")

	s.Settings.StallAfter = time.Minute // the throttle is as slow as the short limit
	s.Rondo("resume tally")
	s.Rondo("replay --consumer tally --from-beginning --execute")
	awaitReplayList(s, "queued behind replay 1")
	s.Rondo("replay cancel 1 --consumer tally")
	awaitReplayList(s, "DONE")
	list := s.Rondo("replay list")
	Contains(t, list, "offsets 2 to 199", "offsets 0 to 199")
	Omits(t, list, "queued")
}

func TestSampledPreviewSaysAtLeastAndCountsWhatWasSkipped(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(5)
	s.Send(Notes(20, "skipped")...)
	s.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.CaughtUp(11_000) // so that the skipped ones are far from either end of a sample
	replays := adminTools(s).Replays
	plan := Must(replays.Plan(t.Context(), replay.ReplayRequest{Scope: admin.Scope{Consumer: "tally"}}))

	glance := Must(replays.Sample(t.Context(), plan))
	Equal(t, "applied for the first time", glance.Applied, 20)
	Equal(t, "never read", glance.NeverRead, 20)
	Equal(t, "counted", glance.Applied+glance.Skipped, plan.Total-glance.Uncounted)
	Contains(t, strings.Join(glance.Warnings(), "\n"), "at least", "20 offsets that the consumer skipped")
	Equal(t, "a full count is only a lower bound", Must(replays.Preview(t.Context(), plan)).AtLeast(), false)
}

func TestReplayCountsAsAppliedOnlyWhatIs(t *testing.T) {
	s := NewShop(t, OnePartition)
	first := s.Start("inventory")["inventory"]
	s.Send(Delivery(5))
	s.Drain("inventory")
	first.Stop()
	fresh := Delivery(1)
	fresh.Reference = "second"
	invalid, broken, junk := UnderNewID(fresh), UnderNewID(fresh), Encode(fresh)
	invalid.Value = []byte(`{"reference": "third", "sku": "B-201", "quantity": -1}`)
	broken.Value = []byte(`{"refer`)
	junk.Headers = nil
	s.Write(Encode(fresh), UnderNewID(Delivery(5)), invalid, broken, junk)
	s.Rondo("offsets reset --consumer inventory --to-latest --skip-unread --execute")
	counts := func(flags string) control.Counts {
		var replay replay.Replay
		output := s.Rondo("replay --consumer inventory --topic inventory.commands --from-beginning --json " + flags)
		Check(t, json.Unmarshal([]byte(output), &replay))
		return replay.Counts
	}
	Equal(t, "the preview", counts(""), control.Counts{Skipped: 1, Applied: 2, Dead: 3})
	s.Start("inventory")
	Equal(t, "the run", counts("--execute --wait"), control.Counts{Skipped: 1, Applied: 1, NoEffect: 1, Dead: 3})
	s.Want(StockLevel, "6 0 0")
}

func TestReplayOfAMistypedKeyIsRefused(t *testing.T) {
	s := NewShop(t)
	s.CaughtUp(2)
	for _, flags := range []string{"", " --execute"} {
		Contains(t, s.RondoFails(2, "replay --consumer tally --from-beginning --key OLD1"+flags), "has the key OLD1")
	}
	s.Want(`SELECT count(*) FROM rondo_replays`, "0")
	Contains(t, s.Rondo("replay --consumer tally --from-beginning --key old1"), "1 would be skipped")
}

func TestTwoConstraintsAreTwoCausesWithARealExampleEach(t *testing.T) {
	s := NewShop(t)
	s.SQL(`ALTER TABLE effects ADD CONSTRAINT no_x1 CHECK (text <> 'x'), ADD CONSTRAINT no_x2 CHECK (text <> 'y')`)
	s.RunWorker(Tally(func(_ context.Context, n Note) error {
		return consumers.Permanent(fmt.Errorf("no account %q", n.About))
	}))
	s.Send(append(append(Notes(2, "x"), Notes(3, "y")...), Notes(4, "z")...)...)
	s.Await(LetterCount, "9")
	var causes []string
	for line := range strings.Lines(s.Rondo("dlq list --group --json")) {
		var cause dlq.Cause
		Check(t, json.Unmarshal([]byte(line), &cause))
		causes = append(causes, fmt.Sprint(cause.Letters, " ", cause.Error, " as in ", cause.Example))
	}
	Equal(t, "causes", len(causes), 3)
	Equal(t, "the largest", causes[0], `4 no account * as in no account "z0"`)
	Contains(t, causes[1], "3 ", `constraint "no_x2"`)
	Contains(t, causes[2], "2 ", `constraint "no_x1"`)
}

func TestDeedsTellWhoDidWhatAndTheLastHourWhatHappened(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("no")))))
	s.Send(append(Notes(3, "bad"), Notes(2, "good")...)...)
	s.Await(LetterCount, "3")
	s.Await(EffectCount, "2")
	s.Rondo("dlq abandon --key bad0 --execute --reason junk --by ada")
	s.Rondo("dlq assign --all --execute --to cy --by bob")
	s.Rondo("pause tally --reason upgrade --by ada")
	s.Rondo("replay --consumer tally --from-beginning --execute --by bob")
	s.Rondo("replay cancel 1 --consumer tally --by cy")
	s.Rondo("resume tally --by bob")

	tools := adminTools(s)
	told := func(f admin.AuditFilter, limit int) (lines string, last time.Time) {
		for _, d := range Must(tools.Audit.List(t.Context(), f, limit)) {
			lines += fmt.Sprintf("%s %s (%s) %d %s; ", d.Actor, d.Action, d.Note, d.Letters, d.Key)
			last = d.At
		}
		return lines, last
	}
	page, last := told(admin.AuditFilter{}, 3)
	Equal(t, "the newest", page, "bob resumed () 0 ; cy stopped a replay () 0 ; bob asked for a replay (offsets: 5) 0 ; ")
	page, _ = told(admin.AuditFilter{Before: last}, 9)
	Equal(t, "the rest", page, "ada paused (upgrade) 0 ; bob assigned (cy) 2 ; ada abandoned (junk) 1 bad0; ")
	page, _ = told(admin.AuditFilter{Actor: "cy"}, 9)
	Equal(t, "one person's", page, "cy stopped a replay () 0 ; ")

	Until(t, "the last hour to count every message", func() (bool, string) {
		var sum control.Activity
		for _, minute := range Must(tools.Monitor.LastHour(t.Context())) {
			sum.Handled += minute.Handled
			sum.Dead += minute.Dead
		}
		return sum == control.Activity{Handled: 2, Dead: 3}, fmt.Sprint(sum)
	})
}
