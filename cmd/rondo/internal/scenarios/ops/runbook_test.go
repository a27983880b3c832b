package ops

import (
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

// runbook is the commands of one section of docs/operating/runbooks.md, still to be run.
type runbook struct {
	*Shop
	commands []string
	names    map[string]string
}

func openRunbook(s *Shop, title string, names map[string]string) *runbook {
	_, section, _ := strings.Cut(ProjectFile("docs/operating/runbooks.md"), "\n## "+title+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	r := &runbook{s, regexp.MustCompile(`(?m)^rondo [^#\n]+`).FindAllString(section, -1), names}
	s.Cleanup(func() {
		if len(r.commands) > 0 && !s.Failed() {
			s.Errorf("never ran %q", r.commands)
		}
	})
	return r
}

// next runs the next command, and returns what it printed.
func (r *runbook) next(code int, want string) string {
	r.Helper()
	line := os.Expand(r.commands[0], func(name string) string { return r.names[name] })
	r.commands = r.commands[1:]
	output := r.Exit(code, "", strings.Fields(line)[1:]...)
	Contains(r.T, output, want)
	return output
}

func TestRunbookBadDeploy(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(12)
	r := openRunbook(s, "A bad deploy filled the queue", map[string]string{"CONSUMER": "tally", "LETTER": s.SQL(`SELECT id FROM rondo_dead_letters LIMIT 1`)})
	r.next(1, "12 pending dead letters")
	r.names["CAUSE"] = regexp.MustCompile(`(?m)^(\w{8}) +12 `).FindStringSubmatch(r.next(0, "bad deploy"))[1]
	r.next(0, "Failed step")
	fixed.Store(true)
	r.names["SELECTION"] = SelectionID.FindStringSubmatch(r.next(0, "Selected 12"))[1]
	r.next(0, "12 resolved")
	r.next(0, "Nothing needs a person")
}

func TestRunbookStuckCompensation(t *testing.T) {
	for _, mended := range []bool{true, false} {
		t.Run(map[bool]string{true: "redriven", false: "resolved"}[mended], func(t *testing.T) {
			s := NewShop(t)
			letter, b := s.StuckRelease()
			r := openRunbook(s, "A compensation is stuck", map[string]string{"ORDER": "A", "LETTER": letter})
			r.next(0, "MANUAL_PENDING")
			r.next(0, "rondo dlq redrive "+letter)
			r.next(0, "Assigned 1")
			if b.Fixed.Store(mended); mended {
				r.next(0, "1 resolved")
				r.commands = nil
			} else {
				r.next(1, "1 failed again")
				r.next(0, "WRITTEN_OFF")
			}
			s.Await(OrderStates, "CANCELLED payment_declined")
		})
	}
}

func TestRunbookReplay(t *testing.T) {
	s := NewShop(t)
	s.CaughtUp(3)
	s.RunWorker(Tally(nil))
	r := openRunbook(s, "Replay from last Tuesday", map[string]string{"CONSUMER": "tally", "SINCE": "2020-01-07"})
	r.next(0, "3 would be skipped")
	r.next(0, "3 skipped")
	r.next(0, "DONE")
}

func TestRunbookHalt(t *testing.T) {
	s := NewShop(t)
	w := s.Start("payment")["payment"]
	w.AwaitReadiness("ok")
	restore := s.Dump("payment")
	s.Send(Deposit("10"))
	s.Drain("payment")
	w.Stop()
	restore()
	s.Start("payment")["payment"].AwaitReadiness("rondo recover")
	r := openRunbook(s, "A consumer has halted", map[string]string{"CONSUMER": "payment"})
	r.next(1, "payment is halted")
	r.next(0, "1 announced message")
	r.next(0, "the books agree")
	r.next(0, "Preview")
	s.Want(`SELECT balance FROM accounts`, "1000")
}

func TestRunbookStandstillAndMismatch(t *testing.T) {
	s := NewShop(t)
	s.ChargedUnheard()
	r := openRunbook(s, "Work is not moving", map[string]string{"ORDER": "A"})
	r.next(1, "order has work waiting and no worker")
	r.next(0, "CHECKPOINT")
	r.next(0, "start: order-worker")
	s.SQL(`UPDATE orders SET status = 'CANCELLED'`)
	r = openRunbook(s, "The books disagree", nil)
	r.next(1, "would send payment.refund again")
	r.next(0, "2 with a repair sent")
}
