package scenarios

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/text"
)

// beside runs a command that serves, until the test ends.
func (s *shop) beside(line string) {
	out, done := &worker{}, make(chan int, 1)
	go func() {
		done <- cli.Run(s.Context(), strings.Fields(line), cli.Streams{Out: out, Err: out}, given(s.settings))
	}()
	s.Cleanup(func() { equal(s.T, "exit code of "+line+"\n"+out.logged(), <-done, 0) })
	until(s.T, line+" to start", func() (bool, string) { return strings.Contains(out.logged(), "started"), out.logged() })
}

// theirTopic makes one that is not Rondo's, and returns its exact name.
func (s *shop) theirTopic(name string, partitions int32) events.Topic {
	name += "-" + s.settings.TopicPrefix
	must(s.admin().CreateTopic(s.Context(), partitions, 1, nil, name))
	until(s.T, "the topic", func() (bool, string) {
		ends, err := s.admin().ListEndOffsets(s.Context(), name)
		return err == nil && ends.Error() == nil, fmt.Sprint(err)
	})
	return events.Topic("/" + name)
}

func raw(topic events.Topic, key, value string) events.Record {
	return events.Record{Topic: topic, Key: []byte(key), Value: []byte(value)}
}

// forwardTo runs the shipped command.
func (s *shop) forwardTo(url string, args ...string) *testkit.Process {
	d := s.deployment("RONDO_FORWARD_URL="+url, "RONDO_FORWARD_SECRET="+forwardSecret, "RONDO_RETRY_BACKOFF=20ms", "RONDO_RETRY_MAX_BACKOFF=1s", "RONDO_CALL_TIMEOUT=3s")
	p := must(d.Serve(context.Background(), "forward", args...))
	s.Cleanup(func() { p.End(syscall.SIGKILL) })
	check(s.T, p.Ready(s.Context()))
	return p
}

const forwardSecret = "whsec_b25seSBmb3IgdGVzdHM="

func TestForwardKeepsEachKeysOrderAndTellsAnswersApart(t *testing.T) {
	s := bareShop(t)
	topic := s.theirTopic("prices", 2)
	var mu sync.Mutex
	var taken []string
	ids, headers := map[string][]string{}, map[string]http.Header{}
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		if err := must(webhooks.NewWebhook(forwardSecret)).Verify(body, r.Header); err != nil {
			t.Error(err)
		}
		mu.Lock()
		defer mu.Unlock()
		value := string(body)
		ids[value], headers[value] = append(ids[value], r.Header.Get("webhook-id")), r.Header
		switch tries := len(ids[value]); {
		case value == "flaky" && tries == 1:
			fmt.Fprint(w, "<html>Sign in</html>")
		case value == "flaky" && tries == 2:
			http.Error(w, `{"detail": "no cause"}`, http.StatusUnprocessableEntity)
		case strings.Contains(value, "-1"):
			http.Error(w, `{"cause": "a price cannot be negative"}`, http.StatusUnprocessableEntity)
		case r.Header.Get("Rondo-Key") == "a":
			taken = append(taken, value)
		}
	}))
	defer endpoint.Close()
	binary := raw(topic, "b\x00 é", "\xff\x00")
	binary.Headers = events.Headers{{Key: "event_type", Value: []byte("changed\r\nX: y")}}
	s.write(raw(topic, "a", "flaky"), raw(topic, "a", "second"), binary, raw(topic, "c", `{"price": -1}`), events.Record{Topic: topic, Key: []byte("a")})
	s.forwardTo(endpoint.URL, "--name", "tally", "--reads", string(topic))
	s.drain("tally")
	s.await(`SELECT count(*) FROM rondo_calls`, "0")
	contains(t, s.rondo("explain c"), "a price cannot be negative")
	contains(t, s.rondo("dlq list --where .price<0 --payloads --json"), `"payload":{"price":-1}`)
	contains(t, s.rondo("dlq redrive --all --patch .price=1 --execute --wait"), "1 resolved")
	contains(t, s.rondo("replay --consumer tally --from-beginning --execute --wait"), "5 skipped as already applied")

	mu.Lock()
	defer mu.Unlock()
	equal(t, "a's records", strings.Join(taken, ","), "flaky,second,")
	equal(t, "tries", len(ids["flaky"]), 3)
	equal(t, "ids among them", len(slices.Compact(ids["flaky"])), 1)
	equal(t, "the corrected record's id", ids[`{"price":1}`][0], ids[`{"price": -1}`][0])
	equal(t, "the tombstone", headers[""].Get("Rondo-Tombstone"), "true")
	h := headers["\xff\x00"]
	equal(t, "headers", h.Get("Rondo-Key")+" "+h.Get("Rondo-Header-Event-Type")+" /"+h.Get("Rondo-Topic"), "b%00%20%C3%A9 changed%0D%0AX:%20y "+string(topic))
}

func TestForwardLeavesTheBacklogOfADeadEndpointOnKafka(t *testing.T) {
	s := bareShop(t)
	topic := s.theirTopic("backlog", 2)
	var records []events.Record
	for i := range 20_000 {
		records = append(records, raw(topic, fmt.Sprint(i%10), "x"))
	}
	s.write(records...)
	s.forwardTo("http://127.0.0.1:9", "--name", "tally", "--reads", string(topic))
	s.await(`SELECT count(*) >= 5000 AND max(attempts) > 5 FROM rondo_calls`, "t")
	s.want(`SELECT count(*) < 10000 FROM rondo_calls`, "t")
	s.settings.StallAfter = time.Millisecond
	open := must(strconv.Atoi(s.sql(`SELECT count(*) FROM rondo_calls`)))
	contains(t, s.awaitProblem(admin.CallFailing, "tally").Cause, text.Count(open, "open call"))
}

func TestForwardRefusesBadSettings(t *testing.T) {
	s := bareShop(t)
	topic := string(s.theirTopic("any", 1))
	for _, c := range []struct{ url, flags, cause string }{
		{"", "--reads " + topic, "RONDO_FORWARD_URL: not set"},
		{"ftp://127.0.0.1", "--reads " + topic, "not an http or https URL"},
		{"https://billing.invalid", "--reads " + topic, "RONDO_FORWARD_SECRET: required"},
		{"http://127.0.0.1:9", "--reads /orders.*", "is not a slash and then"},
		{"http://127.0.0.1:9", "--reads /no-such-topic", "does not exist"},
		{"http://127.0.0.1:9", "--reads " + topic + " --from-group nobody", `group "nobody" has no offsets`},
	} {
		file := filepath.Join(t.TempDir(), "settings")
		check(t, os.WriteFile(file, []byte("RONDO_FORWARD_URL="+c.url), 0o600))
		_, err := testkit.Output(s.deployment().Command(t.Context(), "rondo", strings.Fields("forward --name tally --env-file "+file+" "+c.flags)...))
		contains(t, fmt.Sprint(err), c.cause)
	}
}
