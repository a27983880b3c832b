package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Pick is a letter as it was when someone chose it. Once it has been redriven since, the pick is stale.
type Pick struct {
	Consumer string
	ID       uuid.UUID
	Redrives int
}

// Picks chooses letters as they stand.
func Picks(letters []Letter) []Pick {
	return pg.Column(letters, func(l Letter) Pick { return Pick{l.Consumer, l.ID, l.Redrives} })
}

func picksByConsumer(picks []Pick) map[string][]Pick {
	return pg.Group(picks, func(p Pick) string { return p.Consumer })
}

func pickColumns(picks []Pick) ([][16]byte, []int) {
	return pg.Column(picks, func(p Pick) [16]byte { return p.ID }), pg.Column(picks, func(p Pick) int { return p.Redrives })
}

// Freeze stores a previewed selection for a week, and returns its id.
func (o *Ops) Freeze(ctx context.Context, picks []Pick) (string, error) {
	id := events.DeriveID(fmt.Sprint(picks)).String()[:8]
	for consumer, own := range picksByConsumer(picks) {
		db, err := o.db(consumer)
		if err == nil {
			ids, redrives := pickColumns(own)
			_, err = db.Exec(ctx, `WITH expired AS (DELETE FROM selections WHERE created_at < now() - interval '7 days' AND id <> $1)
				INSERT INTO selections VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET created_at = now()`, id, ids, redrives)
		}
		if err != nil {
			return "", inService(consumer, err)
		}
	}
	return id, nil
}

// Thaw returns a stored selection.
func (o *Ops) Thaw(ctx context.Context, id string) (picks []Pick, err error) {
	err = o.eachService(ctx, "", func(s service) error {
		found, err := pg.Select[Pick](ctx, s.db, `SELECT $2::text, u.* FROM selections, unnest(letters, redrives) AS u WHERE id = $1`, id, s.Name)
		picks = append(picks, found...)
		return err
	})
	if err == nil && picks == nil {
		err = Usagef("no selection %q; a preview by `rondo dlq redrive` with filters makes one, which lasts a week", id)
	}
	return picks, err
}

// Redrive says how to redrive.
type Redrive struct {
	// Rate is in letters a second; 0 means no limit.
	Rate float64
	// Canary is how many to try first. If any of them fails, the rest are left alone.
	Canary int
	Wait   bool
	// Correction replaces the record of a single letter.
	Correction events.Record
}

// Redriven counts the results. Skipped letters were closed, or redriven since they were picked.
type Redriven struct {
	Requested   int `json:"requested"`
	Resolved    int `json:"resolved"`
	FailedAgain int `json:"failed_again"`
	Skipped     int `json:"skipped"`
	NotTried    int `json:"not_tried"`
}

// Redrive asks each letter's own consumer to handle it once more.
func (o *Ops) Redrive(ctx context.Context, picks []Pick, how Redrive) (result Redriven, err error) {
	for result.Requested < how.Canary && len(picks) > 0 {
		n := min(how.Canary-result.Requested, len(picks))
		canaries, err := o.request(ctx, picks[:n], how, &result)
		if picks = picks[n:]; err == nil {
			err = o.awaitRedrives(ctx, canaries, &result)
		}
		if err != nil || result.FailedAgain > 0 {
			result.NotTried = len(picks)
			return result, err
		}
	}
	requested, err := o.request(ctx, picks, how, &result)
	if err == nil && how.Wait {
		if how.Rate > 0 {
			o.Patience += time.Duration(float64(time.Second) / how.Rate)
		}
		err = o.awaitRedrives(ctx, requested, &result)
	}
	return result, err
}

