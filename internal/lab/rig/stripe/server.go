// Package stripe is a stateful fake of the part of Stripe that Rondo uses, on loopback. It shares no code with its client.
package stripe

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// Key is the only secret key that the fake accepts.
const Key = "sk_test_fake"

// Action is what a request asks for.
type Action string

// The actions. Look is any read.
const (
	Look    Action = "look"
	Create  Action = "create"
	Confirm Action = "confirm"
	Capture Action = "capture"
	Cancel  Action = "cancel"
	Refund  Action = "refund"
)

// Fault is what goes wrong with one request. The zero value is nothing.
type Fault struct {
	// Refuse answers with this status at the gate: no effect, and nothing stored under the key.
	Refuse int
	// Stall runs with the key in use. The request takes effect afterwards, even if its client has gone.
	Stall func()
	// FailBefore and FailAfter store a 500 under the key, in place of the effect or on top of it.
	FailBefore, FailAfter bool
	LoseReply             bool
	// Refund is the status of a new refund, in place of succeeded.
	Refund Status
}

// Server holds one account.
type Server struct {
	*httptest.Server

	mu         sync.Mutex
	faults     func(Action) Fault
	keys       map[string]*keyed
	intents    map[string]*Intent
	byCustomer map[string][]*Intent
}

type answer struct {
	status int
	body   []byte
}

// keyed is a request under an idempotency key. It has no answer while it runs.
type keyed struct {
	answer
	request string
	ended   time.Time
}

// Start serves an empty account until Close.
func Start() *Server {
	s := &Server{faults: func(Action) Fault { return Fault{} }, keys: map[string]*keyed{}, intents: map[string]*Intent{}, byCustomer: map[string][]*Intent{}}
	mux := http.NewServeMux()
	mux.Handle("GET /v1/payment_intents", s.serve(Look, s.listIntents))
	mux.Handle("GET /v1/payment_intents/{id}", s.serve(Look, s.onIntent(retrieve)))
	mux.Handle("GET /v1/refunds", s.serve(Look, s.onIntent(listRefunds)))
	mux.Handle("POST /v1/payment_intents", s.serve(Create, s.create))
	mux.Handle("POST /v1/payment_intents/{id}/confirm", s.serve(Confirm, s.onIntent(confirm)))
	mux.Handle("POST /v1/payment_intents/{id}/capture", s.serve(Capture, s.onIntent(capture)))
	mux.Handle("POST /v1/payment_intents/{id}/cancel", s.serve(Cancel, s.onIntent(cancel)))
	mux.Handle("POST /v1/refunds", s.serve(Refund, s.onIntent(refund)))
	s.Server = httptest.NewServer(mux)
	return s
}

// Inject has each later request's fault chosen by a function. Its calls never overlap.
func (s *Server) Inject(faults func(Action) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// ForgetKeys drops the keys of requests that ended over age ago, as Stripe may after a day, and counts them.
func (s *Server) ForgetKeys(age time.Duration) (forgotten int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, k := range s.keys {
		if k.status != 0 && time.Since(k.ended) >= age {
			delete(s.keys, key)
			forgotten++
		}
	}
	return forgotten
}

type request struct {
	*http.Request
	Fault
}

func (s *Server) serve(action Action, run func(request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ParseForm() != nil { // the client died while it wrote
			panic(http.ErrAbortHandler)
		}
		s.mu.Lock()
		fault := s.faults(action)
		a := s.once(request{r, fault}, w.Header(), run)
		s.mu.Unlock()
		if fault.LoseReply {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body) // the client has gone
	}
}

// once runs a request, unless its key has an answer. Errors are stored too.
func (s *Server) once(r request, header http.Header, run func(request) answer) answer {
	key, k := r.Header.Get("Idempotency-Key"), &keyed{request: r.URL.Path + "?" + r.Form.Encode()}
	switch earlier := s.keys[key]; {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return invalid(http.StatusUnauthorized, "")
	case r.Refuse == http.StatusTooManyRequests:
		return invalid(r.Refuse, "rate_limit")
	case r.Refuse != 0:
		return answer{r.Refuse, []byte("<html>down</html>")}
	case earlier != nil && earlier.status == 0:
		return invalid(http.StatusConflict, "idempotency_key_in_use")
	case earlier != nil && earlier.request != k.request:
		return fail(http.StatusBadRequest, problem{Type: "idempotency_error"})
	case earlier != nil:
		header.Set("Idempotent-Replayed", "true")
		return earlier.answer
	case key != "":
		s.keys[key] = k
	}
	if r.Stall != nil {
		s.mu.Unlock()
		r.Stall()
		s.mu.Lock()
	}
	if !r.FailBefore {
		k.answer = run(r)
	}
	if k.ended = time.Now(); r.FailBefore || r.FailAfter {
		k.answer = fail(http.StatusInternalServerError, problem{Type: "api_error"})
	}
	return k.answer
}

type problem struct {
	Type        string `json:"type"`
	Code        string `json:"code,omitempty"`
	DeclineCode string `json:"decline_code,omitempty"`
}

func encode[Body any](status int, body Body) answer {
	encoded, _ := json.Marshal(body)
	return answer{status, encoded}
}

func fail(status int, p problem) answer { return encode(status, map[string]problem{"error": p}) }

func invalid(status int, code string) answer {
	return fail(status, problem{Type: "invalid_request_error", Code: code})
}
