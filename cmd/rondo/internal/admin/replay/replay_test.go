package replay

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
)

func span(partition int32, from, to int64) kafka.Range {
	return kafka.Range{Partition: events.Partition{Topic: "t", Index: partition}, From: from, To: to}
}

func TestWithoutLeavesWhatNoGapCovers(t *testing.T) {
	for name, c := range map[string]struct{ gaps, want []kafka.Range }{
		"in the middle":        {[]kafka.Range{span(0, 12, 15)}, []kafka.Range{span(0, 10, 12), span(0, 15, 20)}},
		"over the start":       {[]kafka.Range{span(0, 0, 15)}, []kafka.Range{span(0, 15, 20)}},
		"two that cover it":    {[]kafka.Range{span(0, 14, 30), span(0, 0, 15)}, nil},
		"of another partition": {[]kafka.Range{span(1, 0, 30)}, []kafka.Range{span(0, 10, 20)}},
		"an empty one":         {[]kafka.Range{span(0, 15, 0)}, []kafka.Range{span(0, 10, 20)}},
	} {
		if got := without([]kafka.Range{span(0, 10, 20)}, c.gaps); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestASampleTakesTheEndOfEveryRange(t *testing.T) {
	got := newest([]kafka.Range{span(0, 0, 9999), span(1, 5, 6)}, 100)
	if want := []kafka.Range{span(0, 9900, 9999), span(1, 5, 6)}; !slices.Equal(got, want) {
		t.Errorf("the sample is %v, want %v", got, want)
	}
}

func TestAFigureClaimsNoMoreThanIsKnown(t *testing.T) {
	for _, c := range []struct {
		doubts Doubts
		count  int64
		want   string
	}{
		{Doubts{}, 0, "0"},
		{Doubts{Uncounted: 1}, 0, "unknown"},
		{Doubts{Undecoded: 1}, 7, "at least 7"},
		{Doubts{Unidentified: 1}, 7, "at least 7"},
		{Doubts{NeverRead: 1}, 7, "7"},
	} {
		if got := c.doubts.Figure(c.count); got != c.want {
			t.Errorf("%d with %+v is %q, want %q", c.count, c.doubts, got, c.want)
		}
	}
}

func TestOffsetsAreReadAsPeopleSaveThem(t *testing.T) {
	want := kafka.Offsets{{Topic: "t", Index: 0}: 5, {Topic: "t", Index: 1}: 7}
	for _, file := range []string{"t,0,5\nt,1,7", "topic;partition;offset\r\n\r\nt;0;5\r\nt;1;7\r\n", "g,t,0,5\ng,t,1,7\n", `"t","0","5"` + "\nt\t1\t7\nt,1,7"} {
		if got, err := ParseOffsets(file); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q gave %v (%v), want %v", file, got, err, want)
		}
	}
	for file, cause := range map[string]string{"": "has no line", "t,0,-1": "line 1", "t,0,5\n\nt,1": "line 3", "t,0,5\nt,0,6": "a second offset"} {
		if _, err := ParseOffsets(file); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave the error %v, want one with %q", file, err, cause)
		}
	}
}
