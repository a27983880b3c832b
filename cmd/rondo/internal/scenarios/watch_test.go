package scenarios

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
)

// recorded returns what a framework wrote to its dead-letter topic, as if for a topic of this test.
func recorded(framework string, failedOn, to events.Topic) (records []events.Record) {
	for line := range strings.Lines(projectFile("cmd/rondo/internal/foreign/testdata/" + framework + ".jsonl")) {
		type keyValue struct {
			Key, Value string
			Bytes      []byte `json:"value_base64"`
		}
		var read struct {
			keyValue
			Headers []keyValue
		}
		must(0, json.Unmarshal([]byte(line), &read))
		record := raw(to, read.Key, read.Value)
		for _, h := range read.Headers {
			if h.Value == framework && strings.Contains(h.Key, "topic") {
				h.Value = string(failedOn[1:])
			}
			record.Headers = append(record.Headers, events.Header{Key: h.Key, Value: append([]byte(h.Value), h.Bytes...)})
		}
		records = append(records, record)
	}
	return records
}

func TestOtherFrameworksLettersAreReadGroupedAndSentBack(t *testing.T) {
	t.Parallel()
	for framework, want := range map[string]struct {
		name, error string
		partition   int32
	}{
		"spring":    {"Spring Kafka", "java.lang.NumberFormatException", 1},
		"connect":   {"Kafka Connect", "java.lang.NumberFormatException", 1},
		"streams":   {"Kafka Streams", "java.lang.NumberFormatException", 1},
		"watermill": {"Watermill", "cannot unmarshal string", -1}, // it keeps no partition
	} {
		t.Run(framework, func(t *testing.T) {
			s := bareShop(t)
			orders, dead := s.theirTopic("orders", 3), s.theirTopic("dead", 1)
			letters := recorded(framework, orders, dead)
			s.write(letters...)
			withDatabase := s.settings.Databases
			s.settings.Databases = config.Databases{}
			contains(t, s.rondo("dlq tail --group --json --topic "+string(dead)), `"framework":"`+want.name+`"`, `"records":2`, want.error)
			equal(t, "records with that payload", strings.Count(s.rondo(`dlq tail --json --where .qty=="few" --topic `+string(dead[1:])), "\n"), 1)
			equal(t, "records of another consumer", s.rondo("dlq tail --consumer other --topic "+string(dead)), "")

			s.settings.Databases = withDatabase
			s.beside("dlq watch --name tally --topic " + string(dead) + " --publishes " + string(orders))
			s.await(letterCount, "2")
			contains(t, s.rondo("dlq list --group --json"), `"letters":2`, want.error)
			contains(t, s.rondo("dlq redrive --all"), "every consumer of that topic will get them again")
			contains(t, s.rondo(`dlq redrive --where .qty=="many" --execute --wait`), "Sent back 1 record")
			s.drain("tally")
			first := s.sql(`SELECT id FROM rondo_dead_letters WHERE status <> 'PENDING'`)
			contains(t, s.rondo("dlq list --status all"), "sent back")

			back := s.read(orders)[0]
			equal(t, "key and value", string(back.Key)+string(back.Value), string(letters[0].Key)+string(letters[0].Value))
			equal(t, "the partition where it failed", back.Partition == want.partition || want.partition < 0, true)
			names := pg.Column(back.Headers.Without("_watermill_message_uuid"), func(h events.Header) string { return h.Key })
			equal(t, "its headers", strings.Join(names, " "), "tenant rondo_letter")

			again := letters[0]
			again.Headers = append(again.Headers, events.Header{Key: events.LetterHeader, Value: []byte(first)})
			s.write(again)
			s.await(letterCount, "3")
			contains(t, s.rondo("dlq show "+first), "came back")
			contains(t, s.rondo("dlq show "+s.sql(`SELECT id FROM rondo_dead_letters WHERE "offset" = 2`)), "after dead letter "+first)
		})
	}
}

func TestWatchSendsBackOnlyWhereItMay(t *testing.T) {
	s := bareShop(t)
	orders, other, dead := s.theirTopic("orders", 2), s.theirTopic("other", 2), s.theirTopic("dead", 1)
	var unknown []events.Record
	for i := range 50 { // more than would open a breaker
		unknown = append(unknown, raw(dead, fmt.Sprint(i), "bare"))
	}
	s.write(append(unknown, recorded("spring", other, dead)[0])...)
	contains(t, s.rondoFails(2, "dlq watch --name tally --topic dead-letters"), "cannot be one that the watch writes to")
	s.beside("dlq watch --name tally --topic " + string(dead) + " --publishes " + string(orders))
	s.await(letterCount, "51")
	contains(t, s.rondoFails(1, "dlq redrive --error Spring --execute"), "--publishes does not allow")
	contains(t, s.rondoFails(1, "dlq redrive --key 7 --execute"), "name the topic with --to-topic")
	contains(t, s.rondoFails(1, "dlq redrive --key 7 --execute --to-topic "+string(other)), "does not allow")
	contains(t, s.rondo("dlq redrive --key 7 --execute --wait --to-topic "+string(orders)), "Sent back 1")
	s.drain("tally")
	equal(t, "records on the allowed topic and the other", fmt.Sprint(len(s.read(orders)), len(s.read(other))), "1 0")
}
