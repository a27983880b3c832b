package replay

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// groupTarget returns where another group has stopped, in every partition of a reading.
func groupTarget(ctx context.Context, r admin.Reading, group string) (kafka.Offsets, error) {
	committed, err := r.Client.GroupOffsets(ctx, group, nil)
	if err != nil {
		return nil, err
	}
	if len(committed) == 0 {
		return nil, admin.Usagef("group %q has no offsets, and nothing was changed. Check its name; Kafka also drops a group that has been idle for a week", group)
	}
	if err := requireEmpty(ctx, r.Client, group); err != nil {
		return nil, err
	}
	// Its last member may have committed as it left.
	if committed, err = r.Client.GroupOffsets(ctx, group, nil); err != nil {
		return nil, err
	}
	return committed, requireEveryPartition(ctx, r, committed, "group "+group)
}

func requireEmpty(ctx context.Context, client *kafka.Client, group string) error {
	empty, err := client.GroupIsEmpty(ctx, group)
	if err == nil && !empty {
		return fmt.Errorf("group %s still has members, and nothing was changed; stop the old consumer first, or both would handle what comes next", group)
	}
	return err
}

// requireEveryPartition fails unless there is an offset for all of each topic. It gives one to a partition that has never had a record.
func requireEveryPartition(ctx context.Context, r admin.Reading, offsets kafka.Offsets, of string) error {
	var missing []string
	for _, topic := range r.Topics() {
		chosen := r.Only(topic).Logs
		if len(chosen) == 0 {
			continue
		}
		logs, err := r.Client.Logs(ctx, topic)
		if err != nil {
			return err
		} else if len(logs) > len(chosen) {
			return admin.Usagef("a takeover covers every partition of %s, or nothing", topic)
		}
		for _, log := range logs {
			switch offset, found := offsets[log.Partition]; {
			case offset > log.To:
				return fmt.Errorf("%s has offset %d of %s partition %d, which ends at %d; nothing was changed", of, offset, topic, log.Index, log.To)
			case !found && log.From == log.To:
				offsets[log.Partition] = log.To
			case !found:
				missing = append(missing, fmt.Sprintf("%s:%d", topic, log.Index))
			}
		}
	}
	if missing != nil {
		return fmt.Errorf("%s has no offset for %s, so where to begin there is unknown, and nothing was changed. "+
			"Leave a topic out with --topic, or give each partition's offset with --from-file", of, text.Join(missing))
	}
	return nil
}

// ParseOffsets reads what kafka-consumer-groups exports: lines of a topic, a partition and an offset, perhaps after a group.
func ParseOffsets(file string) (kafka.Offsets, error) {
	offsets := kafka.Offsets{}
	for i, line := range strings.FieldsFunc(strings.ReplaceAll(file, "\n", " \n"), func(c rune) bool { return c == '\n' }) {
		fields := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(",;\t \r\"", c) })
		isNumber := func(field string) bool { _, err := strconv.ParseInt(field, 10, 64); return err == nil }
		if len(fields) == 0 || len(offsets) == 0 && !slices.ContainsFunc(fields[1:], isNumber) { // a title or a header
			continue
		}
		bad := admin.Usagef("line %d of the offsets is not topic,partition,offset: %s", i+1, text.Safe(strings.TrimSpace(line), 100))
		if len(fields) != 3 && len(fields) != 4 {
			return nil, bad
		}
		fields = fields[len(fields)-3:]
		index, badIndex := strconv.ParseUint(fields[1], 10, 31)
		offset, badOffset := strconv.ParseUint(fields[2], 10, 63)
		if badIndex != nil || badOffset != nil {
			return nil, bad
		}
		p := events.Partition{Topic: events.Topic(fields[0]), Index: int32(index)}
		if earlier, repeated := offsets[p]; repeated && earlier != int64(offset) {
			return nil, admin.Usagef("line %d gives %s partition %d a second offset", i+1, p.Topic, p.Index)
		}
		offsets[p] = int64(offset)
	}
	if len(offsets) == 0 {
		return nil, admin.Usagef("the file has no line of topic,partition,offset")
	}
	return offsets, nil
}

// listedIn returns the reading with only the logs that some offsets are for. It fails if any is for none.
func listedIn(r admin.Reading, offsets kafka.Offsets) (admin.Reading, error) {
	for _, p := range offsets.Partitions() {
		if !slices.ContainsFunc(r.Logs, func(log kafka.Range) bool { return log.Partition == p }) {
			return r, admin.Usagef("%s partition %d is not among what %s reads, and nothing was changed", p.Topic, p.Index, r.Name)
		}
	}
	r.Logs = slices.DeleteFunc(slices.Clone(r.Logs), func(log kafka.Range) bool { _, listed := offsets[log.Partition]; return !listed })
	return r, nil
}

// TakeOverOnce takes over from a group, unless the consumer has begun. Several copies may do so at once.
func (o Offsets) TakeOverOnce(ctx context.Context, consumer, group string) error {
	hasBegun := func() (bool, error) {
		checkpoints, err := admin.Fetch(ctx, o.Deployment.Schema(consumer), "read its checkpoints", control.Checkpoints)
		return len(checkpoints) > 0, err
	}
	if begun, err := hasBegun(); begun || err != nil {
		return err
	}
	moves, err := o.PlanReset(ctx, admin.Scope{Consumer: consumer}, Target{Group: group})
	if err == nil {
		err = o.Reset(ctx, consumer, moves, false)
	}
	if begun, _ := hasBegun(); begun {
		return nil
	}
	return err
}
