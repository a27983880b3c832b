package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
)

func TestLettersAreSearchedExportedAndPatchedByPayload(t *testing.T) {
	s := NewShop(t)
	s.Start("inventory")
	for i, quantity := range []string{"-1", "-2", "-9000000000000000", `"=many"`} {
		d := Delivery(1)
		d.Reference, d.SKU = events.Reference(fmt.Sprint("r", i)), events.SKU(fmt.Sprint("sku", i))
		record := Encode(d)
		record.Value = fmt.Appendf(nil, `{"reference": "r%d", "sku": "sku%[1]d", "quantity": %s}`, i, quantity)
		s.Write(record)
	}
	const pending = `SELECT key FROM rondo_inventory.rondo_dead_letters WHERE status = 'PENDING' ORDER BY key`
	s.Await(pending, "sku0, sku1, sku2, sku3")

	found := s.Rondo("dlq list --where .quantity+1==-1 --payloads --csv")
	Contains(t, found, "1 letter could not be tested", `""quantity"": -2`)
	Omits(t, found, "sku0")
	Contains(t, s.RondoFails(2, "dlq list --where .quantity=="), "not a jq program")
	Contains(t, s.RondoFails(2, "dlq abandon --where [range(1e12)] --reason x --execute"), "was stopped")
	Contains(t, s.Rondo("dlq assign --where .quantity<-9 --to ada --execute"), "Assigned 1")

	c := s.Console()
	Contains(t, c.Page("/letters?where=.quantity%3D%3D-1"), "1 letter with")
	Equal(t, "exported lines", strings.Count(c.Page("/letters.jsonl?where=.quantity%3C0"), "\n"), 3)
	Contains(t, c.Page(c.Post("/selections", "")+"?patch=.quantity%3D-.quantity"), "<ins>  &#34;quantity&#34;: 1,</ins>", "1 letter would still be invalid", "sku3")

	preview := s.Rondo("dlq redrive --all --patch .quantity=-.quantity")
	Contains(t, preview, `-   "quantity": -1,`, `+   "quantity": 1,`, "changes 2 payloads", "1 letter would still be invalid", "1 letter cannot be redriven")
	s.Want(`SELECT count(corrected_value) FROM rondo_inventory.rondo_dead_letters`, "0")
	Contains(t, s.RondoFails(1, "dlq redrive --wait --patch .quantity=-.quantity --selection "+SelectionID.FindStringSubmatch(preview)[1]),
		"2 resolved", "2 letters had to be left out")
	s.Want(pending, "sku2, sku3")
	s.Want(`SELECT sum(available) FROM stock`, "3")
}

func TestRedriveOverNewerRecordsNeedsInsistence(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(1)
	s.Send(Note{About: "bad0", Text: "newer"})
	s.Await(Effects, "newer")
	fixed.Store(true)
	letter := s.SQL(`SELECT id FROM rondo_dead_letters`)
	Contains(t, s.Rondo("dlq show "+letter), "by 1 later message")
	Contains(t, s.Rondo("dlq redrive --all --execute --wait"), letter+" is left out", "0 resolved")
	Contains(t, s.Rondo("dlq redrive --insist --wait "+letter), "1 resolved")
}

func TestKeyIsHeldBehindItsLetterIfTheConsumerAsks(t *testing.T) {
	s := NewShop(t)
	var fixed atomic.Bool
	c := Tally(Failing(&fixed, consumers.Permanent(errors.New("no"))))
	c.AfterDeadLetter = consumers.HoldKey
	s.RunWorker(c)
	s.Send(Note{About: "a", Text: "bad"}, Note{About: "a", Text: "after"}, Note{About: "b", Text: "bad"}, Note{About: "b", Text: "freed"}, Note{About: "c", Text: "other"})
	s.Await(`SELECT count(*) FROM rondo_parked`, "2")
	s.Await(Effects, "other")
	s.Rondo("dlq abandon --key b --reason junk --execute")
	s.Await(Effects, "other, freed")
	fixed.Store(true)
	s.Rondo("dlq redrive --key a --execute --wait")
	s.Await(Effects, "other, freed, bad, after")
}

// Each seed writes duplicates, junk and foreign types, some of them past a skip, and abandons a letter.
func TestEachPreviewCountsWhatItsRunDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, c := rand.New(rand.NewPCG(seed, 0)), NewCompany(t)
			c.CreateTopics()
			reader := c.MeterReader()
			reader.Handlers = append(reader.Handlers, OlderTally().Handlers...)
			reader.Publishes = append(reader.Publishes, "tally.events")
			Must(consumers.Migrate(t.Context(), c.Settings, io.Discard, reader))
			traffic := func() {
				for range 25 {
					n := r.IntN(30)
					c.Produce([]string{fmt.Sprint(n), fmt.Sprint("x#", n), "heartbeat", "garbled", ""}[r.IntN(5)])
					c.Write([]events.Record{
						Encode(Note{About: fmt.Sprint(n), Text: "good"}), Encode(Note{About: fmt.Sprint(n), Text: "good"}), Encode(Remark{About: fmt.Sprint(n)}), Raw(NoteTopic, "junk", "junk"),
					}[r.IntN(4)])
				}
			}
			traffic()
			w := c.RunWorker(reader)
			c.Drain("tally")
			c.Rondo("dlq abandon --reason junk " + c.SQL(`SELECT id FROM rondo_dead_letters LIMIT 1`))
			w.Stop()
			traffic()
			c.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
			c.RunWorker(reader).AwaitReadiness("ok")

			counts := func(flags string) control.Counts {
				var replay replay.Replay
				Check(t, json.Unmarshal([]byte(c.Rondo("replay --consumer tally --from-beginning --json "+flags)), &replay))
				return replay.Counts
			}
			for _, flags := range [][]string{{"--key m1", "", "--rebuild"}, {"--rebuild", ""}}[seed%2] {
				c.Rondo("pause tally")
				preview := counts(flags)
				c.Rondo("resume tally")
				Equal(t, "the run with "+flags, counts(flags+" --execute --wait"), preview)
				Equal(t, "it counts something", preview.Skipped+preview.Applied > 0, true)
			}
			Omits(t, c.Rondo("offsets show"), "skipped")
		})
	}
}

func TestReplayTakesEveryKeyThatExplainDoes(t *testing.T) {
	s := BareShop(t)
	topic := s.TheirTopic("keys", 1)
	kind := events.Kind{Type: "keyed", Topic: topic}
	c := Tally(nil)
	handler := consumers.OnRecord(
		func(_ context.Context, r events.Record) (Sign, error) {
			return Sign{As: kind, Text: cmp.Or(string(r.Key), string(r.Value))}, nil
		},
		func(context.Context, *consumers.Tx, *events.Message, Sign) error { return nil })
	handler.Of = []events.Payload{Sign{As: kind}}
	c.Handlers = []consumers.Handler{handler}
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, c))
	s.Write(Raw(topic, "\x00\xff", "1"), Raw(topic, "spaced ", "2"), Raw(topic, "", "inner"))
	s.RunWorker(c)
	s.Drain("tally")
	for _, key := range []string{`\x00\xff`, "spaced ", "inner"} {
		Contains(t, s.Exit(0, "", "explain", key), "handled it", string(topic[1:])+"/0@")
		Contains(t, s.Exit(0, "", "replay", "--consumer", "tally", "--from-beginning", "--key", key), "1 would be skipped")
	}
}
