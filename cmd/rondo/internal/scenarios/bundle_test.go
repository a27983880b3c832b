package scenarios

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const bundleCount = `SELECT count(*) FROM rondo_outbox WHERE topic = '(bundle)'`

// numbering answers each note with so many messages of its key, numbered from 1 on.
func numbering(s *shop, each int) consumers.Consumer {
	s.sql(`CREATE TABLE IF NOT EXISTS public.counters (key text PRIMARY KEY, number int)`)
	return tallyThen(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n note) error {
		for range each {
			next, err := nextNumbered(ctx, tx, n.About)
			if err != nil {
				return err
			}
			tx.EmitRecord(must(events.New("tally", next).Encode()))
		}
		return nil
	})
}

// wantNumbered checks that each key's messages came once, and in the order of their numbers.
func (s *shop) wantNumbered(keys, each int) {
	s.Helper()
	announced := s.firstCopiesByKey("tally.events")
	equal(s.T, "keys", len(announced), keys)
	for key, records := range announced {
		equal(s.T, "messages of key "+key, len(records), each)
		for i, record := range records {
			var n noted
			check(s.T, json.Unmarshal(record.Value, &n))
			equal(s.T, "the next message of key "+key, n.Text, strconv.Itoa(i+1))
		}
	}
}

func TestBundlesKeepEachKeysOrderAmongCopiesAndAFailingBroker(t *testing.T) {
	const keys, rounds, each = 6, 10, 40
	var broker ownBroker
	s := newShop(t, broker.use, func(s *shop) { s.settings.Partitions, s.settings.BatchSize = 3, 1 })
	for range 3 {
		s.run(numbering(s, each)).awaitReadiness("ok")
	}
	s.sql(`CREATE TABLE public.bundled (); CREATE FUNCTION note_bundle() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN INSERT INTO public.bundled DEFAULT VALUES; RETURN NULL; END $$;
		CREATE TRIGGER note_bundle AFTER INSERT ON rondo_outbox FOR EACH ROW WHEN (NEW.topic = '(bundle)') EXECUTE FUNCTION note_bundle()`)
	s.rondo("pause tally")
	var all []events.Payload
	for i := range keys * rounds {
		all = append(all, note{strconv.Itoa(i % keys), strconv.Itoa(i)})
	}
	s.send(all...)
	refused := broker.refuseEveryThirdProduce()
	s.rondo("resume tally")

	s.await(effectCount, strconv.Itoa(keys*rounds))
	s.await(`SELECT count(*) FROM rondo_outbox`, "0")
	equal(t, "some produces were refused", refused.Load() > 0, true)
	s.want(`SELECT count(*) > 0 FROM public.bundled`, "t")
	s.wantNumbered(keys, rounds*each)
}

func TestBundleOfADeadCopyIsShownAndSentBeforeLaterMessages(t *testing.T) {
	const each = 40
	var broker ownBroker
	s := newShop(t, broker.use)
	first := s.run(numbering(s, each))
	first.awaitReadiness("ok")

	// The copy can neither send its bundle nor unpack it, and so leaves it as a crash would.
	s.sql(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not now'; END $$;
		CREATE TRIGGER refuse BEFORE DELETE ON rondo_outbox FOR EACH ROW EXECUTE FUNCTION refuse()`)
	s.rondo("pause tally")
	s.send(note{"ann", "first"})
	var mended atomic.Bool
	broker.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if mended.Load() {
			return nil, nil, false
		}
		broker.KeepControl()
		return notEnoughReplicas(request), nil, true
	})
	s.rondo("resume tally")
	s.await(bundleCount, "1")
	first.stop()
	mended.Store(true)

	var status struct{ Consumers []struct{ Outbox int } }
	_, output := s.try("", "status", "--json")
	check(t, json.Unmarshal([]byte(output), &status))
	unsent := 0
	for _, consumer := range status.Consumers {
		unsent += consumer.Outbox
	}
	equal(t, "messages in the outbox", unsent, each)
	_, story := s.try("", "explain", "ann")
	contains(t, story, "outbox")

	s.send(note{"ann", "second"})
	s.run(numbering(s, each))
	s.await(effectCount, "2")
	s.sql(`DROP FUNCTION refuse CASCADE`)
	s.await(`SELECT count(*) FROM rondo_outbox`, "0")
	s.wantNumbered(1, 2*each)
}
