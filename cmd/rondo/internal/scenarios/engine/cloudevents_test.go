package engine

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

// sdkHeaders maps attributes to headers, as in the SDK's Kafka bindings. Those would each bring a further Kafka client.
var sdkHeaders = spec.WithPrefix("ce_").Version(event.CloudEventsVersionV1)

func sdkBinary(e event.Event) (r kgo.Record) {
	add := func(name, value string) {
		name = strings.Replace(name, "ce_datacontenttype", "content-type", 1)
		r.Headers = append(r.Headers, kgo.RecordHeader{Key: name, Value: []byte(value)})
	}
	for _, attribute := range sdkHeaders.Attributes() {
		if value := attribute.Get(e.Context); value != nil {
			add(attribute.PrefixedName(), Must(types.Format(value)))
		}
	}
	for name, value := range e.Extensions() {
		add("ce_"+name, Must(types.Format(value)))
	}
	r.Value = e.Data()
	return r
}

func sdkStructured(e event.Event) kgo.Record {
	contentType := kgo.RecordHeader{Key: "content-type", Value: []byte(format.JSON.MediaType())}
	return kgo.Record{Value: Must(format.JSON.Marshal(&e)), Headers: []kgo.RecordHeader{contentType}}
}

// The SDK and another Kafka client write and read here, so no record passes through Rondo's code on their side.
func TestCloudEventsSDKTakesPart(t *testing.T) {
	for mode, write := range map[string]func(event.Event) kgo.Record{"binary": sdkBinary, "structured": sdkStructured} {
		t.Run(mode, func(t *testing.T) {
			s := NewShop(t)
			s.Start("order")
			client := s.Foreign(
				kgo.DefaultProduceTopic(s.Topic(events.OrderCommands)),
				kgo.ConsumeTopics(s.Topic(events.OrderEvents)),
			)

			sent := event.New()
			sent.SetID("1")
			sent.SetSource("urn:shop")
			sent.SetType("rondo.order.place")
			sent.SetTime(time.Now())
			sent.SetExtension("correlationid", "basket-7")
			Check(t, sent.SetData(event.ApplicationJSON, Purchase("A", "rich")))
			for range 2 {
				record := write(sent)
				record.Key = []byte("A")
				Check(t, client.ProduceSync(t.Context(), &record).FirstErr())
			}
			s.Await(OrderStates, "PENDING")
			s.Await(`SELECT copies FROM rondo_order.rondo_inbox`, "2")

			ctx, cancel := context.WithTimeout(t.Context(), *Patience)
			defer cancel()
			fetched := client.PollRecords(ctx, 1)
			Check(t, fetched.Err())
			placed, read := fetched.Records()[0], event.New()
			for _, h := range placed.Headers {
				name := strings.Replace(h.Key, "content-type", "ce_datacontenttype", 1)
				Check(t, sdkHeaders.SetAttribute(read.Context, name, string(h.Value)))
			}
			read.DataEncoded = placed.Value
			Check(t, read.Validate())
			var data events.OrderPlaced
			Check(t, read.DataAs(&data))
			Equal(t, "type", read.Type(), "rondo.order.placed")
			Equal(t, "source", read.Source(), "/rondo/order")
			Equal(t, "subject", read.Subject(), "A")
			Equal(t, "content type", read.DataContentType(), "application/json")
			Equal(t, "cause", fmt.Sprint(read.Extensions()["causationid"]), "1")
			Equal(t, "correlation", fmt.Sprint(read.Extensions()["correlationid"]), "basket-7")
			Equal(t, "lacks a time", read.Time().IsZero(), false)
			Equal(t, "total", data.Total().String(), "GBP 80.00")
		})
	}
}
