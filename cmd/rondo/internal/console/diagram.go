package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/text"
)

// diagram has a lane for each consumer, an arrow for each topic that one reads, and one out of the picture for its calls.
// Places across are shares of the width, so that it fits a phone without shrinking its text.
type diagram struct {
	MinWidth, Height int
	Lanes            []lane
	Arrows           []arrow
}

type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

type lane struct {
	ops.ConsumerStatus
	Middle, Left, Width percent
}

type arrow struct {
	traffic
	hop
	Health   health
	From, To percent
	Y        int
}

// health is how a hop fares.
type health string

const (
	idle    health = "idle"
	flowing health = "flowing"
	slow    health = "slow"
	blocked health = "blocked"
)

const (
	outside = "shop"
	// These are in pixels.
	charWidth, headHeight, rowStep = 7, 98, 52
)

// hop is a feed with what the saga uses it for.
type hop struct {
	consumer string
	topic    events.Topic
	Purpose  string
	Undoes   bool
}

// saga is in the order of the story. Other consumers' feeds are drawn after it.
var saga = []hop{
	{order.Name, events.OrderCommands, "place, cancel", false},
	{inventory.Name, events.OrderEvents, "reserve, sell", false},
	{payment.Name, events.InventoryEvents, "charge", false},
	{payment.Name, calls.Topic, "card provider", false},
	{order.Name, events.PaymentEvents, "captured, declined", false},
	{payment.Name, events.PaymentCommands, "refund, deposit", true},
	{inventory.Name, events.InventoryCommands, "release, receive", true},
	{order.Name, events.InventoryEvents, "rejected, released", false},
	{notify.Name, events.OrderEvents, "outcomes, returns", false},
	{notify.Name, calls.Topic, "webhook", false},
}

// arrange puts the feeds in the order of the story. Of other consumers' calls it keeps only those that exist.
func arrange(feeds []traffic) []arrow {
	var known, others []arrow
	for _, h := range saga {
		if at := slices.IndexFunc(feeds, func(t traffic) bool { return t.Consumer == h.consumer && t.Topic == h.topic }); at >= 0 {
			known, feeds = append(known, arrow{traffic: feeds[at], hop: h}), slices.Delete(feeds, at, at+1)
		}
	}
	for _, t := range feeds {
		if !t.Outward() || t.Calls+t.DeadLetters > 0 {
			others = append(others, arrow{traffic: t})
		}
	}
	return append(known, others...)
}

func draw(consumers []ops.ConsumerStatus, feeds []traffic) diagram {
	consumers = append([]ops.ConsumerStatus{{Name: outside}}, consumers...)
	d := diagram{Arrows: arrange(feeds)}
	d.Height = headHeight + rowStep*len(d.Arrows) - rowStep/3
	width, lanes := 100/percent(len(consumers)), map[string]lane{}
	for i, c := range consumers {
		middle := width * (percent(i) + 0.5)
		d.Lanes = append(d.Lanes, lane{c, middle, middle - width*0.46, width * 0.92})
		lanes[c.Name], d.MinWidth = d.Lanes[i], max(d.MinWidth, charWidth*len(c.Name)*len(consumers))
	}
	for i := range d.Arrows {
		a := &d.Arrows[i]
		own := lanes[a.Consumer]
		a.Health, a.Y, a.From, a.To = a.health(own.State), headHeight+rowStep*i, d.Lanes[0].Middle, own.Middle
		switch sender, known := lanes[strings.TrimSuffix(string(a.Topic), ".events")]; {
		case a.Outward():
			a.From, a.To = own.Middle, 99.5
		case a.Undoes:
			a.From = lanes[order.Name].Middle
		case known && sender.Name != own.Name:
			a.From = sender.Middle
		}
	}
	return d
}

func (t traffic) health(reader ops.ConsumerState) health {
	lag, rate := *cmp.Or(t.Lag, new(int64)), *cmp.Or(t.Rate, new(float64))
	switch {
	case t.DeadLetters > 0, t.Stalled, lag+t.Calls > 0 && reader != ops.Running:
		return blocked
	case t.Retrying > 0, t.Lag == nil, rate > 0 && float64(lag) > rate*window.Seconds():
		return slow
	case rate > 0, t.Calls > 0:
		return flowing
	}
	return idle
}

// Speed writes the rate.
func (a arrow) Speed() string {
	switch {
	case a.Rate == nil:
		return "…/s"
	case *a.Rate > 0 && *a.Rate < 10:
		return fmt.Sprintf("%.1f/s", *a.Rate)
	}
	return text.Number(int64(*a.Rate)) + "/s"
}

// LabelAt is the end of the arrow that its words start from. They run toward the middle, so that they stay in the picture.
func (a arrow) LabelAt() percent {
	if a.LabelsEnd() {
		return max(a.From, a.To)
	}
	return min(a.From, a.To)
}

// LabelsEnd reports whether the words end at LabelAt instead.
func (a arrow) LabelsEnd() bool { return a.From+a.To > 110 }
