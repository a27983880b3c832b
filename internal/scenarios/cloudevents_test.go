package scenarios

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/IBM/sarama"
	"github.com/cloudevents/sdk-go/protocol/kafka_sarama/v2"
	"github.com/cloudevents/sdk-go/v2/binding"
	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/rondo/rondo/events"
)

// The SDK's own Kafka binding and client write and read here, so no record passes through Rondo's code on their side.
func TestCloudEventsSDKTakesPart(t *testing.T) {
	for mode, force := range map[string]func(context.Context) context.Context{"binary": binding.WithForceBinary, "structured": binding.WithForceStructured} {
		t.Run(mode, func(t *testing.T) {
			s := newShop(t)
			s.start("order")
			config := sarama.NewConfig()
			config.Producer.Return.Successes, config.Metadata.Full = true, false
			client := must(sarama.NewClient(s.settings.Brokers, config))
			defer client.Close()

			sent := event.New()
			sent.SetID("1")
			sent.SetSource("urn:shop")
			sent.SetType("rondo.order.place")
			sent.SetTime(time.Now())
			sent.SetExtension("partitionkey", "A")
			sent.SetExtension("correlationid", "basket-7")
			check(t, sent.SetData(event.ApplicationJSON, purchase("A", "rich")))
			sender := must(kafka_sarama.NewSenderFromClient(client, s.topic(events.OrderCommands)))
			defer sender.Close(t.Context())
			for range 2 {
				check(t, sender.Send(force(t.Context()), binding.ToMessage(&sent)))
			}
			s.await(orderStates, "PENDING")
			s.drain("order")
			equal(t, "structured", s.read(events.OrderCommands)[0].Structured(), mode == "structured")
			s.want(`SELECT copies FROM rondo_order.inbox`, "2")

			placed := s.read(events.OrderEvents)[0]
			consumer := must(sarama.NewConsumerFromClient(client))
			defer consumer.Close()
			partition := must(consumer.ConsumePartition(s.topic(events.OrderEvents), placed.Partition, placed.Offset))
			defer partition.Close()
			select {
			case record := <-partition.Messages():
				read, err := binding.ToEvent(t.Context(), kafka_sarama.NewMessageFromConsumerMessage(record))
				check(t, err)
				check(t, read.Validate())
				var data events.OrderPlaced
				check(t, read.DataAs(&data))
				equal(t, "event", fmt.Sprintln(read.Type(), read.Source(), read.Subject(), read.Extensions()["causationid"], read.Extensions()["correlationid"], read.Time().IsZero(), data.Total()),
					"rondo.order.placed /rondo/order A 1 basket-7 false GBP 80.00\n")
			case <-time.After(*patience):
				t.Fatal("the SDK's client read nothing")
			}
		})
	}
}
