package monitor

import (
	"cmp"
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// Wait is a message of a key that a consumer has not finished with.
type Wait struct {
	Consumer string `json:"consumer"`
	// Type is empty for a record that does not name one.
	Type events.Type `json:"type"`
	Whereabouts
	// Letter is the id of its dead letter, if it is one.
	Letter string `json:"dead_letter,omitempty"`
}

// Sentence says where the message is.
func (w Wait) Sentence() string {
	return cmp.Or(admin.ShortType(w.Type), "A record") + " is " + w.Words + "."
}

// Waits returns all that is dead, parked, being called, unsent or on a timer, in the consumers that could be read.
func (t Trail) Waits() (all []Wait) {
	retry := admin.Task{Verb: admin.Retry, Key: t.Key}.Remedy()
	for _, h := range t.Consumers {
		add := func(kind events.Type, at Whereabouts) {
			all = append(all, Wait{Consumer: h.Name, Type: kind, Whereabouts: at})
		}
		for _, l := range h.Letters {
			if l.Status == deadletter.Pending {
				at := h.letterAt(l)
				all = append(all, Wait{Consumer: h.Name, Type: l.Type, Whereabouts: at, Letter: l.ID.String()})
			}
		}
		for i, message := range h.Parked {
			add(message.Type, h.UnlessIdle(h.parkedAt(i, retry)))
		}
		for _, call := range h.Calls {
			add(call.Type, h.UnlessIdle(h.callAt(call, retry)))
		}
		for _, row := range h.Unsent {
			add(row.Type(), h.unsentAt(row))
		}
		for _, timer := range h.Timers {
			add(timer.Type, h.timerAt(timer))
		}
	}
	return all
}

func (h *Holdings) unsentAt(row outbox.Summary) Whereabouts {
	switch {
	case admin.OutsidePublishes(row.Refusal):
		at := At(InOutbox, "set aside in %s's outbox, and tried every 30 seconds, because %s", h.Name, row.Refusal)
		return at.Stuck(admin.OutboxRefused, h.Name, admin.MendRefusal(row.Refusal))
	case row.Refusal != "":
		at := At(InOutbox, "set aside in %s's outbox, and tried every 30 seconds, because the broker refuses it (%s)",
			h.Name, row.Refusal)
		return at.Stuck(admin.OutboxRefused, h.Name, admin.MendRefusal(row.Refusal))
	case h.isReadOnly():
		return behind(h.Consumer, At(InOutbox, "in %s's outbox", h.Name), h.progress, progress.Stall{Cause: progress.ReadOnly})
	case !h.Running:
		at := At(InOutbox, "in %s's outbox, and no %[1]s worker is running", h.Name)
		return at.Stuck(admin.WorkerMissing, h.Name, h.StartRemedy())
	}
	at := unlessStalled(h.Consumer, At(InOutbox, "in %s's outbox since %s", h.Name, text.Stamp(row.Since)), h.progress)
	if at.Problem.Kind != "" {
		return at
	}
	at.Words += "; if that lasts, its workers cannot reach the brokers"
	return at.Stuck(admin.OutboxUnsent, h.Name, seeStatus)
}

func (h *Holdings) callAt(call calls.Summary, retry admin.Remedy) Whereabouts {
	at := At(Calling, "a call that %s is making", h.Name)
	if call.Due == nil {
		return At(Calling, "a call that %s makes once the key's earlier ones have ended", h.Name)
	} else if call.Error == "" {
		return at
	}
	at.Words += fmt.Sprintf(", and tries again by %s, %s", text.Stamp(*call.Due), afterFailing(call.Attempts, call.Error))
	return at.Stuck(admin.CallFailing, h.Name, retry)
}

// parkedAt is for a place in the key's queue. All that is in it waits for the first.
func (h *Holdings) parkedAt(place int, retry admin.Remedy) Whereabouts {
	at := At(Parked, "parked by %s", h.Name)
	first := h.Parked[0]
	if place > 0 {
		at.Words += " behind " + admin.ShortType(first.Type) + ", which is parked"
	}
	if first.BehindBreaker {
		at.Words += " until a probe succeeds, as most of that type were failing"
		return at.Stuck(admin.BreakerOpen, h.Name, admin.ResumeRemedy(h.Name))
	}
	at.Words += fmt.Sprintf(" until %s, %s", text.Stamp(first.Due), whyParked(first))
	return at.Stuck(admin.MessageParked, h.Name, retry)
}

func whyParked(p parked.Summary) string {
	switch {
	case p.Attempts > 0:
		return afterFailing(p.Attempts, p.Error)
	case p.Error != "": // such as a server's limit
		return "with no attempt spent, as the failure is not its own (" + text.Safe(p.Error, 200) + ")"
	}
	return "and has not been tried yet"
}

func afterFailing(attempts int, lastError string) string {
	return fmt.Sprintf("after %s (%s)", text.Count(attempts, "attempt"), text.Safe(lastError, 200))
}

func (h *Holdings) letterAt(l deadletter.Summary) Whereabouts {
	task := admin.Task{Verb: admin.RedriveOne, Letter: l.ID.String(), Flags: "--wait"}
	switch {
	case l.Class == deadletter.Lost:
		task.Verb, task.Flags = admin.AbandonOne, "--reason reconciled"
	case l.Overtaken > 0: // a person has to judge whether it may follow them
		task.Verb, task.Flags = admin.ShowLetter, ""
	case l.Class != deadletter.Invalid: // only then would the same bytes fail again
	case h.Decodes(l.Topic):
		task.Corrects, task.Flags = true, "--wait --payload CORRECTED"
	default:
		task.Corrects, task.Flags = true, "--wait --payload CORRECTED.json"
	}
	at := At(DeadLettered, "dead-lettered by %s %s", h.Name, afterFailing(l.Attempts, l.LastError))
	return at.Stuck(admin.LettersPending, h.Name, task.Remedy())
}

func (h *Holdings) timerAt(timer timers.Summary) Whereabouts {
	if !timer.Overdue {
		return At(OnTimer, "on a timer of %s, which fires at %s", h.Name, text.Stamp(timer.Due))
	}
	at := At(OnTimer, "on a timer of %s, which was due at %s", h.Name, text.Stamp(timer.Due))
	if len(h.Parked) > 0 {
		at.Words += " and waits for the key's parked messages"
	}
	return h.UnlessIdle(at)
}
