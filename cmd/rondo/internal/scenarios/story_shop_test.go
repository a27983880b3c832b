package scenarios

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// obey has a shell split a command that the tools have shown, and runs it.
func (s *shop) obey(command string) string {
	s.Helper()
	script := `rondo() { printf '%s\0' "$@"; }; ` + command
	words := must(testkit.Output(exec.CommandContext(s.Context(), "bash", "-c", script)))
	return s.exit(0, "", strings.Split(strings.TrimSuffix(words, "\x00"), "\x00")...)
}

func (s *shop) awaitOrderAt(id string, place monitor.Place) (story saga.Story) {
	s.Helper()
	tools := toolbox.Open(admin.Config{Settings: s.settings})
	defer tools.Close()
	until(s.T, fmt.Sprint(id, " to be at ", place), func() (bool, string) {
		var err error
		story, err = tools.Stories.Explain(s.Context(), events.OrderID(id))
		return err == nil && story.Place == place && (place != "" || story.Settled), fmt.Sprint(story.Sentence, err)
	})
	return story
}

func (s *shop) awaitSettled(id string) saga.Story {
	s.Helper()
	return s.awaitOrderAt(id, "")
}
