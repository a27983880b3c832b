package consumertest

import (
	"slices"
	"strings"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Query reads one column from the consumer's tables. For several, select ROW(a, b) into a struct.
func Query[Value any](w *Worker, sql string, args ...any) []Value {
	w.t.Helper()
	values, err := pg.SelectValues[Value](w.t.Context(), w.db, sql, args...)
	check(w.t, err)
	return values
}

// Emitted returns the messages of one type that the consumer has sent, in order.
// Those that came of delivered messages are in the order of their causes, whichever key won the race.
// Like any reader with an inbox, it drops a message whose id it has seen.
func Emitted[Data events.Payload](w *Worker) (all []Data) {
	w.t.Helper()
	var like Data
	seen := map[string]bool{}
	for _, record := range w.byCause(w.Records(like.Kind().Topic)) {
		e, err := events.Open(record)
		check(w.t, err)
		if e.Source != events.SourceOf(w.state.Name) || e.Type != like.Kind().Type || seen[e.ID] || strings.HasPrefix(e.ID, repeatPrefix) {
			continue
		}
		decoded, err := events.Decode(e.Raw, like)
		check(w.t, err)
		data, _ := decoded.(Data)
		seen[e.ID] = true
		all = append(all, data)
	}
	return all
}

// byCause sorts each run of records whose causes the test delivered.
func (w *Worker) byCause(records []events.Record) []events.Record {
	cause := func(r events.Record) int { return slices.Index(w.delivered, r.Headers.Get("ce_causationid")) }
	start := 0
	for end := range len(records) + 1 {
		if end == len(records) || cause(records[end]) < 0 {
			slices.SortStableFunc(records[start:end], func(a, b events.Record) int { return cause(a) - cause(b) })
			start = end + 1
		}
	}
	return records
}

// Records returns all that one of the consumer's topics holds, in any format. The topic is written as in a Kind.
// They lack the header [events.IDHeader].
func (w *Worker) Records(topic events.Topic) (all []events.Record) {
	w.t.Helper()
	w.settle()
	logs, err := w.kafka.Logs(w.t.Context(), topic.In(w.prefix))
	check(w.t, err)
	check(w.t, w.kafka.Scan(w.t.Context(), logs, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			record.Headers = record.Headers.Without(events.IDHeader)
			all = append(all, record)
		}
		return nil
	}))
	return all
}
