package admin

import (
	"os/exec"
	"testing"
	"time"
)

func TestATaskIsACommandToRunAsItStands(t *testing.T) {
	noon := time.Date(2026, 3, 1, 13, 0, 0, 0, time.FixedZone("", 3600))
	for want, task := range map[string]Task{
		"rondo resume --consumer payment":                                    {Verb: Resume, Consumer: "payment"},
		"rondo order explain 'A 1'":                                          {Verb: ExplainOrder, Key: "A 1"},
		"rondo order explain -- --help":                                      {Verb: ExplainOrder, Key: "--help"},
		"rondo reconcile --order=-1 --repair --execute":                      {Verb: Reconcile, Key: "-1", Repairs: true},
		"rondo replay --consumer c --from-time 2026-03-01T12:00:00Z --key=k": {Verb: ReplayAgain, Consumer: "c", From: noon, Key: "k"},
	} {
		if got := task.String(); got != want {
			t.Errorf("the command is %q, want %q", got, want)
		}
	}
}

func TestTheShellReadsAWordBackAsItWas(t *testing.T) {
	for _, word := range []string{"A-1", "a b", "it's", "$(id)", "`id`", "*", `\n`, "\x1b[2J", "caf\xe9", "\u202eright"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+ShellWord(word)).Output()
		if err != nil || string(got) != word {
			t.Errorf("the shell read %s as %q (%v), want %q", ShellWord(word), got, err, word)
		}
	}
}
