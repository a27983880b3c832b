package ops

import (
	"os/exec"
	"strings"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

// obey has a shell split a command that the tools have shown, and runs it.
func obey(s *Shop, command string) string {
	s.Helper()
	script := `rondo() { printf '%s\0' "$@"; }; ` + command
	words := Must(testkit.Output(exec.CommandContext(s.Context(), "bash", "-c", script)))
	return s.Exit(0, "", strings.Split(strings.TrimSuffix(words, "\x00"), "\x00")...)
}
