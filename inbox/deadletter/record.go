package deadletter

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

const headerPrefix = "rondo_dlq_"

// OnTopic returns the letter's copy for the dead-letter topic: the original key, value and headers, with the context as text headers.
func (l Letter) OnTopic() events.Record { return l.recordWith(events.DeadLetters, nil) }

func (l Letter) recordWith(topic events.Topic, added events.Headers) events.Record {
	r := l.Record
	add := func(name, value string) {
		added = append(added, events.Header{Key: headerPrefix + name, Value: []byte(value)})
	}
	add("id", l.ID().String())
	add("consumer", l.Consumer)
	add("topic", string(r.Topic))
	add("partition", strconv.Itoa(int(r.Partition)))
	add("offset", strconv.FormatInt(r.Offset, 10))
	add("time", r.Time.UTC().Format(time.RFC3339Nano))
	add("error_class", string(l.Class))
	add("error", l.Error)
	add("attempts", strconv.Itoa(l.Attempts))
	// The topic might refuse the record with its additions. The row keeps every byte.
	if r.Size()+(events.Record{Headers: added}).Size() > events.MaxRecordBytes {
		const keep = 64 << 10
		add("truncated_from", strconv.Itoa(r.Size()))
		r.Key, r.Value = r.Key[:min(len(r.Key), keep)], r.Value[:min(len(r.Value), keep)]
		if (events.Record{Headers: r.Headers}).Size() > keep {
			r.Headers = nil
		}
	}
	return events.Record{Topic: topic, Key: r.Key, Value: r.Value, Headers: slices.Concat(r.Headers, added)}
}

// Decision is a person's closing of a letter: they abandoned it, or corrected it and it was applied.
// It is published with the letter, so that a database that was restored from before either can be given both.
type Decision struct {
	Letter    Letter      `json:"-"`
	InboxID   uuid.UUID   `json:"inbox_id"`
	Key       string      `json:"key"`
	Type      events.Type `json:"type"`
	Corrected bool        `json:"corrected"`
	By        string      `json:"by"`
	Reason    string      `json:"reason"`
	At        time.Time   `json:"at"`
	truncated bool
}

const decisionHeader = headerPrefix + "decision"

// OnTopic returns its record for the topic of decisions.
func (d Decision) OnTopic() events.Record {
	d.InboxID, d.Key, d.Type = d.Letter.InboxID, d.Letter.Key, d.Letter.Type
	return d.Letter.recordWith(events.Decisions, events.Headers{{Key: decisionHeader, Value: pg.JSON(d)}})
}

// ReadDecision reverses OnTopic, for a record of one consumer.
func ReadDecision(r events.Record, consumer string) (d Decision, ours bool) {
	get := func(name string) string { return r.Headers.Get(headerPrefix + name) }
	if get("consumer") != consumer || json.Unmarshal([]byte(r.Headers.Get(decisionHeader)), &d) != nil {
		return d, false
	}
	original := events.Record{Topic: events.Topic(get("topic")), Key: r.Key, Value: r.Value}
	original.Headers = slices.DeleteFunc(slices.Clone(r.Headers), func(h events.Header) bool { return strings.HasPrefix(h.Key, headerPrefix) })
	partition, _ := strconv.ParseInt(get("partition"), 10, 32) // these only describe it
	original.Partition = int32(partition)
	original.Offset, _ = strconv.ParseInt(get("offset"), 10, 64)
	original.Time, _ = time.Parse(time.RFC3339Nano, get("time"))
	attempts, _ := strconv.Atoi(get("attempts"))
	d.truncated = get("truncated_from") != ""
	d.Letter = Letter{
		Consumer: consumer, InboxID: d.InboxID, Key: d.Key, Type: d.Type, Record: original,
		Class: Class(get("error_class")), Error: get("error"), Attempts: attempts,
	}
	return d, true
}

// Restore makes a decision again, unless its letter is closed. A corrected letter is redriven.
func (d Decision) Restore(ctx context.Context, tx pgx.Tx) (restored bool, _ error) {
	l := d.Letter
	status, err := pg.Values[Status](ctx, tx, `SELECT status FROM rondo_dead_letters WHERE id = $1 FOR UPDATE`, l.ID())
	if err != nil || len(status) > 0 && status[0] != Pending {
		return false, err
	}
	var batch pgx.Batch
	if len(status) == 0 {
		Insert(&batch, []Letter{l})
	}
	// The inbox then passes over the message when it is read again.
	inbox.Update(&batch, []inbox.Entry{{
		ID: l.InboxID, Status: inbox.Dead, Partition: events.Partition{Topic: l.Record.Topic, Index: l.Record.Partition}, Offset: l.Record.Offset,
	}})
	batch.Queue(`DELETE FROM rondo_parked WHERE id = $1`, l.InboxID)
	batch.Queue(`UPDATE rondo_calls SET withdrawn = true WHERE id = $1 AND NOT $2`, l.InboxID, d.Corrected)
	action, note := "abandoned", d.Reason
	switch {
	case !d.Corrected:
		batch.Queue(`UPDATE rondo_dead_letters SET status = 'ABANDONED', closed_at = $2, redrive_at = NULL, reason = $3 WHERE id = $1`,
			l.ID(), d.At, d.Reason)
	case d.truncated:
		action, note = "redrive stopped", "its correction was too large to be published, and must be made again"
	default:
		action, note = "redrive", "corrected as before the restore"
		batch.Queue(`UPDATE rondo_dead_letters SET corrected_value = $2, corrected_headers = $3, insisted = true,
			redrives = redrives + 1, redrive_at = now() WHERE id = $1`, l.ID(), l.Record.Value, l.Record.Headers)
	}
	batch.Queue(`INSERT INTO rondo_dead_letter_actions (letter, at, actor, action, note) VALUES ($1, $2, $3, $4, $5)`, l.ID(), d.At, d.By, action, note)
	return true, pg.Send(ctx, tx, &batch)
}
