package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// Sender sends messages, and follows what their consumer makes of them.
type Sender struct{ Deployment *Deployment }

// Command wraps data as a message from the operator.
func Command(data events.Payload) *events.Message { return events.New("cli", data) }

// InboxID returns the id under which a consumer's inbox holds a command.
func InboxID(data events.Payload) uuid.UUID { return inbox.ID(Command(data).Envelope) }

// Send writes a consumer's commands to Kafka, in order. Their ids come from their content, so sending again is safe.
func (s Sender) Send(ctx context.Context, consumer string, commands ...events.Payload) error {
	c, err := s.Deployment.Participant(ctx, consumer)
	if err != nil {
		return err
	}
	client, err := s.Deployment.BrokersOf(ctx, c)
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	sent := 0
	for chunk := range slices.Chunk(commands, ChunkSize) {
		records := make([]events.Record, len(chunk))
		for i, data := range chunk {
			if records[i], err = Command(data).Encode(); err != nil {
				return Usagef("%w", err)
			}
			records[i].Topic = records[i].Topic.In(s.Deployment.Settings.TopicPrefix)
		}
		if err := produce(ctx, client, records); err != nil {
			return fmt.Errorf("sent %d of %s for certain; running this again is safe: %w",
				sent, text.Count(len(commands), "message"), err)
		}
		sent += len(chunk)
		s.Deployment.Waiter.Progress("Sending", int64(sent), int64(len(commands)))
	}
	return nil
}

// produce rides out a change of leader, and gives each record its position.
func produce(ctx context.Context, client *kafka.Client, records []events.Record) error {
	giveUp := time.Now().Add(10 * time.Second)
	unsent := make([]*events.Record, len(records))
	for i := range records {
		unsent[i] = &records[i]
	}
	for {
		var left []*events.Record
		var outage error
		for i, receipt := range client.Produce(ctx, pg.Column(unsent, func(r *events.Record) events.Record { return *r })) {
			if receipt.Refused || errors.Is(receipt.Err, kafka.ErrNoTopic) {
				return receipt.Err
			}
			if receipt.Err != nil {
				left, outage = append(left, unsent[i]), receipt.Err
			} else {
				unsent[i].Partition, unsent[i].Offset = receipt.Partition, receipt.Offset
			}
		}
		if outage == nil || ctx.Err() != nil || time.Now().After(giveUp) {
			return outage
		}
		unsent = left
		time.Sleep(250 * time.Millisecond)
	}
}

// Resend puts a message in its sender's outbox again. It takes a new id, since the reader's
// inbox may hold the old one, so the reader's own rows must make a repeat harmless.
func (s Sender) Resend(ctx context.Context, sender string, data events.Payload) error {
	m := events.New(sender, data)
	m.CausationID = m.ID
	m.ID = uuid.NewString()
	return s.Deployment.Schema(sender).Write(ctx, "send a message again", func(tx pgx.Tx) error {
		var lock pgx.Batch
		control.Lock(&lock, []string{data.Key()})
		if err := pg.Send(ctx, tx, &lock); err != nil {
			return err
		}
		return outbox.Write(ctx, tx, sender, m)
	})
}

// AwaitApplied waits until a consumer has applied some commands, and fails if it dead-lettered any.
func (s Sender) AwaitApplied(ctx context.Context, consumer string, commands ...events.Payload) error {
	if c := s.Deployment.DescribeOne(ctx, consumer); c.IsExternal() {
		return fmt.Errorf("the messages were sent, and cannot be waited for: %s", c.Blindness())
	}
	dead := 0
	unapplied := func(ids []uuid.UUID) (left []uuid.UUID, _ error) {
		statuses, err := s.Deployment.Schema(consumer).InboxStatus(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			switch statuses[id] {
			case inbox.Applied:
			case inbox.Dead:
				dead++
			default:
				left = append(left, id)
			}
		}
		return left, nil
	}
	ids := pg.Column(commands, InboxID)
	err := s.Deployment.Waiter.Await(ctx, "Applying", int64(len(ids)), func(stalled bool) (_ Remaining, err error) {
		ids, err = DropFinished(ids, stalled, unapplied)
		left := Remaining{Count: int64(len(ids)), What: text.Count(len(ids), "message") + " to " + consumer}
		if stalled {
			left.What += " (" + s.Deployment.WhyIdle(ctx, consumer) + ")"
		}
		return left, err
	})
	if err == nil && dead > 0 {
		return fmt.Errorf("%s dead-lettered %d of them; see `rondo dlq list --consumer %[1]s --status all`",
			consumer, dead)
	}
	return err
}

// AwaitCalls waits until a consumer has ended the calls to other systems that are
// open now, and those that follow from them.
func (s Sender) AwaitCalls(ctx context.Context, consumer string) error {
	schema := s.Deployment.Schema(consumer)
	keys, err := Fetch(ctx, schema, "list its calls", calls.Keys)
	if err != nil {
		return err
	}
	return s.Deployment.Waiter.Await(ctx, "Calling", int64(len(keys)), func(bool) (Remaining, error) {
		open, err := Fetch(ctx, schema, "list its calls", func(ctx context.Context, tx pgx.Tx) ([]string, error) {
			return calls.KeysAmong(ctx, tx, keys)
		})
		what := consumer + "'s calls for " + text.Count(len(open), "order") + " (see `rondo status`)"
		return Remaining{Count: int64(len(open)), What: what}, err
	})
}

// Copies returns how many copies of a command a consumer has read.
func (s Sender) Copies(ctx context.Context, consumer string, data events.Payload) (int, error) {
	return Fetch(ctx, s.Deployment.Schema(consumer), "read its inbox", func(ctx context.Context, tx pgx.Tx) (int, error) {
		return inbox.CopiesOf(ctx, tx, InboxID(data))
	})
}
