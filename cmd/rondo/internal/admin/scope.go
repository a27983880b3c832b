package admin

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Scope is some of a consumer's partitions.
type Scope struct {
	Consumer string
	// Topics are written "topic" or "topic:0,1,2", with or without the prefix or an exact topic's slash.
	// None means all.
	Topics []string
	// Partitions, if any, narrow every topic.
	Partitions []int32
}

// reading is a scope as it stands.
type reading struct {
	Consumer
	client      *kafka.Client
	logs        []kafka.Range
	checkpoints kafka.Offsets
	// floors are where it took over from another program.
	floors kafka.Offsets
}

func (r reading) lag() int64 { return control.Lag(r.logs, r.checkpoints) }

func (r reading) checkpointSum() (sum int64) {
	for _, log := range r.logs {
		sum += r.checkpoints[log.Partition]
	}
	return sum
}

func (r reading) only(topic events.Topic) reading {
	r.logs = slices.DeleteFunc(slices.Clone(r.logs), func(log kafka.Range) bool { return log.Topic != topic })
	return r
}

// readScope finds the scope's consumer, and reads it.
func (d *Deployment) readScope(ctx context.Context, scope Scope) (reading, error) {
	c, err := d.Consumer(ctx, scope.Consumer)
	if err != nil {
		return reading{}, err
	}
	return d.read(ctx, c, scope)
}

// read takes the checkpoints before the logs, so that none is past its log's end.
// An external participant has none, and its group's offsets stand in for them.
func (d *Deployment) read(ctx context.Context, c Consumer, scope Scope) (reading, error) {
	client, err := d.brokersOf(ctx, c)
	if err != nil {
		return reading{}, err
	}
	r := reading{Consumer: c, client: client}
	if c.IsExternal() {
		r.checkpoints, err = client.GroupOffsets(ctx, c.External.Group, nil)
	} else {
		var stored map[events.Partition]control.Checkpoint
		stored, err = Fetch(ctx, c.Schema, "read its checkpoints", control.ReadCheckpoints)
		r.checkpoints, r.floors = kafka.Offsets{}, kafka.Offsets{}
		for p, checkpoint := range stored {
			r.checkpoints[p], r.floors[p] = checkpoint.Next, checkpoint.Floor
		}
	}
	if err != nil {
		return reading{}, err
	}
	specs := scope.Topics
	if specs == nil {
		specs = pg.Strings(c.Topics())
	}
	seen := map[events.Partition]bool{}
	for _, spec := range specs {
		logs, err := r.logsOf(ctx, spec, d.Settings.TopicPrefix, scope.Partitions)
		if err != nil {
			return reading{}, err
		}
		for _, log := range logs {
			if !seen[log.Partition] {
				r.logs = append(r.logs, log)
			}
			seen[log.Partition] = true
		}
	}
	return r, nil
}

// logsOf returns the logs that one of a scope's topics names.
func (r reading) logsOf(ctx context.Context, spec, prefix string, partitions []int32) ([]kafka.Range, error) {
	name, list, _ := strings.Cut(spec, ":")
	topic := events.Topic(name)
	if !slices.Contains(r.Topics(), topic) {
		topic = topic.In(prefix)
	}
	if !slices.Contains(r.Topics(), topic) {
		return nil, Usagef("%s does not read %q; choose among %s", r.Name, name, text.Join(r.Topics()))
	}
	logs, err := r.client.Logs(ctx, topic)
	if err != nil {
		return nil, err
	}
	chosen := slices.Clone(partitions)
	for field := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		index, err := strconv.ParseInt(strings.TrimSpace(field), 10, 32)
		if err != nil {
			return nil, Usagef("%q is not a partition; %s has 0 to %d", field, topic, len(logs)-1)
		}
		chosen = append(chosen, int32(index))
	}
	for _, index := range chosen {
		if index < 0 || int(index) >= len(logs) {
			return nil, Usagef("%s has no partition %d; it has 0 to %d", topic, index, len(logs)-1)
		}
	}
	if len(chosen) == 0 {
		return logs, nil
	}
	return slices.DeleteFunc(logs, func(log kafka.Range) bool { return !slices.Contains(chosen, log.Index) }), nil
}
