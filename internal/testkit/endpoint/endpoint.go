// Package endpoint is a step's HTTP endpoint on loopback. It meets the two duties, keeps
// its own record of each order, and can be made to fail. It imports none of the product.
package endpoint

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Secret is what the endpoint checks signatures with.
const Secret = "whsec_YSBzdGVwJ3Mgc2VjcmV0LCBvbmx5IGZvciB0ZXN0cw=="

// Request is one try of a do or an undo.
type Request struct {
	ID     string `json:"-"`
	Trace  string `json:"-"`
	Action string
	Step   string
	Order  struct {
		ID       string `json:"order_id"`
		Customer string `json:"customer_id"`
	}
	Results    map[string]json.RawMessage
	Allocation json.RawMessage
}

// Answer is a status and a body.
type Answer struct {
	Status int
	Body   string
}

// Fault is what goes wrong with one request. Its zero value is nothing.
type Fault struct {
	// Stall runs before the request is looked at.
	Stall func()
	// Fail answers 503 and does nothing.
	Fail bool
	// LoseReply closes the connection after the effect.
	LoseReply bool
}

// Record is what the endpoint did for one order.
type Record struct {
	// Done, Refused and Undone count requests that were decided, and so not repeats of an id.
	Done, Refused, Undone int
	// Tries counts all requests.
	Tries int
}

// Server is the endpoint.
type Server struct {
	*httptest.Server
	decide func(Request) Answer
	fault  func(Request) Fault

	mu      sync.Mutex
	answers map[string]Answer // by id
	records map[string]Record // by order
}

// Start serves until Close. Decide answers each new do. Fault may be nil.
func Start(decide func(Request) Answer, fault func(Request) Fault) *Server {
	s := &Server{decide: decide, fault: fault, answers: map[string]Answer{}, records: map[string]Record{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Records returns them by order.
func (s *Server) Records() map[string]Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.records)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil { // the sender died while it wrote
		panic(http.ErrAbortHandler)
	}
	request := Request{ID: r.Header.Get("webhook-id"), Trace: r.Header.Get("traceparent")}
	verifier, _ := webhooks.NewWebhook(Secret)
	if verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &request) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	s.countTry(request.Order.ID)
	var fault Fault
	if s.fault != nil {
		fault = s.fault(request)
	}
	if fault.Stall != nil {
		fault.Stall()
	}
	if fault.Fail {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	answer := s.answerOnce(request)
	if fault.LoseReply {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(answer.Status)
	_, _ = io.WriteString(w, answer.Body) // the sender may have given up
}

func (s *Server) countTry(order string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record := s.records[order]
	record.Tries++
	s.records[order] = record
}

func (s *Server) answerOnce(request Request) Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, repeated := s.answers[request.ID]
	if repeated {
		return answer
	}
	record := s.records[request.Order.ID]
	switch {
	case request.Action == "undo":
		answer = Answer{Status: http.StatusNoContent}
		record.Undone++
	case record.Undone > 0:
		answer = Answer{http.StatusUnprocessableEntity, `{"cause": "already undone"}`}
	default:
		answer = s.decide(request)
		if answer.Status == http.StatusUnprocessableEntity {
			record.Refused++
		} else {
			record.Done++
		}
	}
	s.answers[request.ID] = answer
	s.records[request.Order.ID] = record
	return answer
}
