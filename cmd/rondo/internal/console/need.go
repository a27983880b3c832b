package console

import (
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
)

// need is a problem as a page shows it.
type need struct {
	Text    string
	Buttons []button
}

// Idle is the need of work that one consumer does not take. Its words may quote
// a person or an error, so no command in them is trusted but that consumer's resume.
func (f frame) Idle(consumer, why string) need {
	n := need{Text: why}
	if resume := "rondo resume --consumer " + consumer; strings.Contains(why, "`"+resume+"`") {
		n.Buttons = f.Buttons(admin.Problem{Remedy: admin.Run(resume)})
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
	case shop.OrdersPastLimit:
		return lists("See the orders", link("/orders", "step", p.Subject))
	case shop.OrdersNeedPerson, shop.OrdersStuck:
		n := lists("See the orders", link("/orders", "status", p.Subject))
		n.Buttons = append(n.Buttons, slices.DeleteFunc(f.Buttons(p), func(b button) bool { return b == n.Buttons[0] })...)
		return n
	case shop.RefundsStuck:
		n := lists("See the orders", link("/orders", "status", string(refunding)))
		n.Buttons = append(n.Buttons, f.Buttons(p)...)
		return n
	default:
		return need{Text: p.String(), Buttons: f.Buttons(p)}
	}
}
