package scenarios

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// adoptingTally refuses to adopt some of its announcements, each with an error of its own.
func adoptingTally(refusals map[string]error) consumers.Consumer {
	c := announcingTally()
	c.Adopt = consumers.Handler{
		Of: []events.Payload{noted{}},
		Handle: func(_ context.Context, tx *consumers.Tx, messages []*events.Message) error {
			for _, m := range messages {
				if err := refusals[m.Data.Key()]; err != nil {
					tx.Refuse(m, err)
				}
			}
			return nil
		},
	}
	return c
}

func (s *shop) announceAndStop(keys ...string) {
	s.Helper()
	w := s.run(announcingTally())
	for _, key := range keys {
		s.send(note{key, "text"})
	}
	s.drain("tally")
	w.stop()
}

func TestRecoverNamesWhatItCouldNotAdoptAndStaysHalted(t *testing.T) {
	s := newShop(t)
	s.announceAndStop("order-1", "order-2", "order-3")
	c := adoptingTally(map[string]error{
		"order-2": errors.New("the backup has another total"),
		"order-3": errors.New("the backup has another customer"),
	})
	refusals := []string{"order-2", "the backup has another total", "order-3", "the backup has another customer"}
	const halted = `SELECT halt <> '' FROM rondo_consumer`

	var out strings.Builder
	err := consumers.Recover(t.Context(), s.settings, &out, c, false)
	if err == nil {
		t.Fatalf("recover succeeded, and said: %s", &out)
	}
	contains(t, fmt.Sprint(&out, err), append(refusals, "--accept-missing")...)
	s.want(halted, "t")

	out.Reset()
	check(t, consumers.Recover(t.Context(), s.settings, &out, c, true))
	contains(t, out.String(), refusals...)
	equal(t, "calls all three checked", strings.Contains(out.String(), "checked 3"), false)
	s.want(halted, "f")
}

func TestRecoverTakesARepeatForAdopted(t *testing.T) {
	s := newShop(t)
	s.announceAndStop("order-1")
	var out strings.Builder
	c := adoptingTally(map[string]error{"order-1": events.ErrRepeat})
	check(t, consumers.Recover(t.Context(), s.settings, &out, c, false))
	contains(t, out.String(), "checked 1")
}

// freezeAfterJoining holds up the first copy that has joined its group and asks where the logs begin and end.
func (b *ownBroker) freezeAfterJoining(thaw context.Context) (frozen *atomic.Bool) {
	frozen = new(atomic.Bool)
	var joined atomic.Bool
	b.ControlKey(int16(kmsg.SyncGroup), func(kmsg.Request) (kmsg.Response, error, bool) {
		joined.Store(true)
		return nil, nil, false
	})
	b.ControlKey(int16(kmsg.ListOffsets), func(kmsg.Request) (kmsg.Response, error, bool) {
		if joined.Load() && !frozen.Swap(true) {
			b.SleepControl(func() { <-thaw.Done() })
		}
		return nil, nil, false
	})
	return frozen
}

func TestCopyThatWakesMovesNoCheckpointBack(t *testing.T) {
	var broker ownBroker
	s := newShop(t, onePartition, broker.use)
	s.sql(`CREATE TABLE public.moves_back (from_offset bigint, to_offset bigint)`)
	s.obstruct("UPDATE ON rondo_checkpoints", `INSERT INTO public.moves_back SELECT OLD.next, NEW.next WHERE NEW.next < OLD.next`)
	s.send(notes(5, "n")...)
	freeze, thaw := context.WithCancel(t.Context())
	defer thaw()
	frozen := broker.freezeAfterJoining(freeze)
	s.run(tally(nil))
	until(t, "the copy to freeze", func() (bool, string) { return frozen.Load(), "" })

	// Meanwhile another copy, whose part the test plays, takes over and gets to the end.
	s.sql(`INSERT INTO rondo_checkpoints (topic, partition, next) VALUES ('` + s.topic(noteTopic) + `', 0, 5)
		ON CONFLICT (topic, partition) DO UPDATE SET next = 5`)
	broker.ControlKey(int16(kmsg.OffsetFetch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		committed := request.ResponseKind().(*kmsg.OffsetFetchResponse)
		committed.Topics = []kmsg.OffsetFetchResponseTopic{{
			Topic: s.topic(noteTopic), Partitions: []kmsg.OffsetFetchResponseTopicPartition{{Offset: 5}},
		}}
		return committed, nil, true
	})
	thaw()
	s.send(note{"a", "afterwards"})
	s.await(`SELECT next FROM rondo_checkpoints`, "6")
	s.want(`TABLE public.moves_back`, "")
}
