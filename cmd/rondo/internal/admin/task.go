package admin

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Verb is a command of rondo.
type Verb string

// The verbs that remedies use.
const (
	SeeStatus    Verb = "status"
	Resume       Verb = "resume"
	Retry        Verb = "retry"
	Reconcile    Verb = "reconcile"
	ReplayAgain  Verb = "replay"
	ShowOffsets  Verb = "offsets show"
	ListLetters  Verb = "dlq list"
	ShowLetter   Verb = "dlq show"
	RedriveOne   Verb = "dlq redrive"
	AbandonOne   Verb = "dlq abandon"
	ListOrders   Verb = "order list"
	ExplainOrder Verb = "order explain"
	RetryOrder   Verb = "order retry"
	ResolveOrder Verb = "order resolve"
	AnswerStep   Verb = "order step"
	CancelOrder  Verb = "order cancel"
	ListCases    Verb = "case list"
	CloseCase    Verb = "case close"
)

// Task is something that a person can do. The command line and the console each have their way to.
type Task struct {
	Verb                                Verb
	Consumer, Key, Letter, Status, Step string
	From                                time.Time
	// Corrects is for a redrive that needs another payload, Repairs for a reconciliation, and StopsCalls for a settlement.
	Corrects, Repairs, StopsCalls bool
	// Flags are the rest of the command, which the console asks for itself.
	Flags string
}

// String returns the command, to be run as it stands.
func (t Task) String() string {
	words := []string{"rondo", string(t.Verb), t.Letter}
	add := func(wanted bool, more ...string) {
		if wanted {
			words = append(words, more...)
		}
	}
	add(t.Consumer != "", "--consumer", t.Consumer)
	add(t.Status != "", "--status", t.Status)
	add(t.Step != "", "--step", t.Step)
	add(!t.From.IsZero(), "--from-time", t.From.UTC().Format(time.RFC3339))
	keyFlag := map[Verb]string{Reconcile: "--order=", ReplayAgain: "--key="}[t.Verb]
	add(t.Key != "" && keyFlag != "", keyFlag+ShellWord(t.Key))
	add(t.Repairs, "--repair --execute")
	add(true, t.Flags)
	add(t.StopsCalls, "--stop-calls --wait")
	add(t.Key != "" && keyFlag == "", LastArgument(t.Key))
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// Remedy returns the remedy of doing it.
func (t Task) Remedy() Remedy { return Remedy{Task: t, Command: t.String()} }

// Advised is Remedy with words of its own.
func (t Task) Advised(advice string) Remedy {
	return Remedy{Task: t, Command: t.String(), Advice: advice}
}

// ShellWord quotes an id for a command that a person will paste. What does not
// print would be lost or changed on its way through a screen, so the shell makes it.
func ShellWord[T ~string](word T) string {
	if plainWord.MatchString(string(word)) {
		return string(word)
	}
	var out strings.Builder
	out.WriteByte('\'')
	for rest := string(word); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r == utf8.RuneError || !unicode.IsPrint(r):
			out.WriteString(`'"$(printf '` + octal(rest[:size]) + `')"'`)
		default:
			out.WriteRune(r)
		}
		rest = rest[size:]
	}
	return out.String() + "'"
}

func octal(raw string) (escaped string) {
	for _, b := range []byte(raw) {
		escaped += fmt.Sprintf(`\%03o`, b)
	}
	return escaped
}

// LastArgument is ShellWord for the end of a command, where an id must not be taken for a flag.
func LastArgument[T ~string](word T) string {
	if strings.HasPrefix(string(word), "-") {
		return "-- " + ShellWord(word)
	}
	return ShellWord(word)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
