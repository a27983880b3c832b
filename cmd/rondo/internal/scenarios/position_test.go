package scenarios

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// caughtUp leaves tally stopped, with some notes applied.
func (s *shop) caughtUp(count int) {
	w := s.run(tally(nil))
	s.send(notes(count, "old")...)
	s.drain("tally")
	w.stop()
}

// moveGroup does what kafka-consumer-groups.sh does, and leaves the checkpoints alone.
func (s *shop) moveGroup(consumer string, toEnd bool, topics ...events.Topic) {
	admin := s.admin()
	list := admin.ListStartOffsets
	if toEnd {
		list = admin.ListEndOffsets
	}
	for _, topic := range topics {
		check(s.T, admin.CommitAllOffsets(s.Context(), s.settings.Group(consumer), must(list(s.Context(), s.topic(topic))).Offsets()))
	}
}

func pruning(s *shop) { s.settings.InboxRetention = time.Second }

func TestPruningSparesWhatCanStillBeDelivered(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(3)
	s.dropRecords(noteTopic)
	// One is new; one is a later copy of a record that is gone.
	w := s.run(tally(nil))
	s.send(note{"kept", "kept"}, note{"old0", "old"})
	s.drain("tally")
	w.stop()
	s.moveGroup("tally", false, noteTopic) // as after a crash before the offset commit
	s.sql(`UPDATE rondo_inbox SET at = at - interval '1 year'`)

	pruning(s)
	w = s.run(tally(nil))
	s.await(`SELECT "offset" FROM rondo_inbox ORDER BY 1`, "3, 4")
	w.awaitCount("duplicate", 2)
	s.want(effectCount, "4")
}

func TestRecordsLostToRetentionHaltTheConsumer(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(2)
	s.send(notes(3, "lost")...)
	s.dropRecords(noteTopic)
	s.send(note{"a", "later"})
	w := s.run(tally(nil))
	w.awaitReadiness("removed before they were read: " + s.topic(noteTopic) + " partition 0 offsets 2 to 4")
	contains(t, s.rondoFails(1, "status"), "tally is halted")
	contains(t, s.rondoFails(1, "offsets reset --consumer tally --to-earliest --execute"), "skips 3 offsets", "--skip-unread")
	s.want(effectCount, "2")
	s.rondo("offsets reset --consumer tally --to-earliest --skip-unread --execute --by ada")
	s.await(effects, "old, old, later")
	contains(t, s.rondo("offsets show --consumer tally"), "offsets 2 to 4, by ada")
}

func TestDatabaseThatGoesBackHaltsEveryCopy(t *testing.T) {
	s := newShop(t)
	copies := []*worker{s.run(tally(nil)), s.run(tally(nil))}
	s.send(notes(10, "old")...)
	s.drain("tally")
	for _, w := range copies {
		w.awaitReadiness("ok")
	}
	s.sql(`TRUNCATE effects, rondo_inbox; UPDATE rondo_checkpoints SET next = 0`)
	s.send(notes(10, "new")...)
	for _, w := range copies {
		w.awaitReadiness("rondo recover --consumer tally")
		contains(t, w.get("/readyz"), "rondo offsets reset")
	}
	s.want(effectCount, "0")
	contains(t, s.rondoFails(1, "resume tally"), "stays halted")
	check(t, consumers.Recover(t.Context(), s.settings, io.Discard, tally(nil), false))
	s.await(effectCount, "20")
}

// expel takes a consumer's copies out of its group, as freezing does. They learn of it by their next heartbeat.
func (s *shop) expel(consumer string) {
	group := s.settings.Group(consumer)
	leave := &kmsg.LeaveGroupRequest{Group: group}
	for _, member := range must(s.admin().DescribeGroups(s.Context(), group))[group].Members {
		leave.Members = append(leave.Members, kmsg.LeaveGroupRequestMember{MemberID: member.MemberID})
	}
	must(leave.RequestWith(s.Context(), s.foreign()))
}

func TestExpelledCopyThatMissedARewindHaltsNothing(t *testing.T) {
	s := newShop(t, onePartition)
	s.run(tally(nil))
	s.send(note{"a", "before"})
	s.drain("tally")
	until(t, "a rewind between two heartbeats", func() (bool, string) {
		s.expel("tally")
		code, said := s.try("", strings.Fields("offsets reset --consumer tally --to-earliest --execute")...)
		return code == 0, said
	})
	s.send(note{"b", "later"})
	s.await(effects, "before, later")
}

func TestGroupMovedAheadHaltsUntilThatIsConfirmed(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(1)
	s.send(note{"a", "skipped"})
	s.moveGroup("tally", true, noteTopic)
	s.send(note{"a", "next"})
	s.run(tally(nil)).awaitReadiness("the checkpoint is behind the consumer group")
	s.rondo("offsets reset --consumer tally --to-current --skip-unread --execute")
	s.await(effects, "old, next")
}

