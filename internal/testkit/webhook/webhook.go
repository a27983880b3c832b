// Package webhook receives notices on loopback, and checks them with the Standard Webhooks library.
package webhook

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Secret is what the receiver checks signatures with.
const Secret = "whsec_bm90IGEgcmVhbCBzZWNyZXQsIG9ubHkgYSB0ZXN0J3M="

// Notice is one request, however it was answered.
type Notice struct {
	ID string
	// About is its type, its order and, for a return, its reference.
	About         string
	Body          string
	At            time.Time
	Signed, Taken bool
}

// Answer returns a request's status, and may set its headers or take its time.
type Answer func(*http.Request, http.Header) (status int)

// Receiver keeps all that it is sent.
type Receiver struct {
	*httptest.Server

	mu      sync.Mutex
	notices []Notice
}

// Start serves until Close.
func Start(answer Answer) *Receiver {
	receiver := &Receiver{}
	verifier, _ := webhooks.NewWebhook(Secret)
	receiver.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil { // the sender died while it wrote
			panic(http.ErrAbortHandler)
		}
		n := Notice{
			ID:     r.Header.Get("webhook-id"),
			About:  about(body),
			Body:   string(body),
			At:     time.Now(),
			Signed: verifier.Verify(body, r.Header) == nil,
		}
		status := answer(r, w.Header())
		n.Taken = status/100 == 2
		receiver.mu.Lock()
		receiver.notices = append(receiver.notices, n)
		receiver.mu.Unlock()
		w.WriteHeader(status)
	}))
	return receiver
}

func about(body []byte) string {
	var content struct {
		Type string
		Data struct {
			Order     string `json:"order_id"`
			Reference string
		}
	}
	_ = json.Unmarshal(body, &content) // or it is about nothing
	return strings.TrimSpace(content.Type + " " + content.Data.Order + " " + content.Data.Reference)
}

// Notices returns them in the order of their answers.
func (r *Receiver) Notices() []Notice {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.notices)
}
