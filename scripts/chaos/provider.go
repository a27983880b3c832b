package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

// cardProvider is a shop's own, which keeps to the manual's contract and is a little unreliable.
type cardProvider struct {
	*httptest.Server
	mu      sync.Mutex
	answers map[string]int   // by webhook-id
	held    map[string]int64 // pence by order
	charges map[string]int
	barred  map[string]bool
}

type cardRequest struct {
	Action, Reference, Amount string
	Order                     string `json:"order_id"`
}

func startCardProvider(reliable bool) *cardProvider {
	p := &cardProvider{answers: map[string]int{}, held: map[string]int64{}, charges: map[string]int{}, barred: map[string]bool{}}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		luck := rand.IntN(20)
		if reliable {
			luck = -1
		}
		var request cardRequest
		if json.NewDecoder(r.Body).Decode(&request) != nil || luck == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		status := p.answerOnce(r.Header.Get("webhook-id"), request)
		switch luck {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			status = http.StatusAccepted
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, `{"cause": "no"}`)
	}))
	return p
}

func (p *cardProvider) answerOnce(id string, r cardRequest) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answers[id] != 0 {
		return p.answers[id]
	}
	pence, _ := strconv.ParseInt(strings.Replace(r.Amount, ".", "", 1), 10, 64) // a wrong one shows in the books
	p.answers[id] = http.StatusOK
	switch {
	case r.Action == "reverse":
		p.held[r.Order], p.barred[r.Order] = 0, true
	case r.Action == "refund":
		p.held[r.Order] -= pence
	case p.barred[r.Order] || r.Reference == "declined":
		p.answers[id] = http.StatusUnprocessableEntity
	default:
		p.held[r.Order] += pence
		p.charges[r.Order]++
	}
	return p.answers[id]
}
