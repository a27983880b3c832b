package saga

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

// operation is one of the OpenAPI document, with x for each wildcard.
type operation struct{ method, path, scope string }

func documentedOperations() (all []operation) {
	wildcard := regexp.MustCompile(`\{\w+\}`)
	document := Must(openapi3.NewLoader().LoadFromData([]byte(ProjectFile("internal/httpapi/openapi.yaml"))))
	for path, item := range document.Paths.Map() {
		for method, op := range item.Operations() {
			all = append(all, operation{method, wildcard.ReplaceAllString(path, "x"), op.Extensions["x-scope"].(string)})
		}
	}
	return all
}

func TestEachRouteAsksForItsDocumentedScope(t *testing.T) {
	s := NewShop(t)
	operations := documentedOperations()
	ofStorefront := []string{"orders:read", "orders:write", "stock:read", "accounts:read"}
	scopes := map[string][]string{StorefrontToken: ofStorefront, "its-successor-after-rotation": ofStorefront}
	for _, op := range operations {
		scopes["a-token-only-for-"+op.scope] = []string{op.scope}
		scopes[MasterToken] = append(scopes[MasterToken], op.scope)
	}
	tokens := "storefront=" + StorefrontToken
	for token, its := range scopes {
		if token != MasterToken && token != StorefrontToken {
			tokens += "\n" + strings.Join(its, ",") + "=" + token
		}
	}
	a := s.StartAPIs(tokens)

	for _, op := range operations {
		server := a.Of(op.path)
		server.Call(401, op.method, op.path, "")
		server.Call(401, op.method, op.path, "", "Authorization", "Bearer "+StorefrontToken+"x")
		for token, its := range scopes {
			if !slices.Contains(its, op.scope) {
				Contains(t, server.Call(403, op.method, op.path, "", "Authorization", "Bearer "+token), op.scope)
				continue
			}
			response, answer := server.Request(op.method, op.path, "", "Authorization", "Bearer "+token)
			letIn := slices.Contains([]int{200, 400, 404}, response.StatusCode) && !strings.Contains(answer, "no such route")
			Equal(t, fmt.Sprint(op, " with ", token, " gave ", answer), letIn, true)
		}
	}
}

func TestWithoutATokenInventoryAndPaymentServeOnlyReadsOnLoopback(t *testing.T) {
	s := NewShop(t)
	workers := s.Start("inventory", "payment")
	s.Supply(10, "1000")
	Contains(t, workers["inventory"].Get("/v1/stock/B-201"), `"available":10`)
	Contains(t, workers["payment"].Get("/v1/accounts/rich"), `"balance"`)
	for _, w := range workers {
		for _, op := range documentedOperations() {
			if op.method != http.MethodGet {
				response, _ := w.Request(op.method, op.path, `{}`)
				Equal(t, fmt.Sprint(op), response.StatusCode, http.StatusNotFound)
			}
		}
	}
}

func TestWithoutATokenInventoryAndPaymentAnswerOnlyProbesBeyondLoopback(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HTTPAddr = "0.0.0.0:0" })
	for _, w := range s.Start("inventory", "payment") {
		_, port, _ := net.SplitHostPort(w.Addr)
		w.Addr = "127.0.0.1:" + port
		w.AwaitReadiness("ok")
		Contains(t, w.Get("/metrics"), "rondo_database_up")
		for _, op := range documentedOperations() {
			response, answer := w.Request(op.method, op.path, `{}`, "Authorization", "Bearer ")
			Equal(t, fmt.Sprint(op), response.StatusCode, http.StatusNotFound)
			Contains(t, answer, "only with RONDO_API_TOKEN")
		}
	}
	_, err := testkit.Output(s.Deployment("RONDO_API_TOKENS=forgot-the-scopes").Command(t.Context(), "inventory-worker"))
	Contains(t, fmt.Sprint(err), "RONDO_API_TOKENS: entry 1")
}