func TestAbandonedOrPrunedDepositIsNotCreditedAgain(t *testing.T) {
	s := newShop(t, pruning)
	const file = "customer_id,amount,currency\nada,10,GBP\nbob,20,GBP\n"
	var fixed atomic.Bool
	s.run(s.faulty("payment", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
		if m.Data.Key() == "bob" && !fixed.Load() {
			return consumers.Permanent(errors.New("suspicious"))
		}
		return nil
	}))
	contains(t, s.exit(1, file, "account", "import", "-", "--wait"), "dead-lettered 1")
	s.rondo("dlq abandon --consumer payment --reason fraud --execute")
	fixed.Store(true)
	contains(t, s.rondo("replay --consumer payment --from-beginning --execute --wait"), "0 applied for the first time")

	original := s.read(events.PaymentCommands)
	s.dropRecords(events.PaymentCommands)
	s.await(`SELECT status FROM rondo_payment.rondo_inbox`, "DEAD")
	contains(t, s.exit(1, file, "account", "import", "-", "--wait"), "1 already imported")
	for _, r := range original { // past the command's own check
		r.Topic = events.PaymentCommands
		s.write(r)
	}
	s.drain("payment")
	s.want(`SELECT customer_id, balance FROM accounts`, "ada 1000")
}

func TestTopicMadeAnewIsReadFromItsBeginning(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(3)
	admin := s.admin()
	must(admin.DeleteTopic(t.Context(), s.topic(noteTopic)))
	until(t, "the group to forget the topic", func() (bool, string) { return s.groupOffsets("tally") == 0, "" })
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil)))
	s.send(notes(5, "new")...)
	s.run(tally(nil))
	s.await(effectCount, "8")
	s.await(`SELECT next FROM rondo_checkpoints`, "5")
}

func TestSkipHistoryBeginsAtTheFirstStart(t *testing.T) {
	s := newShop(t)
	s.send(notes(5, "history")...)
	newcomer := tally(nil)
	newcomer.SkipHistory = true
	w := s.run(newcomer)
	w.awaitReadiness("ok")
	w.stop()
	s.send(note{"a", "news"})
	must(s.admin().DeleteGroup(t.Context(), s.settings.Group("tally"))) // as when its offsets expire
	s.run(newcomer)
	s.await(effects, "news")
	s.drain("tally")
	s.want(effects, "news")
}

func TestResetPreviewsWhatItAppliesForTheFirstTime(t *testing.T) {
	s := newShop(t, onePartition)
	const rewind = "offsets reset --consumer tally --to-earliest"
	s.send(notes(3, "history")...)
	equal(t, "a consumer that would read them anyway is warned", strings.Contains(s.rondo(rewind), "Warning"), false)
	newcomer := tally(nil)
	newcomer.SkipHistory = true
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, newcomer))
	contains(t, s.rondo(rewind), "apply 3 records for the first time")

	w := s.run(newcomer)
	w.awaitReadiness("ok")
	s.send(notes(2, "news")...)
	s.await(effectCount, "2")
	w.stop()
	s.send(note{"a", "skipped"}, note{"a", "skipped"})
	s.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	contains(t, s.rondo(rewind+" --json"), `"rewound":{"already_applied":3,"applied":4,`)
	contains(t, s.rondo(rewind+" --execute"), "apply 4 records for the first time")
	s.run(newcomer)
	s.drain("tally")
	s.want(effectCount, "6")
}

func TestOffsetsResetFollowsKafkasTool(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(5)
	for flags, want := range map[string]string{
		"--to-earliest": "0", "--to-latest": "5", "--to-offset 2": "2", "--to-offset 99": "5", "--shift-by -2": "3", "--shift-by -9": "0",
		"--to-datetime 2001-01-01T00:00:00.000": "0", "--to-datetime 2999-01-01": "5", "--by-duration PT1H": "0", "--topic tally.commands:0 --to-current": "5",
	} {
		output := s.rondo("offsets reset --json --consumer tally " + flags)
		contains(t, output, `"new_offset":`+want, "nothing was changed")
		equal(t, flags+" warns", strings.Contains(output, "Warning"), strings.HasSuffix(flags, "9"))
	}
	equal(t, "group after previews", s.groupOffsets("tally"), 5)

	w := s.run(tally(nil))
	w.awaitReadiness("ok")
	s.await(`SELECT count(*) FROM rondo_workers WHERE NOT stopped`, "1")
	contains(t, s.rondoFails(1, "offsets reset --consumer tally --to-offset 2 --execute"), "has members")
	s.rondo("pause tally")
	s.rondo("offsets reset --consumer tally --to-offset 2 --execute")
	contains(t, s.rondo("offsets show --consumer tally --json"), `"group_offset":2,"checkpoint":2,"lag":3`)
	s.rondo("resume tally")
	w.awaitCount("duplicate", 3)
	s.want(effectCount, "5")
}
