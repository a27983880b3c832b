//go:build deploy

package deploy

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/testkit"
)

// onApacheKafka gives a shop a broker of its own. The setting is a line of its configuration.
func onApacheKafka(port int, setting string) func(*Shop) {
	return func(s *Shop) {
		cluster := &testkit.Kafka{
			Dir:  filepath.Join(s.TempDir(), "kafka"),
			Port: port,
			Env:  []string{testkit.QuickStart, "KAFKA_SETTING=" + setting},
		}
		s.Cleanup(func() { cluster.Down(s.Context()) })
		Check(s.T, cluster.Up(s.Context(), 1))
		s.Settings.Brokers = cluster.Brokers
	}
}

// limitReading sets a quota for all of the shop's connections, which it gives one client id.
func limitReading(s *Shop, bytesPerSecond float64) {
	s.Settings.ClientID = "rondo"
	results := Must(s.Admin().AlterClientQuotas(s.Context(), []kadm.AlterClientQuotaEntry{{
		Entity: kadm.ClientQuotaEntity{{Type: "client-id", Name: new("rondo")}},
		Ops:    []kadm.AlterClientQuotaOp{{Key: "consumer_byte_rate", Value: bytesPerSecond}},
	}}))
	Check(s.T, results[0].Err)
}

// awaitThrottle reads a topic under Rondo's name until the broker holds that back.
func awaitThrottle(s *Shop, topic events.Topic) {
	client := s.Foreign(kgo.ClientID("rondo"))
	request := kmsg.NewPtrFetchRequest()
	partition := kmsg.NewFetchRequestTopicPartition()
	partition.PartitionMaxBytes = 1 << 20
	request.Topics = []kmsg.FetchRequestTopic{{
		Topic:      s.Topic(topic),
		TopicID:    Must(kadm.NewClient(client).ListTopics(s.Context()))[s.Topic(topic)].ID,
		Partitions: []kmsg.FetchRequestTopicPartition{partition},
	}}
	Until(s.T, "the quota to bite", func() (bool, string) {
		response := Must(request.RequestWith(s.Context(), client.Broker(1)))
		return response.ThrottleMillis > 0, ""
	})
}

func TestDeployRecoverUnderAReadQuota(t *testing.T) {
	const orders = 12_000
	s := NewShop(t, onApacheKafka(19692, ""))
	w := s.Start("order")["order"]
	w.AwaitReadiness("ok")
	restore := s.Dump("order")
	s.PlaceMany(0, orders, orders)
	s.Drain("order")
	w.Stop()
	restore()

	limitReading(s, 512<<10)
	awaitThrottle(s, events.OrderEvents)
	s.Rondo("recover --consumer order")
	s.Want(`SELECT count(*) FROM orders`, fmt.Sprint(orders))
	s.Start("order")["order"].AwaitReadiness("ok")
}

// Kafka closes the connection on a request over socket.request.max.bytes, as Azure Event Hubs does over 1 MB.
func TestDeployBrokerThatClosesOnLargeRequests(t *testing.T) {
	s := NewShop(t, onApacheKafka(19792, "socket.request.max.bytes=200000"))
	client := Must(kafka.Open(s.Settings.Kafka))
	defer client.Close()
	topic := events.Topic(s.Topic(NoteTopic))
	records := make([]events.Record, 100)
	for i := range records {
		records[i] = events.Record{Topic: topic, Key: []byte(rand.Text()), Value: make([]byte, 20_000)}
	}
	const culprit = 40
	records[culprit].Value = make([]byte, 300_000)

	for i, receipt := range client.Produce(t.Context(), records) {
		Equal(t, fmt.Sprint("record ", i, " is refused: ", receipt.Err), receipt.Refused, i == culprit)
		Equal(t, fmt.Sprint("record ", i, " failed: ", receipt.Err), receipt.Err != nil, i == culprit)
	}
	Equal(t, "records on the topic", len(s.Read(NoteTopic)), len(records)-1)
}

// The broker itself packs each topic's batches, and stamps them with its time.
func TestDeployEveryCodecWithTheBrokersTime(t *testing.T) {
	s := BareShop(t, onApacheKafka(19892, "log.message.timestamp.type=LogAppendTime"))
	producer := s.Foreign(kgo.ProducerBatchCompression(kgo.NoCompression()))
	value := strings.Repeat("a line of an order ", 10_000)
	for _, codec := range []events.Topic{"gzip", "snappy", "lz4", "zstd"} {
		settings := map[string]*string{"compression.type": new(string(codec))}
		s.CreateTopic(s.Topic(codec), 1, settings)
		sent := &kgo.Record{Topic: s.Topic(codec), Value: []byte(value), Timestamp: time.Now().Add(-time.Hour)}
		before := time.Now().Truncate(time.Millisecond)
		Check(t, producer.ProduceSync(t.Context(), sent).FirstErr())

		read := s.Read(codec)
		Equal(t, "records", len(read), 1)
		Equal(t, string(codec)+" keeps the value", string(read[0].Value) == value, true)
		Equal(t, "the time is the producer's", read[0].Time.Before(before), false)
	}
}

func TestDeployLogThatWasCutBackAndGrewAgainIsReadFromTheCut(t *testing.T) {
	cluster := &testkit.Kafka{Dir: filepath.Join(t.TempDir(), "kafka"), Port: 19992, Env: []string{testkit.QuickStart}}
	t.Cleanup(func() { cluster.Down(t.Context()) })
	Check(t, cluster.Up(t.Context(), 1))
	s := NewShop(t, OnePartition, func(s *Shop) { s.Settings.Brokers = cluster.Brokers })
	segment := filepath.Join(cluster.Dir, "1", s.Topic(NoteTopic)+"-0", "00000000000000000000.log")
	s.Send(Notes(2, "kept")...)
	kept := Must(os.Stat(segment)).Size()
	s.CaughtUp(3)

	Must(cluster.Run(t.Context(), "kill", "1"))
	Check(t, os.Truncate(segment, kept))
	Must(cluster.Run(t.Context(), "start", "1"))
	Until(t, "the broker to lead again", func() (bool, string) {
		ends, err := s.Admin().ListEndOffsets(t.Context(), s.Topic(NoteTopic))
		return err == nil && ends.Error() == nil, fmt.Sprint(err, ends.Error())
	})
	s.Send(Notes(4, "new")...)

	s.RunWorker(Tally(nil))
	s.Await(Effects, "kept, kept, old, old, old, new, new, new, new")
	Contains(t, s.Rondo("dlq list --json"), "the brokers have lost", "offsets 2 to 4")
	s.RondoFails(1, "dlq redrive --all --execute --wait")
	Contains(t, s.Rondo("dlq list"), "the brokers have lost")
	s.RondoFails(1, "status")
}

func TestDeployStatusNamesAThrottle(t *testing.T) {
	s := NewShop(t, onApacheKafka(20092, ""), StallsSoon)
	s.PlaceMany(0, 12_000, 12_000)
	limitReading(s, 1<<10)
	awaitThrottle(s, events.OrderCommands)
	s.Start("order")
	Contains(t, s.AwaitProblem("brokers_throttled", "order").Cause, "broker 1 throttles this client")
}
