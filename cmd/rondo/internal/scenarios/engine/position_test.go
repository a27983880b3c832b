package engine

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestPruningSparesWhatCanStillBeDelivered(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(3)
	s.DropRecords(NoteTopic)
	// One is new; one is a later copy of a record that is gone.
	w := s.RunWorker(Tally(nil))
	s.Send(Note{About: "kept", Text: "kept"}, Note{About: "old0", Text: "old"})
	s.Drain("tally")
	w.Stop()
	s.MoveGroup("tally", false, NoteTopic) // as after a crash before the offset commit
	s.SQL(`UPDATE rondo_inbox SET at = at - interval '1 year'`)

	Pruning(s)
	w = s.RunWorker(Tally(nil))
	s.Await(`SELECT "offset" FROM rondo_inbox ORDER BY 1`, "3, 4")
	w.AwaitCount("duplicate", 2)
	s.Want(EffectCount, "4")
}

func TestRecordsLostToRetentionHaltTheConsumer(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(2)
	s.Send(Notes(3, "lost")...)
	s.DropRecords(NoteTopic)
	s.Send(Note{About: "a", Text: "later"})
	w := s.RunWorker(Tally(nil))
	w.AwaitReadiness("removed before they were read: " + s.Topic(NoteTopic) + " partition 0 offsets 2 to 4")
	Contains(t, s.RondoFails(1, "status"), "tally is halted")
	Contains(t, s.RondoFails(1, "offsets reset --consumer tally --to-earliest --execute"), "skips 3 offsets", "--skip-unread")
	s.Want(EffectCount, "2")
	s.Rondo("offsets reset --consumer tally --to-earliest --skip-unread --execute --by ada")
	s.Await(Effects, "old, old, later")
	Contains(t, s.Rondo("offsets show --consumer tally"), "offsets 2 to 4, by ada")
}

func TestDatabaseThatGoesBackHaltsEveryCopy(t *testing.T) {
	s := NewShop(t)
	copies := []*Worker{s.RunWorker(Tally(nil)), s.RunWorker(Tally(nil))}
	s.Send(Notes(10, "old")...)
	s.Drain("tally")
	for _, w := range copies {
		w.AwaitReadiness("ok")
	}
	s.SQL(`TRUNCATE effects, rondo_inbox; UPDATE rondo_checkpoints SET next = 0`)
	s.Send(Notes(10, "new")...)
	for _, w := range copies {
		w.AwaitReadiness("rondo recover --consumer tally")
		Contains(t, w.Get("/readyz"), "rondo offsets reset")
	}
	s.Want(EffectCount, "0")
	Contains(t, s.RondoFails(1, "resume tally"), "stays halted")
	Check(t, consumers.Recover(t.Context(), s.Settings, io.Discard, Tally(nil), false))
	s.Await(EffectCount, "20")
}

// expel takes a consumer's copies out of its group, as freezing does. They learn of it by their next heartbeat.
func expel(s *Shop, consumer string) {
	group := s.Settings.Group(consumer)
	leave := &kmsg.LeaveGroupRequest{Group: group}
	for _, member := range Must(s.Admin().DescribeGroups(s.Context(), group))[group].Members {
		leave.Members = append(leave.Members, kmsg.LeaveGroupRequestMember{MemberID: member.MemberID})
	}
	Must(leave.RequestWith(s.Context(), s.Foreign()))
}

func TestExpelledCopyThatMissedARewindHaltsNothing(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.RunWorker(Tally(nil))
	s.Send(Note{About: "a", Text: "before"})
	s.Drain("tally")
	Until(t, "a rewind between two heartbeats", func() (bool, string) {
		expel(s, "tally")
		code, said := s.Try("", strings.Fields("offsets reset --consumer tally --to-earliest --execute")...)
		return code == 0, said
	})
	s.Send(Note{About: "b", Text: "later"})
	s.Await(Effects, "before, later")
}

func TestGroupMovedAheadHaltsUntilThatIsConfirmed(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(1)
	s.Send(Note{About: "a", Text: "skipped"})
	s.MoveGroup("tally", true, NoteTopic)
	s.Send(Note{About: "a", Text: "next"})
	s.RunWorker(Tally(nil)).AwaitReadiness("the checkpoint is behind the consumer group")
	s.Rondo("offsets reset --consumer tally --to-current --skip-unread --execute")
	s.Await(Effects, "old, next")
}

