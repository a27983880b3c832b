//go:build deploy

package deploy

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// These need openapi-python-client and schemathesis on the PATH, from a Python environment of their own.

func urlOf(a API) string { return "http://" + a.Addr }

func TestDeployGeneratedClientRunsAStorefrontsDay(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("storefront=" + StorefrontToken)
	dir := t.TempDir()
	Check(t, os.WriteFile(filepath.Join(dir, "openapi.yaml"), []byte(a.Stock.Get("/openapi.yaml")), 0o600))
	Check(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte("post_hooks: []"), 0o600))
	generate := exec.CommandContext(t.Context(), "openapi-python-client", "generate", "--path", "openapi.yaml",
		"--config", "config.yaml", "--meta", "none", "--output-path", "rondo", "--fail-on-warning")
	generate.Dir = dir
	_, err := testkit.Output(generate)
	Check(t, err)

	day := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(generate.Path), "python"), "testdata/storefront.py",
		urlOf(a.Orders), urlOf(a.Stock), urlOf(a.Accounts), StorefrontToken, MasterToken)
	day.Env = append(os.Environ(), "PYTHONPATH="+dir)
	var complaints strings.Builder
	day.Stderr = &complaints
	answers, requests := Must(day.StdinPipe()), bufio.NewScanner(Must(day.StdoutPipe()))
	Check(t, day.Start())
	for requests.Scan() {
		switch requests.Text() {
		case "stop payment":
			a.Accounts.Stop()
		case "start payment":
			s.Settings.HTTPAddr = a.Accounts.Addr
			s.Start("payment")
		}
		Must(fmt.Fprintln(answers))
	}
	if err := day.Wait(); err != nil {
		t.Fatalf("%v:\n%s", err, &complaints)
	}
}

func TestDeploySchemathesisFindsNoReplyOutsideTheDocument(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	// What the document's examples name exists, so that not every look-up ends in 404.
	s.Send(events.SetLocation{Reference: "new", Location: "leeds", Add: true})
	s.Await(`SELECT count(*) FROM locations`, "2")
	a.Post(200, "/v1/stock/85123A/deliveries", `{"reference": "opening", "quantity": 100}`)
	a.Post(200, "/v1/accounts/c-17/deposits", `{"reference": "opening", "currency": "GBP", "amount": "100"}`)
	a.Buy("A-1001", `{"order_id": "A-1001", "customer_id": "c-17", "currency": "GBP",
		"lines": [{"sku": "85123A", "quantity": 6, "unit_price": "2.55"}]}`)

	for tag, server := range map[string]API{"orders": a.Orders, "stock": a.Stock, "accounts": a.Accounts} {
		t.Run(tag, func(t *testing.T) {
			t.Parallel()
			run := exec.CommandContext(t.Context(), "schemathesis", "run", urlOf(server)+"/openapi.yaml", "--include-tag", tag,
				"--header", "Authorization: Bearer "+MasterToken, "--seed", "1", "--max-examples", "30",
				"--phases", "examples,coverage,fuzzing", "--generation-database", "none", "--no-shrink", "--no-color",
				"--suppress-health-check", "all", "--request-timeout", "90", "--checks",
				"not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"+
					"response_schema_conformance,unsupported_method,ignored_auth")
			run.Dir, run.Env = t.TempDir(), append(os.Environ(), "NO_PROXY=*", "no_proxy=*")
			said, err := run.CombinedOutput()
			if err != nil {
				t.Fatalf("%v:\n%.20000s", err, said)
			}
			_, summary, _ := strings.Cut(string(said), "Test cases:")
			Contains(t, summary, "passed")
			t.Log(strings.Join(strings.Fields(summary), " "))
		})
	}
}
