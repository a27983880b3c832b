package maintain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/erased"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// Erasures reads what the runtime's tables and the brokers know of an erasure. The workers carry it out.
type Erasures struct{ Deployment *admin.Deployment }

// Handles reports whether the consumer reads a type of message.
func Handles(c admin.Consumer, like events.Payload) bool {
	return slices.ContainsFunc(c.Kinds, func(kind events.Kind) bool { return kind.Type == like.Kind().Type })
}

// Pseudonyms returns that of each of some customers whom a consumer has erased.
func (es Erasures) Pseudonyms(
	ctx context.Context, consumer string, ids ...events.CustomerID,
) (map[events.CustomerID]events.CustomerID, error) {
	found := map[events.CustomerID]events.CustomerID{}
	err := es.Deployment.Schema(consumer).Read(ctx, "look for erased customers", func(tx pgx.Tx) error {
		for chunk := range slices.Chunk(ids, admin.ChunkSize) {
			marks, err := erased.Find(ctx, tx, pg.Column(chunk, erased.Customer))
			if err != nil {
				return err
			}
			for _, id := range chunk {
				if mark, isErased := marks[erased.Customer(id)]; isErased {
					found[id] = mark.Pseudonym
				}
			}
		}
		return nil
	})
	return found, err
}

// Pseudonym returns the one that a consumer has given a customer, or else would give them.
func (es Erasures) Pseudonym(ctx context.Context, consumer string, id events.CustomerID) (_ events.CustomerID, given bool, _ error) {
	earlier, err := es.Pseudonyms(ctx, consumer, id)
	if err != nil || earlier[id] != "" {
		return earlier[id], true, err
	}
	pseudonym, err := admin.Fetch(ctx, es.Deployment.Schema(consumer), "make a pseudonym", func(ctx context.Context, tx pgx.Tx) (events.CustomerID, error) {
		return erased.NewPseudonym(ctx, tx, id)
	})
	return pseudonym, false, err
}

// Letters returns those of a consumer's dead letters that an erasure covers.
func (Erasures) Letters(ctx context.Context, c admin.Consumer, e events.Erasure) ([]deadletter.Erasable, error) {
	return admin.Fetch(ctx, c.Schema, "read its dead letters", func(ctx context.Context, tx pgx.Tx) ([]deadletter.Erasable, error) {
		return deadletter.About(ctx, tx, e)
	})
}

// Await waits until a consumer has applied the messages of an erasure,
// and has sent all that its outbox held by then, which may have the id in it.
func (es Erasures) Await(ctx context.Context, consumer string, messages []*events.Message) error {
	schema := es.Deployment.Schema(consumer)
	ids := pg.Column(messages, func(m *events.Message) uuid.UUID { return inbox.ID(m.Envelope) })
	var dead bool
	err := es.Deployment.Waiter.Await(ctx, "Erasing", int64(len(ids)), func(stalled bool) (admin.Remaining, error) {
		statuses, err := schema.InboxStatus(ctx, ids)
		left := admin.Remaining{What: consumer}
		for _, id := range ids {
			if statuses[id] == inbox.Dead {
				dead = true
			} else if statuses[id] != inbox.Applied {
				left.Count++
			}
		}
		if stalled {
			left.What += " (" + es.Deployment.WhyIdle(ctx, consumer) + ")"
		}
		return left, err
	})
	if err != nil {
		return err
	}
	if dead {
		return fmt.Errorf("%s dead-lettered the erasure; see `rondo dlq list --consumer %[1]s`", consumer)
	}
	return es.awaitSent(ctx, consumer)
}

func (es Erasures) awaitSent(ctx context.Context, consumer string) error {
	began := time.Now()
	return es.Deployment.Waiter.Await(ctx, "Sending", 1, func(bool) (admin.Remaining, error) {
		age := time.Since(began)
		return admin.Fetch(ctx, es.Deployment.Schema(consumer), "read its outbox", func(ctx context.Context, tx pgx.Tx) (admin.Remaining, error) {
			unsent, err := outbox.Backlog(ctx, tx, age)
			return admin.Remaining{Count: min(unsent.Count, 1), What: consumer + " to send " + text.Count(unsent.Count, "message")}, err
		})
	})
}

// Retentions returns that of each topic that some consumers read or write. With an error, it returns those that it could read.
func (es Erasures) Retentions(ctx context.Context, all []admin.Consumer) ([]kafka.Retention, error) {
	prefix := es.Deployment.Settings.TopicPrefix
	topics := []events.Topic{events.DeadLetters.In(prefix), events.Decisions.In(prefix)}
	for _, c := range all {
		topics = append(topics, c.Topics()...)
		for _, topic := range c.Publishes {
			topics = append(topics, topic.In(prefix))
		}
	}
	slices.Sort(topics)
	client, err := es.Deployment.Client()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, admin.BrokerPatience)
	defer cancel()
	return client.Retentions(ctx, slices.Compact(topics))
}
