package scenarios

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/binding/format"
	"github.com/cloudevents/sdk-go/v2/binding/spec"
	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/cloudevents/sdk-go/v2/types"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/events"
)

// sdkHeaders maps attributes to headers, as in the SDK's Kafka bindings. Those would each bring a further Kafka client.
var sdkHeaders = spec.WithPrefix("ce_").Version(event.CloudEventsVersionV1)

func sdkBinary(e event.Event) (r kgo.Record) {
	add := func(name, value string) {
		r.Headers = append(r.Headers, kgo.RecordHeader{Key: strings.Replace(name, "ce_datacontenttype", "content-type", 1), Value: []byte(value)})
	}
	for _, attribute := range sdkHeaders.Attributes() {
		if value := attribute.Get(e.Context); value != nil {
			add(attribute.PrefixedName(), must(types.Format(value)))
		}
	}
	for name, value := range e.Extensions() {
		add("ce_"+name, must(types.Format(value)))
	}
	r.Value = e.Data()
	return r
}

func sdkStructured(e event.Event) kgo.Record {
	return kgo.Record{Value: must(format.JSON.Marshal(&e)), Headers: []kgo.RecordHeader{{Key: "content-type", Value: []byte(format.JSON.MediaType())}}}
}

// The SDK and another Kafka client write and read here, so no record passes through Rondo's code on their side.
func TestCloudEventsSDKTakesPart(t *testing.T) {
	for mode, write := range map[string]func(event.Event) kgo.Record{"binary": sdkBinary, "structured": sdkStructured} {
		t.Run(mode, func(t *testing.T) {
			s := newShop(t)
			s.start("order")
			client := s.foreign(kgo.DefaultProduceTopic(s.topic(events.OrderCommands)), kgo.ConsumeTopics(s.topic(events.OrderEvents)))

			sent := event.New()
			sent.SetID("1")
			sent.SetSource("urn:shop")
			sent.SetType("rondo.order.place")
			sent.SetTime(time.Now())
			sent.SetExtension("correlationid", "basket-7")
			check(t, sent.SetData(event.ApplicationJSON, purchase("A", "rich")))
			for range 2 {
				record := write(sent)
				record.Key = []byte("A")
				check(t, client.ProduceSync(t.Context(), &record).FirstErr())
			}
			s.await(orderStates, "PENDING")
			s.await(`SELECT copies FROM rondo_order.inbox`, "2")

			ctx, cancel := context.WithTimeout(t.Context(), *patience)
			defer cancel()
			fetched := client.PollRecords(ctx, 1)
			check(t, fetched.Err())
			placed, read := fetched.Records()[0], event.New()
			for _, h := range placed.Headers {
				check(t, sdkHeaders.SetAttribute(read.Context, strings.Replace(h.Key, "content-type", "ce_datacontenttype", 1), string(h.Value)))
			}
			read.DataEncoded = placed.Value
			check(t, read.Validate())
			var data events.OrderPlaced
			check(t, read.DataAs(&data))
			equal(t, "event", fmt.Sprintln(read.Type(), read.Source(), read.Subject(), read.DataContentType(), read.Extensions()["causationid"], read.Extensions()["correlationid"], read.Time().IsZero(), data.Total()),
				"rondo.order.placed /rondo/order A application/json 1 basket-7 false GBP 80.00\n")
		})
	}
}
