package source

import (
	"testing"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
)

func TestWhereAPartitionIsReadFrom(t *testing.T) {
	// none stands for a group without an offset, or a database without a checkpoint.
	const none = kafka.NoOffset
	cutAt := func(offset int64) func(*standing) { return func(s *standing) { s.intact = offset } }
	// Every log holds the offsets from 100 to 200, and a consumer without a position begins at 120.
	for _, story := range []struct {
		name              string
		group, checkpoint int64
		also              func(*standing)
		want              verdict
		from              int64
	}{
		{"a clean restart goes on where it stopped", 150, 150, nil, resume, 150},
		{"one that has read all goes on at the end", 200, 200, nil, resume, 200},
		{"after a crash or a rewind, the group's offset counts", 130, 150, nil, resume, 130},
		{"a rewind past retention reads what is left", 50, 150, nil, resume, 100},
		{"retention may take all that was read", 100, 100, nil, resume, 100},
		{"a new consumer has missed nothing", none, none, nil, begin, 120},
		{"an expired group goes on from the checkpoint", none, 150, nil, resume, 150},
		{"a topic that was made anew is read whole", none, 900, func(s *standing) { s.remade = true }, begin, 100},
		{"a restored database lacks what the group has read", 150, 149, nil, behind, 149},
		{"an empty database lacks all of it", 150, none, nil, behind, 0},
		{"retention took a record that was never read", 99, 99, nil, removed, 99},
		{"an expired group does not hide that", none, 60, nil, removed, 60},
		{"the log ends before a record that was read", 201, 201, nil, shrunk, 200},
		{"the log was cut, and has grown again", 150, 150, cutAt(147), cutBack, 147},
	} {
		s := standing{log: kafka.Range{From: 100, To: 200}, group: story.group, beginning: 120}
		if story.checkpoint != none {
			s.checkpoint, s.begun, s.intact = control.Checkpoint{Next: story.checkpoint}, true, story.checkpoint
		}
		if story.also != nil {
			story.also(&s)
		}
		if got, from := s.judge(); got != story.want || from != story.from {
			t.Errorf("%s: got verdict %d from %d, want %d from %d", story.name, got, from, story.want, story.from)
		}
	}
}
