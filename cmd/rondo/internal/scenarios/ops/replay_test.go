package ops

import (
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestReplayAndRewindLeaveTheBooksAlone(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	s.Supply(60, "3000")
	s.PlaceMany(0, 100, 5)
	s.Drain()
	before := s.Books()
	for name, w := range workers {
		Contains(t, s.Rondo("replay --from-beginning --execute --wait --consumer "+name), " 0 applied for the first time")
		Contains(t, s.RondoFails(2, "replay --from-beginning --rebuild --execute --consumer "+name), "not rebuildable")
		w.Stop()
	}
	s.MoveGroup("order", false, events.OrderCommands, events.InventoryEvents, events.PaymentEvents)
	s.MoveGroup("inventory", false, events.InventoryCommands, events.OrderEvents)
	s.MoveGroup("payment", false, events.PaymentCommands, events.InventoryEvents)
	for name, w := range s.Start() {
		w.AwaitCount("duplicate", Must(strconv.Atoi(s.SQL(`SELECT count(*) FROM rondo_`+name+`.rondo_inbox`))))
	}
	Equal(t, "books", s.Books(), before)
}

func TestReplayChoosesItsRecords(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(2)
	s.Send(Notes(4, "skipped")...)
	s.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.RunWorker(Tally(nil))
	between := s.Read(NoteTopic)[2].Time.UTC().Format(time.RFC3339Nano)
	for flags, want := range map[string]string{
		"--from-beginning":                                `"already_applied":2,"applied":4`,
		"--from-offset 1 --to-offset 2":                   `"already_applied":1,"applied":1`,
		"--from-time " + between:                          `"already_applied":0,"applied":4`,
		"--from-time 1h --to-time " + between:             `"already_applied":2,"applied":0`,
		"--from-beginning --order skipped3 --partition 0": `"already_applied":0,"applied":1`,
	} {
		Contains(t, s.Rondo("replay --json --consumer tally "+flags), want)
	}
	s.Want(EffectCount, "2")
	s.Rondo("replay --consumer tally --from-beginning --order skipped3 --execute --wait")
	s.Want(`SELECT about FROM effects ORDER BY seq`, "old0, old1, skipped3")
	s.Want(`SELECT next FROM rondo_checkpoints`, "6")
}

func TestRebuildResumesAndHandlesEachMessageOnce(t *testing.T) {
	s := NewShop(t)
	s.CaughtUp(30)
	s.Send(Notes(30, "old")...) // the log now holds each twice
	w := s.RunWorker(Tally(nil))
	s.Drain("tally")
	s.SQL(`TRUNCATE effects`)
	s.Rondo("replay --consumer tally --from-beginning --rebuild --rate 15 --execute")
	Contains(t, s.RondoFails(1, "replay --consumer tally --from-beginning --rebuild --execute"), "already rebuilding")
	s.Await(`SELECT count(*) > 0 FROM effects`, "t")
	s.Send(Note{About: "a", Text: "live"})
	s.Await(`SELECT count(*) FROM effects WHERE text = 'live'`, "1")
	w.Stop()
	s.Want(`SELECT state FROM rondo_replays`, "RUNNING")
	s.RunWorker(Tally(nil))
	s.Await(`SELECT state FROM rondo_replays`, "DONE")
	s.Want(`SELECT count(*), count(DISTINCT about) FROM effects`, "31 31")
	Contains(t, s.Rondo("replay list --json"), `"already_applied":30,"applied":30`)
}

func TestReplayCanBeCancelled(t *testing.T) {
	s := NewShop(t)
	s.CaughtUp(200)
	s.RunWorker(Tally(nil))
	s.Rondo("replay --consumer tally --from-beginning --rate 1 --execute")
	s.Await(`SELECT step > 0 FROM rondo_replays`, "t")
	Contains(t, s.Rondo("replay cancel 1 --consumer tally"), "Cancelled")
	s.Rondo("replay --consumer tally --from-beginning --execute --wait") // the worker is free again
	s.Want(`SELECT state FROM rondo_replays ORDER BY id`, "CANCELLED, DONE")
}

func TestWrongChoicesNameTheRightOnes(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(3)
	for line, want := range map[string]string{
		"replay --consumer tallly --from-beginning --execute":              "order, inventory, payment, tally",
		"replay --from-beginning":                                          "order, inventory, payment, tally",
		"replay --consumer tally --from-offset 9 --execute":                "offsets 0 to 2",
		"replay --consumer tally --from-time tuesday --execute":            "a while ago such as",
		"replay --consumer tally --from-time 2999-01-01 --execute":         "in the future",
		"replay --consumer tally --from-beginning --topic x --execute":     s.Topic(NoteTopic),
		"replay --consumer tally --from-beginning --partition 4 --execute": "it has 0 to 0",
		"replay --consumer tally --from-beginning --from-offset 1":         "from-beginning from-offset",
		"replay cancel 4 --consumer tally":                                 "no replay 4",
		"offsets reset --consumer tallly --to-earliest --execute":          "order, inventory, payment, tally",
		"offsets reset --consumer tally --execute":                         "to-earliest to-latest",
		"offsets reset --consumer tally --by-duration P1M":                 "such as 90m",
		"dlq list --status open":                                           "PENDING, RESOLVED, ABANDONED, all",
		"dlq show 12":                                                      "rondo dlq list",
		"dlq redrive":                                                      "by id, or by filters",
		"dlq redrive --selection 0":                                        "no selection",
		"dlq purge":                                                        "abandon, assign, list",
		"pause nobody":                                                     "order, inventory, payment, tally",
	} {
		Contains(t, s.Exit(2, "", strings.Fields(line)...), want)
	}
	s.Want(`SELECT (SELECT count(*) FROM rondo_replays), next FROM rondo_checkpoints`, "0 3")
}

func TestRebuildCountsABacklogOnceAndUsesCorrections(t *testing.T) {
	s := NewShop(t, OnePartition)
	var fixed atomic.Bool
	s.RunWorker(Tally(Failing(&fixed, errors.New("not yet"))))
	s.Send(Note{About: "a", Text: "bad"})
	s.Await(LetterCount, "1")
	letter := s.SQL(`SELECT id FROM rondo_dead_letters`)
	s.Exit(1, `{"about": "a", "text": "bad, corrected"}`, "dlq", "redrive", letter, "--payload", "-", "--wait")
	fixed.Store(true)
	s.Rondo("dlq redrive --wait " + letter) // keeps the correction
	s.Want(Effects, "bad, corrected")

	s.Rondo("pause tally")
	s.Send(Note{About: "b", Text: "unread"})
	s.SQL(`TRUNCATE effects`)
	s.Rondo("replay --consumer tally --from-beginning --rebuild --rate 1 --execute")
	s.Rondo("resume tally")
	s.Await(`SELECT state FROM rondo_replays`, "DONE")
	s.Drain("tally")
	s.Want(`SELECT text FROM effects ORDER BY 1`, "bad, corrected, unread")
}
