package console

import (
	"bytes"
	"context"
	"net/http"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/text"
)

// topicDepth is how many of the dead-letter topic's newest records can be searched and paged through.
const topicDepth = 1000

type topicPage struct {
	Records paged[deadRecord]
	// Depth is how many were read, if older ones may have been left out.
	Depth int64
}

// deadRecord is a record of the dead-letter topic.
type deadRecord struct{ dlq.DeadRecord }

// About returns something that the worker added when it gave up.
func (d deadRecord) About(name string) string {
	return text.Safe(d.Headers.Get("rondo_dlq_"+name), 2000)
}

// Type is empty unless a header names it.
func (d deadRecord) Type() events.Type { return events.Type(text.Safe(d.Headers.Get("ce_type"), 200)) }

// Unreadable says why the record is only a stand-in, if it is one.
func (d deadRecord) Unreadable() error { return wire.Unreadable(events.Record(d.Record)) }

func (d deadRecord) mentions(words string) bool {
	sought := bytes.ToLower([]byte(words))
	holds := func(field []byte) bool { return bytes.Contains(bytes.ToLower(field), sought) }
	inHeader := func(h events.Header) bool { return holds(h.Value) }
	return words == "" || holds(d.Key) || holds(d.Value) || slices.ContainsFunc(d.Headers, inHeader)
}

// topic needs only the brokers.
func (c *console) topic(ctx context.Context, r *http.Request) (page topicPage, _ error) {
	f := &form{Values: r.Form}
	number, words := f.page("page"), f.text("text")
	if f.err != nil {
		return page, f.err
	}
	depth := topicDepth
	if words == "" {
		depth = min(depth, rowsFor(number))
	}
	var found []deadRecord
	var read int64
	err := c.tools.Letters.Tail(ctx, dlq.Tail{Last: depth, Visit: func(record dlq.DeadRecord) error {
		read++
		if d := (deadRecord{record}); d.mentions(words) {
			found = append(found, d)
		}
		return nil
	}})
	if err != nil {
		return page, refusal{Status: http.StatusBadGateway, Title: "The topic cannot be read", Detail: err.Error()}
	}
	slices.Reverse(found)
	page.Records = pageOf(found, number)
	if read == topicDepth {
		page.Depth = read
	}
	return page, nil
}
