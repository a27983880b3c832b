package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// diagram has a lane for each consumer, an arrow for each topic that one reads, and one out of the picture for
// its open calls. All of it comes from what the consumers say of themselves.
// Places across are shares of the width, so that it fits a phone without shrinking its text.
type diagram struct {
	MinWidth, Height int
	Lanes            []lane
	Arrows           []arrow
}

type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

type lane struct {
	monitor.ConsumerStatus
	Middle, Left, Width percent
	// Queue is nil unless the consumer is a step of the shop's own.
	Queue *saga.StepQueue
}

type arrow struct {
	traffic
	Health   health
	From, To percent
	// Also holds the other senders of a topic that several share, as the steps do.
	Also []percent
	Y    int
}

const (
	// outside names the first lane, which sends what no consumer publishes.
	outside           = "clients"
	rightEdge percent = 99.5
	// These are in pixels.
	charWidth, headHeight, rowStep = 7, 112, 52
)

func draw(status saga.Status, described []admin.Consumer, feeds []traffic) diagram {
	consumers := append([]monitor.ConsumerStatus{{Name: outside}}, status.Consumers...)
	var d diagram
	width := 100 / percent(len(consumers))
	place := map[string]int{} // one that it lacks is outside
	for i, c := range consumers {
		middle := width * (percent(i) + 0.5)
		d.Lanes = append(d.Lanes, lane{
			ConsumerStatus: c, Middle: middle, Left: middle - width*0.46, Width: width * 0.92,
			Queue: queueOf(c.Name, status.Steps, described),
		})
		d.MinWidth = max(d.MinWidth, charWidth*len(c.Name)*len(consumers))
		place[c.Name] = i
	}
	feeds = slices.DeleteFunc(slices.Clone(feeds), func(feed traffic) bool { // in a shop that has never had a step
		return feed.Topic == events.StepEvents && !slices.ContainsFunc(described, shop.IsStep) && feed.Read+orZero(feed.Lag) == 0
	})
	for i, feed := range arrange(feeds, place) {
		own := d.Lanes[place[feed.Consumer]]
		a := arrow{
			traffic: feed, Health: feed.health(own.State),
			From: d.Lanes[place[feed.Sender]].Middle, To: own.Middle, Y: headHeight + rowStep*i,
		}
		for _, c := range described {
			if c.Name != feed.Consumer && c.Name != feed.Sender && slices.Contains(c.Publishes, feed.Topic) {
				a.Also = append(a.Also, d.Lanes[place[c.Name]].Middle)
			}
		}
		if feed.Outward() {
			a.From, a.To = own.Middle, rightEdge
		}
		d.Arrows = append(d.Arrows, a)
	}
	d.Height = headHeight + rowStep*len(d.Arrows) - rowStep/3
	return d
}

// queueOf returns the orders that await a step. It is nil for any other consumer.
func queueOf(name string, queues []saga.StepQueue, described []admin.Consumer) *saga.StepQueue {
	if at := slices.IndexFunc(queues, func(q saga.StepQueue) bool { return string(q.Step) == name }); at >= 0 {
		return &queues[at]
	}
	if slices.ContainsFunc(described, func(c admin.Consumer) bool { return c.Name == name && shop.IsStep(c) }) {
		return &saga.StepQueue{}
	}
	return nil
}

// arrange takes the lanes in turn, each with all that passes between it and those before it.
func arrange(feeds []traffic, place map[string]int) []traffic {
	feeds = slices.DeleteFunc(feeds, func(t traffic) bool { return t.Outward() && t.Calls+t.DeadLetters == 0 })
	furthest := func(t traffic) int { return max(place[t.Consumer], place[t.Sender]) }
	const request, call, reply, compensation = 0, 1, 2, 3
	role := func(t traffic) int {
		switch {
		case t.Undoes():
			return compensation
		case t.Outward():
			return call
		case place[t.Sender] > place[t.Consumer]:
			return reply
		}
		return request
	}
	slices.SortStableFunc(feeds, func(a, b traffic) int {
		return cmp.Or(cmp.Compare(furthest(a), furthest(b)), cmp.Compare(role(a), role(b)))
	})
	return feeds
}

// Undoes reports whether the feed carries compensations. A saga goes forward by events, and backward by commands.
func (t traffic) Undoes() bool { return t.Sender != "" && t.Topic.IsCommands() }

// Purpose names the first few types that the feed brings.
func (t traffic) Purpose() string {
	const most = 3
	var names []string
	for _, kind := range t.Types {
		name := string(kind)
		names = append(names, name[strings.LastIndex(name, ".")+1:])
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return text.Join(names)
}

// Speed writes the rate.
func (t traffic) Speed() string {
	switch {
	case t.Rate == nil:
		return "…/s"
	case *t.Rate > 0 && *t.Rate < 10:
		return fmt.Sprintf("%.1f/s", *t.Rate)
	}
	return text.Number(int64(*t.Rate)) + "/s"
}

// LabelAt is the end of the arrow that its words start from. They run toward the
// middle, so that they stay in the picture.
func (a arrow) LabelAt() percent {
	if a.LabelsEnd() {
		return max(a.From, a.To)
	}
	return min(a.From, a.To)
}

// LabelsEnd reports whether the words end at LabelAt instead.
func (a arrow) LabelsEnd() bool { return a.From+a.To > 110 }
