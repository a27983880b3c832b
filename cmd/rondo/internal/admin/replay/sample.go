package replay

import (
	"context"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// How many offsets a glance reads: of those that the consumer has never read, and of the others.
const (
	glanceAtUnread = 100_000
	glanceAtRead   = 10_000
)

// Preview counts what a replay would do, and changes nothing. It fails if no record has the plan's key.
func (rs Replays) Preview(ctx context.Context, plan Replay) (Preview, error) {
	return rs.preview(ctx, plan, func(_, _ []kafka.Range) []kafka.Range { return plan.Remaining })
}

// Sample is a Preview that takes seconds, however long the range. What a replay applies for the first
// time lies mostly where the consumer never read, so it looks there first, and only samples the rest.
func (rs Replays) Sample(ctx context.Context, plan Replay) (Preview, error) {
	if plan.Key != "" { // a sample would miss it
		return rs.Preview(ctx, plan)
	}
	return rs.preview(ctx, plan, func(neverRead, read []kafka.Range) []kafka.Range {
		return slices.Concat(newest(neverRead, glanceAtUnread), newest(read, glanceAtRead))
	})
}

// preview counts the records of the ranges that choose returns.
func (rs Replays) preview(
	ctx context.Context, plan Replay, choose func(neverRead, read []kafka.Range) []kafka.Range,
) (sum Preview, _ error) {
	r, err := rs.Deployment.ReadScope(ctx, admin.Scope{Consumer: plan.Consumer})
	if err != nil {
		return sum, err
	}
	gaps, err := neverRead(ctx, r)
	if err != nil {
		return sum, err
	}
	read := without(plan.Remaining, gaps)
	neverRead := without(plan.Remaining, read)
	counted := plan.Replay
	counted.Remaining = choose(neverRead, read)
	byPartition, err := countAll(ctx, r, counted, rs.Deployment.Config)
	if err != nil {
		return sum, err
	}
	for _, forecast := range byPartition {
		sum.Add(forecast)
	}
	if plan.Key != "" && sum == (Preview{}) {
		return sum, admin.Usagef("no record in that range of %s's topics has the key %s; keys are case-sensitive",
			plan.Consumer, admin.ShellWord(plan.Key))
	}
	sum.Uncounted = plan.Left() - counted.Left()
	if plan.Key == "" {
		sum.NeverRead = offsetsIn(neverRead)
	}
	return sum, nil
}

// neverRead returns what a person skipped, what is older than a consumer that skips history, and what it has yet to come to.
func neverRead(ctx context.Context, r admin.Reading) ([]kafka.Range, error) {
	skips, err := admin.Fetch(ctx, r.Schema, "read its skips", control.Skips)
	if err != nil {
		return nil, err
	}
	gaps := pg.Column(skips, func(s control.Skip) kafka.Range { return s.Range })
	var firsts kafka.Offsets
	if r.SkipsHistory && r.StartedAt != nil {
		if firsts, err = r.Client.At(ctx, r.Logs, *r.StartedAt); err != nil {
			return nil, err
		}
	}
	for _, log := range r.Logs {
		gaps = append(gaps,
			kafka.Range{Partition: log.Partition, From: log.From, To: firsts[log.Partition]},
			kafka.Range{Partition: log.Partition, From: r.Checkpoints[log.Partition], To: log.To})
	}
	return gaps, nil
}

// without returns the parts of some ranges that lie in no gap.
func without(ranges, gaps []kafka.Range) []kafka.Range {
	for _, gap := range gaps {
		var left []kafka.Range
		for _, r := range ranges {
			if r.Partition != gap.Partition || gap.From >= gap.To {
				left = append(left, r)
				continue
			}
			left = append(left,
				kafka.Range{Partition: r.Partition, From: r.From, To: min(r.To, gap.From)},
				kafka.Range{Partition: r.Partition, From: max(r.From, gap.To), To: r.To})
		}
		ranges = slices.DeleteFunc(left, func(r kafka.Range) bool { return r.From >= r.To })
	}
	return ranges
}

// newest returns the end of each range, about so many offsets in all.
func newest(ranges []kafka.Range, most int64) []kafka.Range {
	total := offsetsIn(ranges)
	if total <= most {
		return ranges
	}
	return pg.Column(ranges, func(r kafka.Range) kafka.Range {
		r.From = r.To - max(1, (r.To-r.From)*most/total)
		return r
	})
}

func offsetsIn(ranges []kafka.Range) int64 { return control.Replay{Remaining: ranges}.Left() }
