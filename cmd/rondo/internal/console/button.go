package console

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
)

// button does in the console what a command would. It is zero where the console cannot.
type button struct {
	Label, Link string
	// Acts says that the link is posted to. Otherwise it leads to a page.
	Acts bool
}

// leadsToAction reports whether the button acts, or asks first as its dots say.
func (b button) leadsToAction() bool { return b.Acts || strings.HasSuffix(b.Label, "…") }

func (f frame) buttonFor(t admin.Task) button {
	switch t.Verb {
	case admin.SeeStatus:
		return button{Label: "See the overview", Link: "/"}
	case admin.Resume: // it must not end a later pause
		return button{Label: "Resume " + t.Consumer, Link: link(consumerPath(t.Consumer), "action", "resume", "seen", seenOfPause(f.describe(t.Consumer))), Acts: true}
	case admin.Retry, admin.RetryOrder:
		if t.Key == "" {
			return button{Label: "Retry now", Link: link(consumerPath(t.Consumer), "action", "retry"), Acts: true}
		}
		return button{Label: "Retry now", Link: link("/retry", "key", t.Key), Acts: true}
	case admin.RedriveOne, admin.ShowLetter, admin.AbandonOne:
		if t.Corrects {
			return button{Label: "Correct the payload…", Link: "/letters/" + t.Letter + "/correct"}
		}
		return button{Label: "Open the dead letter", Link: "/letters/" + t.Letter}
	case admin.ListLetters:
		return button{Label: "See the causes", Link: link("/letters", "consumer", t.Consumer)}
	case admin.Reconcile:
		if t.Repairs {
			return button{Label: "Repair…", Link: link("/findings", "order", t.Key, "check", "now")}
		}
		return button{Label: "Compare the books", Link: link("/findings", "order", t.Key, "check", "now")}
	case admin.ReplayAgain:
		var from string
		if !t.From.IsZero() {
			from = t.From.UTC().Format("2006-01-02T15:04") // the form has no seconds, and an earlier start loses nothing
		}
		return button{Label: "Preview the replay", Link: link("/replays", "of", t.Consumer, "from", from, "order", t.Key)}
	case admin.ShowOffsets:
		return button{Label: "See its offsets", Link: consumerPath(t.Consumer)}
	case admin.ListOrders:
		return button{Label: "See the orders", Link: link("/orders", "status", t.Status, "step", t.Step)}
	case admin.ExplainOrder:
		return button{Label: "Open the order", Link: orderPath(t.Key)}
	case admin.ResolveOrder:
		return button{Label: "Settle or write off…", Link: orderPath(t.Key) + "#decide"}
	case admin.AnswerStep:
		return button{Label: "Answer…", Link: orderPath(t.Key) + "#decide"}
	case admin.CancelOrder:
		return button{Label: "Cancel the order…", Link: link("/order/confirm", "id", t.Key, "action", "cancel")}
	default:
		return button{}
	}
}

// Buttons returns the one for a problem's remedy, if this console can carry that out.
func (f frame) Buttons(p admin.Problem) []button {
	if b := f.buttonFor(p.Remedy.Task); b.Link != "" && (!f.ReadOnly || !b.leadsToAction()) {
		return []button{b}
	}
	return nil
}

// WaitButtons is Buttons, with one for a wait's dead letter whatever its remedy.
func (f frame) WaitButtons(w monitor.Wait) []button {
	all := f.Buttons(w.Problem)
	if open := f.buttonFor(admin.Task{Verb: admin.ShowLetter, Letter: w.Letter}); w.Letter != "" && !slices.Contains(all, open) {
		all = append(all, open)
	}
	return all
}

func consumerPath(name string) string { return "/consumers/" + url.PathEscape(name) }

// need is a problem as a page shows it.
type need struct {
	Text    string
	Buttons []button
}

// Idle is the need of work that one consumer does not take.
func (f frame) Idle(consumer, why string) need {
	n := need{Text: why}
	if f.describe(consumer).PausedAt != nil {
		n.Buttons = f.Buttons(admin.Problem{Remedy: admin.Task{Verb: admin.Resume, Consumer: consumer}.Remedy()})
	}
	n.Buttons = append(n.Buttons, button{Label: "Open " + consumer, Link: consumerPath(consumer)})
	return n
}

// Need puts a link in place of a remedy that only lists things.
func (f frame) Need(p admin.Problem) need {
	lists := func(label, link string) need {
		return need{Text: p.Summary(), Buttons: []button{{Label: label, Link: link}}}
	}
	switch p.Kind {
	case admin.LettersPending:
		return lists("See the causes", link("/letters", "consumer", p.Consumer))
	case saga.OrdersPastLimit:
		return lists("See the orders", link("/orders", "step", p.Subject))
	case saga.OrdersNeedPerson, saga.OrdersStuck:
		n := lists("See the orders", link("/orders", "status", p.Subject))
		n.Buttons = append(n.Buttons, slices.DeleteFunc(f.Buttons(p), func(b button) bool { return b == n.Buttons[0] })...)
		return n
	case saga.RefundsStuck:
		n := lists("See the orders", link("/orders", "status", string(refunding)))
		n.Buttons = append(n.Buttons, f.Buttons(p)...)
		return n
	default:
		return need{Text: p.String(), Buttons: f.Buttons(p)}
	}
}
