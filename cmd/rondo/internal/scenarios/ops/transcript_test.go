package ops

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

var update = flag.Bool("update", false, "write the transcripts anew")

// A transcript has commands after "$ rondo", each with all that it prints and any exit code.
// Its shop starts with ten units and GBP 1,000, and is left to catch up after each command.
func TestTranscripts(t *testing.T) {
	t.Parallel()
	for _, file := range Must(filepath.Glob("testdata/*.txt")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s := NewShop(t)
			s.Start()
			s.Supply(10, "1000")
			want := string(Must(os.ReadFile(file)))
			var got strings.Builder
			for _, line := range Found(want, `(?m)^\$ rondo (.*)$`) {
				code, said := s.Try("", strings.Fields(line)...)
				fmt.Fprintf(&got, "$ rondo %s\n%s", line, steady(said))
				if code != 0 {
					fmt.Fprintf(&got, "[exit %d]\n", code)
				}
				got.WriteString("\n")
				s.Drain()
			}
			if *update {
				Check(t, os.WriteFile(file, []byte(got.String()), 0o600))
			} else if diff := udiff.Unified("want", "got", want, got.String()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var (
	instants  = regexp.MustCompile(`\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?`)
	durations = regexp.MustCompile(`\b[\d.]+m?s\b`)
	padding   = regexp.MustCompile(` {2,}`)
)

// steady leaves out what differs from run to run.
func steady(said string) string {
	said = durations.ReplaceAllString(instants.ReplaceAllString(said, "TIME"), "WHILE")
	return padding.ReplaceAllString(said, "  ")
}
