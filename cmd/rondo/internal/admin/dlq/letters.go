// Package dlq finds, groups, corrects and redrives any consumer's dead letters, and reads dead-letter topics.
package dlq

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/foreign"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// Letters finds, assigns and abandons dead letters.
type Letters struct{ Deployment *admin.Deployment }

// List returns the letters that match. A limit of 0 means all. With an Incomplete it returns those that it could read.
func (l Letters) List(ctx context.Context, f deadletter.Filter, by deadletter.Sort, limit int) ([]deadletter.Summary, error) {
	var all []deadletter.Summary
	err := l.Deployment.Each(ctx, f.Consumer, func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "list its dead letters", func(tx pgx.Tx) error {
			found, err := deadletter.List(ctx, tx, c.Name, f, by, limit)
			all = append(all, found...)
			return err
		})
	})
	inShop := len(all) > 0 && l.Deployment.HasSaga(ctx)
	for i := range all {
		all[i].InShop = inShop
	}
	slices.SortStableFunc(all, func(a, b deadletter.Summary) int {
		return cmp.Or(cmp.Compare(stake(b, by), stake(a, by)), a.CreatedAt.Compare(b.CreatedAt))
	})
	if limit > 0 {
		all = all[:min(limit, len(all))]
	}
	return all, err
}

// stake is greatest for the letter that a sort puts first.
func stake(letter deadletter.Summary, by deadletter.Sort) int64 {
	switch by {
	case deadletter.ByNewest:
		return letter.CreatedAt.UnixMicro()
	case deadletter.ByMoney:
		return letter.HeldMinor
	case deadletter.ByStock:
		return letter.HeldUnits
	default:
		return 0
	}
}

// Find returns the letters with the given ids, each of which may be cut to a unique start.
func (l Letters) Find(ctx context.Context, ids ...string) ([]deadletter.Summary, error) {
	var all []deadletter.Summary
	for _, id := range ids {
		letter, err := l.findOne(ctx, id)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(other deadletter.Summary) bool { return other.ID == letter.ID }) {
			all = append(all, letter)
		}
	}
	return all, nil
}

var idPrefix = regexp.MustCompile(`^[0-9a-f]{6,32}$`)

func (l Letters) findOne(ctx context.Context, id string) (deadletter.Summary, error) {
	prefix := strings.ToLower(strings.ReplaceAll(id, "-", ""))
	if !idPrefix.MatchString(prefix) {
		return deadletter.Summary{}, admin.Usagef("%q is not a dead letter's id, or its first 6 or more characters; %s",
			id, l.hint(ctx))
	}
	found, err := l.List(ctx, deadletter.Filter{IDPrefix: prefix}, deadletter.ByAge, 5)
	switch len(found) {
	case 0:
		if err != nil {
			return deadletter.Summary{}, fmt.Errorf("whether there is a dead letter %s is unknown: %w", id, err)
		}
		return deadletter.Summary{}, fmt.Errorf("no dead letter %s; %s", id, l.hint(ctx))
	case 1:
		return found[0], nil // it does not matter that another consumer could not be read
	}
	return deadletter.Summary{}, admin.Usagef("%s starts several ids: %s", id, joinIDs(found))
}

func (l Letters) hint(ctx context.Context) string {
	pending, _ := l.List(ctx, deadletter.Filter{Status: deadletter.Pending}, deadletter.ByAge, 3) // only a hint
	if len(pending) == 0 {
		return "`rondo dlq list --status all` shows them"
	}
	return "the oldest pending are " + joinIDs(pending) + ", and `rondo dlq list` shows the rest"
}

func joinIDs(all []deadletter.Summary) string {
	return text.Join(pg.Column(all, func(letter deadletter.Summary) string { return letter.ID.String() }))
}

// LetterDetail is a letter with its bytes and history.
type LetterDetail struct {
	deadletter.Summary
	Particulars
	// Payload is what a redrive would take.
	Payload Payload
}

// Particulars are what a list leaves out of a letter.
type Particulars struct {
	Record Record `json:"record"`
	// Raw says that its consumer reads the record through a decoder, and Decoded is what that made of it, if anything.
	Raw       bool                `json:"raw,omitempty"`
	Decoded   json.RawMessage     `json:"decoded,omitempty"`
	Corrected *Record             `json:"corrected,omitempty"`
	Stack     string              `json:"stack,omitempty"`
	Actions   []deadletter.Action `json:"actions"`
	// Failure is set on a letter of a watched topic, and FirstLetter if its record had been sent back before.
	Failure     *foreign.Failure `json:"failure,omitempty"`
	FirstLetter uuid.UUID        `json:"first_letter,omitzero"`
}

// Original returns the value as it first failed. For a record that was to be forwarded, that is the record's own.
func (d LetterDetail) Original() []byte {
	if p := payloadOf((admin.Consumer{}), deadletter.Body{Record: events.Record(d.Record)}); p.forwarded != nil {
		return p.Value
	}
	return d.Record.Value
}

// MarshalJSON writes one object.
func (d LetterDetail) MarshalJSON() ([]byte, error) {
	return admin.JoinObjects(d.Summary, d.Particulars)
}

