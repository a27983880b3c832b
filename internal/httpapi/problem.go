package httpapi

import (
	"fmt"
	"net/http"

	"github.com/rondo/rondo/events"
)

// Problem is an error that a client is told of, as RFC 9457's problem details.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Answer is the fate of an answer for a step, which the order did not take.
	Answer events.Fate `json:"answer,omitempty"`
}

// ErrCrowded turns a request away because of the others.
var ErrCrowded error = Errorf(http.StatusServiceUnavailable, "too many requests are waiting")

// Errorf returns a problem with an HTTP status.
func Errorf(status int, format string, args ...any) *Problem {
	return &Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Detail }

func (p *Problem) send(w http.ResponseWriter) {
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "2")
	}
	Reply{Status: p.Status, Body: p}.send(w, "application/problem+json")
}

// CheckStored returns the problem with a movement whose figure is the one stored under its reference, if there is any.
func CheckStored(asked, stored events.Correction, refusal string) error {
	switch {
	case asked != stored:
		return Errorf(http.StatusConflict, "reference %q was used for the same figure, but its reason or by differs", asked.Reference)
	case refusal != "":
		return Errorf(http.StatusUnprocessableEntity, "it was refused, as %s; to try again, use a new reference", refusal)
	}
	return nil
}
