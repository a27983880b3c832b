package scenarios

import (
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
)

func TestReplayAndRewindLeaveTheBooksAlone(t *testing.T) {
	s := newShop(t)
	workers := s.start()
	s.supply(60, "3000")
	s.placeMany(0, 100, 5)
	s.drain()
	before := s.books()
	for name, w := range workers {
		contains(t, s.rondo("replay --from-beginning --execute --wait --consumer "+name), " 0 applied for the first time")
		contains(t, s.rondoFails(2, "replay --from-beginning --rebuild --execute --consumer "+name), "not rebuildable")
		w.stop()
	}
	s.moveGroup("order", false, events.OrderCommands, events.InventoryEvents, events.PaymentEvents)
	s.moveGroup("inventory", false, events.InventoryCommands, events.OrderEvents)
	s.moveGroup("payment", false, events.PaymentCommands, events.InventoryEvents)
	for name, w := range s.start() {
		w.awaitCount("duplicate", must(strconv.Atoi(s.sql(`SELECT count(*) FROM rondo_`+name+`.rondo_inbox`))))
	}
	equal(t, "books", s.books(), before)
}

func TestReplayChoosesItsRecords(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(2)
	s.send(notes(4, "skipped")...)
	s.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	s.run(tally(nil))
	between := s.read(noteTopic)[2].Time.UTC().Format(time.RFC3339Nano)
	for flags, want := range map[string]string{
		"--from-beginning":                                `"already_applied":2,"applied":4`,
		"--from-offset 1 --to-offset 2":                   `"already_applied":1,"applied":1`,
		"--from-time " + between:                          `"already_applied":0,"applied":4`,
		"--from-time 1h --to-time " + between:             `"already_applied":2,"applied":0`,
		"--from-beginning --order skipped3 --partition 0": `"already_applied":0,"applied":1`,
	} {
		contains(t, s.rondo("replay --json --consumer tally "+flags), want)
	}
	s.want(effectCount, "2")
	s.rondo("replay --consumer tally --from-beginning --order skipped3 --execute --wait")
	s.want(`SELECT about FROM effects ORDER BY seq`, "old0, old1, skipped3")
	s.want(`SELECT next FROM rondo_checkpoints`, "6")
}

func TestRebuildResumesAndHandlesEachMessageOnce(t *testing.T) {
	s := newShop(t)
	s.caughtUp(30)
	s.send(notes(30, "old")...) // the log now holds each twice
	w := s.run(tally(nil))
	s.drain("tally")
	s.sql(`TRUNCATE effects`)
	s.rondo("replay --consumer tally --from-beginning --rebuild --rate 15 --execute")
	contains(t, s.rondoFails(1, "replay --consumer tally --from-beginning --rebuild --execute"), "already rebuilding")
	s.await(`SELECT count(*) > 0 FROM effects`, "t")
	s.send(note{"a", "live"})
	s.await(`SELECT count(*) FROM effects WHERE text = 'live'`, "1")
	w.stop()
	s.want(`SELECT state FROM rondo_replays`, "RUNNING")
	s.run(tally(nil))
	s.await(`SELECT state FROM rondo_replays`, "DONE")
	s.want(`SELECT count(*), count(DISTINCT about) FROM effects`, "31 31")
	contains(t, s.rondo("replay list --json"), `"already_applied":30,"applied":30`)
}

func TestReplayCanBeCancelled(t *testing.T) {
	s := newShop(t)
	s.caughtUp(200)
	s.run(tally(nil))
	s.rondo("replay --consumer tally --from-beginning --rate 1 --execute")
	s.await(`SELECT step > 0 FROM rondo_replays`, "t")
	contains(t, s.rondo("replay cancel 1 --consumer tally"), "Cancelled")
	s.rondo("replay --consumer tally --from-beginning --execute --wait") // the worker is free again
	s.want(`SELECT state FROM rondo_replays ORDER BY id`, "CANCELLED, DONE")
}

func TestWrongChoicesNameTheRightOnes(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(3)
	for line, want := range map[string]string{
		"replay --consumer tallly --from-beginning --execute":              "order, inventory, payment, tally",
		"replay --from-beginning":                                          "order, inventory, payment, tally",
		"replay --consumer tally --from-offset 9 --execute":                "offsets 0 to 2",
		"replay --consumer tally --from-time tuesday --execute":            "a while ago such as",
		"replay --consumer tally --from-time 2999-01-01 --execute":         "in the future",
		"replay --consumer tally --from-beginning --topic x --execute":     s.topic(noteTopic),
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
		contains(t, s.exit(2, "", strings.Fields(line)...), want)
	}
	s.want(`SELECT (SELECT count(*) FROM rondo_replays), next FROM rondo_checkpoints`, "0 3")
}

func TestRebuildCountsABacklogOnceAndUsesCorrections(t *testing.T) {
	s := newShop(t, onePartition)
	var fixed atomic.Bool
	s.run(tally(failing(&fixed, errors.New("not yet"))))
	s.send(note{"a", "bad"})
	s.await(letterCount, "1")
	letter := s.sql(`SELECT id FROM rondo_dead_letters`)
	s.exit(1, `{"about": "a", "text": "bad, corrected"}`, "dlq", "redrive", letter, "--payload", "-", "--wait")
	fixed.Store(true)
	s.rondo("dlq redrive --wait " + letter) // keeps the correction
	s.want(effects, "bad, corrected")

	s.rondo("pause tally")
	s.send(note{"b", "unread"})
	s.sql(`TRUNCATE effects`)
	s.rondo("replay --consumer tally --from-beginning --rebuild --rate 1 --execute")
	s.rondo("resume tally")
	s.await(`SELECT state FROM rondo_replays`, "DONE")
	s.drain("tally")
	s.want(`SELECT text FROM effects ORDER BY 1`, "bad, corrected, unread")
}
