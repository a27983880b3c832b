//go:build deploy

package scenarios

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/lab/rig"
)

var (
	guideBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	guideFile  = regexp.MustCompile(`^(?://|--) (\S+\.(?:go|sql))\n`)
)

func TestConsumerGuideWorksAsWritten(t *testing.T) {
	s := newShop(t)
	s.start()
	guide, _, _ := strings.Cut(projectFile("docs/consumers.md"), "\n## Your own types and topics\n")
	contains(t, s.follow(guide), "no carrier for EUR", "1 resolved", "Nothing needs a person", "PASS")
	s.want(`SELECT * FROM rondo_dispatch.parcels`, "D-1 DHL")
	equal(t, "messages emitted", len(s.read("dispatch.events")), 1)
}

func TestExistingTopicGuideWorksAsWritten(t *testing.T) {
	s := bareShop(t)
	s.createForeignTopic("sign-ups")
	contains(t, s.follow(projectFile("docs/existing-topic.md")), "no plan is called gold", "1 resolved", "Nothing needs a person")
	s.want(`SELECT * FROM rondo_signups.plans ORDER BY name`, "basic 1, gold 1")
}

// follow writes a guide's files and runs its commands, in order, in an empty directory outside the checkout.
func (s *shop) follow(guide string) (said string) {
	t := s.T
	var script strings.Builder
	for _, block := range guideBlock.FindAllStringSubmatch(guide, -1) {
		if file := guideFile.FindStringSubmatch(block[2]); file != nil {
			fmt.Fprintf(&script, "cat >%s <<'END_OF_FILE'\n%sEND_OF_FILE\n", file[1], block[2])
		} else {
			equal(t, "the language of a block that names no file", block[1], "sh")
			script.WriteString(block[2])
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	d := s.deployment()
	const endJobsAtExit = "trap 'kill $(jobs -p); wait' EXIT\n"
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", endJobsAtExit+script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), d.Env...)
	shell.Env = append(shell.Env, "RONDO_CLONE="+rig.Root(), "PATH="+d.Bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	said, err := rig.Output(shell)
	check(t, err)
	return said
}
