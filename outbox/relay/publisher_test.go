package relay

import (
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

func idsOf(rows []outbox.Row) (ids []int64) {
	for _, r := range rows {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestNextRound(t *testing.T) {
	longKey := strings.Repeat("k", 200)
	for _, story := range []struct {
		name string
		// rows are numbered from 1.
		rows []outbox.Head
		// failed are the rows of earlier rounds that stay unsent.
		failed             []outbox.Head
		now, later, behind []int64
	}{{
		name: "a key's rows for one topic go together, beside other keys",
		rows: []outbox.Head{row(orders, "a"), row(refunds, "b"), row(orders, "a")},
		now:  []int64{1, 2, 3},
	}, {
		name:  "its row for another topic waits for their acknowledgement",
		rows:  []outbox.Head{row(orders, "a"), row(refunds, "a"), row(refunds, "b")},
		now:   []int64{1, 3},
		later: []int64{2},
	}, {
		name:  "so does all after that, even for the first topic",
		rows:  []outbox.Head{row(orders, "a"), row(refunds, "a"), row(orders, "a")},
		now:   []int64{1},
		later: []int64{2, 3},
	}, {
		name:   "after a failure, none of its key's rows go",
		failed: []outbox.Head{row(orders, "a")},
		rows:   []outbox.Head{row(refunds, "a"), row(orders, "b"), row(orders, "a")},
		now:    []int64{2},
		behind: []int64{1, 3},
	}, {
		name: "a dead letter goes beside its key's other rows",
		rows: []outbox.Head{row(orders, "a"), row(events.DeadLetters, "a"), row(orders, "a")},
		now:  []int64{1, 2, 3},
	}, {
		name:   "a dead letter that failed holds up only its key's dead letters",
		failed: []outbox.Head{row(events.DeadLetters, "a")},
		rows:   []outbox.Head{row(orders, "a"), row(events.DeadLetters, "a")},
		now:    []int64{1},
		behind: []int64{2},
	}, {
		name:   "long keys that begin alike are different keys",
		failed: []outbox.Head{row(events.DeadLetters, longKey)},
		rows:   []outbox.Head{row(events.DeadLetters, longKey+" and more"), row(events.DeadLetters, longKey)},
		now:    []int64{1},
		behind: []int64{2},
	}} {
		t.Run(story.name, func(t *testing.T) {
			var rows []outbox.Row
			for i, head := range story.rows {
				rows = append(rows, outbox.Row{ID: int64(i + 1), Record: events.Record{Topic: head.Topic, Key: head.Key}})
			}
			stuck := map[outbox.Lane]bool{}
			for _, head := range story.failed {
				stuck[head.Lane()] = true
			}
			now, later, behind := nextRound(rows, stuck)
			got := [][]int64{idsOf(now), idsOf(later), idsOf(behind)}
			want := [][]int64{story.now, story.later, story.behind}
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("now, later and left behind: got %v, want %v", got, want)
			}
		})
	}
}
