package dlq

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/jq"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Misses counts the letters that something could not be done with, and keeps the reason for the first.
type Misses struct {
	Count int    `json:"count"`
	First string `json:"first,omitempty"`
}

func (m *Misses) add(letter uuid.UUID, why any) {
	if m.Count++; m.Count == 1 {
		m.First = text.Safe(fmt.Sprintf("%s: %v", letter, why), 500)
	}
}

// Say puts the count before some words, and the first reason after. It is empty if there are none.
func (m Misses) Say(words string) string {
	if m.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%s %s, such as %s.", text.Count(m.Count, "letter"), words, m.First)
}

func startJQ(ctx context.Context, flag, program string) (*jq.Runner, error) {
	if err := jq.Check(program); err != nil {
		return nil, admin.Usagef("%s is not a jq program: %w", flag, err)
	}
	return jq.Start(ctx, program)
}

// batch is some letters' payloads, few enough to hold at once.
type batch struct {
	ids      []uuid.UUID
	payloads []Payload
	bytes    int
}

// inBatches reads the payloads of a consumer's letters. The next batch is read while one is visited.
func inBatches(ctx context.Context, c admin.Consumer, f deadletter.Filter, visit func(batch) error) error {
	const mostLetters, mostBytes = 1000, 2 << 20
	var next batch
	visited := make(chan error, 1)
	visited <- nil
	flush := func() error {
		err := <-visited
		go func(full batch) {
			if err == nil && len(full.ids) > 0 {
				visited <- visit(full)
			} else {
				visited <- err
			}
		}(next)
		next = batch{}
		return err
	}
	unread := c.Schema.Read(ctx, "read its letters' payloads", func(tx pgx.Tx) error {
		return deadletter.EachBody(ctx, tx, f, func(b deadletter.Body) error {
			next.ids, next.payloads = append(next.ids, b.ID), append(next.payloads, payloadOf(c, b))
			if next.bytes += len(b.Record.Value) + len(b.Decoded); len(next.ids) < mostLetters && next.bytes < mostBytes {
				return nil
			}
			return flush()
		})
	})
	_ = flush() // its error comes next
	if err := <-visited; err != nil {
		return err
	}
	return unread
}

// Narrow returns a filter for only those of its letters whose payloads pass a jq test, and the letters that the test failed on.
// With an Incomplete it covers those that it could read.
func (l Letters) Narrow(ctx context.Context, f deadletter.Filter, where string) (_ deadletter.Filter, untested Misses, _ error) {
	if where == "" {
		return f, untested, nil
	}
	runner, err := startJQ(ctx, "--where", where)
	if err != nil {
		return f, untested, err
	}
	defer runner.Close()
	passed := []uuid.UUID{}
	var stopped error
	err = l.Deployment.Each(ctx, f.Consumer, func(c admin.Consumer) error {
		return inBatches(ctx, c, f, func(b batch) error {
			var results []jq.Result
			results, stopped = runner.Test(pg.Column(b.payloads, Payload.Searched))
			for i, r := range results {
				if r.True {
					passed = append(passed, b.ids[i])
				} else if r.Error != "" {
					untested.add(b.ids[i], r.Error)
				}
			}
			return stopped
		})
	})
	if errors.Is(stopped, jq.ErrLimit) {
		return f, untested, admin.Usagef("--where: %w", stopped)
	}
	f.Among = &passed
	return f, untested, err
}

// Exported is a letter with its payload.
type Exported struct {
	deadletter.Summary
	Payload Payload
}

// MarshalJSON adds the payload as JSON if it is that, or else as text or in base64.
func (e Exported) MarshalJSON() ([]byte, error) {
	more := struct {
		Payload json.RawMessage `json:"payload,omitempty"`
		Text    string          `json:"payload_text,omitempty"`
		Bytes   []byte          `json:"payload_base64,omitempty"`
		Decoded json.RawMessage `json:"decoded,omitempty"`
	}{Decoded: e.Payload.decoded}
	if more.Text, more.Bytes = text.OrBytes(e.Payload.Value); json.Valid([]byte(more.Text)) {
		more.Payload, more.Text = e.Payload.Value, ""
	}
	return admin.JoinObjects(e.Summary, more)
}

// Export visits some letters in their order, each with its payload.
func (l Letters) Export(ctx context.Context, all []deadletter.Summary, visit func(Exported) error) error {
	for chunk := range slices.Chunk(all, 100) {
		payloads := map[uuid.UUID]Payload{}
		err := l.eachBatchOf(ctx, Picks(chunk), func(_ admin.Consumer, b batch) error {
			for i, id := range b.ids {
				payloads[id] = b.payloads[i]
			}
			return nil
		})
		for i := 0; err == nil && i < len(chunk); i++ {
			err = visit(Exported{Summary: chunk[i], Payload: payloads[chunk[i].ID]})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Letters) eachBatchOf(ctx context.Context, picks []deadletter.Pick, visit func(admin.Consumer, batch) error) error {
	for name, own := range byConsumer(picks) {
		c := l.Deployment.DescribeOne(ctx, name)
		if c.Err != nil {
			return c.Err
		}
		among := deadletter.Filter{Among: new(pg.Column(own, func(p deadletter.Pick) uuid.UUID { return p.ID }))}
		if err := inBatches(ctx, c, among, func(b batch) error { return visit(c, b) }); err != nil {
			return err
		}
	}
	return nil
}
