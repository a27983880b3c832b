// Package stripe is a stateful fake of the part of Stripe that Rondo uses, on loopback.
// It shares no code with its client.
package stripe

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// The secret keys that the fake accepts. Only Key sees the shop's customers and payments.
const (
	Key             = "sk_test_fake"
	OtherModeKey    = "sk_other_mode"
	OtherAccountKey = "sk_other_account"
)

// Action is what a request asks for.
type Action string

// The actions. Look is any read.
const (
	Look    Action = "look"
	Create  Action = "create"
	Confirm Action = "confirm"
	Capture Action = "capture"
	Cancel  Action = "cancel"
	Update  Action = "update"
	Expire  Action = "expire"
	Refund  Action = "refund"
)

// Fault is what goes wrong with one request. The zero value is nothing.
type Fault struct {
	// Refuse answers with this status at the gate: no effect, and nothing stored under the key.
	Refuse int
	// Code answers 400 with this error code. That has no effect, and is stored under the key.
	Code string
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

	mu     sync.Mutex
	faults func(Action) Fault
	keys   map[idempotencyKey]*keyed
	limits *limits
	shop   *account
}

type answer struct {
	status int
	body   []byte
}

// idempotencyKey counts within the account of one secret key.
type idempotencyKey struct{ secret, key string }

// keyed is a request under an idempotency key. It has no answer while it runs.
type keyed struct {
	answer
	request string
	ended   time.Time
}

// Start serves an empty account until Close.
func Start() *Server {
	s := &Server{faults: func(Action) Fault { return Fault{} }, keys: map[idempotencyKey]*keyed{}, shop: newAccount()}
	mux := http.NewServeMux()
	mux.Handle("GET /v1/payment_intents", s.serve(Look, listIntents))
	mux.Handle("GET /v1/payment_intents/{id}", s.serve(Look, onIntent(retrieve)))
	mux.Handle("GET /v1/refunds", s.serve(Look, listRefunds))
	mux.Handle("GET /v1/disputes", s.serve(Look, listDisputes))
	mux.Handle("GET /v1/checkout/sessions", s.serve(Look, onIntent(listSessions)))
	mux.Handle("POST /v1/payment_intents", s.serve(Create, create))
	mux.Handle("POST /v1/payment_intents/{id}", s.serve(Update, onIntent(update)))
	mux.Handle("POST /v1/payment_intents/{id}/confirm", s.serve(Confirm, onIntent(confirm)))
	mux.Handle("POST /v1/payment_intents/{id}/capture", s.serve(Capture, onIntent(capture)))
	mux.Handle("POST /v1/payment_intents/{id}/cancel", s.serve(Cancel, onIntent(cancel)))
	mux.Handle("POST /v1/checkout/sessions/{id}/expire", s.serve(Expire, onIntent(expire)))
	mux.Handle("POST /v1/refunds", s.serve(Refund, onIntent(refund)))
	mux.Handle("/", s.serve(Look, func(request) answer { return invalid(http.StatusNotFound, "") }))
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

// request has the account that its secret key sees, and what is to go wrong with it.
type request struct {
	*http.Request
	*account
	Fault
	key string
}

type endpoint func(request) answer

func (s *Server) serve(action Action, run endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, incoming *http.Request) {
		if incoming.ParseForm() != nil { // the client died while it wrote
			panic(http.ErrAbortHandler)
		}
		r := request{Request: incoming, account: s.shop}
		r.key = strings.TrimPrefix(incoming.Header.Get("Authorization"), "Bearer ")
		if r.key != Key {
			r.account = newAccount()
		}
		s.mu.Lock()
		r.Fault = s.faults(action)
		a, refused := s.gate(r, w.Header())
		if !refused {
			a = s.once(r, w.Header(), run)
		}
		s.mu.Unlock()
		if r.LoseReply {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body) // the client has gone
	}
}

// gate refuses a request before its idempotency key is looked at.
func (s *Server) gate(r request, header http.Header) (_ answer, refused bool) {
	switch {
	case r.key != Key && r.key != OtherModeKey && r.key != OtherAccountKey:
		return invalid(http.StatusUnauthorized, ""), true
	case !s.limits.allow(r.Pattern):
		header.Set("Stripe-Rate-Limited-Reason", "endpoint-rate")
		return invalid(http.StatusTooManyRequests, "rate_limit"), true
	case r.Refuse == http.StatusTooManyRequests:
		return invalid(r.Refuse, "lock_timeout"), true
	case r.Refuse != 0:
		return answer{r.Refuse, []byte("<html>down</html>")}, true
	}
	return answer{}, false
}

// once runs a request, unless its idempotency key has an answer. Errors are stored too.
func (s *Server) once(r request, header http.Header, run endpoint) answer {
	key := idempotencyKey{r.key, r.Header.Get("Idempotency-Key")}
	k := &keyed{request: r.URL.Path + "?" + r.Form.Encode()}
	switch earlier := s.keys[key]; {
	case earlier != nil && earlier.status == 0:
		return invalid(http.StatusConflict, "idempotency_key_in_use")
	case earlier != nil && earlier.request != k.request:
		return fail(http.StatusBadRequest, problem{Type: "idempotency_error"})
	case earlier != nil:
		header.Set("Idempotent-Replayed", "true")
		return earlier.answer
	case key.key != "":
		s.keys[key] = k
	}
	if r.Stall != nil {
		s.mu.Unlock()
		r.Stall()
		s.mu.Lock()
	}
	serverError := fail(http.StatusInternalServerError, problem{Type: "api_error"})
	switch {
	case r.Code != "":
		k.answer = invalid(http.StatusBadRequest, r.Code)
	case r.FailBefore:
		k.answer = serverError
	case r.FailAfter:
		run(r)
		k.answer = serverError
	default:
		k.answer = run(r)
	}
	k.ended = time.Now()
	return k.answer
}

type problem struct {
	Type        string `json:"type"`
	Code        string `json:"code,omitempty"`
	DeclineCode string `json:"decline_code,omitempty"`
	Message     string `json:"message,omitempty"`
}

const invalidRequest = "invalid_request_error"

func encode[Body any](status int, body Body) answer {
	encoded, _ := json.Marshal(body)
	return answer{status, encoded}
}

func fail(status int, p problem) answer { return encode(status, map[string]problem{"error": p}) }

func invalid(status int, code string) answer {
	return fail(status, problem{Type: invalidRequest, Code: code})
}

// badRequest is a refusal that has no code.
func badRequest(message string) answer {
	return fail(http.StatusBadRequest, problem{Type: invalidRequest, Message: message})
}