func TestAbandonedOrPrunedDepositIsNotCreditedAgain(t *testing.T) {
	s := NewShop(t, Pruning)
	const file = "customer_id,amount,currency\nada,10,GBP\nbob,20,GBP\n"
	var fixed atomic.Bool
	s.RunWorker(s.Faulty("payment", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
		if m.Data.Key() == "bob" && !fixed.Load() {
			return consumers.Permanent(errors.New("suspicious"))
		}
		return nil
	}))
	Contains(t, s.Exit(1, file, "account", "import", "-", "--wait"), "dead-lettered 1")
	s.Rondo("dlq abandon --consumer payment --reason fraud --execute")
	fixed.Store(true)
	Contains(t, s.Rondo("replay --consumer payment --from-beginning --execute --wait"), "0 applied for the first time")

	original := s.Read(events.PaymentCommands)
	s.DropRecords(events.PaymentCommands)
	s.Await(`SELECT status FROM rondo_payment.rondo_inbox`, "DEAD")
	Contains(t, s.Exit(1, file, "account", "import", "-", "--wait"), "1 already imported")
	for _, r := range original { // past the command's own check
		r.Topic = events.PaymentCommands
		s.Write(r)
	}
	s.Drain("payment")
	s.Want(`SELECT customer_id, balance FROM accounts`, "ada 1000")
}

func TestTopicMadeAnewIsReadFromItsBeginning(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(3)
	admin := s.Admin()
	Must(admin.DeleteTopic(t.Context(), s.Topic(NoteTopic)))
	Until(t, "the group to forget the topic", func() (bool, string) { return groupOffsets(s, "tally") == 0, "" })
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil)))
	s.Send(Notes(5, "new")...)
	s.RunWorker(Tally(nil))
	s.Await(EffectCount, "8")
	s.Await(`SELECT next FROM rondo_checkpoints`, "5")
}

func TestSkipHistoryBeginsAtTheFirstStart(t *testing.T) {
	s := NewShop(t)
	s.Send(Notes(5, "history")...)
	newcomer := Tally(nil)
	newcomer.SkipHistory = true
	w := s.RunWorker(newcomer)
	w.AwaitReadiness("ok")
	w.Stop()
	s.Send(Note{About: "a", Text: "news"})
	Must(s.Admin().DeleteGroup(t.Context(), s.Settings.Group("tally"))) // as when its offsets expire
	s.RunWorker(newcomer)
	s.Await(Effects, "news")
	s.Drain("tally")
	s.Want(Effects, "news")
}

func TestResetPreviewsWhatItAppliesForTheFirstTime(t *testing.T) {
	s := NewShop(t, OnePartition)
	const rewind = "offsets reset --consumer tally --to-earliest"
	s.Send(Notes(3, "history")...)
	Equal(t, "a consumer that would read them anyway is warned", strings.Contains(s.Rondo(rewind), "Warning"), false)
	newcomer := Tally(nil)
	newcomer.SkipHistory = true
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, newcomer))
	Contains(t, s.Rondo(rewind), "apply 3 records for the first time")

	w := s.RunWorker(newcomer)
	w.AwaitReadiness("ok")
	s.Send(Notes(2, "news")...)
	s.Await(EffectCount, "2")
	w.Stop()
	s.Send(Note{About: "a", Text: "skipped"}, Note{About: "a", Text: "skipped"})
	s.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	Contains(t, s.Rondo(rewind+" --json"), `"rewound":{"already_applied":3,"applied":4,`)
	Contains(t, s.Rondo(rewind+" --execute"), "apply 4 records for the first time")
	s.RunWorker(newcomer)
	s.Drain("tally")
	s.Want(EffectCount, "6")
}

func TestOffsetsResetFollowsKafkasTool(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(5)
	for flags, want := range map[string]string{
		"--to-earliest": "0", "--to-latest": "5", "--to-offset 2": "2", "--to-offset 99": "5", "--shift-by -2": "3", "--shift-by -9": "0",
		"--to-datetime 2001-01-01T00:00:00.000": "0", "--to-datetime 2999-01-01": "5", "--by-duration PT1H": "0", "--topic tally.commands:0 --to-current": "5",
	} {
		output := s.Rondo("offsets reset --json --consumer tally " + flags)
		Contains(t, output, `"new_offset":`+want, "nothing was changed")
		Equal(t, flags+" warns", strings.Contains(output, "Warning"), strings.HasSuffix(flags, "9"))
	}
	Equal(t, "group after previews", groupOffsets(s, "tally"), 5)

	w := s.RunWorker(Tally(nil))
	w.AwaitReadiness("ok")
	s.Await(`SELECT count(*) FROM rondo_workers WHERE NOT stopped`, "1")
	Contains(t, s.RondoFails(1, "offsets reset --consumer tally --to-offset 2 --execute"), "has members")
	s.Rondo("pause tally")
	s.Rondo("offsets reset --consumer tally --to-offset 2 --execute")
	Contains(t, s.Rondo("offsets show --consumer tally --json"), `"group_offset":2,"checkpoint":2,"lag":3`)
	s.Rondo("resume tally")
	w.AwaitCount("duplicate", 3)
	s.Want(EffectCount, "5")
}
