package engine

import (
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
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/text"
)

func TestForwardKeepsEachKeysOrderAndTellsAnswersApart(t *testing.T) {
	s := BareShop(t)
	topic := s.TheirTopic("prices", 2)
	var mu sync.Mutex
	var taken []string
	ids, headers := map[string][]string{}, map[string]http.Header{}
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := Must(io.ReadAll(r.Body))
		if err := Must(webhooks.NewWebhook(ForwardSecret)).Verify(body, r.Header); err != nil {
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
	binary := Raw(topic, "b\x00 é", "\xff\x00")
	binary.Headers = events.Headers{{Key: "event_type", Value: []byte("changed\r\nX: y")}}
	s.Write(Raw(topic, "a", "flaky"), Raw(topic, "a", "second"), binary, Raw(topic, "c", `{"price": -1}`), events.Record{Topic: topic, Key: []byte("a")})
	s.ForwardTo(endpoint.URL, "--name", "tally", "--reads", string(topic))
	s.Drain("tally")
	s.Await(`SELECT count(*) FROM rondo_calls`, "0")
	Contains(t, s.Rondo("explain c"), "a price cannot be negative")
	Contains(t, s.Rondo("dlq list --where .price<0 --payloads --json"), `"payload":{"price":-1}`)
	Contains(t, s.Rondo("dlq redrive --all --patch .price=1 --execute --wait"), "1 resolved")
	Contains(t, s.Rondo("replay --consumer tally --from-beginning --execute --wait"), "5 skipped as already applied")

	mu.Lock()
	defer mu.Unlock()
	Equal(t, "a's records", strings.Join(taken, ","), "flaky,second,")
	Equal(t, "tries", len(ids["flaky"]), 3)
	Equal(t, "ids among them", len(slices.Compact(ids["flaky"])), 1)
	Equal(t, "the corrected record's id", ids[`{"price":1}`][0], ids[`{"price": -1}`][0])
	Equal(t, "the tombstone", headers[""].Get("Rondo-Tombstone"), "true")
	h := headers["\xff\x00"]
	Equal(t, "headers", h.Get("Rondo-Key")+" "+h.Get("Rondo-Header-Event-Type")+" /"+h.Get("Rondo-Topic"), "b%00%20%C3%A9 changed%0D%0AX:%20y "+string(topic))
}

func TestForwardLeavesTheBacklogOfADeadEndpointOnKafka(t *testing.T) {
	s := BareShop(t)
	topic := s.TheirTopic("backlog", 2)
	var records []events.Record
	for i := range 20_000 {
		records = append(records, Raw(topic, fmt.Sprint(i%10), "x"))
	}
	s.Write(records...)
	s.ForwardTo("http://127.0.0.1:9", "--name", "tally", "--reads", string(topic))
	s.Await(`SELECT count(*) >= 5000 AND max(attempts) > 5 FROM rondo_calls`, "t")
	s.Want(`SELECT count(*) < 10000 FROM rondo_calls`, "t")
	s.Settings.StallAfter = time.Millisecond
	open := Must(strconv.Atoi(s.SQL(`SELECT count(*) FROM rondo_calls`)))
	Contains(t, s.AwaitProblem(admin.CallFailing, "tally").Cause, text.Count(open, "open call"))
}

func TestForwardRefusesBadSettings(t *testing.T) {
	s := BareShop(t)
	topic := string(s.TheirTopic("any", 1))
	for _, c := range []struct{ url, flags, cause string }{
		{"", "--reads " + topic, "RONDO_FORWARD_URL: not set"},
		{"ftp://127.0.0.1", "--reads " + topic, "not an http or https URL"},
		{"https://billing.invalid", "--reads " + topic, "RONDO_FORWARD_SECRET: required"},
		{"http://127.0.0.1:9", "--reads /orders.*", "is not a slash and then"},
		{"http://127.0.0.1:9", "--reads /no-such-topic", "does not exist"},
		{"http://127.0.0.1:9", "--reads " + topic + " --from-group nobody", `group "nobody" has no offsets`},
	} {
		file := filepath.Join(t.TempDir(), "settings")
		Check(t, os.WriteFile(file, []byte("RONDO_FORWARD_URL="+c.url), 0o600))
		_, err := testkit.Output(s.Deployment().Command(t.Context(), "rondo", strings.Fields("forward --name tally --env-file "+file+" "+c.flags)...))
		Contains(t, fmt.Sprint(err), c.cause)
	}
}
