package scenarios

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/rondo/rondo/internal/testkit"
)

// operation is one of the OpenAPI document, with x for each wildcard.
type operation struct{ method, path, scope string }

func documentedOperations() (all []operation) {
	wildcard := regexp.MustCompile(`\{\w+\}`)
	document := must(openapi3.NewLoader().LoadFromData([]byte(projectFile("internal/httpapi/openapi.yaml"))))
	for path, item := range document.Paths.Map() {
		for method, op := range item.Operations() {
			all = append(all, operation{method, wildcard.ReplaceAllString(path, "x"), op.Extensions["x-scope"].(string)})
		}
	}
	return all
}

func TestEachRouteAsksForItsDocumentedScope(t *testing.T) {
	s := newShop(t)
	operations := documentedOperations()
	ofStorefront := []string{"orders:read", "orders:write", "stock:read", "accounts:read"}
	scopes := map[string][]string{storefrontToken: ofStorefront, "its-successor-after-rotation": ofStorefront}
	for _, op := range operations {
		scopes["a-token-only-for-"+op.scope] = []string{op.scope}
		scopes[masterToken] = append(scopes[masterToken], op.scope)
	}
	tokens := "storefront=" + storefrontToken
	for token, its := range scopes {
		if token != masterToken && token != storefrontToken {
			tokens += "\n" + strings.Join(its, ",") + "=" + token
		}
	}
	a := s.startAPIs(tokens)

	for _, op := range operations {
		server := a.of(op.path)
		server.call(401, op.method, op.path, "")
		server.call(401, op.method, op.path, "", "Authorization", "Bearer "+storefrontToken+"x")
		for token, its := range scopes {
			if !slices.Contains(its, op.scope) {
				contains(t, server.call(403, op.method, op.path, "", "Authorization", "Bearer "+token), op.scope)
				continue
			}
			response, answer := server.request(op.method, op.path, "", "Authorization", "Bearer "+token)
			letIn := slices.Contains([]int{200, 400, 404}, response.StatusCode) && !strings.Contains(answer, "no such route")
			equal(t, fmt.Sprint(op, " with ", token, " gave ", answer), letIn, true)
		}
	}
}

func TestWithoutATokenInventoryAndPaymentServeOnlyReadsOnLoopback(t *testing.T) {
	s := newShop(t)
	workers := s.start("inventory", "payment")
	s.supply(10, "1000")
	contains(t, workers["inventory"].get("/v1/stock/B-201"), `"available":10`)
	contains(t, workers["payment"].get("/v1/accounts/rich"), `"balance"`)
	for _, w := range workers {
		for _, op := range documentedOperations() {
			if op.method != http.MethodGet {
				response, _ := w.request(op.method, op.path, `{}`)
				equal(t, fmt.Sprint(op), response.StatusCode, http.StatusNotFound)
			}
		}
	}
}

func TestWithoutATokenInventoryAndPaymentAnswerOnlyProbesBeyondLoopback(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HTTPAddr = "0.0.0.0:0" })
	for _, w := range s.start("inventory", "payment") {
		_, port, _ := net.SplitHostPort(w.addr)
		w.addr = "127.0.0.1:" + port
		w.awaitReadiness("ok")
		contains(t, w.get("/metrics"), "rondo_database_up")
		for _, op := range documentedOperations() {
			response, answer := w.request(op.method, op.path, `{}`, "Authorization", "Bearer ")
			equal(t, fmt.Sprint(op), response.StatusCode, http.StatusNotFound)
			contains(t, answer, "only with RONDO_API_TOKEN")
		}
	}
	_, err := testkit.Output(s.deployment("RONDO_API_TOKENS=forgot-the-scopes").Command(t.Context(), "inventory-worker"))
	contains(t, fmt.Sprint(err), "RONDO_API_TOKENS: entry 1")
}
