package admin

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// ProblemKind tells problems apart, for programs.
type ProblemKind string

// The kinds of problem that any consumer can have.
const (
	DatabaseUnreachable ProblemKind = "database_unreachable"
	BrokersUnreachable  ProblemKind = "brokers_unreachable"
	OtherDeployment     ProblemKind = "other_deployment"
	ConsumerHalted      ProblemKind = "halted"
	ConsumerPaused      ProblemKind = "paused"
	WorkerMissing       ProblemKind = "no_worker"
	OutboxUnsent        ProblemKind = "outbox_unsent"
	OutboxRefused       ProblemKind = "outbox_refused"
	BreakerOpen         ProblemKind = "breaker_open"
	MessageParked       ProblemKind = "parked"
	CallFailing         ProblemKind = "call_failing"
	LettersPending      ProblemKind = "dead_letters"
	LetterAbandoned     ProblemKind = "letter_abandoned"
	MessageLost         ProblemKind = "message_lost"
	OutsideRondo        ProblemKind = "external"
)

// Problem is something that needs a person.
type Problem struct {
	Kind     ProblemKind `json:"kind"`
	Consumer string      `json:"consumer,omitempty"`
	// Subject narrows it within the consumer, as a message type or an order status does.
	Subject string `json:"subject,omitempty"`
	Cause   string `json:"cause"`
	Remedy  Remedy `json:"remedy,omitzero"`
}

// Remedy is the next step. It is empty where the cause already gives one.
type Remedy struct {
	// Command is to be run as it stands, or Program to be started.
	Command string `json:"command,omitempty"`
	Program string `json:"program,omitempty"`
	// Advice says it in words, where there is more to say than the command.
	Advice string `json:"advice,omitempty"`
}

// Run returns the remedy of running a command.
func Run(command string) Remedy { return Remedy{Command: command} }

func startWorker(consumer string) Remedy {
	return Remedy{Program: consumer + "-worker", Advice: "start one"}
}

// startExternal names no program, since Rondo's own worker must not run beside the one that replaces it.
func startExternal(participant string) Remedy {
	return Remedy{Command: "rondo offsets show --consumer " + participant, Advice: "start its own program"}
}

// Line returns what a person would type.
func (r Remedy) Line() string { return cmp.Or(r.Command, r.Program) }

// Lead returns the words that go before the line.
func (r Remedy) Lead() string {
	switch {
	case r.Command == "":
		return "To move it, start:"
	case r.Advice != "":
		return "To move it, " + r.Advice + ", and watch:"
	}
	return "To move it, run:"
}

// String writes the problem on one line, with any command between backquotes.
func (p Problem) String() string {
	switch {
	case p.Remedy.Advice != "":
		return p.Cause + ": " + p.Remedy.Advice
	case p.Remedy.Command != "":
		return p.Cause + ": `" + p.Remedy.Command + "`"
	}
	return p.Cause
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes an id for a command that a person will paste.
func ShellWord[T ~string](word T) string {
	if plainWord.MatchString(string(word)) {
		return string(word)
	}
	return "'" + strings.ReplaceAll(text.Safe(word, 400), "'", `'\''`) + "'"
}

// LastArgument is ShellWord for the end of a command, where an id must not be taken for a flag.
func LastArgument[T ~string](word T) string {
	if strings.HasPrefix(string(word), "-") {
		return "-- " + ShellWord(word)
	}
	return ShellWord(word)
}

// ShortType leaves out the "rondo." of a message type.
func ShortType(t events.Type) string { return strings.TrimPrefix(string(t), "rondo.") }
