package api

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rondo/rondo/internal/lab/rig"
)

// A release's database has work waiting in every queue. Today's binaries must bring it to the end that the
// release's own did, and on the way give every field, route and metric that those gave.
func TestReleasedDatabaseOpensWholeAndReadsTheSame(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r rig.Release) {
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
func takeOver(t *testing.T, r rig.Release, bin string) (seen *survey, outcome []string) {
	s := newShop(t)
	s.restore(r)
	v := s.version(bin)
	v.rondo("migrate")

	seen = &survey{version: v}
	seen.commands()
	seen.console()
	seen.reconciler()

	// The order worker starts alone, so that no answer can race the deadline of the overdue order.
	workers := []*rig.Process{v.start("order")}
	s.await(`SELECT reason FROM rondo_order.orders WHERE order_id = 'overdue'`, "timed_out")
	for _, service := range services[1:] {
		workers = append(workers, v.start(service, "RONDO_API_TOKEN="+apiToken))
	}
	seen.command("dlq redrive --order stuck --execute --wait --json")
	seen.command("replay --consumer order --from-beginning --execute --wait --json")
	s.await(`SELECT state FROM rondo_payment.replays`, "DONE")
	v.drain()
	v.rondo("reconcile")
	v.rondo("status")
	outcome = v.outcome()

	seen.commands()
	seen.orderAPI(workers[0])
	seen.booksAPI(workers[1], workers[2])
	for _, w := range workers {
		seen.probes(w)
	}
	seen.incident()
	return seen, outcome
}

// outcome describes the books, and what the outside world was told.
func (v version) outcome() (all []string) {
	for listing, fields := range map[string][]string{
		"order list":            {"order_id", "status", "reason", "total"},
		"stock list":            {"sku", "available", "reserved", "sold", "removed"},
		"account list":          {"customer_id", "currency", "balance"},
		"dlq list --status all": {"consumer", "order_id", "type", "status"},
	} {
		for _, line := range lines(v.rondo(listing + " --json")) {
			var row map[string]json.RawMessage
			check(v.T, json.Unmarshal([]byte(line), &row))
			described := listing + ":"
			for _, field := range fields {
				if value, given := row[field]; given {
					described += fmt.Sprintf(" %s=%s", field, strings.Trim(string(value), `"`))
				}
			}
			all = append(all, described)
		}
	}
	for _, about := range v.notices() {
		all = append(all, "notice: "+about)
	}
	for i, intent := range v.stripe.Intents() {
		all = append(all, fmt.Sprintf("card payment %d: %d %s", i+1, intent.Amount, intent.Status))
	}
	return sortedSet(all)
}
