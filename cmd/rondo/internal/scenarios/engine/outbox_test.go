package engine

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

// stage writes to tally's outbox as an application would, and leaves the commit to the caller.
func stage(s *Shop, all ...Noted) (commit func()) {
	conn := Must(pgx.Connect(s.Context(), s.URL))
	tx := Must(conn.Begin(s.Context()))
	var messages []*events.Message
	for _, n := range all {
		messages = append(messages, events.New("app", n))
	}
	Check(s.T, outbox.Write(s.Context(), tx, "tally", messages...))
	return func() {
		defer conn.Close(s.Context())
		Check(s.T, tx.Commit(s.Context()))
	}
}

func published(s *Shop) (texts []string) {
	for _, r := range s.Read("tally.events") {
		var n Noted
		Check(s.T, json.Unmarshal(r.Value, &n))
		texts = append(texts, n.Text[:min(len(n.Text), 5)])
	}
	return texts
}

func awaitPublished(s *Shop, want string) {
	s.Helper()
	Until(s.T, "the topic to hold "+want, func() (bool, string) {
		got := strings.Join(published(s), " ")
		return got == want, got
	})
}

func TestRowThatCommitsLateIsSent(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.RunWorker(Tally(nil))
	commitA := stage(s, Noted{About: "a", Text: "A"})
	stage(s, Noted{About: "b", Text: "B"})()
	awaitPublished(s, "B")
	commitA()
	awaitPublished(s, "B A")
}

func TestRowsStayUntilAcknowledged(t *testing.T) {
	t.Run("broker stopped", func(t *testing.T) {
		var broker OwnBroker
		s := NewShop(t, OnePartition, broker.Use)
		w := s.RunWorker(Tally(nil))
		w.AwaitReadiness("ok")
		broker.Close()
		stage(s, Noted{About: "a", Text: "1"}, Noted{About: "a", Text: "2"})()
		w.AwaitReadiness("outbox:")
		s.Want(`SELECT count(*) FROM rondo_outbox`, "2")
		Equal(t, "liveness", w.Get("/healthz"), "ok\n")
		broker.Start()
		awaitPublished(s, "1 2")
		s.Await(`SELECT count(*) FROM rondo_outbox`, "0")
	})
	t.Run("produce refused", func(t *testing.T) {
		var broker OwnBroker
		s := NewShop(t, OnePartition, broker.Use)
		var mu sync.Mutex
		var refusals []time.Time
		broker.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
			mu.Lock()
			defer mu.Unlock()
			refusals = append(refusals, time.Now())
			if len(refusals) < 5 {
				broker.KeepControl()
			} else {
				broker.DropControl()
			}
			return notEnoughReplicas(request), nil, true
		})
		stage(s, Noted{About: "a", Text: "1"}, Noted{About: "a", Text: "2"})()
		w := s.RunWorker(Tally(nil))
		awaitPublished(s, "1 2")
		mu.Lock()
		defer mu.Unlock()
		if wait := refusals[4].Sub(refusals[3]); wait < 300*time.Millisecond {
			t.Errorf("the fourth wait was %s: no backoff", wait)
		}
		Equal(t, "warnings for five failures", strings.Count(w.Logged(), "msg=waiting consumer=tally part=outbox"), 1)
	})
}

func TestRowTooLargeForItsTopicIsSetAside(t *testing.T) {
	s := NewShop(t, OnePartition)
	limit := func(bytes string) {
		change := []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}
		Must(s.Admin().AlterTopicConfigs(t.Context(), change, s.Topic("tally.events")))
	}
	limit("10000")
	Until(t, "the limit to apply", func() (bool, string) {
		risks := risks(s)
		return strings.Contains(risks, "max.message.bytes=10000"), risks
	})
	stage(s, Noted{About: "a", Text: "first"}, Noted{About: "b", Text: strings.Repeat("x", 20000)}, Noted{About: "b", Text: "next"}, Noted{About: "c", Text: "other"})()
	s.RunWorker(Tally(nil))
	awaitPublished(s, "first other")
	stage(s, Noted{About: "b", Text: "last"}, Noted{About: "c", Text: "more"})()
	awaitPublished(s, "first other more")
	Contains(t, s.RondoFails(1, "status"), "tally has set aside", "Message Size Too Large")
	limit("1000000")
	Until(t, "the rows to go out", func() (bool, string) {
		s.SQL(`UPDATE rondo_outbox SET retry_at = now() WHERE retry_at IS NOT NULL`)
		return slices.Equal(published(s)[3:], []string{"xxxxx", "next", "last"}), strings.Join(published(s), " ")
	})
}

func risks(s *Shop) string {
	return strings.Join(Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, Tally(nil))), "\n")
}