// request throttles by giving each letter its own time, so the pace holds after this program exits.
func (o *Ops) request(ctx context.Context, picks []Pick, how Redrive, result *Redriven) (requested []Pick, _ error) {
	gap, note := time.Microsecond, ""
	if how.Rate > 0 {
		gap = max(gap, time.Duration(float64(time.Second)/how.Rate))
	}
	var headers []byte
	if how.Correction.Value != nil {
		headers, _ = how.Correction.Headers.BytesValue()
		note = "corrected to " + text.Safe(how.Correction.Value, 1000)
	}
	for consumer, own := range picksByConsumer(picks) {
		db, err := o.db(consumer)
		if err != nil {
			return nil, err
		}
		for chunk := range slices.Chunk(own, chunkSize) {
			var marked []Pick
			ids, redrives := pickColumns(chunk)
			if err := db.Write(ctx, func(tx pgx.Tx) (err error) {
				marked, err = pg.Rows[Pick](ctx, tx, `WITH marked AS (
						UPDATE dead_letters d SET redrives = d.redrives + 1, redrive_at = now() + ($3 + u.n - 1) * $4::interval,
							corrected_value = coalesce($5, corrected_value), corrected_headers = coalesce($6, corrected_headers)
						FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY AS u (id, redrives, n)
						WHERE (d.id, d.redrives) = (u.id, u.redrives) AND status = 'PENDING' AND redrive_at IS NULL RETURNING d.id, d.redrives, u.n),
					noted AS (INSERT INTO dead_letter_actions (letter, actor, action, note) SELECT id, $7, 'redrive', $8 FROM marked)
					SELECT $9::text, id, redrives FROM marked ORDER BY n`,
					ids, redrives, len(requested), gap, how.Correction.Value, headers, o.Actor, note, consumer)
				return err
			}); err != nil {
				return nil, inService(consumer, err)
			}
			requested = append(requested, marked...)
			result.Requested, result.Skipped = result.Requested+len(marked), result.Skipped+len(chunk)-len(marked)
		}
	}
	return requested, nil
}

func (o *Ops) awaitRedrives(ctx context.Context, picks []Pick, result *Redriven) error {
	type state struct {
		ID                uuid.UUID
		Status            LetterStatus
		Waiting, HasTried bool
	}
	left := picksByConsumer(picks)
	return o.await(ctx, "Redriving", int64(len(picks)), func(thorough bool) (count int64, waitingFor string, err error) {
		for consumer := range left {
			left[consumer], err = sift(left[consumer], thorough, func(chunk []Pick) (kept []Pick, _ error) {
				ids, _ := pickColumns(chunk)
				states, err := query[state](ctx, o, consumer, `SELECT id, status, redrive_at IS NOT NULL,
					(SELECT action FROM dead_letter_actions WHERE letter = id AND action <> 'assigned' ORDER BY seq DESC LIMIT 1) = 'failed again'
					FROM dead_letters WHERE id = ANY($1) ORDER BY redrive_at`, ids)
				for _, s := range states {
					switch {
					case s.Waiting:
						kept = append(kept, Pick{Consumer: consumer, ID: s.ID})
					case s.Status == Resolved:
						result.Resolved++
					case s.HasTried:
						result.FailedAgain++
					default: // abandoned or stopped meanwhile
						result.Skipped++
					}
				}
				return kept, err
			})
			if err != nil {
				return 0, "", err
			}
			if count += int64(len(left[consumer])); len(left[consumer]) > 0 {
				if waitingFor = text.Count(count, "redrive"); thorough {
					waitingFor += " (" + o.idle(ctx, consumer) + ")"
				}
			}
		}
		return count, waitingFor, nil
	})
}

// Correct returns a record with new data, or with a whole new CloudEvent if the JSON is one.
func Correct(original Record, data []byte) (events.Record, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil || len(data) > events.MaxRecordBytes {
		return events.Record{}, Usagef("the corrected payload must be a JSON object of at most %d bytes", events.MaxRecordBytes)
	}
	corrected := events.Record(original)
	switch corrected.Value = data; {
	case fields["specversion"] != nil:
		corrected.Headers = slices.DeleteFunc(slices.Clone(original.Headers), func(h events.Header) bool { return strings.HasPrefix(h.Key, "ce_") })
		corrected.Headers = append(corrected.Headers, events.Header{Key: "content-type", Value: []byte("application/cloudevents+json")})
	case corrected.Structured():
		whole := map[string]json.RawMessage{}
		_ = json.Unmarshal(original.Value, &whole) // a broken one is caught below
		if whole != nil {
			whole["data"] = data
			delete(whole, "data_base64")
		}
		corrected.Value = pg.JSON(whole)
	}
	if _, err := events.Open(corrected); err != nil {
		return corrected, Usagef("the envelope is still not valid (%v); give a whole CloudEvent in JSON, with specversion, id, source, type and data", err)
	}
	return corrected, nil
}
