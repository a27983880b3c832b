package engine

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

// firstCopiesByKey returns each key's records in the topic's order, as a reader with an inbox sees them.
func firstCopiesByKey(s *Shop, topic events.Topic) map[string][]events.Record {
	s.Helper()
	byKey := map[string][]events.Record{}
	seen := map[[2]string]bool{}
	for _, record := range s.Read(topic) {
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
func refuseEveryThirdProduce(b *OwnBroker) (refused *atomic.Int64) {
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
func nextNumbered(ctx context.Context, tx pgx.Tx, key string) (Noted, error) {
	var number int
	err := tx.QueryRow(ctx, `INSERT INTO public.counters VALUES ($1, 1)
		ON CONFLICT (key) DO UPDATE SET number = counters.number + 1 RETURNING number`, key).Scan(&number)
	return Noted{About: key, Text: strconv.Itoa(number)}, err
}

func TestKeyKeepsItsOrderAmongCopiesAnApplicationAndAFailingBroker(t *testing.T) {
	const keys, rounds = 6, 40
	var broker OwnBroker
	s := NewShop(t, broker.Use, func(s *Shop) { s.Settings.Partitions, s.Settings.BatchSize = 3, 1 })
	s.SQL(`CREATE TABLE public.counters (key text PRIMARY KEY, number int)`)
	for range 3 {
		s.RunWorker(TallyThen(func(ctx context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
			next, err := nextNumbered(ctx, tx, n.About)
			tx.Emit(m, next)
			return err
		})).AwaitReadiness("ok")
	}
	s.Rondo("pause tally")
	var all []events.Payload
	for i := range keys * rounds {
		all = append(all, Note{About: strconv.Itoa(i % keys), Text: strconv.Itoa(i)})
	}
	s.Send(all...)
	refused := refuseEveryThirdProduce(&broker)
	s.Rondo("resume tally")

	s.Await(`SELECT count(*) > 0 FROM effects`, "t")
	application := Must(pgx.Connect(t.Context(), s.URL))
	defer application.Close(t.Context())
	for i := range keys * rounds {
		Check(t, pgx.BeginFunc(t.Context(), application, func(tx pgx.Tx) error {
			next, err := nextNumbered(t.Context(), tx, strconv.Itoa(i%keys))
			if err != nil {
				return err
			}
			return outbox.Write(t.Context(), tx, "tally", events.New("app", next))
		}))
	}
	s.Await(EffectCount, strconv.Itoa(keys*rounds))
	s.Await(`SELECT count(*) FROM rondo_outbox`, "0")

	Equal(t, "some produces were refused", refused.Load() > 0, true)
	wantNumbered(s, keys, 2*rounds)
}

func TestLaterMessageWaitsForAnEarlierUnsentRowOfItsKey(t *testing.T) {
	t.Parallel()
	t.Run("set aside", func(t *testing.T) {
		s := NewShop(t, OnePartition)
		stage(s, Noted{About: "a", Text: "first"})()
		s.SQL(`UPDATE rondo_outbox SET refusal = 'too large', retry_at = now() + interval '1 hour'`)
		s.RunWorker(AnnouncingTally())
		s.Send(Note{About: "a", Text: "later"})
		s.Await(Effects, "later")
		s.Send(Note{About: "b", Text: "other"})
		awaitPublished(s, "other")

		s.SQL(`UPDATE rondo_outbox SET retry_at = now() WHERE retry_at IS NOT NULL`)
		awaitPublished(s, "other first later")
	})
	t.Run("committed by an application while the handler runs", func(t *testing.T) {
		s := NewShop(t, OnePartition)
		commitFirst := sync.OnceFunc(stage(s, Noted{About: "a", Text: "first"}))
		s.RunWorker(TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
			commitFirst()
			tx.Emit(m, Noted(n))
			return nil
		}))
		s.Send(Note{About: "a", Text: "later"})
		awaitKeyAnnounced(s, "a", "first later")
	})
	t.Run("left by a produce that failed", func(t *testing.T) {
		var broker OwnBroker
		s := NewShop(t, OnePartition, broker.Use, func(s *Shop) { s.Settings.BatchSize = 1 })
		s.Send(Note{About: "a", Text: "first"}, Note{About: "a", Text: "later"}, Note{About: "a", Text: "last"})
		refuseEveryThirdProduce(&broker)
		s.RunWorker(AnnouncingTally())
		awaitKeyAnnounced(s, "a", "first later last")
	})
}

// awaitKeyAnnounced waits for the texts of a key's first copies.
func awaitKeyAnnounced(s *Shop, key, want string) {
	s.Helper()
	var texts []string
	Until(s.T, "the topic to hold "+want, func() (bool, string) {
		texts = nil
		for _, record := range firstCopiesByKey(s, "tally.events")[key] {
			var n Noted
			Check(s.T, json.Unmarshal(record.Value, &n))
			texts = append(texts, n.Text)
		}
		return len(texts) >= len(strings.Fields(want)), fmt.Sprint(texts)
	})
	Equal(s.T, "messages of "+key, strings.Join(texts, " "), want)
}

func TestApplicationsRowIsSentWithoutThePoll(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.RunWorker(Tally(nil)).AwaitReadiness("ok")
	stage(s, Noted{About: "a", Text: "0"})()
	awaitPublished(s, "0")
	s.Await(`SELECT count(*) FROM rondo_outbox`, "0")

	// The poll looks at all queues in one query, so this stops it. The relay needs no replays.
	s.HoldLock(`LOCK rondo_replays`)
	written := 1
	Until(t, "five rows, each written once the last is sent", func() (bool, string) {
		sent := len(firstCopiesByKey(s, "tally.events")["a"])
		if sent == written {
			stage(s, Noted{About: "a", Text: strconv.Itoa(written)})()
			written++
		}
		return sent > 5, fmt.Sprint(sent-1, " sent")
	})
}
