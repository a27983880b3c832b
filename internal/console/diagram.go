package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

// diagram has a lane for each consumer, and an arrow for each topic that one reads.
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
	Sender   string
	Undoes   bool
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
	outside                           = "shop"
	minLaneWidth, headHeight, rowStep = 58, 98, 52
)

// saga is the participants' feeds in the order of the story, with what each is for.
var saga = []struct {
	ops.Feed
	purpose string
}{
	{ops.Feed{Consumer: order.Name, Topic: events.OrderCommands}, "place, cancel"},
	{ops.Feed{Consumer: inventory.Name, Topic: events.OrderEvents}, "reserve, sell"},
	{ops.Feed{Consumer: payment.Name, Topic: events.InventoryEvents}, "charge"},
	{ops.Feed{Consumer: order.Name, Topic: events.PaymentEvents}, "captured, declined"},
	{ops.Feed{Consumer: payment.Name, Topic: events.PaymentCommands}, "refund, deposit"},
	{ops.Feed{Consumer: inventory.Name, Topic: events.InventoryCommands}, "release, receive"},
	{ops.Feed{Consumer: order.Name, Topic: events.InventoryEvents}, "rejected, released"},
}

// place puts other consumers' feeds after the saga's own.
func (t traffic) place() (rank int, purpose string) {
	for i, hop := range saga {
		if hop.Feed == t.Feed {
			return i, hop.purpose
		}
	}
	return len(saga), ""
}

func draw(consumers []ops.ConsumerStatus, hops []traffic) diagram {
	consumers = append([]ops.ConsumerStatus{{Name: outside}}, consumers...)
	d := diagram{MinWidth: minLaneWidth * len(consumers), Height: headHeight + rowStep*len(hops) - rowStep/3}
	width, lanes := 100/percent(len(consumers)), map[string]lane{}
	for i, c := range consumers {
		middle := width * (percent(i) + 0.5)
		d.Lanes = append(d.Lanes, lane{c, middle, middle - width*0.46, width * 0.92})
		lanes[c.Name] = d.Lanes[i]
	}
	slices.SortStableFunc(hops, func(a, b traffic) int {
		first, _ := a.place()
		second, _ := b.place()
		return cmp.Compare(first, second)
	})
	for i, t := range hops {
		to := lanes[t.Consumer]
		a := arrow{traffic: t, Health: t.health(to.State), To: to.Middle, Y: headHeight + rowStep*i}
		from := d.Lanes[0]
		if a.Undoes = t.Topic == events.PaymentCommands || t.Topic == events.InventoryCommands; a.Undoes {
			from = lanes[order.Name]
		} else if sender, known := lanes[strings.TrimSuffix(string(t.Topic), ".events")]; known && sender.Name != to.Name {
			from = sender
		}
		a.Sender, a.From = from.Name, from.Middle
		d.Arrows = append(d.Arrows, a)
	}
	return d
}

func (t traffic) health(reader ops.ConsumerState) health {
	lag, rate := *cmp.Or(t.Lag, new(int64)), *cmp.Or(t.Rate, new(float64))
	switch {
	case t.DeadLetters > 0, t.Stalled, lag > 0 && reader != ops.Running:
		return blocked
	case t.Parked > 0, t.Lag == nil, rate > 0 && float64(lag) > rate*window.Seconds():
		return slow
	case rate > 0:
		return flowing
	}
	return idle
}

// Purpose says what the saga uses the hop for.
func (a arrow) Purpose() string {
	_, purpose := a.place()
	return purpose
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
func (a arrow) LabelsEnd() bool { return min(a.From, a.To) > 45 }
