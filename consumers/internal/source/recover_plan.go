package source

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
)

// plan is what to adopt, where to go on from, and what the topics no longer hold of either.
type plan struct {
	announced []kafka.Range
	resume    kafka.Offsets
	unread    []kafka.Range
	missing   []string
}

func (r Recovery) plan(ctx context.Context) (plan, error) {
	p, client := plan{resume: kafka.Offsets{}}, r.Positions.Kafka
	inputs, err := client.Logs(ctx, r.Positions.Topics...)
	if err != nil {
		return p, err
	}
	group, err := client.GroupOffsets(ctx, r.Positions.Group, inputs)
	if err != nil {
		return p, err
	}
	if p.announced, err = client.Logs(ctx, r.Announced...); err != nil {
		return p, err
	}
	checkpoints := map[events.Partition]control.Checkpoint{}
	var published kafka.Offsets
	err = r.Positions.DB.Read(ctx, func(tx pgx.Tx) (err error) {
		var batch pgx.Batch
		control.QueueCheckpoints(&batch, checkpoints)
		if err := pg.Send(ctx, tx, &batch); err != nil {
			return err
		}
		published, err = outbox.PublishedAt(ctx, tx, backupTime(checkpoints, group))
		return err
	})
	for _, log := range inputs {
		p.resumeFrom(log, checkpoints[log.Partition].Next)
	}
	known := kafka.Offsets{}
	for partition, next := range published {
		partition.Topic = partition.Topic.In(r.Prefix)
		known[partition] = next
	}
	for _, log := range p.announced {
		p.require("possibly announced since", log, known[log.Partition])
	}
	return p, err
}

func (p *plan) resumeFrom(log kafka.Range, checkpoint int64) {
	p.require("to read again", log, checkpoint)
	if checkpoint < log.From || checkpoint > log.To {
		checkpoint = log.From
	}
	p.resume[log.Partition] = checkpoint
	if checkpoint < log.To {
		p.unread = append(p.unread, kafka.Range{Partition: log.Partition, From: checkpoint, To: log.To})
	}
}

// require notes the offsets from next on that the log has dropped.
func (p *plan) require(why string, log kafka.Range, next int64) {
	if next < log.From {
		p.missing = append(p.missing, why+": "+kafka.Range{Partition: log.Partition, From: next, To: log.From}.String())
	}
}

// backupTime returns a time up to which the backup knows all that was announced. The relay may have
// run since the restore, so that is the time of the latest checkpoint that went back, if any did.
func backupTime(checkpoints map[events.Partition]control.Checkpoint, group kafka.Offsets) time.Time {
	var latest, latestGoneBack time.Time
	for p, c := range checkpoints {
		if c.At.After(latest) {
			latest = c.At
		}
		if c.Next < group[p] && c.At.After(latestGoneBack) {
			latestGoneBack = c.At
		}
	}
	if latestGoneBack.IsZero() {
		return latest
	}
	return latestGoneBack
}
