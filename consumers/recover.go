package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Recover brings back a consumer whose database was restored from a backup. Deciding the lost
// messages afresh could decide them otherwise, so it first hands Adopt what the consumer had
// announced. Then it moves the group back to the restored checkpoints, for the workers to catch up.
//
// If the topics no longer hold all that it needs, it leaves the consumer halted and says
// what is missing, unless acceptMissing is set. It is safe to run again.
func Recover(ctx context.Context, settings Settings, out io.Writer, c Consumer, acceptMissing bool) error {
	w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.register(ctx); err != nil {
		return err
	}
	if err := w.halt(ctx, "`rondo recover --consumer "+c.Name+"` began and has not finished"); !errors.Is(err, control.ErrStopped) {
		return err
	}
	group := settings.Group(c.Name)
	if err := w.kafka.AwaitEmpty(ctx, group); err != nil {
		return err
	}
	own, kinds, err := routes([]Handler{c.Adopt}, settings.TopicPrefix)
	if err != nil {
		return err
	}
	plan, err := w.planRecovery(ctx, control.State{Kinds: kinds}.Topics())
	if err != nil {
		return err
	}
	if len(plan.missing) > 0 {
		missing := "the topics no longer reach back to the backup:\n  " + strings.Join(plan.missing, "\n  ")
		if !acceptMissing {
			return errors.New(missing + "\nRestore a newer backup, or go on with --accept-missing and then run `rondo reconcile`")
		}
		fmt.Fprintf(out, "%s: %s\n", c.Name, missing)
	}
	adopted, err := w.adopt(ctx, own, plan.announced)
	if err != nil {
		return err
	}
	if err := control.Reset(ctx, w.db, w.kafka, group, plan.resume, "recover"); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: checked %s against the database; its workers have %s to catch up on\n",
		c.Name, text.Count(adopted, "announced message"), text.Count(plan.lag, "record"))
	return nil
}

type recovery struct {
	announced []kafka.Range
	resume    kafka.Offsets
	lag       int64
	missing   []string
}

func (w *Worker) planRecovery(ctx context.Context, written []events.Topic) (plan recovery, err error) {
	inputs, err := w.kafka.Logs(ctx, w.state.Topics()...)
	if err != nil {
		return plan, err
	}
	group, err := w.kafka.GroupOffsets(ctx, w.settings.Group(w.consumer.Name), inputs)
	if err != nil {
		return plan, err
	}
	if plan.announced, err = w.kafka.Logs(ctx, written...); err != nil {
		return plan, err
	}
	err = w.db.Read(ctx, func(tx pgx.Tx) error {
		checkpoints, err := control.Checkpoints(ctx, tx)
		if err != nil {
			return err
		}
		plan.resume, plan.lag = kafka.Offsets{}, control.Lag(inputs, checkpoints)
		for _, log := range inputs {
			next := checkpoints[log.Partition]
			if next < log.From {
				plan.missing = append(plan.missing, "to read again: "+kafka.Range{Partition: log.Partition, From: next, To: log.From}.String())
			}
			if next < log.From || next > log.To {
				next = log.From
			}
			plan.resume[log.Partition] = next
		}
		published, err := w.publishedAtBackup(ctx, tx, group)
		for _, log := range plan.announced {
			if next := published[log.Partition]; next < log.From {
				plan.missing = append(plan.missing, "possibly announced since: "+kafka.Range{Partition: log.Partition, From: next, To: log.From}.String())
			}
		}
		return err
	})
	return plan, err
}

// publishedAtBackup returns offsets before which the backup knows all that was announced. The relay
// may have run since the restore, so it trusts only what is older than a checkpoint that went back.
func (w *Worker) publishedAtBackup(ctx context.Context, tx pgx.Tx, group kafka.Offsets) (kafka.Offsets, error) {
	type row struct {
		events.Partition
		Next int64
		At   time.Time
	}
	checkpoints, err := pg.Rows[row](ctx, tx, `SELECT topic, partition, next, at FROM checkpoints ORDER BY at DESC`)
	if err != nil || len(checkpoints) == 0 {
		return nil, err
	}
	backup := checkpoints[max(0, slices.IndexFunc(checkpoints, func(r row) bool { return r.Next < group[r.Partition] }))].At
	rows, err := pg.Rows[row](ctx, tx, `SELECT DISTINCT ON (topic, partition) topic, partition, next, at FROM published
		WHERE at <= $1 ORDER BY topic, partition, at DESC`, backup)
	published := kafka.Offsets{}
	for _, r := range rows {
		published[events.Partition{Topic: r.Topic.In(w.settings.TopicPrefix), Index: r.Index}] = r.Next
	}
	return published, err
}

// adopt hands Adopt the consumer's own messages, and counts them.
func (w *Worker) adopt(ctx context.Context, own map[events.Kind]route, logs []kafka.Range) (count int, err error) {
	err = w.kafka.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		var messages []*events.Message
		for _, record := range chunk.Records {
			if d := open(own, record); d.message.Data != nil && d.message.Source == events.SourceOf(w.consumer.Name) {
				messages = append(messages, &d.message)
			}
		}
		if count += len(messages); len(messages) == 0 {
			return nil
		}
		return w.transact(ctx, messages, w.consumer.Adopt.Handle, func(*pgx.Batch) {})
	})
	return count, err
}
