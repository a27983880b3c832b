package admin

import (
	"cmp"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/progress"
)

// ProblemKind tells problems apart, for programs.
type ProblemKind string

// The kinds of problem that any consumer can have.
const (
	DatabaseUnreachable ProblemKind = "database_unreachable"
	BrokersUnreachable  ProblemKind = "brokers_unreachable"
	OtherDeployment     ProblemKind = "other_deployment"
	ConsumerHalted                  = ProblemKind(progress.Halted)
	ConsumerPaused                  = ProblemKind(progress.Paused)
	WorkerMissing                   = ProblemKind(progress.NoWorker)
	OutboxUnsent                    = ProblemKind(progress.OutboxUnsent)
	OutboxRefused                   = ProblemKind(progress.OutboxRefused)
	BreakerOpen         ProblemKind = "breaker_open"
	MessageParked                   = ProblemKind(progress.MessageFailing)
	CallFailing                     = ProblemKind(progress.CallFailing)
	LettersPending      ProblemKind = "dead_letters"
	LetterAbandoned     ProblemKind = "letter_abandoned"
	MessageLost         ProblemKind = "message_lost"
	OutsideRondo        ProblemKind = "external"
	LockHeld                        = ProblemKind(progress.LockHeld)
	DatabaseReadOnly                = ProblemKind(progress.ReadOnly)
	BrokersRefused                  = ProblemKind(progress.BrokersRefused) // by a worker, where BrokersUnreachable is by this program
	HandlerStalled                  = ProblemKind(progress.HandlerStalled)
	NotMoving                       = ProblemKind(progress.NotMoving)
	DiskFull                        = ProblemKind(progress.DiskFull)
)

// Problem is something that needs a person.
type Problem struct {
	Kind     ProblemKind `json:"kind"`
	Consumer string      `json:"consumer,omitempty"`
	// Subject narrows it within the consumer, as a message type or an order status does.
	Subject string  `json:"subject,omitempty"`
	Cause   string  `json:"cause"`
	Waiting Waiting `json:"waiting,omitzero"`
	// AtRisk says what that means for the business, which only the shop can tell.
	AtRisk string `json:"at_risk,omitempty"`
	Remedy Remedy `json:"remedy,omitzero"`
}

// Waiting is the work that a problem has held up for too long. Its count is 0 where that cannot be counted.
type Waiting struct {
	Count int64     `json:"count"`
	Since time.Time `json:"since"`
}

func (w *Waiting) add(count int64, since time.Time) {
	w.Count += count
	if w.Since.IsZero() || !since.IsZero() && since.Before(w.Since) {
		w.Since = since.UTC()
	}
}

// HoldsUpWork reports whether the problem keeps its consumer from doing work that it would otherwise do by itself.
func (p Problem) HoldsUpWork() bool {
	switch p.Kind {
	case ConsumerHalted, ConsumerPaused, WorkerMissing, DatabaseReadOnly, LockHeld, BrokersRefused, HandlerStalled,
		NotMoving, DiskFull, MessageParked, BreakerOpen, CallFailing, OutboxUnsent, OutboxRefused:
		return true
	default:
		return false
	}
}

// Remedy is the next step. It is empty where the cause already gives one.
type Remedy struct {
	Task Task `json:"-"`
	// Command is the task, to be run as it stands. Program is to be started.
	Command string `json:"command,omitempty"`
	Program string `json:"program,omitempty"`
	// SQL is for the consumer's database. It is the last resort, after the advice.
	SQL string `json:"sql,omitempty"`
	// Advice says it in words, where there is more to say than the command.
	Advice string `json:"advice,omitempty"`
}

// Line returns what a person would type.
func (r Remedy) Line() string { return cmp.Or(r.Command, r.Program, r.SQL) }

// Lead returns the words that go before the line. Without a line they are a whole sentence, or none.
func (r Remedy) Lead() string {
	switch {
	case r == Remedy{}:
		return ""
	case r.Program != "":
		return "To move it, start:"
	case r.SQL != "":
		return "To move it, " + r.Advice + lastResort + ":"
	case r.Command == "":
		return "To move it, " + r.Advice + "."
	case r.Advice != "":
		return "To move it, " + r.Advice + ", and watch:"
	}
	return "To move it, run:"
}

const lastResort = ", or failing that run in its database"

// Summary is the problem without its remedy.
func (p Problem) Summary() string {
	if p.AtRisk == "" {
		return p.Cause
	}
	return p.Cause + "; " + p.AtRisk
}

// String writes the problem on one line, with any command between backquotes.
func (p Problem) String() string {
	switch {
	case p.Remedy.SQL != "":
		return p.Summary() + ": " + p.Remedy.Advice + lastResort + " `" + p.Remedy.SQL + "`"
	case p.Remedy.Advice != "":
		return p.Summary() + ": " + p.Remedy.Advice
	case p.Remedy.Command != "":
		return p.Summary() + ": `" + p.Remedy.Command + "`"
	}
	return p.Summary()
}

// ShortType leaves out the "rondo." of a message type.
func ShortType(t events.Type) string { return strings.TrimPrefix(string(t), "rondo.") }

// StartRemedy names a program only where it is known: Rondo's own must not run beside one that replaces it.
func (c Consumer) StartRemedy() Remedy {
	switch {
	case c.IsExternal():
		return Task{Verb: ShowOffsets, Consumer: c.Name}.Advised("start its own program")
	case c.BuiltIn:
		return Remedy{Program: c.Name + "-worker", Advice: "start one"}
	}
	return Remedy{Advice: "start the program of " + c.Name}
}
