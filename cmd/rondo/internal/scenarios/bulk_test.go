package scenarios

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
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
)

func TestLettersAreSearchedExportedAndPatchedByPayload(t *testing.T) {
	s := newShop(t)
	s.start("inventory")
	for i, quantity := range []string{"-1", "-2", "-9000000000000000", `"=many"`} {
		d := delivery(1)
		d.Reference, d.SKU = events.Reference(fmt.Sprint("r", i)), events.SKU(fmt.Sprint("sku", i))
		record := encode(d)
		record.Value = fmt.Appendf(nil, `{"reference": "r%d", "sku": "sku%[1]d", "quantity": %s}`, i, quantity)
		s.write(record)
	}
	const pending = `SELECT key FROM rondo_inventory.rondo_dead_letters WHERE status = 'PENDING' ORDER BY key`
	s.await(pending, "sku0, sku1, sku2, sku3")

	found := s.rondo("dlq list --where .quantity+1==-1 --payloads --csv")
	contains(t, found, "1 letter could not be tested", `""quantity"": -2`)
	omits(t, found, "sku0")
	contains(t, s.rondoFails(2, "dlq list --where .quantity=="), "not a jq program")
	contains(t, s.rondoFails(2, "dlq abandon --where [range(1e12)] --reason x --execute"), "was stopped")
	contains(t, s.rondo("dlq assign --where .quantity<-9 --to ada --execute"), "Assigned 1")

	c := s.console()
	contains(t, c.page("/letters?where=.quantity%3D%3D-1"), "1 letter with")
	equal(t, "exported lines", strings.Count(c.page("/letters.jsonl?where=.quantity%3C0"), "\n"), 3)
	contains(t, c.page(c.post("/selections", "")+"?patch=.quantity%3D-.quantity"), "<ins>  &#34;quantity&#34;: 1,</ins>", "1 letter would still be invalid", "sku3")

	preview := s.rondo("dlq redrive --all --patch .quantity=-.quantity")
	contains(t, preview, `-   "quantity": -1,`, `+   "quantity": 1,`, "changes 2 payloads", "1 letter would still be invalid", "1 letter cannot be redriven")
	s.want(`SELECT count(corrected_value) FROM rondo_inventory.rondo_dead_letters`, "0")
	contains(t, s.rondoFails(1, "dlq redrive --wait --patch .quantity=-.quantity --selection "+selectionID.FindStringSubmatch(preview)[1]),
		"2 resolved", "2 letters had to be left out")
	s.want(pending, "sku2, sku3")
	s.want(`SELECT sum(available) FROM stock`, "3")
}

func TestRedriveOverNewerRecordsNeedsInsistence(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(1)
	s.send(note{"bad0", "newer"})
	s.await(effects, "newer")
	fixed.Store(true)
	letter := s.sql(`SELECT id FROM rondo_dead_letters`)
	contains(t, s.rondo("dlq show "+letter), "by 1 later message")
	contains(t, s.rondo("dlq redrive --all --execute --wait"), letter+" is left out", "0 resolved")
	contains(t, s.rondo("dlq redrive --insist --wait "+letter), "1 resolved")
}

func TestKeyIsHeldBehindItsLetterIfTheConsumerAsks(t *testing.T) {
	s := newShop(t)
	var fixed atomic.Bool
	c := tally(failing(&fixed, consumers.Permanent(errors.New("no"))))
	c.AfterDeadLetter = consumers.HoldKey
	s.run(c)
	s.send(note{"a", "bad"}, note{"a", "after"}, note{"b", "bad"}, note{"b", "freed"}, note{"c", "other"})
	s.await(`SELECT count(*) FROM rondo_parked`, "2")
	s.await(effects, "other")
	s.rondo("dlq abandon --key b --reason junk --execute")
	s.await(effects, "other, freed")
	fixed.Store(true)
	s.rondo("dlq redrive --key a --execute --wait")
	s.await(effects, "other, freed, bad, after")
}

// Each seed writes duplicates, junk and foreign types, some of them past a skip, and abandons a letter.
func TestEachPreviewCountsWhatItsRunDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, c := rand.New(rand.NewPCG(seed, 0)), newCompany(t)
			c.createTopics()
			reader := c.meterReader()
			reader.Handlers = append(reader.Handlers, olderTally().Handlers...)
			reader.Publishes = append(reader.Publishes, "tally.events")
			must(consumers.Migrate(t.Context(), c.settings, io.Discard, reader))
			traffic := func() {
				for range 25 {
					n := r.IntN(30)
					c.produce([]string{fmt.Sprint(n), fmt.Sprint("x#", n), "heartbeat", "garbled", ""}[r.IntN(5)])
					c.write([]events.Record{
						encode(note{fmt.Sprint(n), "good"}), encode(note{fmt.Sprint(n), "good"}), encode(remark{About: fmt.Sprint(n)}), raw(noteTopic, "junk", "junk"),
					}[r.IntN(4)])
				}
			}
			traffic()
			w := c.run(reader)
			c.drain("tally")
			c.rondo("dlq abandon --reason junk " + c.sql(`SELECT id FROM rondo_dead_letters LIMIT 1`))
			w.stop()
			traffic()
			c.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
			c.run(reader).awaitReadiness("ok")

			counts := func(flags string) control.Counts {
				var replay replay.Replay
				check(t, json.Unmarshal([]byte(c.rondo("replay --consumer tally --from-beginning --json "+flags)), &replay))
				return replay.Counts
			}
			for _, flags := range [][]string{{"--key m1", "", "--rebuild"}, {"--rebuild", ""}}[seed%2] {
				c.rondo("pause tally")
				preview := counts(flags)
				c.rondo("resume tally")
				equal(t, "the run with "+flags, counts(flags+" --execute --wait"), preview)
				equal(t, "it counts something", preview.Skipped+preview.Applied > 0, true)
			}
			omits(t, c.rondo("offsets show"), "skipped")
		})
	}
}

func TestReplayTakesEveryKeyThatExplainDoes(t *testing.T) {
	s := bareShop(t)
	topic := s.theirTopic("keys", 1)
	kind := events.Kind{Type: "keyed", Topic: topic}
	c := tally(nil)
	handler := consumers.OnRecord(
		func(_ context.Context, r events.Record) (sign, error) {
			return sign{kind, cmp.Or(string(r.Key), string(r.Value))}, nil
		},
		func(context.Context, *consumers.Tx, *events.Message, sign) error { return nil })
	handler.Of = []events.Payload{sign{kind: kind}}
	c.Handlers = []consumers.Handler{handler}
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
	s.write(raw(topic, "\x00\xff", "1"), raw(topic, "spaced ", "2"), raw(topic, "", "inner"))
	s.run(c)
	s.drain("tally")
	for _, key := range []string{`\x00\xff`, "spaced ", "inner"} {
		contains(t, s.exit(0, "", "explain", key), "handled it", string(topic[1:])+"/0@")
		contains(t, s.exit(0, "", "replay", "--consumer", "tally", "--from-beginning", "--key", key), "1 would be skipped")
	}
}
