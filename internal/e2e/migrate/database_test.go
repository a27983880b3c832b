package migrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rondo/rondo/internal/testkit"
)

// A release's database has work waiting in every queue. Today's binaries must bring it to the end that the
// release's own did, and on the way give every field, route and metric that those gave.
func TestReleasedDatabaseOpensWholeAndReadsTheSame(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r testkit.Release) {
		seen, outcome := takeOver(t, r, today())
		stillThere(t, recorded(r, "fields.txt"), seen.fields)
		stillThere(t, recorded(r, "routes.txt"), seen.routes)
		stillThere(t, recorded(r, "metrics.txt"), seen.metrics)
		if diff := cmp.Diff(recorded(r, "outcome.txt"), outcome); diff != "" {
			t.Errorf("the waiting work ended otherwise (-released +today):\n%s", diff)
		}
	})
}

// takeOver has some binaries open a recorded shop, look at it, finish its work, and look again.
func takeOver(t *testing.T, r testkit.Release, bin string) (seen *survey, outcome []string) {
	s := newShop(t)
	s.restore(r)
	v := s.version(bin)
	routed := r.Number > 1 // and with warehouses and cases
	if routed {
		v.Env = append(v.Env, "RONDO_ORDER_ROUTE=inventory,payment")
		for _, step := range steps {
			_, err := testkit.Output(v.forStep(step).Command(t.Context(), "step-worker", "migrate"))
			check(t, err)
		}
	}
	v.rondo("migrate")
	seen = &survey{version: v}
	if routed {
		seen.stepsAndCases()
	}
	seen.commands()
	seen.console()
	seen.reconciler()

	// The order worker starts alone, so that no answer can race the deadline of the overdue order.
	workers := []*testkit.Process{v.start("order")}
	s.await(`SELECT reason FROM rondo_order.orders WHERE order_id = 'overdue'`, "timed_out")
	for _, service := range services[1:] {
		workers = append(workers, v.start(service, "RONDO_API_TOKEN="+apiToken))
	}
	if routed {
		for _, step := range steps {
			v.forStep(step).start("step")
		}
		seen.request(workers[0], "POST /v1/orders/at-dispatch/steps/dispatch?wait=60s", `{"done": true, "by": "ann"}`)
		v.rondo("case close re_pi_goodwill_0 --by ann --as accepted --reason goodwill --wait")
	}
	seen.command("dlq redrive --order stuck --execute --wait --json")
	seen.command("replay --consumer order --from-beginning --execute --wait --json")
	s.await(`SELECT state FROM rondo_payment.rondo_replays`, "DONE")
	v.drain()
	v.rondo("reconcile")
	v.rondo("status")
	outcome = v.outcome()
	if routed {
		outcome = sortedSet(append(outcome, v.routedOutcome()...))
	}
	v.sendAgainUnderNewIDs(r)

	seen.commands()
	seen.orderAPI(workers[0])
	seen.booksAPI(workers[1], workers[2])
	for _, w := range workers {
		seen.probes(w)
	}
	seen.incident()
	return seen, outcome
}

// sendAgainUnderNewIDs takes commands past the inbox, to the guards that the release stored.
func (v version) sendAgainUnderNewIDs(r testkit.Release) {
	before := v.outcome()
	for topic, records := range recordedCluster(r).Topics {
		for _, one := range records {
			kind := one.header("ce_type")
			if one.header("ce_source") != "shop" && kind != "" && strings.HasSuffix(topic, ".commands") {
				v.produce(topic, underNewID(one))
			}
		}
	}
	v.drain()
	if diff := cmp.Diff(before, v.outcome()); diff != "" {
		v.Errorf("commands under new ids took effect again (-before +after):\n%s", diff)
	}
}

// list describes some fields of each row of a listing.
func (v version) list(listing string, fields ...string) (all []string) {
	for line := range strings.Lines(v.rondo(listing + " --json")) {
		var row map[string]json.RawMessage
		check(v.T, json.Unmarshal([]byte(line), &row))
		if closed, some := row["unavailable"]; some { // which the releases counted as available
			row["available"] = fmt.Append(nil, must(strconv.Atoi(string(row["available"])))+must(strconv.Atoi(string(closed))))
		}
		described := listing + ":"
		for _, field := range fields {
			if value, given := row[field]; given {
				described += fmt.Sprintf(" %s=%s", field, strings.Trim(string(value), `"`))
			}
		}
		all = append(all, described)
	}
	return all
}

func (v version) routedOutcome() []string {
	all := slices.Concat(
		v.list("stock list --by-location", "sku", "location", "available", "reserved", "sold"),
		v.list("case list --all", "id", "order_id", "kind", "amount", "status", "resolution"),
		v.list("report trial-balance", "account", "currency", "debit", "credit", "balance"))
	for order, record := range v.endpoint.Records() {
		all = append(all, fmt.Sprintf("endpoint: %s done=%d refused=%d undone=%d", order, record.Done, record.Refused, record.Undone))
	}
	return all
}

// outcome describes the books, and what the outside world was told.
func (v version) outcome() []string {
	all := slices.Concat(
		v.list("order list", "order_id", "status", "reason", "total"),
		v.list("stock list", "sku", "available", "reserved", "sold", "removed"),
		v.list("account list", "customer_id", "currency", "balance"),
		v.list("dlq list --status all", "consumer", "order_id", "type", "status"))
	for _, about := range v.notices() {
		all = append(all, "notice: "+about)
	}
	for i, intent := range v.stripe.Intents() {
		all = append(all, fmt.Sprintf("card payment %d: %d %s", i+1, intent.Amount, intent.Status))
	}
	return sortedSet(all)
}
