package admin

import (
	"fmt"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// obstacle is what keeps a consumer's work from moving, in words.
type obstacle struct {
	Kind ProblemKind
	// Clause can stand as a sentence, or follow "and".
	Clause string
	Remedy Remedy
}

// ObstacleOf words a stall's cause. Status and explain both use it, and so give the same advice.
func (c Consumer) ObstacleOf(report progress.Report, s progress.Stall) obstacle {
	o := obstacle{Kind: ProblemKind(s.Cause)}
	say := func(format string, args ...any) { o.Clause = c.Name + fmt.Sprintf(format, args...) }
	switch s.Cause {
	case progress.Halted:
		say(" is halted: %s", c.Halt)
	case progress.Paused:
		say(" is paused by %s (%s)", c.PausedBy, c.PauseReason)
		o.Remedy = ResumeRemedy(c.Name)
	case progress.NoWorker:
		say(" has work waiting and no worker")
		o.Remedy = c.StartRemedy()
	case progress.ReadOnly:
		say(" can commit nothing, as its %s is read-only", c.Schema.Where)
		o.Remedy = makeWritable(report.ReadOnly)
	case progress.LockHeld:
		say(" waits for a lock%s", heldBy(report.Holders))
		o.Remedy = endHolder(report.Holders)
	case progress.BrokersRefused:
		say(" cannot use the brokers from its worker %s (%s)", s.Wait.Worker, s.Wait.Error)
		o.Remedy.Advice = "mend the brokers, or that worker's network, rights or RONDO_KAFKA_ settings; it then goes on by itself"
	case progress.Throttled:
		say(" is held back by a quota (its worker %s reports: %s)", s.Wait.Worker, s.Wait.Error)
		o.Remedy.Advice = "raise the brokers' quota for its client id, or wait; nothing is lost"
	case progress.HandlerStalled:
		say(" has a handler that ignores its timeout, in its worker %s (%s)", s.Wait.Worker, s.Wait.Error)
		o.Remedy.Advice = "restart that worker, which loses nothing"
	case progress.MessageFailing:
		say(" keeps failing on %s (%s)", ShellWord(s.Key), text.Safe(s.Error, 200))
		o.Remedy = retryAll(c.Name)
	case progress.CallFailing:
		say(" keeps failing to call another system for %s (%s)", ShellWord(s.Key), text.Safe(s.Error, 200))
		if s.Healed {
			say(" reaches another system again, and has yet to catch up on calls such as that for %s (%s)", ShellWord(s.Key), text.Safe(s.Error, 200))
		}
		o.Remedy = retryAll(c.Name)
	case progress.OutboxRefused:
		say(" has set aside what it cannot send, to try again every 30 seconds (%s)", text.Safe(s.Error, 300))
		o.Remedy = MendRefusal(s.Error)
	case progress.OutboxUnsent:
		say(" has not sent its outbox%s", reported(s.Wait))
		o.Remedy.Advice = "check the brokers and its /readyz"
	case progress.DiskFull:
		say(" can commit nothing, as the disk of its %s is full", c.Schema.Where)
		o.Remedy.Advice = "free some space there, or enlarge the disk; it then goes on by itself"
	case progress.NotMoving:
		say(" is not moving%s", reported(s.Wait))
		o.Remedy.Advice = "read its workers' /readyz and logs; restarting them loses nothing"
	}
	if c.IsExternal() {
		say(" is stuck or far behind, which cannot be told apart outside Rondo")
		o.Remedy = Task{Verb: ShowOffsets, Consumer: c.Name}.Advised("look at its own program")
	}
	return o
}

func retryAll(consumer string) Remedy { return Task{Verb: Retry, Consumer: consumer}.Remedy() }

func reported(wait control.Wait) string {
	if wait.Worker == "" {
		return ""
	}
	return fmt.Sprintf(" (its worker %s reports %s: %s)", wait.Worker, wait.Part, wait.Error)
}

// MendRefusal tells a row that the consumer may not write from one that the broker refuses.
func MendRefusal(refusal string) Remedy {
	if OutsidePublishes(refusal) {
		return Remedy{Advice: "add the topic to the consumer's Publishes, or to its relay's --publishes, then migrate and restart it"}
	}
	const giveUp = "; or list such rows with `rondo outbox`, and end them with `rondo give-up`"
	if strings.Contains(strings.ToLower(refusal), "invalid record") {
		return Remedy{Advice: "a compacted topic takes no record without a key, so change its cleanup.policy" + giveUp}
	}
	return Remedy{Advice: "have the broker take it, as by raising its topic's max.message.bytes" + giveUp}
}

// OutsidePublishes goes by the text that every version of the relay stores.
func OutsidePublishes(refusal string) bool {
	return strings.HasSuffix(refusal, "is not in the consumer's Publishes")
}

func makeWritable(why pg.ReadOnly) Remedy {
	switch {
	case why.Standby:
		return Remedy{Advice: "point its database URL at the primary, or promote this standby"}
	case why.Setting == "database":
		return Remedy{
			Advice: "ask whoever made it so to undo that",
			SQL:    "BEGIN READ WRITE; ALTER DATABASE " + why.Database + " RESET default_transaction_read_only; COMMIT",
		}
	}
	return Remedy{Advice: "turn off default_transaction_read_only for its role or server, or point it at the primary"}
}

// culprit returns the session that is known to be in the way: one that blocks now, or the only one that could.
func culprit(holders []pg.LockHolder) (_ pg.LockHolder, known bool) {
	if len(holders) == 0 {
		return pg.LockHolder{}, false
	}
	return holders[0], holders[0].Blocks || len(holders) == 1
}

func heldBy(holders []pg.LockHolder) string {
	holder, known := culprit(holders)
	switch {
	case len(holders) == 0:
		return ", whose holder has let go or cannot be seen"
	case !known:
		return " that one of these holds: " + strings.Join(pg.Column(holders[:min(len(holders), 5)], describeSession), "; ")
	}
	return " held by " + describeSession(holder)
}

// describeSession leaves out the session's query, which may hold anything.
func describeSession(h pg.LockHolder) string {
	facts := []string{"user " + h.User}
	if h.Application != "" {
		facts = append(facts, "application "+h.Application)
	}
	if h.State != "" {
		facts = append(facts, fmt.Sprintf("%s, begun %s ago", h.State, text.Age(time.Duration(h.Seconds)*time.Second)))
	}
	if len(h.Tables) > 0 {
		facts = append(facts, "in "+strings.Join(h.Tables, " and "))
	}
	return fmt.Sprintf("session %d (%s)", h.PID, text.Safe(text.Join(facts), 400))
}

func endHolder(holders []pg.LockHolder) Remedy {
	holder, known := culprit(holders)
	if !known {
		return Remedy{Advice: "if that lasts, find the transaction in pg_stat_activity or pg_prepared_xacts, and have it ended"}
	}
	return Remedy{
		Advice: "have its owner commit or roll back",
		SQL:    fmt.Sprintf("SELECT pg_terminate_backend(%d)", holder.PID),
	}
}

// StallProblems returns one problem for each cause, with all the work that it holds up.
func (c Consumer) StallProblems(report progress.Report) (all []Problem) {
	byCause := pg.Group(report.Stalls, func(s progress.Stall) progress.Cause { return s.Cause })
	for _, first := range report.Stalls {
		if stalls, left := byCause[first.Cause]; left {
			all = append(all, c.StallProblem(report, stalls))
			delete(byCause, first.Cause)
		}
	}
	return all
}

func (c Consumer) StallProblem(report progress.Report, stalls []progress.Stall) Problem {
	o := c.ObstacleOf(report, stalls[0])
	p := Problem{Kind: o.Kind, Consumer: c.Name, Cause: o.Clause, Remedy: o.Remedy}
	var counts []string
	for _, s := range stalls {
		p.Waiting.add(s.Count, s.Since)
		if s.Count > 0 {
			counts = append(counts, text.Count(s.Count, string(s.Work)))
		}
	}
	age := text.Age(report.At.Sub(p.Waiting.Since))
	switch {
	case p.Waiting.Since.IsZero(), p.Kind == ConsumerHalted, p.Kind == WorkerMissing: // the clause says all
	case len(counts) == 0:
		p.Cause += ", and that has lasted " + age
	default:
		p.Cause += fmt.Sprintf(", with %s waiting for %s", strings.Join(counts, " and "), age)
	}
	return p
}

func ResumeRemedy(consumer string) Remedy { return Task{Verb: Resume, Consumer: consumer}.Remedy() }
