package scenarios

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
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/outbox"
)

// stage writes to tally's outbox as an application would, and leaves the commit to the caller.
func (s *shop) stage(all ...noted) (commit func()) {
	conn := must(pgx.Connect(s.Context(), s.url))
	tx := must(conn.Begin(s.Context()))
	var messages []*events.Message
	for _, n := range all {
		messages = append(messages, events.New("app", n))
	}
	check(s.T, outbox.Write(s.Context(), tx, "tally", messages...))
	return func() {
		defer conn.Close(s.Context())
		check(s.T, tx.Commit(s.Context()))
	}
}

func (s *shop) published() (texts []string) {
	for _, r := range s.read("tally.events") {
		var n noted
		check(s.T, json.Unmarshal(r.Value, &n))
		texts = append(texts, n.Text[:min(len(n.Text), 5)])
	}
	return texts
}

func (s *shop) awaitPublished(want string) {
	s.Helper()
	until(s.T, "the topic to hold "+want, func() (bool, string) {
		got := strings.Join(s.published(), " ")
		return got == want, got
	})
}

func onePartition(s *shop) { s.settings.Partitions = 1 }

func TestRowThatCommitsLateIsSent(t *testing.T) {
	s := newShop(t, onePartition)
	s.run(tally(nil))
	commitA := s.stage(noted{"a", "A"})
	s.stage(noted{"b", "B"})()
	s.awaitPublished("B")
	commitA()
	s.awaitPublished("B A")
}

// ownBroker is a broker that one test may stop.
type ownBroker struct {
	*kfake.Cluster
	options []kfake.Opt
}

func (b *ownBroker) use(s *shop) {
	b.options = []kfake.Opt{kfake.Ports(localstack.FreePort(0)), kfake.DataDir(s.TempDir())}
	b.start()
	s.settings.Brokers = b.ListenAddrs()
	s.Cleanup(func() { b.Close() })
}

func (b *ownBroker) start() { b.Cluster = kfake.MustCluster(b.options...) }

func TestRowsStayUntilAcknowledged(t *testing.T) {
	t.Run("broker stopped", func(t *testing.T) {
		var broker ownBroker
		s := newShop(t, onePartition, broker.use)
		w := s.run(tally(nil))
		w.awaitReadiness("ok")
		broker.Close()
		s.stage(noted{"a", "1"}, noted{"a", "2"})()
		w.awaitReadiness("outbox:")
		s.want(`SELECT count(*) FROM rondo_outbox`, "2")
		equal(t, "liveness", w.get("/healthz"), "ok\n")
		broker.start()
		s.awaitPublished("1 2")
		s.await(`SELECT count(*) FROM rondo_outbox`, "0")
	})
	t.Run("produce refused", func(t *testing.T) {
		var broker ownBroker
		s := newShop(t, onePartition, broker.use)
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
		s.stage(noted{"a", "1"}, noted{"a", "2"})()
		w := s.run(tally(nil))
		s.awaitPublished("1 2")
		mu.Lock()
		defer mu.Unlock()
		if wait := refusals[4].Sub(refusals[3]); wait < 300*time.Millisecond {
			t.Errorf("the fourth wait was %s: no backoff", wait)
		}
		equal(t, "warnings for five failures", strings.Count(w.logged(), "msg=waiting consumer=tally part=outbox"), 1)
	})
}

func TestRowTooLargeForItsTopicIsSetAside(t *testing.T) {
	s := newShop(t, onePartition)
	limit := func(bytes string) {
		change := []kadm.AlterConfig{{Name: "max.message.bytes", Value: &bytes}}
		must(s.admin().AlterTopicConfigs(t.Context(), change, s.topic("tally.events")))
	}
	limit("10000")
	until(t, "the limit to apply", func() (bool, string) {
		risks := s.risks()
		return strings.Contains(risks, "max.message.bytes=10000"), risks
	})
	s.stage(noted{"a", "first"}, noted{"b", strings.Repeat("x", 20000)}, noted{"b", "next"}, noted{"c", "other"})()
	s.run(tally(nil))
	s.awaitPublished("first other")
	s.stage(noted{"b", "last"}, noted{"c", "more"})()
	s.awaitPublished("first other more")
	contains(t, s.rondoFails(1, "status"), "tally has set aside", "Message Size Too Large")
	limit("1000000")
	until(t, "the rows to go out", func() (bool, string) {
		s.sql(`UPDATE rondo_outbox SET retry_at = now() WHERE retry_at IS NOT NULL`)
		return slices.Equal(s.published()[3:], []string{"xxxxx", "next", "last"}), strings.Join(s.published(), " ")
	})
}

func (s *shop) risks() string {
	return strings.Join(must(consumers.Migrate(s.Context(), s.settings, io.Discard, tally(nil))), "\n")
}
