package engine

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const bundleCount = `SELECT count(*) FROM rondo_outbox WHERE topic = '(bundle)'`

// numbering answers each note with so many messages of its key, numbered from 1 on.
func numbering(s *Shop, each int) consumers.Consumer {
	s.SQL(`CREATE TABLE IF NOT EXISTS public.counters (key text PRIMARY KEY, number int)`)
	return TallyThen(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n Note) error {
		for range each {
			next, err := nextNumbered(ctx, tx, n.About)
			if err != nil {
				return err
			}
			tx.EmitRecord(Must(events.New("tally", next).Encode()))
		}
		return nil
	})
}

// wantNumbered checks that each key's messages came once, and in the order of their numbers.
func wantNumbered(s *Shop, keys, each int) {
	s.Helper()
	announced := firstCopiesByKey(s, "tally.events")
	Equal(s.T, "keys", len(announced), keys)
	for key, records := range announced {
		Equal(s.T, "messages of key "+key, len(records), each)
		for i, record := range records {
			var n Noted
			Check(s.T, json.Unmarshal(record.Value, &n))
			Equal(s.T, "the next message of key "+key, n.Text, strconv.Itoa(i+1))
		}
	}
}

func TestBundlesKeepEachKeysOrderAmongCopiesAndAFailingBroker(t *testing.T) {
	const keys, rounds, each = 6, 10, 40
	var broker OwnBroker
	s := NewShop(t, broker.Use, func(s *Shop) { s.Settings.Partitions, s.Settings.BatchSize = 3, 1 })
	for range 3 {
		s.RunWorker(numbering(s, each)).AwaitReadiness("ok")
	}
	s.SQL(`CREATE TABLE public.bundled (); CREATE FUNCTION note_bundle() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN INSERT INTO public.bundled DEFAULT VALUES; RETURN NULL; END $$;
		CREATE TRIGGER note_bundle AFTER INSERT ON rondo_outbox FOR EACH ROW WHEN (NEW.topic = '(bundle)') EXECUTE FUNCTION note_bundle()`)
	s.Rondo("pause tally")
	var all []events.Payload
	for i := range keys * rounds {
		all = append(all, Note{About: strconv.Itoa(i % keys), Text: strconv.Itoa(i)})
	}
	s.Send(all...)
	refused := refuseEveryThirdProduce(&broker)
	s.Rondo("resume tally")

	s.Await(EffectCount, strconv.Itoa(keys*rounds))
	s.Await(`SELECT count(*) FROM rondo_outbox`, "0")
	Equal(t, "some produces were refused", refused.Load() > 0, true)
	s.Want(`SELECT count(*) > 0 FROM public.bundled`, "t")
	wantNumbered(s, keys, rounds*each)
}

func TestBundleOfADeadCopyIsShownAndSentBeforeLaterMessages(t *testing.T) {
	const each = 40
	var broker OwnBroker
	s := NewShop(t, broker.Use)
	first := s.RunWorker(numbering(s, each))
	first.AwaitReadiness("ok")

	// The copy can neither send its bundle nor unpack it, and so leaves it as a crash would.
	s.SQL(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not now'; END $$;
		CREATE TRIGGER refuse BEFORE DELETE ON rondo_outbox FOR EACH ROW EXECUTE FUNCTION refuse()`)
	s.Rondo("pause tally")
	s.Send(Note{About: "ann", Text: "first"})
	var mended atomic.Bool
	broker.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if mended.Load() {
			return nil, nil, false
		}
		broker.KeepControl()
		return notEnoughReplicas(request), nil, true
	})
	s.Rondo("resume tally")
	s.Await(bundleCount, "1")
	first.Stop()
	mended.Store(true)

	var status struct{ Consumers []struct{ Outbox int } }
	_, output := s.Try("", "status", "--json")
	Check(t, json.Unmarshal([]byte(output), &status))
	unsent := 0
	for _, consumer := range status.Consumers {
		unsent += consumer.Outbox
	}
	Equal(t, "messages in the outbox", unsent, each)
	_, story := s.Try("", "explain", "ann")
	Contains(t, story, "outbox")

	s.Send(Note{About: "ann", Text: "second"})
	s.RunWorker(numbering(s, each))
	s.Await(EffectCount, "2")
	s.SQL(`DROP FUNCTION refuse CASCADE`)
	s.Await(`SELECT count(*) FROM rondo_outbox`, "0")
	wantNumbered(s, 1, 2*each)
}
