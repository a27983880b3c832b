package ops

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
)

// recorded returns what a framework wrote to its dead-letter topic, as if for a topic of this test.
func recorded(framework string, failedOn, to events.Topic) (records []events.Record) {
	for line := range strings.Lines(ProjectFile("cmd/rondo/internal/foreign/testdata/" + framework + ".jsonl")) {
		type keyValue struct {
			Key, Value string
			Bytes      []byte `json:"value_base64"`
		}
		var read struct {
			keyValue
			Headers []keyValue
		}
		Must(0, json.Unmarshal([]byte(line), &read))
		record := Raw(to, read.Key, read.Value)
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
			s := BareShop(t)
			orders, dead := s.TheirTopic("orders", 3), s.TheirTopic("dead", 1)
			letters := recorded(framework, orders, dead)
			s.Write(letters...)
			withDatabase := s.Settings.Databases
			s.Settings.Databases = config.Databases{}
			Contains(t, s.Rondo("dlq tail --group --json --topic "+string(dead)), `"framework":"`+want.name+`"`, `"records":2`, want.error)
			Equal(t, "records with that payload", strings.Count(s.Rondo(`dlq tail --json --where .qty=="few" --topic `+string(dead[1:])), "\n"), 1)
			Equal(t, "records of another consumer", s.Rondo("dlq tail --consumer other --topic "+string(dead)), "")

			s.Settings.Databases = withDatabase
			beside(s, "dlq watch --name tally --topic "+string(dead)+" --publishes "+string(orders))
			s.Await(LetterCount, "2")
			Contains(t, s.Rondo("dlq list --group --json"), `"letters":2`, want.error)
			Contains(t, s.Rondo("dlq redrive --all"), "every consumer of that topic will get them again")
			Contains(t, s.Rondo(`dlq redrive --where .qty=="many" --execute --wait`), "Sent back 1 record")
			s.Drain("tally")
			first := s.SQL(`SELECT id FROM rondo_dead_letters WHERE status <> 'PENDING'`)
			Contains(t, s.Rondo("dlq list --status all"), "sent back")

			back := s.Read(orders)[0]
			Equal(t, "key and value", string(back.Key)+string(back.Value), string(letters[0].Key)+string(letters[0].Value))
			Equal(t, "the partition where it failed", back.Partition == want.partition || want.partition < 0, true)
			names := pg.Column(back.Headers.Without("_watermill_message_uuid"), func(h events.Header) string { return h.Key })
			Equal(t, "its headers", strings.Join(names, " "), "tenant rondo_letter")

			again := letters[0]
			again.Headers = append(again.Headers, events.Header{Key: events.LetterHeader, Value: []byte(first)})
			s.Write(again)
			s.Await(LetterCount, "3")
			Contains(t, s.Rondo("dlq show "+first), "came back")
			Contains(t, s.Rondo("dlq show "+s.SQL(`SELECT id FROM rondo_dead_letters WHERE "offset" = 2`)), "after dead letter "+first)
		})
	}
}

func TestWatchSendsBackOnlyWhereItMay(t *testing.T) {
	s := BareShop(t)
	orders, other, dead := s.TheirTopic("orders", 2), s.TheirTopic("other", 2), s.TheirTopic("dead", 1)
	var unknown []events.Record
	for i := range 50 { // more than would open a breaker
		unknown = append(unknown, Raw(dead, fmt.Sprint(i), "bare"))
	}
	s.Write(append(unknown, recorded("spring", other, dead)[0])...)
	Contains(t, s.RondoFails(2, "dlq watch --name tally --topic dead-letters"), "cannot be one that the watch writes to")
	beside(s, "dlq watch --name tally --topic "+string(dead)+" --publishes "+string(orders))
	s.Await(LetterCount, "51")
	Contains(t, s.RondoFails(1, "dlq redrive --error Spring --execute"), "--publishes does not allow")
	Contains(t, s.RondoFails(1, "dlq redrive --key 7 --execute"), "name the topic with --to-topic")
	Contains(t, s.RondoFails(1, "dlq redrive --key 7 --execute --to-topic "+string(other)), "does not allow")
	Contains(t, s.Rondo("dlq redrive --key 7 --execute --wait --to-topic "+string(orders)), "Sent back 1")
	s.Drain("tally")
	Equal(t, "records on the allowed topic and the other", fmt.Sprint(len(s.Read(orders)), len(s.Read(other))), "1 0")
}

// beside runs a command that serves, until the test ends.
func beside(s *Shop, line string) {
	out, done := &Worker{}, make(chan int, 1)
	go func() {
		done <- cli.Run(s.Context(), strings.Fields(line), cli.Streams{Out: out, Err: out}, Given(s.Settings))
	}()
	s.Cleanup(func() { Equal(s.T, "exit code of "+line+"\n"+out.Logged(), <-done, 0) })
	Until(s.T, line+" to start", func() (bool, string) { return strings.Contains(out.Logged(), "started"), out.Logged() })
}
