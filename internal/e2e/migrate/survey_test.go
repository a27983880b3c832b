package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/rondo/rondo/internal/testkit"
)

// survey asks a version about the recorded shop, and notes the shape of each answer as lines of text.
// A recorded line holds the question too, so questions can be added but not changed.
type survey struct {
	version
	fields, routes, metrics []string
}

// recordedOrders are those that the recorded shop has in different states.
var recordedOrders = strings.Fields("archived returned refunding declined short early resolved stuck redriven " +
	"card parked-1 large unsent overdue")

// commands runs every command that prints JSON and changes nothing.
func (s *survey) commands() {
	for _, line := range []string{
		"status", "reconcile", "reconcile --repair", "order list",
		"stock list", "stock history mug", "account list", "account history rich",
		"dlq list --status all", "dlq list --status all --group", "dlq tail --from-beginning",
		"replay list", "replay --consumer order --from-beginning",
		"offsets show", "offsets reset --consumer order --to-earliest",
		"report sales --by-tender", "report trial-balance", "report ledger",
	} {
		s.command(line + " --json")
	}
	for _, order := range recordedOrders {
		s.noteFields("rondo order explain ID --json", s.report("order explain "+order+" --json"))
	}
	for id := range strings.SplitSeq(s.sql(`
		SELECT id FROM rondo_inventory.rondo_dead_letters UNION ALL SELECT id FROM rondo_payment.rondo_dead_letters`), ", ") {
		s.noteFields("rondo dlq show ID --json", s.report("dlq show "+id+" --json"))
	}
	for kind, content := range map[string]string{
		"stock":   "sku,quantity\nmug,1",
		"account": "customer_id,amount,currency\nrich,1,GBP",
		"order":   "order_id,customer_id,sku,quantity,unit_price,currency,shipping,metadata.a\nA,rich,mug,1,1,GBP,2,b",
	} {
		s.noteFields("rondo "+kind+" import FILE --dry-run", s.rondo(kind+" import --dry-run "+s.file(content)))
	}
}

// stepsAndCases asks about what the first release did not have.
func (s *survey) stepsAndCases() {
	for _, line := range []string{
		"location list", "stock list --by-location", "case list --all", "order list --step dispatch", "doctor",
	} {
		s.command(line + " --json")
	}
	for _, order := range slices.Concat(recordedOrders, routedOrders) {
		s.noteFields("rondo explain KEY --json", s.report("explain "+order+" --json"))
		s.noteFields("rondo order explain ID --json", s.report("order explain "+order+" --json"))
	}
}

var routedOrders = strings.Fields("erased split disputed goodwill refused dispatched at-dispatch at-fraud step-overdue bulk-00")

