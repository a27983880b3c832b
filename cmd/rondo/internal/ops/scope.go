package ops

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
	// Topics are written "topic" or "topic:0,1,2", with or without the prefix. None means all.
	Topics []string
	// Partitions, if any, narrow every topic.
	Partitions []int32
}

// reading is a scope as it stands.
type reading struct {
	service
	client      *kafka.Client
	logs        []kafka.Range
	checkpoints kafka.Offsets
}

func (o *Ops) read(ctx context.Context, scope Scope) (r reading, err error) {
	if r.service, err = o.service(ctx, scope.Consumer); err != nil {
		return r, err
	}
	if r.client, err = o.kafka(); err != nil {
		return r, err
	}
	if r.checkpoints, err = pg.Fetch(ctx, r.db, control.Checkpoints); err != nil {
		return r, err
	}
	specs := scope.Topics
	if specs == nil {
		specs = pg.Strings(r.Topics())
	}
	for _, spec := range specs {
		name, list, _ := strings.Cut(spec, ":")
		topic := events.Topic(name)
		if !slices.Contains(r.Topics(), topic) {
			if topic = topic.In(o.Settings.TopicPrefix); !slices.Contains(r.Topics(), topic) {
				return r, Usagef("%s does not read %q; choose among %s", r.Name, name, text.Join(r.Topics()))
			}
		}
		logs, err := r.client.Logs(ctx, topic)
		if err != nil {
			return r, err
		}
		chosen := slices.Clone(scope.Partitions)
		for field := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
			index, err := strconv.ParseInt(strings.TrimSpace(field), 10, 32)
			if chosen = append(chosen, int32(index)); err != nil {
				return r, Usagef("%q is not a partition; %s has 0 to %d", field, topic, len(logs)-1)
			}
		}
		for _, index := range chosen {
			if index < 0 || int(index) >= len(logs) {
				return r, Usagef("%s has no partition %d; it has 0 to %d", topic, index, len(logs)-1)
			}
		}
		for _, log := range logs {
			if (len(chosen) == 0 || slices.Contains(chosen, log.Index)) && !slices.ContainsFunc(r.logs, func(l kafka.Range) bool { return l.Partition == log.Partition }) {
				r.logs = append(r.logs, log)
			}
		}
	}
	return r, nil
}
