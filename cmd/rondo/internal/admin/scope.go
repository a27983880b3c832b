package admin

import (
	"context"
	"maps"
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

// Reading is a scope as it stands.
type Reading struct {
	Consumer
	Client      *kafka.Client
	Logs        []kafka.Range
	Checkpoints kafka.Offsets
	// Floors are where it took over from another program.
	Floors kafka.Offsets
}

func (r Reading) Lag() int64 { return control.Lag(r.Logs, r.Checkpoints) }

func (r Reading) CheckpointSum() (sum int64) {
	for _, log := range r.Logs {
		sum += r.Checkpoints[log.Partition]
	}
	return sum
}

func (r Reading) Only(topic events.Topic) Reading {
	r.Logs = slices.DeleteFunc(slices.Clone(r.Logs), func(log kafka.Range) bool { return log.Topic != topic })
	return r
}

// ReadScope finds the scope's consumer, and reads it.
func (d *Deployment) ReadScope(ctx context.Context, scope Scope) (Reading, error) {
	c, err := d.Consumer(ctx, scope.Consumer)
	if err != nil {
		return Reading{}, err
	}
	return d.ReadLogs(ctx, c, scope)
}

// ReadLogs takes the checkpoints before the logs, so that none is past its log's end.
// An external participant has none, and its group's offsets stand in for them.
func (d *Deployment) ReadLogs(ctx context.Context, c Consumer, scope Scope) (Reading, error) {
	client, err := d.BrokersOf(ctx, c)
	if err != nil {
		return Reading{}, err
	}
	r := Reading{Consumer: c, Client: client}
	if c.IsExternal() {
		r.Checkpoints, err = client.GroupOffsets(ctx, c.External.Group, nil)
	} else {
		var stored map[events.Partition]control.Checkpoint
		stored, err = Fetch(ctx, c.Schema, "read its checkpoints", control.ReadCheckpoints)
		r.Checkpoints, r.Floors = kafka.Offsets{}, kafka.Offsets{}
		for p, checkpoint := range stored {
			r.Checkpoints[p], r.Floors[p] = checkpoint.Next, checkpoint.Floor
		}
	}
	if err != nil {
		return Reading{}, err
	}
	specs := scope.Topics
	if specs == nil {
		specs = pg.Strings(c.Topics())
	}
	seen := map[events.Partition]bool{}
	for _, spec := range specs {
		logs, err := r.logsOf(ctx, spec, d.Settings.TopicPrefix, scope.Partitions)
		if err != nil {
			return Reading{}, err
		}
		for _, log := range logs {
			if !seen[log.Partition] {
				r.Logs = append(r.Logs, log)
			}
			seen[log.Partition] = true
		}
	}
	return r, nil
}

// logsOf returns the logs that one of a scope's topics names.
func (r Reading) logsOf(ctx context.Context, spec, prefix string, partitions []int32) ([]kafka.Range, error) {
	name, list, _ := strings.Cut(spec, ":")
	topic := events.Topic(name)
	if !slices.Contains(r.Topics(), topic) {
		topic = topic.In(prefix)
	}
	if !slices.Contains(r.Topics(), topic) {
		return nil, Usagef("%s does not read %q; choose among %s", r.Name, name, text.Join(r.Topics()))
	}
	logs, err := r.Client.Logs(ctx, topic)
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

// NextOffsets returns where the consumer would go on in each log if it were left alone.
func (r Reading) NextOffsets(ctx context.Context) (kafka.Offsets, error) {
	next := kafka.Offsets{}
	for _, log := range r.Logs {
		next[log.Partition] = log.From
		if r.Unused() {
			next[log.Partition] = log.To
		}
	}
	if r.SkipsHistory && !r.Unused() {
		var err error
		if next, err = r.Client.At(ctx, r.Logs, *r.StartedAt); err != nil {
			return nil, err
		}
	}
	maps.Copy(next, r.Checkpoints)
	return next, nil
}