// Detail returns all that is known of a letter.
func (l Letters) Detail(ctx context.Context, letter deadletter.Summary) (LetterDetail, error) {
	c := l.Deployment.DescribeOne(ctx, letter.Consumer)
	if c.Err != nil {
		return LetterDetail{}, c.Err
	}
	detail := LetterDetail{Summary: letter, Particulars: Particulars{Raw: c.Decodes(letter.Topic)}}
	err := c.Schema.Read(ctx, "read a dead letter", func(tx pgx.Tx) error {
		content, err := deadletter.ReadContent(ctx, tx, letter.ID)
		if err != nil {
			return err
		}
		detail.Record = Record(content.Original)
		detail.Stack = content.Stack
		if content.Corrected.Value != nil {
			detail.Corrected = new(Record(content.Corrected))
		}
		err = deadletter.EachBody(ctx, tx, deadletter.Filter{Among: &[]uuid.UUID{letter.ID}}, func(b deadletter.Body) error {
			detail.Payload = payloadOf(c, b)
			return nil
		})
		if err != nil {
			return err
		}
		if detail.Decoded = detail.Payload.decoded; Watches(c) {
			detail.Failure = new(foreign.Read(detail.Payload.record.Headers))
			detail.Stack = detail.Failure.Stack
			detail.FirstLetter, _ = uuid.Parse(detail.Record.Headers.Get(events.LetterHeader)) // most have none
		}
		detail.Actions, err = deadletter.Actions(ctx, tx, letter.ID)
		return err
	})
	return detail, err
}

// Assign gives pending letters an owner, and returns how many it changed.
func (l Letters) Assign(ctx context.Context, picks []deadletter.Pick, owner string) (int64, error) {
	return changeLetters(ctx, l.Deployment, picks, "assign dead letters", func(tx pgx.Tx, ids []uuid.UUID) (int64, error) {
		return deadletter.Assign(ctx, tx, ids, l.Deployment.Actor, owner)
	})
}

// Abandon closes pending letters for good, and returns how many it changed. No replay applies them afterwards.
// Each decision is published, so that a recovery keeps it.
func (l Letters) Abandon(ctx context.Context, picks []deadletter.Pick, reason string) (abandoned int64, _ error) {
	if len(reason) > deadletter.MaxNoteBytes {
		return 0, admin.Usagef("the reason is over the limit of %s bytes, and nothing was changed", text.Number(deadletter.MaxNoteBytes))
	}
	for consumer, own := range byConsumer(picks) {
		for chunk := range slices.Chunk(own, admin.ChunkSize) {
			var records []events.Record
			err := l.Deployment.Schema(consumer).Write(ctx, "abandon dead letters", func(tx pgx.Tx) error {
				ids := pg.Column(chunk, func(p deadletter.Pick) uuid.UUID { return p.ID })
				made, err := deadletter.Abandon(ctx, tx, consumer, ids, l.Deployment.Actor, reason)
				if records = pg.Column(made, deadletter.Decision.OnTopic); err != nil || len(records) == 0 {
					return err
				}
				var writes pgx.Batch
				outbox.Insert(&writes, consumer, records)
				return pg.Send(ctx, tx, &writes)
			})
			if err != nil {
				return abandoned, err
			}
			abandoned += int64(len(records))
			l.publishNow(ctx, consumer, records)
		}
	}
	return abandoned, nil
}

// publishNow covers the time until a worker sends the outbox, which a restore would lose. If it fails, that has to do.
func (l Letters) publishNow(ctx context.Context, consumer string, records []events.Record) {
	ctx, cancel := context.WithTimeout(ctx, admin.BrokerPatience)
	defer cancel()
	c := l.Deployment.DescribeOne(ctx, consumer)
	if client, err := l.Deployment.BrokersOf(ctx, c); err == nil && c.Err == nil {
		for i := range records {
			records[i].Topic = records[i].Topic.In(l.Deployment.Settings.TopicPrefix)
		}
		client.Produce(ctx, records)
	}
}

// Picks chooses letters as they stand.
func Picks(all []deadletter.Summary) []deadletter.Pick {
	return pg.Column(all, deadletter.Summary.Pick)
}

func byConsumer(picks []deadletter.Pick) map[string][]deadletter.Pick {
	return pg.Group(picks, func(p deadletter.Pick) string { return p.Consumer })
}

// changeLetters makes a change in each consumer that has some of the letters, and counts those that it changed.
func changeLetters(
	ctx context.Context, d *admin.Deployment, picks []deadletter.Pick, doing string, change func(pgx.Tx, []uuid.UUID) (int64, error),
) (int64, error) {
	var changed int64
	for consumer, own := range byConsumer(picks) {
		ids := pg.Column(own, func(p deadletter.Pick) uuid.UUID { return p.ID })
		n, err := d.Schema(consumer).Change(ctx, doing, func(tx pgx.Tx) (int64, error) { return change(tx, ids) })
		if err != nil {
			return changed, err
		}
		changed += n
	}
	return changed, nil
}

// LastOutcomes returns how the latest redrive of each of some letters ended, or who abandoned it and why.
func (l Letters) LastOutcomes(ctx context.Context, of []deadletter.Summary) (map[uuid.UUID]deadletter.Action, error) {
	all := map[uuid.UUID]deadletter.Action{}
	for consumer, own := range byConsumer(Picks(of)) {
		ids := pg.Column(own, func(p deadletter.Pick) uuid.UUID { return p.ID })
		err := l.Deployment.Schema(consumer).Read(ctx, "read its letters' actions", func(tx pgx.Tx) error {
			found, err := deadletter.LastOutcomes(ctx, tx, ids)
			maps.Copy(all, found)
			return err
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
