package engine

import (
	"io"
	"testing"

	"github.com/google/uuid"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestMigrateCreatesNoExactTopicAndNamesOneThatIsMissing(t *testing.T) {
	c := NewCompany(t)
	_, err := consumers.Migrate(t.Context(), c.Settings, io.Discard, c.MeterReader())
	if err == nil {
		t.Fatal("migrate did not miss the topics")
	}
	Contains(t, err.Error(), "topic "+c.Readings+" does not exist", "topic "+c.Echoes+" does not exist")
	Equal(t, "the topic was made", Must(c.Admin().ListTopics(t.Context())).Has(c.Readings), false)
}

func TestRawRecordsAreHandledOnceAndEchoedAsTheyAre(t *testing.T) {
	c := NewCompany(t)
	c.CreateTopics()
	c.Produce("7", "7", "8#a", "8#a", "heartbeat", "")
	c.RunWorker(c.MeterReader())
	const handled = "7, 7, 8#a, removed" // without an id, a producer's own duplicate is a new record
	c.Await(Effects, handled)
	c.Drain("tally")
	c.Rondo("replay --consumer tally --from-beginning --execute --wait")
	c.Want(Effects, handled)

	echoes := c.Read(events.Topic("/" + c.Echoes))
	Equal(t, "echoes", len(echoes), 4)
	Equal(t, "the first echo", string(echoes[0].Key)+" "+string(echoes[0].Value)+" "+echoes[0].Headers.Get("unit"), "m1 7 kWh")
	Equal(t, "its headers, with the id by which a reader drops a second copy", len(echoes[0].Headers), 2)
	Must(uuid.Parse(echoes[0].Headers.Get("rondo_id")))
	Equal(t, "the last is a tombstone", echoes[3].Value == nil, true)
}

func TestRawRecordAtAUsedOffsetOfATopicMadeAnewIsNew(t *testing.T) {
	c := NewCompany(t)
	c.CreateTopics()
	c.Produce("1")
	first := c.RunWorker(c.MeterReader())
	c.Await(Effects, "1")
	c.Drain("tally")
	first.Stop()
	Must(c.Admin().DeleteTopics(t.Context(), c.Readings, c.Echoes))
	Until(t, "the group to forget the topic", func() (bool, string) { return groupOffsets(c.Shop, "tally") == 0, "" })
	c.CreateTopics()
	c.Producer = c.Foreign()
	c.Produce("1")
	c.RunWorker(c.MeterReader())
	c.Await(Effects, "1, 1")
}

func TestDecodersOutageWaitsAndItsFailureIsADeadLetter(t *testing.T) {
	c := NewCompany(t)
	c.CreateTopics()
	c.RegistryDown.Store(true)
	c.Produce("1", "garbled", "negative", "2")
	c.RunWorker(c.MeterReader()).AwaitReadiness("the registry is down")
	c.Want(LetterCount, "0")

	c.RegistryDown.Store(false)
	c.Await(Effects, "1, 2")
	c.Want(`SELECT key, error_class, convert_from(decoded, 'UTF8') FROM rondo_dead_letters ORDER BY "offset"`,
		`m1 undecodable, m1 error {"Meter":"m1","Text":"negative"}`)
	c.Lenient.Store(true)
	Contains(t, c.Rondo("dlq redrive --insist --wait "+c.SQL(`SELECT id FROM rondo_dead_letters WHERE decoded IS NULL`)), "1 resolved")
	c.Want(Effects, "1, 2, garbled")
}
