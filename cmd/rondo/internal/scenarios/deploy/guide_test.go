//go:build deploy

package deploy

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

var (
	guideBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	guideFile  = regexp.MustCompile(`^(?://|--) (\S+\.(?:go|sql))\n`)
)

func TestQuickstartWorksAsWritten(t *testing.T) {
	s := NewShop(t)
	s.Start()
	guide := strings.ReplaceAll(ProjectFile("docs/shop/quickstart.md"), "rondo.order.commands", s.Topic(events.OrderCommands))
	Contains(t, follow(s, guide), "Order A-1001 is CONFIRMED.", "declined GBP 153.00: insufficient_funds",
		"Abandoned 1 dead letter", "Nothing needs a person", "Checked 2 orders: the books agree.")
	s.Want(`SELECT balance FROM accounts`, "3980")
}

func TestConsumerGuideWorksAsWritten(t *testing.T) {
	s := NewShop(t)
	s.Start()
	Contains(t, follow(s, ProjectFile("docs/consumers/consumers.md")), "no carrier for EUR", "1 resolved", "Nothing needs a person", "PASS")
	s.Want(`SELECT * FROM rondo_parcels.parcels`, "D-1 DHL")
	Equal(t, "messages emitted", len(s.Read("parcels.events")), 1)
}

func TestExistingTopicGuideWorksAsWritten(t *testing.T) {
	s := BareShop(t)
	createForeignTopic(s, "sign-ups")
	guide, _, _ := strings.Cut(ProjectFile("docs/consumers/existing-topic.md"), "\n## Take over a running consumer\n")
	Contains(t, follow(s, guide), "no plan is called gold", "1 resolved", "Nothing needs a person")
	s.Want(`SELECT * FROM rondo_signups.plans ORDER BY name`, "basic 1, gold 1")
}

// The guide to an existing topic has no other way to make one.
func TestDevBrokerCreatesATopicThatKcatWritesTo(t *testing.T) {
	t.Parallel()
	data := Must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	local := Must(localstack.Start(t.Context(), data))
	defer local.Stop()
	tool(t, "sh", "-c", "echo ann | kcat -P -t sign-ups -b "+local.Brokers[0])
	Equal(t, "the topic's records", tool(t, "kcat", "-C", "-e", "-t", "sign-ups", "-b", local.Brokers[0]), "ann\n")
}

// follow writes a guide's files and runs its commands, in order, in an empty directory outside the checkout.
// It passes over output, and over the first shell's session, for which the shop's workers stand in.
func follow(s *Shop, guide string, env ...string) (said string) {
	t := s.T
	var script strings.Builder
	for _, block := range guideBlock.FindAllStringSubmatch(guide, -1) {
		language, text := block[1], block[2]
		if language == "text" || language == "console" {
			continue
		}
		if file := guideFile.FindStringSubmatch(text); file != nil {
			fmt.Fprintf(&script, "cat >%s <<'END_OF_FILE'\n%sEND_OF_FILE\n", file[1], text)
		} else {
			Equal(t, "the language of a block that names no file", language, "sh")
			script.WriteString(text)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	d := s.Deployment(env...)
	const endJobsAtExit = "trap 'for job in $(jobs -p); do kill $job; done; wait' EXIT\n"
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", endJobsAtExit+script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), d.Env...)
	shell.Env = append(shell.Env, "RONDO_CLONE="+testkit.Root(), "PATH="+d.Bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	said, err := testkit.Output(shell)
	Check(t, err)
	return said
}

func TestTakeoverGuideWorksAsWritten(t *testing.T) {
	s := BareShop(t)
	createForeignTopic(s, "visits")
	_, guide, _ := strings.Cut(ProjectFile("docs/consumers/existing-topic.md"), "\n## Take over a running consumer\n")
	Contains(t, follow(s, guide), "Nothing needs a person")
	s.Want(`SELECT count(*), count(DISTINCT page), count(DISTINCT noted_by) FROM public.visits`, "2000 2000 2")
}

func TestGuideToChangingMessagesWorksAsWritten(t *testing.T) {
	s := BareShop(t)
	createForeignTopic(s, "sales")
	_, guide, _ := strings.Cut(ProjectFile("docs/consumers/handlers.md"), "\n## Change a message's shape\n")
	Contains(t, follow(s, guide), "sales/")
	s.Want(`SELECT * FROM rondo_sales.sales ORDER BY id`, "s-1 1200 GBP, s-2 300 EUR, s-3 499 GBP")
}
