package saga

import (
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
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
	Lead    string     `json:"lead"`
	Command string     `json:"command"`
	Task    admin.Task `json:"-"`
	// Step is the one to answer, and Return the one whose refund would be ended.
	Step   events.StepName  `json:"step,omitempty"`
	Return events.Reference `json:"return,omitempty"`
}

func option(action Action, lead string, task admin.Task) Option {
	return Option{Action: action, Lead: lead, Command: task.String(), Task: task, Step: events.StepName(task.Step)}
}

// options lists what a person can do, beginning with what loses nothing.
func (t trace) options() (all []Option) {
	if t.order.Status == order.Pending && t.isDecided(events.CancelOrder{}) {
		return nil
	}
	gone := t.at.Place == monitor.Lost || t.at.Place == monitor.GivenUp
	if gone && t.canSendAgain(t.awaited) {
		all = append(all, t.repairOption())
	}
	if t.takesAnswer() && !t.isDecided(events.AnswerStep{Answer: events.Answer{ForStep: events.ForStep{Step: t.order.Turn()}}}) {
		all = append(all, t.answerOptions()...)
	}
	dead := gone || t.at.Place == monitor.DeadLettered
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
	return option(ActRepair, "To send it again, which loses nothing, run:", admin.Task{Verb: admin.Reconcile, Key: string(f.id), Repairs: true})
}

func (f *facts) cancelOption() Option {
	return option(ActCancel, "To cancel the order, run:", admin.Task{Verb: admin.CancelOrder, Key: string(f.id), Flags: "--wait"})
}

func (f *facts) answerOptions() []Option {
	answer := func(flags string) admin.Task {
		return admin.Task{Verb: admin.AnswerStep, Key: string(f.id), Step: string(f.order.Turn()), Flags: flags + " --wait"}
	}
	return []Option{
		option(ActApprove, "To let it go on, run:", answer("--done")),
		option(ActRefuse, "To refuse it, run:", answer("--refuse refused-by-hand")),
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
	settle := func(action Action, lead, as string) Option {
		flags := fmt.Sprintf("--as %s --reason %s --wait%s", as, f.evidence(h), which)
		o := option(action, lead, admin.Task{Verb: admin.ResolveOrder, Key: string(f.id), Flags: flags})
		o.Return = ref
		return o
	}
	return []Option{
		settle(ActSettle, "Once it has been put right outside Rondo, run:", "settled-outside"),
		settle(ActWriteOff, "To book it as a loss, run:", "written-off"),
	}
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
