package loop

import (
	"errors"
	"slices"
	"testing"
)

// batch is one transaction of so many items, and how it ended.
type batch struct {
	items int
	err   error
}

func overruns(items int) []batch { return []batch{{items, errors.New("out of time")}} }

func passes(times, items int) []batch { return slices.Repeat([]batch{{items: items}}, times) }

func TestSize(t *testing.T) {
	const most = 100
	for _, story := range []struct {
		name    string
		batches [][]batch
		want    int
	}{
		{"it starts at the most", nil, most},
		{"an overrun halves it", [][]batch{overruns(100)}, 50},
		{"a small batch that overruns is itself halved", [][]batch{overruns(10)}, 5},
		{"a larger batch that overruns late does not raise it", [][]batch{overruns(10), overruns(100)}, 5},
		{"a lone item that overruns leaves room for one", [][]batch{overruns(1)}, 1},
		{"three full batches are too few to grow", [][]batch{overruns(20), passes(3, 10)}, 10},
		{"the fourth doubles it", [][]batch{overruns(20), passes(4, 10)}, 20},
		{"each doubling takes four of its own", [][]batch{overruns(20), passes(4, 10), passes(3, 20)}, 20},
		{"batches that are not full prove nothing", [][]batch{overruns(20), passes(50, 9)}, 10},
		{"an overrun starts the count anew", [][]batch{overruns(20), passes(3, 10), overruns(10), passes(3, 5)}, 5},
		{"it never grows past the most", [][]batch{overruns(100), passes(50, 100)}, most},
	} {
		t.Run(story.name, func(t *testing.T) {
			size := NewSize(most)
			for _, b := range slices.Concat(story.batches...) {
				size.Note(b.items, b.err)
			}
			if got := size.Limit(); got != story.want {
				t.Errorf("the limit is %d, want %d", got, story.want)
			}
		})
	}
}
