package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// adoptingTally refuses to adopt some of its announcements, each with an error of its own.
func adoptingTally(refusals map[string]error) consumers.Consumer {
	c := AnnouncingTally()
	c.Adopt = consumers.Handler{
		Of: []events.Payload{Noted{}},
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

func announceAndStop(s *Shop, keys ...string) {
	s.Helper()
	w := s.RunWorker(AnnouncingTally())
	for _, key := range keys {
		s.Send(Note{About: key, Text: "text"})
	}
	s.Drain("tally")
	w.Stop()
}

func TestRecoverNamesWhatItCouldNotAdoptAndStaysHalted(t *testing.T) {
	s := NewShop(t)
	announceAndStop(s, "order-1", "order-2", "order-3")
	c := adoptingTally(map[string]error{
		"order-2": errors.New("the backup has another total"),
		"order-3": errors.New("the backup has another customer"),
	})
	refusals := []string{"order-2", "the backup has another total", "order-3", "the backup has another customer"}
	const halted = `SELECT halt <> '' FROM rondo_consumer`

	var out strings.Builder
	err := consumers.Recover(t.Context(), s.Settings, &out, c, false)
	if err == nil {
		t.Fatalf("recover succeeded, and said: %s", &out)
	}
	Contains(t, fmt.Sprint(&out, err), append(refusals, "--accept-missing")...)
	s.Want(halted, "t")

	out.Reset()
	Check(t, consumers.Recover(t.Context(), s.Settings, &out, c, true))
	Contains(t, out.String(), refusals...)
	Equal(t, "calls all three checked", strings.Contains(out.String(), "checked 3"), false)
	s.Want(halted, "f")
}

func TestRecoverTakesARepeatForAdopted(t *testing.T) {
	s := NewShop(t)
	announceAndStop(s, "order-1")
	var out strings.Builder
	c := adoptingTally(map[string]error{"order-1": events.ErrRepeat})
	Check(t, consumers.Recover(t.Context(), s.Settings, &out, c, false))
	Contains(t, out.String(), "checked 1")
}

// freezeAfterJoining holds up the first copy that has joined its group and asks where the logs begin and end.
func freezeAfterJoining(b *OwnBroker, thaw context.Context) (frozen *atomic.Bool) {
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
	var broker OwnBroker
	s := NewShop(t, OnePartition, broker.Use)
	s.SQL(`CREATE TABLE public.moves_back (from_offset bigint, to_offset bigint)`)
	s.Obstruct("UPDATE ON rondo_checkpoints", `INSERT INTO public.moves_back SELECT OLD.next, NEW.next WHERE NEW.next < OLD.next`)
	s.Send(Notes(5, "n")...)
	freeze, thaw := context.WithCancel(t.Context())
	defer thaw()
	frozen := freezeAfterJoining(&broker, freeze)
	s.RunWorker(Tally(nil))
	Until(t, "the copy to freeze", func() (bool, string) { return frozen.Load(), "" })

	// Meanwhile another copy, whose part the test plays, takes over and gets to the end.
	s.SQL(`INSERT INTO rondo_checkpoints (topic, partition, next) VALUES ('` + s.Topic(NoteTopic) + `', 0, 5)
		ON CONFLICT (topic, partition) DO UPDATE SET next = 5`)
	broker.ControlKey(int16(kmsg.OffsetFetch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		committed := request.ResponseKind().(*kmsg.OffsetFetchResponse)
		committed.Topics = []kmsg.OffsetFetchResponseTopic{{
			Topic: s.Topic(NoteTopic), Partitions: []kmsg.OffsetFetchResponseTopicPartition{{Offset: 5}},
		}}
		return committed, nil, true
	})
	thaw()
	s.Send(Note{About: "a", Text: "afterwards"})
	s.Await(`SELECT next FROM rondo_checkpoints`, "6")
	s.Want(`TABLE public.moves_back`, "")
}
