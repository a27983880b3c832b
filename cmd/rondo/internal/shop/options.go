package shop

import (
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// Action is something that a person can do to an order.
type Action string

// The actions.
const (
	ActRepair   Action = "repair"
	ActCancel   Action = "cancel"
	ActApprove  Action = "approve"
	ActRefuse   Action = "refuse"
	ActSettle   Action = "settle"
	ActWriteOff Action = "write_off"
)

// Option is an action that would move an order as it stands.
type Option struct {
	Action Action `json:"action"`
	// Lead is the words that go before the command.
	Lead    string `json:"lead"`
	Command string `json:"command"`
	// Step is the one to answer, and Return the one whose refund would be ended.
	Step   events.StepName  `json:"step,omitempty"`
	Return events.Reference `json:"return,omitempty"`
}

func (o Option) remedy() admin.Remedy { return admin.Run(o.Command) }

// options lists what a person can do, beginning with what loses nothing.
func (t trace) options() (all []Option) {
	if t.order.Status == order.Pending && t.isDecided(events.CancelOrder{}) {
		return nil
	}
	gone := t.at.Place == admin.Lost || t.at.Place == admin.GivenUp
	if gone && t.canSendAgain(t.awaited) {
		all = append(all, t.repairOption())
	}
	if t.takesAnswer() && !t.isDecided(events.AnswerStep{Answer: events.Answer{ForStep: events.ForStep{Step: t.order.Turn()}}}) {
		all = append(all, t.answerOptions()...)
	}
	dead := gone || t.at.Place == admin.DeadLettered
	if t.order.Status == order.Pending && (dead || t.takesAnswer()) {
		all = append(all, t.cancelOption())
	}
	return append(all, t.resolveOptions()...)
}

// canSendAgain is false for a message that has no sender among the services, or would only die again.
func (f *facts) canSendAgain(h hop) bool {
	if h.From == "" || !f.sees(h.From) || !f.isOnRoute(h.To) || f.settledByHand(h) != "" {
		return false
	}
	letter, abandoned := f.trail.Of(h.To).LastAbandoned(h.Type)
	hopeless := f.contradicts(h) || abandoned && letter.Class == deadletter.Contradiction
	return !hopeless
}

func (f *facts) repairOption() Option {
	command := "rondo reconcile --order=" + admin.ShellWord(f.id) + " --repair --execute"
	return Option{Action: ActRepair, Lead: "To send it again, which loses nothing, run:", Command: command}
}

func (f *facts) cancelOption() Option {
	command := "rondo order cancel --wait " + admin.LastArgument(f.id)
	return Option{Action: ActCancel, Lead: "To cancel the order, run:", Command: command}
}

func (f *facts) answerOptions() []Option {
	turn := f.order.Turn()
	command := func(answer string) string {
		return fmt.Sprintf("rondo order step --step %s %s --wait %s", turn, answer, admin.LastArgument(f.id))
	}
	return []Option{
		{Action: ActApprove, Step: turn, Lead: "To let it go on, run:", Command: command("--done")},
		{Action: ActRefuse, Step: turn, Lead: "To refuse it, run:", Command: command("--refuse refused-by-hand")},
	}
}

// resolveOptions are there for a compensation, or a return's refund, that will not run by itself.
func (t trace) resolveOptions() (all []Option) {
	for _, r := range t.openReturns() {
		if h, open := t.follow(r.Announcement()); open && h.To == payment.Name && len(t.deadRefunds(h)) > 0 {
			all = append(all, t.settleOptions(h, r.Reference)...)
		}
	}
	if t.at.Place != "" && t.checkStuck() == nil {
		all = append(all, t.settleOptions(t.awaited, "")...)
	}
	return all
}

func (f *facts) settleOptions(h hop, ref events.Reference) []Option {
	if like, found := settlementOf(h.asked); found && f.isDecided(like) {
		return nil
	}
	var which string
	if ref != "" {
		which = " --ref=" + admin.ShellWord(ref)
	}
	command := func(as string) string {
		return fmt.Sprintf("rondo order resolve --as %s --reason %s --wait%s %s",
			as, f.evidence(h), which, admin.LastArgument(f.id))
	}
	return []Option{{
		Action: ActSettle, Return: ref, Command: command("settled-outside"),
		Lead: "Once it has been put right outside Rondo, run:",
	}, {
		Action: ActWriteOff, Return: ref, Command: command("written-off"),
		Lead: "To book it as a loss, run:",
	}}
}

// evidence is a reason for the record that leads to the rest: the dead letter has the error, and who gave it up.
func (f *facts) evidence(h hop) string {
	reason := admin.ShortType(h.Type) + "-never-ran"
	for _, letter := range f.lettersOf(h) {
		if letter.Type == h.Type {
			reason = "dead-letter-" + letter.ID.String()[:8]
		}
	}
	return reason
}
