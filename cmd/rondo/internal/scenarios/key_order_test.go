package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

// firstCopiesByKey returns each key's records in the topic's order, as a reader with an inbox sees them.
func (s *shop) firstCopiesByKey(topic events.Topic) map[string][]events.Record {
	s.Helper()
	byKey := map[string][]events.Record{}
	seen := map[[2]string]bool{}
	for _, record := range s.read(topic) {
		key := string(record.Key)
		message := [2]string{key, record.Headers.Get("ce_id")}
		if !seen[message] {
			seen[message] = true
			byKey[key] = append(byKey[key], record)
		}
	}
	return byKey
}

// notEnoughReplicas refuses all of a produce request.
func notEnoughReplicas(request kmsg.Request) kmsg.Response {
	response := request.ResponseKind().(*kmsg.ProduceResponse)
	for _, topic := range request.(*kmsg.ProduceRequest).Topics {
		answer := kmsg.ProduceResponseTopic{Topic: topic.Topic, TopicID: topic.TopicID}
		for _, p := range topic.Partitions {
			refusal := kmsg.ProduceResponseTopicPartition{Partition: p.Partition, ErrorCode: kerr.NotEnoughReplicas.Code}
			answer.Partitions = append(answer.Partitions, refusal)
		}
		response.Topics = append(response.Topics, answer)
	}
	return response
}

// refuseEveryThirdProduce answers as a broker does whose replicas come and go.
func (b *ownBroker) refuseEveryThirdProduce() (refused *atomic.Int64) {
	refused = new(atomic.Int64)
	var requests atomic.Int64
	b.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if requests.Add(1)%3 != 1 {
			return nil, nil, false
		}
		b.KeepControl()
		refused.Add(1)
		return notEnoughReplicas(request), nil, true
	})
	return refused
}

// nextNumbered locks a key's counter, as outbox.Write asks of its callers, and returns the key's next message.
func nextNumbered(ctx context.Context, tx pgx.Tx, key string) (noted, error) {
	var number int
	err := tx.QueryRow(ctx, `INSERT INTO public.counters VALUES ($1, 1)
		ON CONFLICT (key) DO UPDATE SET number = counters.number + 1 RETURNING number`, key).Scan(&number)
	return noted{key, strconv.Itoa(number)}, err
}

func TestKeyKeepsItsOrderAmongCopiesAnApplicationAndAFailingBroker(t *testing.T) {
	const keys, rounds = 6, 40
	var broker ownBroker
	s := newShop(t, broker.use, func(s *shop) { s.settings.Partitions, s.settings.BatchSize = 3, 1 })
	s.sql(`CREATE TABLE public.counters (key text PRIMARY KEY, number int)`)
	for range 3 {
		s.run(tallyThen(func(ctx context.Context, tx *consumers.Tx, m *events.Message, n note) error {
			next, err := nextNumbered(ctx, tx, n.About)
			tx.Emit(m, next)
			return err
		})).awaitReadiness("ok")
	}
	s.rondo("pause tally")
	var all []events.Payload
	for i := range keys * rounds {
		all = append(all, note{strconv.Itoa(i % keys), strconv.Itoa(i)})
	}
	s.send(all...)
	refused := broker.refuseEveryThirdProduce()
	s.rondo("resume tally")

	s.await(`SELECT count(*) > 0 FROM effects`, "t")
	application := must(pgx.Connect(t.Context(), s.url))
	defer application.Close(t.Context())
	for i := range keys * rounds {
		check(t, pgx.BeginFunc(t.Context(), application, func(tx pgx.Tx) error {
			next, err := nextNumbered(t.Context(), tx, strconv.Itoa(i%keys))
			if err != nil {
				return err
			}
			return outbox.Write(t.Context(), tx, "tally", events.New("app", next))
		}))
	}
	s.await(effectCount, strconv.Itoa(keys*rounds))
	s.await(`SELECT count(*) FROM rondo_outbox`, "0")

	equal(t, "some produces were refused", refused.Load() > 0, true)
	s.wantNumbered(keys, 2*rounds)
}

func TestLaterMessageWaitsForAnEarlierUnsentRowOfItsKey(t *testing.T) {
	t.Parallel()
	t.Run("set aside", func(t *testing.T) {
		s := newShop(t, onePartition)
		s.stage(noted{"a", "first"})()
		s.sql(`UPDATE rondo_outbox SET refusal = 'too large', retry_at = now() + interval '1 hour'`)
		s.run(announcingTally())
		s.send(note{"a", "later"})
		s.await(effects, "later")
		s.send(note{"b", "other"})
		s.awaitPublished("other")

		s.sql(`UPDATE rondo_outbox SET retry_at = now() WHERE retry_at IS NOT NULL`)
		s.awaitPublished("other first later")
	})
	t.Run("committed by an application while the handler runs", func(t *testing.T) {
		s := newShop(t, onePartition)
		commitFirst := sync.OnceFunc(s.stage(noted{"a", "first"}))
		s.run(tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
			commitFirst()
			tx.Emit(m, noted(n))
			return nil
		}))
		s.send(note{"a", "later"})
		s.awaitKeyAnnounced("a", "first later")
	})
	t.Run("left by a produce that failed", func(t *testing.T) {
		var broker ownBroker
		s := newShop(t, onePartition, broker.use, func(s *shop) { s.settings.BatchSize = 1 })
		s.send(note{"a", "first"}, note{"a", "later"}, note{"a", "last"})
		broker.refuseEveryThirdProduce()
		s.run(announcingTally())
		s.awaitKeyAnnounced("a", "first later last")
	})
}

// awaitKeyAnnounced waits for the texts of a key's first copies.
func (s *shop) awaitKeyAnnounced(key, want string) {
	s.Helper()
	var texts []string
	until(s.T, "the topic to hold "+want, func() (bool, string) {
		texts = nil
		for _, record := range s.firstCopiesByKey("tally.events")[key] {
			var n noted
			check(s.T, json.Unmarshal(record.Value, &n))
			texts = append(texts, n.Text)
		}
		return len(texts) >= len(strings.Fields(want)), fmt.Sprint(texts)
	})
	equal(s.T, "messages of "+key, strings.Join(texts, " "), want)
}

func TestApplicationsRowIsSentWithoutThePoll(t *testing.T) {
	s := newShop(t, onePartition)
	s.run(tally(nil)).awaitReadiness("ok")
	s.stage(noted{"a", "0"})()
	s.awaitPublished("0")
	s.await(`SELECT count(*) FROM rondo_outbox`, "0")

	// The poll looks at all queues in one query, so this stops it. The relay needs no replays.
	s.holdLock(`LOCK rondo_replays`)
	written := 1
	until(t, "five rows, each written once the last is sent", func() (bool, string) {
		sent := len(s.firstCopiesByKey("tally.events")["a"])
		if sent == written {
			s.stage(noted{"a", strconv.Itoa(written)})()
			written++
		}
		return sent > 5, fmt.Sprint(sent-1, " sent")
	})
}
