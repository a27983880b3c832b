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

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

var (
	guideBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	guideFile  = regexp.MustCompile(`^(?://|--) (\S+\.(?:go|sql))\n`)
)

func TestQuickstartWorksAsWritten(t *testing.T) {
	s := newShop(t)
	s.start()
	guide := strings.ReplaceAll(projectFile("docs/shop/quickstart.md"), "rondo.order.commands", s.topic(events.OrderCommands))
	contains(t, s.follow(guide), "Order A-1001 is CONFIRMED.", "declined GBP 153.00: insufficient_funds",
		"Abandoned 1 dead letter", "Nothing needs a person", "Checked 2 orders: the books agree.")
	s.want(`SELECT balance FROM accounts`, "3980")
}

func TestConsumerGuideWorksAsWritten(t *testing.T) {
	s := newShop(t)
	s.start()
	contains(t, s.follow(projectFile("docs/consumers/consumers.md")), "no carrier for EUR", "1 resolved", "Nothing needs a person", "PASS")
	s.want(`SELECT * FROM rondo_parcels.parcels`, "D-1 DHL")
	equal(t, "messages emitted", len(s.read("parcels.events")), 1)
}

func TestExistingTopicGuideWorksAsWritten(t *testing.T) {
	s := bareShop(t)
	s.createForeignTopic("sign-ups")
	guide, _, _ := strings.Cut(projectFile("docs/consumers/existing-topic.md"), "\n## Take over a running consumer\n")
	contains(t, s.follow(guide), "no plan is called gold", "1 resolved", "Nothing needs a person")
	s.want(`SELECT * FROM rondo_signups.plans ORDER BY name`, "basic 1, gold 1")
}

// The guide to an existing topic has no other way to make one.
func TestDevBrokerCreatesATopicThatKcatWritesTo(t *testing.T) {
	t.Parallel()
	data := must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	local := must(localstack.Start(t.Context(), data))
	defer local.Stop()
	tool(t, "sh", "-c", "echo ann | kcat -P -t sign-ups -b "+local.Brokers[0])
	equal(t, "the topic's records", tool(t, "kcat", "-C", "-e", "-t", "sign-ups", "-b", local.Brokers[0]), "ann\n")
}

// follow writes a guide's files and runs its commands, in order, in an empty directory outside the checkout.
// It passes over output, and over the first shell's session, for which the shop's workers stand in.
func (s *shop) follow(guide string, env ...string) (said string) {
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
			equal(t, "the language of a block that names no file", language, "sh")
			script.WriteString(text)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	d := s.deployment(env...)
	const endJobsAtExit = "trap 'for job in $(jobs -p); do kill $job; done; wait' EXIT\n"
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", endJobsAtExit+script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), d.Env...)
	shell.Env = append(shell.Env, "RONDO_CLONE="+testkit.Root(), "PATH="+d.Bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	said, err := testkit.Output(shell)
	check(t, err)
	return said
}

func TestTakeoverGuideWorksAsWritten(t *testing.T) {
	s := bareShop(t)
	s.createForeignTopic("visits")
	_, guide, _ := strings.Cut(projectFile("docs/consumers/existing-topic.md"), "\n## Take over a running consumer\n")
	contains(t, s.follow(guide), "Nothing needs a person")
	s.want(`SELECT count(*), count(DISTINCT page), count(DISTINCT noted_by) FROM public.visits`, "2000 2000 2")
}

func TestGuideToChangingMessagesWorksAsWritten(t *testing.T) {
	s := bareShop(t)
	s.createForeignTopic("sales")
	_, guide, _ := strings.Cut(projectFile("docs/consumers/handlers.md"), "\n## Change a message's shape\n")
	contains(t, s.follow(guide), "sales/")
	s.want(`SELECT * FROM rondo_sales.sales ORDER BY id`, "s-1 1200 GBP, s-2 300 EUR, s-3 499 GBP")
}
