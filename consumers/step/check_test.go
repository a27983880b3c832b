package step_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestCheckPassesAnEndpointThatMeetsItsDuties(t *testing.T) {
	good := endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusOK, Body: fmt.Sprintf(`{"hold": %q}`, rand.Text())}
	}, nil)
	defer good.Close()
	var said strings.Builder
	if err := step.Check(t.Context(), &step.Settings{Name: "fraud", URL: good.URL, Secret: endpoint.Secret}, &said); err != nil {
		t.Fatalf("%v:\n%s", err, &said)
	}
	for order, record := range good.Records() {
		if record.Undone != 1 {
			t.Errorf("%s was left as %+v", order, record)
		}
	}
}

func TestCheckFailsBrokenEndpoints(t *testing.T) {
	for want, serve := range map[string]http.HandlerFunc{
		"must be refused with 422": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "OK") },
		"and then":                 func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "%q", rand.Text()) },
		"over the limit":           func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "%q", strings.Repeat("x", 1<<20)) },
		"answered 404 to an undo": func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"undo"`) {
				w.WriteHeader(http.StatusNotFound)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			broken := httptest.NewServer(serve)
			defer broken.Close()
			var said strings.Builder
			err := step.Check(t.Context(), &step.Settings{Name: "fraud", URL: broken.URL}, &said)
			if err == nil || !strings.Contains(said.String(), want) {
				t.Fatalf("got %v:\n%s", err, &said)
			}
		})
	}
}
