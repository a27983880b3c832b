package ops

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestOneTraceFollowsAnOrderThroughEveryWorker(t *testing.T) {
	s := NewShop(t)
	const traceID, callerSpan = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	type span struct {
		name, parent, kind string
		attributes         map[string]string
	}
	var mu sync.Mutex
	spans := map[string]span{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var export collector.ExportTraceServiceRequest
		_ = proto.Unmarshal(Must(io.ReadAll(r.Body)), &export) // a broken one adds no span
		mu.Lock()
		defer mu.Unlock()
		for _, resource := range export.GetResourceSpans() {
			for _, sp := range resource.GetScopeSpans()[0].GetSpans() {
				if hex.EncodeToString(sp.GetTraceId()) == traceID {
					service := resource.GetResource().GetAttributes()[0].GetValue().GetStringValue()
					id, parent := hex.EncodeToString(sp.GetSpanId()), hex.EncodeToString(sp.GetParentSpanId())
					attributes := map[string]string{}
					for _, a := range sp.GetAttributes() {
						attributes[a.GetKey()] = cmp.Or(a.GetValue().GetStringValue(), fmt.Sprint(a.GetValue().GetIntValue()))
					}
					spans[id] = span{service + ": " + sp.GetName(), parent, sp.GetKind().String(), attributes}
				}
			}
		}
	}))
	defer server.Close()
	env := []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL, "OTEL_BSP_SCHEDULE_DELAY=50"}
	orders := s.Spawn("order", env...)
	s.Spawn("inventory", env...)
	s.Spawn("payment", env...)
	s.Supply(50, "9000")
	Check(t, orders.Ready(t.Context()))
	s.PlaceMany(1, 30, 1000) // to share its batches
	caller := &Worker{T: t, Addr: orders.Addr}
	caller.Request("POST", "/v1/orders", Body(Purchase("A", "rich")), "traceparent", "00-"+traceID+"-"+callerSpan+"-01")

	want := []string{
		"rondo-inventory: process rondo.order.confirmed",
		"rondo-order: process rondo.payment.captured",
		"rondo-payment: process rondo.inventory.reserved",
		"rondo-inventory: process rondo.order.placed",
		"rondo-order: process rondo.order.place",
		"rondo-order: POST /v1/orders",
	}
	Until(t, "a chain of spans back to the caller", func() (bool, string) {
		mu.Lock()
		defer mu.Unlock()
		var chain []string
		for id, last := range spans {
			if last.name == want[0] {
				for ; spans[id].name != ""; id = spans[id].parent {
					chain = append(chain, spans[id].name)
				}
				return slices.Equal(chain, want) && id == callerSpan, strings.Join(chain, "\n")
			}
		}
		return false, ""
	})

	mu.Lock()
	defer mu.Unlock()
	byName := map[string]span{}
	for _, sp := range spans {
		byName[sp.name] = sp
	}
	fromKafka, fromAPI := byName[want[3]], byName[want[4]]
	Equal(t, "kind of a message from the API", fromAPI.kind, "SPAN_KIND_INTERNAL")
	Equal(t, "its system", fromAPI.attributes["messaging.system"], "")
	Equal(t, "kind of a message from Kafka", fromKafka.kind, "SPAN_KIND_CONSUMER")
	for name, pattern := range map[string]string{
		"messaging.system":                   "kafka",
		"messaging.operation.name":           "process",
		"messaging.operation.type":           "process",
		"messaging.consumer.group.name":      s.Settings.Group("inventory"),
		"messaging.destination.name":         s.Topic(events.OrderEvents),
		"messaging.destination.partition.id": "[01]",
		"messaging.kafka.offset":             `\d+`,
		"messaging.batch.message_count":      "",
		"error.type":                         "",
	} {
		if got := fromKafka.attributes[name]; !regexp.MustCompile("^" + pattern + "$").MatchString(got) {
			t.Errorf("%s is %q, want %q", name, got, pattern)
		}
	}
}

func TestDashboardAlertsAndManualNameRealMetrics(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment"))
	workers := s.Start()
	s.Supply(5, "500")
	s.PlaceMany(0, 4, 2)
	s.Drain()
	scraped := workers["order"].Get("/metrics")
	scraped += ProjectFile("cmd/rondo/internal/cli/schedule.go") // whose own are scraped in its test
	name := regexp.MustCompile(`\brondo_[a-z_]+`)
	for _, file := range []string{"deploy/dashboard.json", "deploy/alerts.yml"} {
		for _, used := range name.FindAllString(ProjectFile(file), -1) {
			if !slices.Contains(name.FindAllString(scraped, -1), used) {
				t.Errorf("%s names %s, which nothing exports", file, used)
			}
		}
	}
	for _, exported := range regexp.MustCompile(`TYPE (rondo_\w+)`).FindAllStringSubmatch(scraped, -1) {
		Contains(t, ProjectFile("docs/operating/status.md"), exported[1])
	}
	runbookLink := regexp.MustCompile(`runbooks.md#(\S+)`)
	for _, link := range runbookLink.FindAllStringSubmatch(ProjectFile("deploy/alerts.yml"), -1) {
		Contains(t, strings.ToLower(ProjectFile("docs/operating/runbooks.md")), "## "+strings.ReplaceAll(link[1], "-", " "))
	}
	Contains(t, scraped, `rondo_saga_duration_seconds_count{consumer="order",status="CONFIRMED"} 2`)
	Contains(t, scraped, `rondo_lag_messages{consumer="order"} 0`)
	if logged := workers["order"].Logged(); strings.Contains(logged, "order_id") {
		t.Errorf("a healthy run logged its orders:\n%s", logged)
	}
}
