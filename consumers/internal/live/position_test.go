package live

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
)

// none stands for a group without an offset, or a database without a checkpoint.
const none = kafka.NoOffset

// about puts into words all that a comparison says of one partition.
func (c comparison) about(p events.Partition) string {
	var said []string
	if offset, found := c.resume[p]; found {
		said = append(said, fmt.Sprint("resume at ", offset))
	}
	if offset, found := c.fresh[p]; found {
		said = append(said, fmt.Sprint("begin at ", offset))
	}
	for flaw, ranges := range map[string][]kafka.Range{"behind": c.behind, "removed": c.removed, "shrunk": c.shrunk} {
		for _, r := range ranges {
			if r.Partition == p {
				said = append(said, fmt.Sprintf("%s from %d to %d", flaw, r.From, r.To))
			}
		}
	}
	return strings.Join(said, ", ")
}

func TestCompare(t *testing.T) {
	// Every log holds the offsets from 100 to 200, and a consumer without a position begins at 120.
	const logStart, logEnd, firstToRead = 100, 200, 120
	stories := []struct {
		name              string
		group, checkpoint int64
		want              string
	}{
		{"a clean restart goes on where it stopped", 150, 150, "resume at 150"},
		{"one that has read all goes on at the end", 200, 200, "resume at 200"},
		{"after a crash or a rewind, the group's offset counts", 130, 150, "resume at 130"},
		{"a rewind past retention reads what is left", 50, 150, "resume at 100"},
		{"retention may take all that was read", 100, 100, "resume at 100"},
		{"a new consumer has missed nothing", none, none, "begin at 120"},
		{"an expired group reads again, and the inbox decides", none, 150, "begin at 120"},
		{"so does one whose topic was made anew", none, 900, "begin at 120"},
		{"a restored database lacks what the group has read", 150, 149, "behind from 149 to 150"},
		{"an empty database lacks all of it", 150, none, "behind from 0 to 150"},
		{"retention took a record that was never read", 99, 99, "removed from 99 to 100"},
		{"an expired group does not hide that", none, 60, "removed from 60 to 100"},
		{"the log lost a record that was read", 201, 201, "shrunk from 200 to 201"},
	}

	// Each story has a partition, and all are compared at once, as a member's are.
	var logs []kafka.Range
	group, beginning := kafka.Offsets{}, kafka.Offsets{}
	checkpoints := map[events.Partition]control.Checkpoint{}
	for i, story := range stories {
		p := events.Partition{Topic: "shop.orders", Index: int32(i)}
		logs = append(logs, kafka.Range{Partition: p, From: logStart, To: logEnd})
		group[p] = story.group
		beginning[p] = firstToRead
		if story.checkpoint != none {
			checkpoints[p] = control.Checkpoint{Next: story.checkpoint}
		}
	}
	compared := compare(logs, group, checkpoints, beginning)

	for i, story := range stories {
		if got := compared.about(logs[i].Partition); got != story.want {
			t.Errorf("%s: got %q, want %q", story.name, got, story.want)
		}
	}
}