// incident brings about what only some rarer fields report.
func (s *survey) incident() {
	s.produce("rondo.order.commands", record{Key: "\xff", Value: "\xff"})
	s.await(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters), (SELECT count(*) FROM rondo_order.rondo_outbox)`, "1 0")
	s.command("dlq tail --json")
	s.rondo("pause notify --reason maintenance")
	s.command("status --json")
	s.command("offsets reset --consumer notify --shift-by -1000 --json")
}

func (s *survey) command(line string) { s.noteFields("rondo "+line, s.report(line)) }

// noteFields notes the path and the kind of each value in some lines of JSON.
func (s *survey) noteFields(question, answer string) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		note := func(kind string) { s.fields = append(s.fields, question+": "+path+" "+kind) }
		switch v := value.(type) {
		case map[string]any:
			for name, field := range v {
				walk(path+"."+name, field)
			}
		case []any:
			note("list")
			for _, item := range v {
				walk(path+"[]", item)
			}
		case string:
			note("string")
		case float64:
			note("number")
		case bool:
			note("boolean")
		}
	}
	for line := range strings.Lines(answer) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			s.Fatalf("%s gave a line that is not JSON: %s", question, line)
		}
		walk("", value)
	}
}

var generatedID = regexp.MustCompile(`(/letters|/selections)/[\w-]+`)

// request notes the status and the content type of an answer, and its fields if it is JSON.
func (s *survey) request(to *testkit.Process, route, body string) response {
	answer := s.send(to, route, body)
	question := to.Service + " " + generatedID.ReplaceAllString(route, "$1/ID")
	contentType, _, _ := strings.Cut(answer.header.Get("Content-Type"), ";")
	s.routes = append(s.routes, strings.TrimSpace(fmt.Sprint(question, ": ", answer.status, " ", contentType)))
	if strings.HasSuffix(contentType, "json") {
		s.noteFields(question, answer.body)
	}
	return answer
}

func (s *survey) orderAPI(worker *testkit.Process) {
	const order = `{"order_id": "new", "customer_id": "rich", "currency": "GBP",
		"lines": [{"sku": "mug", "quantity": %d, "unit_price": "5"}]}`
	s.request(worker, "POST /v1/orders", fmt.Sprintf(order, 1))
	s.request(worker, "POST /v1/orders", fmt.Sprintf(order, 2)) // a conflict
	s.request(worker, "POST /v1/orders", `{}`)
	s.request(worker, "GET /v1/orders/new?wait=60s", "")
	s.request(worker, "POST /v1/orders/new/returns", `{"reference": "R", "amount": "1"}`)
	s.request(worker, "POST /v1/orders/new/cancel", "")
	s.request(worker, "POST /v1/orders/short/cancel", "")
	for _, id := range []string{"returned", "archived", "card", "declined", "unknown"} {
		s.request(worker, "GET /v1/orders/"+id, "")
	}
	for _, query := range []string{"limit=1", "customer_id=rich", "status=CANCELLED", "status=none"} {
		s.request(worker, "GET /v1/orders?"+query, "")
	}
	s.request(worker, "GET /openapi.yaml", "")
}

// apiToken goes with every request. Inventory and payment serve their routes only if they are given it.
const apiToken = "survey"

func (s *survey) booksAPI(stock, accounts *testkit.Process) {
	s.request(stock, "POST /v1/stock/jug/deliveries", `{"reference": "D", "quantity": 2}`)
	s.request(stock, "POST /v1/stock/jug/corrections", `{"reference": "C", "quantity": -1, "reason": "r", "by": "ann"}`)
	s.request(stock, "POST /v1/stock/jug/transfers", `{"reference": "T", "quantity": 1, "from": "default", "to": "none"}`)
	for _, path := range []string{"?limit=1", "?sku=mug&sku=none", "/mug", "/none", "/mug/history?limit=1"} {
		s.request(stock, "GET /v1/stock"+path, "")
	}
	s.request(accounts, "POST /v1/accounts/ann/deposits", `{"reference": "D", "currency": "GBP", "amount": "2"}`)
	s.request(accounts, "POST /v1/accounts/ann/corrections",
		`{"reference": "C", "currency": "GBP", "amount": "-1", "reason": "r", "by": "ann"}`)
	for _, path := range []string{"rich", "none", "rich/history?limit=1"} {
		s.request(accounts, "GET /v1/accounts/"+path, "")
	}
}

func (s *survey) probes(worker *testkit.Process) {
	check(s.T, worker.Ready(s.Context()))
	for _, path := range []string{"/healthz", "/readyz", "/readyz?only=database"} {
		s.request(worker, "GET "+path, "")
	}
	s.noteMetrics(worker)
}

func (s *survey) console() {
	console := s.endWithTest(must(s.Serve(context.Background(), "console")))
	defer console.End(syscall.SIGTERM)
	check(s.T, console.Answers(s.Context(), "/static/icon.svg"))

	letter := "/letters/" + s.sql(`SELECT id FROM rondo_inventory.rondo_dead_letters WHERE key = 'stuck'`)
	selection := s.request(console, "POST /selections", "").header.Get("Location")
	const firstRecord = "of=notify&rondo.order.events/0=1"
	replay := s.request(console, "POST /replays", firstRecord).header.Get("Location")
	for _, path := range []string{
		"/", "/orders", "/order?id=stuck", "/letters", letter, selection, "/replays", replay, "/static/icon.svg",
	} {
		s.request(console, "GET "+path, "")
	}
	s.request(console, "POST "+letter, "action=assign&owner=ann")
	s.request(console, "POST "+selection, "action=assign&owner=ann")
	s.request(console, "POST "+replay, "")
	s.request(console, "POST /sign-in", "")
	s.request(console, "POST /sign-out", "")
}

func (s *survey) reconciler() {
	reconciler := s.endWithTest(must(s.Serve(context.Background(), "reconcile", "--every", "1h")))
	defer reconciler.End(syscall.SIGTERM)
	check(s.T, reconciler.Answers(s.Context(), "/healthz"))
	s.until("the first findings", func() error {
		if metrics := s.send(reconciler, "GET /metrics", "").body; !strings.Contains(metrics, "\nrondo_reconcile_findings") {
			return errors.New(metrics)
		}
		return nil
	})
	s.request(reconciler, "GET /healthz", "")
	s.noteMetrics(reconciler)
}

var (
	metricType   = regexp.MustCompile(`(?m)^# TYPE (rondo_\w+ \w+)`)
	metricSample = regexp.MustCompile(`(?m)^(rondo_\w+)\{(.*)\}`)
	metricLabel  = regexp.MustCompile(`(\w+)="`)
)

// noteMetrics notes the name, the type and the labels of each of Rondo's own metrics.
func (s *survey) noteMetrics(of *testkit.Process) {
	page := s.request(of, "GET /metrics", "").body
	for _, found := range metricType.FindAllStringSubmatch(page, -1) {
		s.metrics = append(s.metrics, of.Service+": "+found[1])
	}
	for _, sample := range metricSample.FindAllStringSubmatch(page, -1) {
		for _, label := range metricLabel.FindAllStringSubmatch(sample[2], -1) {
			s.metrics = append(s.metrics, fmt.Sprintf("%s: %s{%s}", of.Service, sample[1], label[1]))
		}
	}
}
