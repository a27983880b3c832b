// Package foreign reads the dead-letter topics of any framework, and is the consumer behind `rondo dlq watch`.
package foreign

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// Failure is what a dead letter's headers say. Its framework is empty if none is known.
type Failure struct {
	Framework string `json:"framework"`
	// Consumer is the group, connector or handler that failed.
	Consumer  string       `json:"consumer"`
	Topic     events.Topic `json:"topic"`
	Partition *int64       `json:"partition"`
	Offset    *int64       `json:"offset"`
	Class     string       `json:"error_class"`
	Error     string       `json:"error"`
	Stack     string       `json:"-"`
}

// layout is one framework's headers. Those with its prefixes are its own, and not the producer's.
type layout struct {
	framework                          string
	prefixes                           []string
	consumer, topic, partition, offset string
	// Of several headers for the class or the error, the first that is there counts.
	class, error []string
	stack        string
	// binary says that numbers are big-endian, and not text.
	binary bool
}

var springs = []string{"kafka_dlt-", "kafka_original-", "kafka_exception-", "kafka_key-exception-", "retry_topic-", "springDeserializerException"}

var layouts = []layout{{
	framework: "Rondo", prefixes: []string{"rondo_dlq_"},
	consumer: "rondo_dlq_consumer", topic: "rondo_dlq_topic", partition: "rondo_dlq_partition", offset: "rondo_dlq_offset",
	class: []string{"rondo_dlq_error_class"}, error: []string{"rondo_dlq_error"},
}, {
	framework: "Spring Kafka", prefixes: springs, binary: true, // after its retry topics
	consumer: "kafka_dlt-original-consumer-group", topic: "kafka_original-topic", partition: "kafka_original-partition", offset: "kafka_original-offset",
	class: []string{"kafka_exception-cause-fqcn", "kafka_exception-fqcn", "kafka_key-exception-fqcn"},
	error: []string{"kafka_exception-message", "kafka_key-exception-message"}, stack: "kafka_exception-stacktrace",
}, {
	framework: "Spring Kafka", prefixes: springs, binary: true,
	consumer: "kafka_dlt-original-consumer-group", topic: "kafka_dlt-original-topic", partition: "kafka_dlt-original-partition", offset: "kafka_dlt-original-offset",
	class: []string{"kafka_dlt-exception-cause-fqcn", "kafka_dlt-exception-fqcn", "kafka_dlt-key-exception-fqcn"},
	error: []string{"kafka_dlt-exception-message", "kafka_dlt-key-exception-message"}, stack: "kafka_dlt-exception-stacktrace",
}, {
	framework: "Kafka Connect", prefixes: []string{"__connect.errors."},
	consumer: "__connect.errors.connector.name", topic: "__connect.errors.topic", partition: "__connect.errors.partition", offset: "__connect.errors.offset",
	class: []string{"__connect.errors.exception.class.name"}, error: []string{"__connect.errors.exception.message"}, stack: "__connect.errors.exception.stacktrace",
}, {
	framework: "Kafka Streams", prefixes: []string{"__streams.errors."},
	topic: "__streams.errors.topic", partition: "__streams.errors.partition", offset: "__streams.errors.offset",
	class: []string{"__streams.errors.exception"}, error: []string{"__streams.errors.message"}, stack: "__streams.errors.stacktrace",
}, {
	framework: "Watermill", prefixes: []string{"reason_poisoned", "topic_poisoned", "handler_poisoned", "subscriber_poisoned"},
	consumer: "handler_poisoned", topic: "topic_poisoned", error: []string{"reason_poisoned"},
}}

// toTopicHeader is where an operator has said that a letter is to go.
const toTopicHeader = "rondo_dlq_to_topic"

// Redirected returns headers that send their letter back to some topic.
func Redirected(headers events.Headers, to events.Topic) events.Headers {
	return append(headers.Without(toTopicHeader), events.Header{Key: toTopicHeader, Value: []byte(to)})
}

// Read tells a dead letter's failure.
func Read(headers events.Headers) (f Failure) {
	for _, l := range layouts {
		if slices.ContainsFunc(headers, func(h events.Header) bool { return h.Key == l.topic || h.Key == l.error[0] }) {
			f = l.read(headers)
			break
		}
	}
	if to := events.Topic(headers.Get(toTopicHeader)); to != "" && to != f.Topic {
		f.Topic, f.Partition, f.Offset = to, nil, nil
	}
	return f
}

// read takes the first origin and the last error, as a record that fails again gets more of each.
func (l layout) read(headers events.Headers) Failure {
	all := func(name string) (values []string) {
		for _, h := range headers {
			if h.Key == name && name != "" {
				values = append(values, string(h.Value))
			}
		}
		return values
	}
	first := func(name string) string { return append(all(name), "")[0] }
	last := func(names ...string) (value string) {
		for _, name := range names {
			if values := all(name); len(values) > 0 {
				value = cmp.Or(value, values[len(values)-1])
			}
		}
		return value
	}
	f := Failure{
		Framework: l.framework, Consumer: text.Safe(first(l.consumer), 200), Topic: events.Topic(text.Safe(first(l.topic), 250)),
		Partition: l.number(first(l.partition)), Offset: l.number(first(l.offset)),
		Class: text.Safe(last(l.class...), 200), Error: last(l.error...), Stack: last(l.stack),
	}
	// Java wraps what went wrong, and Spring's own message only names the listener.
	if at := strings.LastIndex(f.Stack, "\nCaused by: "); at >= 0 {
		line, _, _ := strings.Cut(f.Stack[at+len("\nCaused by: "):], "\n")
		if class, message, has := strings.Cut(strings.TrimSpace(line), ": "); has {
			f.Class, f.Error = text.Safe(class, 200), message
		}
	}
	f.Error = text.Safe(f.Error, 2000)
	return f
}

func (l layout) number(raw string) *int64 {
	switch n, err := strconv.ParseUint(raw, 10, 63); {
	case l.binary && len(raw) == 4:
		return new(int64(binary.BigEndian.Uint32([]byte(raw))))
	case l.binary && len(raw) == 8 && raw[0] < 0x80:
		return new(int64(binary.BigEndian.Uint64([]byte(raw))))
	case err == nil && !l.binary:
		return new(int64(n))
	}
	return nil
}

// Words is the failure on one line.
func (f Failure) Words() string {
	if f.Framework == "" {
		return "it has no known headers to say why it failed"
	}
	what := strings.Trim(f.Class+": "+f.Error, ": ")
	return strings.TrimSpace(f.Framework+" "+f.Consumer) + ": " + cmp.Or(what, "no error was given")
}

// producers returns the headers that the record had before it failed.
func producers(headers events.Headers) events.Headers {
	return slices.DeleteFunc(slices.Clone(headers), func(h events.Header) bool {
		return h.Key == events.PartitionHeader || slices.ContainsFunc(layouts, func(l layout) bool {
			return slices.ContainsFunc(l.prefixes, func(prefix string) bool { return strings.HasPrefix(h.Key, prefix) })
		})
	})
}
