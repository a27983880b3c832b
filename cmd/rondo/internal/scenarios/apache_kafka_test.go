//go:build deploy

package scenarios

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/testkit"
)

// onApacheKafka gives a shop a broker of its own. The setting is a line of its configuration.
func onApacheKafka(port int, setting string) func(*shop) {
	return func(s *shop) {
		cluster := &testkit.Kafka{
			Dir:  filepath.Join(s.TempDir(), "kafka"),
			Port: port,
			Env:  []string{testkit.QuickStart, "KAFKA_SETTING=" + setting},
		}
		s.Cleanup(func() { cluster.Down(s.Context()) })
		check(s.T, cluster.Up(s.Context(), 1))
		s.settings.Brokers = cluster.Brokers
	}
}

// limitReading sets a quota for all of the shop's connections, which it gives one client id.
func (s *shop) limitReading(bytesPerSecond float64) {
	s.settings.ClientID = "rondo"
	results := must(s.admin().AlterClientQuotas(s.Context(), []kadm.AlterClientQuotaEntry{{
		Entity: kadm.ClientQuotaEntity{{Type: "client-id", Name: new("rondo")}},
		Ops:    []kadm.AlterClientQuotaOp{{Key: "consumer_byte_rate", Value: bytesPerSecond}},
	}}))
	check(s.T, results[0].Err)
}

// awaitThrottle reads a topic under Rondo's name until the broker holds that back.
func (s *shop) awaitThrottle(topic events.Topic) {
	client := s.foreign(kgo.ClientID("rondo"))
	request := kmsg.NewPtrFetchRequest()
	partition := kmsg.NewFetchRequestTopicPartition()
	partition.PartitionMaxBytes = 1 << 20
	request.Topics = []kmsg.FetchRequestTopic{{
		Topic:      s.topic(topic),
		TopicID:    must(kadm.NewClient(client).ListTopics(s.Context()))[s.topic(topic)].ID,
		Partitions: []kmsg.FetchRequestTopicPartition{partition},
	}}
	until(s.T, "the quota to bite", func() (bool, string) {
		response := must(request.RequestWith(s.Context(), client.Broker(1)))
		return response.ThrottleMillis > 0, ""
	})
}

func TestDeployRecoverUnderAReadQuota(t *testing.T) {
	const orders = 12_000
	s := newShop(t, onApacheKafka(19692, ""))
	w := s.start("order")["order"]
	w.awaitReadiness("ok")
	restore := s.dump("order")
	s.placeMany(0, orders, orders)
	s.drain("order")
	w.stop()
	restore()

	s.limitReading(512 << 10)
	s.awaitThrottle(events.OrderEvents)
	s.rondo("recover --consumer order")
	s.want(`SELECT count(*) FROM orders`, fmt.Sprint(orders))
	s.start("order")["order"].awaitReadiness("ok")
}

// Kafka closes the connection on a request over socket.request.max.bytes, as Azure Event Hubs does over 1 MB.
func TestDeployBrokerThatClosesOnLargeRequests(t *testing.T) {
	s := newShop(t, onApacheKafka(19792, "socket.request.max.bytes=200000"))
	client := must(kafka.Open(s.settings.Kafka))
	defer client.Close()
	topic := events.Topic(s.topic(noteTopic))
	records := make([]events.Record, 100)
	for i := range records {
		records[i] = events.Record{Topic: topic, Key: []byte(rand.Text()), Value: make([]byte, 20_000)}
	}
	const culprit = 40
	records[culprit].Value = make([]byte, 300_000)

	for i, receipt := range client.Produce(t.Context(), records) {
		equal(t, fmt.Sprint("record ", i, " is refused: ", receipt.Err), receipt.Refused, i == culprit)
		equal(t, fmt.Sprint("record ", i, " failed: ", receipt.Err), receipt.Err != nil, i == culprit)
	}
	equal(t, "records on the topic", len(s.read(noteTopic)), len(records)-1)
}

// The broker itself packs each topic's batches, and stamps them with its time.
func TestDeployEveryCodecWithTheBrokersTime(t *testing.T) {
	s := bareShop(t, onApacheKafka(19892, "log.message.timestamp.type=LogAppendTime"))
	producer := s.foreign(kgo.ProducerBatchCompression(kgo.NoCompression()))
	value := strings.Repeat("a line of an order ", 10_000)
	for _, codec := range []events.Topic{"gzip", "snappy", "lz4", "zstd"} {
		settings := map[string]*string{"compression.type": new(string(codec))}
		must(s.admin().CreateTopic(t.Context(), 1, 1, settings, s.topic(codec)))
		sent := &kgo.Record{Topic: s.topic(codec), Value: []byte(value), Timestamp: time.Now().Add(-time.Hour)}
		before := time.Now().Truncate(time.Millisecond)
		check(t, producer.ProduceSync(t.Context(), sent).FirstErr())

		read := s.read(codec)
		equal(t, "records", len(read), 1)
		equal(t, string(codec)+" keeps the value", string(read[0].Value) == value, true)
		equal(t, "the time is the producer's", read[0].Time.Before(before), false)
	}
}

func TestDeployLogThatWasCutBackAndGrewAgainIsReadFromTheCut(t *testing.T) {
	cluster := &testkit.Kafka{Dir: filepath.Join(t.TempDir(), "kafka"), Port: 19992, Env: []string{testkit.QuickStart}}
	t.Cleanup(func() { cluster.Down(t.Context()) })
	check(t, cluster.Up(t.Context(), 1))
	s := newShop(t, onePartition, func(s *shop) { s.settings.Brokers = cluster.Brokers })
	segment := filepath.Join(cluster.Dir, "1", s.topic(noteTopic)+"-0", "00000000000000000000.log")
	s.send(notes(2, "kept")...)
	kept := must(os.Stat(segment)).Size()
	s.caughtUp(3)

	must(cluster.Run(t.Context(), "kill", "1"))
	check(t, os.Truncate(segment, kept))
	must(cluster.Run(t.Context(), "start", "1"))
	until(t, "the broker to lead again", func() (bool, string) {
		ends, err := s.admin().ListEndOffsets(t.Context(), s.topic(noteTopic))
		return err == nil && ends.Error() == nil, fmt.Sprint(err, ends.Error())
	})
	s.send(notes(4, "new")...)

	s.run(tally(nil))
	s.await(effects, "kept, kept, old, old, old, new, new, new, new")
	contains(t, s.rondo("dlq list --json"), "the brokers have lost", "offsets 2 to 4")
	s.rondoFails(1, "dlq redrive --all --execute --wait")
	contains(t, s.rondo("dlq list"), "the brokers have lost")
	s.rondoFails(1, "status")
}

func TestDeployStatusNamesAThrottle(t *testing.T) {
	s := newShop(t, onApacheKafka(20092, ""), stallsSoon)
	s.placeMany(0, 12_000, 12_000)
	s.limitReading(1 << 10)
	s.awaitThrottle(events.OrderCommands)
	s.start("order")
	contains(t, s.awaitProblem("brokers_throttled", "order").Cause, "broker 1 throttles this client")
}
