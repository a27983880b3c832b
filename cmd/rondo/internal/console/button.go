package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
)

// button does in the console what a command would. It is zero where the console cannot.
type button struct {
	Label, Link string
	// Acts says that the link is posted to. Otherwise it leads to a page.
	Acts bool
	// resumes is the consumer whose pause it ends.
	resumes string
}

// leadsToAction reports whether the button acts, or asks first as its dots say.
func (b button) leadsToAction() bool { return b.Acts || strings.HasSuffix(b.Label, "…") }

// buttons holds, for a command's verbs, the button for its argument and flags. The first that fits counts.
var buttons = []struct {
	verbs string
	make  func(argument string, c command) button
}{
	{"resume", resumeButton},
	{"retry", retryButton},
	{"order retry", retryButton},
	{"dlq redrive", redriveButton},
	{"dlq show", redriveButton},
	{"dlq abandon", redriveButton},
	{"dlq list", lettersButton},
	{"dlq tail", func(string, command) button { return button{Label: "Read the topic", Link: "/topic"} }},
	{"order list", ordersButton},
	{"order explain", orderButton("Open the order", "")},
	{"order resolve", orderButton("Settle or write off…", "#decide")},
	{"order step", orderButton("Answer…", "#decide")},
	{"order cancel", cancelButton},
	{"explain", explainButton},
	{"reconcile", reconcileButton},
	{"replay", replayButton},
	{"offsets show", offsetsButton},
	{"status", func(string, command) button { return button{Label: "See the overview", Link: "/"} }},
}

func buttonFor(line string) button {
	c := parseCommand(line)
	for _, b := range buttons {
		if argument, fits := c.is(b.verbs); fits {
			return b.make(argument, c)
		}
	}
	return button{}
}

// Buttons returns one for each command that a problem shows, as far as this console can do them.
func (f frame) Buttons(p admin.Problem) (all []button) {
	lines := []string{p.Remedy.Command}
	for _, part := range spans(p.Remedy.Advice) {
		if part.Code && !strings.HasSuffix(part.Text, " ID") { // which a person is to fill in
			lines = append(lines, part.Text)
		}
	}
	for _, line := range lines {
		b := buttonFor(line)
		if b.resumes != "" { // it must not end a later pause
			b.Link += "&seen=" + f.seenOfPause(b.resumes)
		}
		offered := b.Link != "" && (!f.ReadOnly || !b.leadsToAction())
		if offered && !slices.Contains(all, b) {
			all = append(all, b)
		}
	}
	return all
}

// WaitButtons is Buttons, with one for a wait's dead letter whatever its remedy.
func (f frame) WaitButtons(w admin.Wait) []button {
	all := f.Buttons(w.Problem)
	open := button{Label: "Open the dead letter", Link: "/letters/" + w.Letter}
	if w.Letter != "" && !slices.Contains(all, open) {
		all = append(all, open)
	}
	return all
}

func consumerPath(name string) string { return "/consumers/" + url.PathEscape(name) }

func resumeButton(argument string, c command) button {
	consumer := cmp.Or(c.flags["consumer"], argument)
	return button{Label: "Resume " + consumer, Link: link(consumerPath(consumer), "action", "resume"), Acts: true, resumes: consumer}
}

func retryButton(key string, c command) button {
	if key == "" {
		return button{Label: "Retry now", Link: link(consumerPath(c.flags["consumer"]), "action", "retry"), Acts: true}
	}
	return button{Label: "Retry now", Link: link("/retry", "key", key), Acts: true}
}

func redriveButton(id string, c command) button {
	switch {
	case c.has("selection"):
		return button{Label: "Open the selection", Link: "/selections/" + url.PathEscape(c.flags["selection"])}
	case id == "":
		return lettersButton("", c)
	case c.has("payload"):
		return button{Label: "Correct the payload…", Link: "/letters/" + url.PathEscape(id) + "/correct"}
	}
	return button{Label: "Open the dead letter", Link: "/letters/" + url.PathEscape(id)}
}

func lettersButton(_ string, c command) button {
	key := cmp.Or(c.flags["key"], c.flags["order"])
	return button{Label: "See the causes", Link: link("/letters", "consumer", c.flags["consumer"], "order", key)}
}

func ordersButton(_ string, c command) button {
	return button{Label: "See the orders", Link: link("/orders", "status", c.flags["status"], "step", c.flags["step"])}
}

func orderButton(label, fragment string) func(string, command) button {
	return func(id string, _ command) button { return button{Label: label, Link: orderPath(id) + fragment} }
}

func cancelButton(id string, _ command) button {
	return button{Label: "Cancel the order…", Link: link("/order/confirm", "id", id, "action", "cancel")}
}

func explainButton(key string, _ command) button {
	return button{Label: "Explain", Link: link("/explain", "key", key)}
}

func reconcileButton(_ string, c command) button {
	label := "Compare the books"
	if c.has("repair") {
		label = "Repair…"
	}
	return button{Label: label, Link: link("/findings", "order", c.flags["order"], "check", "now")}
}

func replayButton(verb string, c command) button {
	if verb != "" {
		return button{Label: "See the replays", Link: "/replays"}
	}
	of, from := c.flags["consumer"], ""
	if c.has("topic") {
		of += "/" + c.flags["topic"]
	}
	if start, err := time.Parse(time.RFC3339, c.flags["from-time"]); err == nil {
		from = start.UTC().Format("2006-01-02T15:04") // the form has no seconds, and an earlier start loses nothing
	}
	return button{Label: "Preview the replay", Link: link("/replays",
		"of", of, "from", from, "order", cmp.Or(c.flags["key"], c.flags["order"]), "partition", c.flags["partition"],
		"from-offset", c.flags["from-offset"], "to-offset", c.flags["to-offset"])}
}

func offsetsButton(argument string, c command) button {
	consumer := cmp.Or(c.flags["consumer"], argument)
	if consumer == "" {
		return button{}
	}
	return button{Label: "See its offsets", Link: consumerPath(consumer)}
}
