package stripe

import "golang.org/x/time/rate"

// Stripe's limits in live mode, in requests a second.
const (
	accountRate  = 100
	endpointRate = 25
)

type limits struct {
	account   *rate.Limiter
	endpoints map[string]*rate.Limiter
	refused   int
}

// LimitRate has the fake answer 429 past Stripe's rate limits.
func (s *Server) LimitRate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limits = &limits{account: rate.NewLimiter(accountRate, accountRate), endpoints: map[string]*rate.Limiter{}}
}

// RateLimited counts the requests that were refused since LimitRate.
func (s *Server) RateLimited() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limits.refused
}

// allow counts a request. Without limits it allows all.
func (l *limits) allow(endpoint string) bool {
	if l == nil {
		return true
	}
	if l.endpoints[endpoint] == nil {
		l.endpoints[endpoint] = rate.NewLimiter(endpointRate, endpointRate)
	}
	if l.endpoints[endpoint].Allow() && l.account.Allow() {
		return true
	}
	l.refused++
	return false
}
