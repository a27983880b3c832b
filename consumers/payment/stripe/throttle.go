package stripe

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Stripe's limits for an account in live mode, in requests a second.
const (
	stripeAccountRate  = 100
	stripeEndpointRate = 25

	defaultRatePercent = 80
	rateLimitPause     = time.Second
)

// objectID is the part of a path that does not make it another endpoint.
var objectID = regexp.MustCompile(`/(pi|cs)_[^/]*`)

// throttle keeps one instance's requests within its share of Stripe's rate limits.
type throttle struct {
	next http.RoundTripper
	// all is the part of the limits that all instances may use.
	all     rate.Limit
	account *rate.Limiter

	mu          sync.Mutex
	share       rate.Limit
	endpoints   map[string]*rate.Limiter
	pausedUntil time.Time
}

func newThrottle(next http.RoundTripper, percent int) *throttle {
	share := rate.Limit(cmp.Or(percent, defaultRatePercent)) / 100
	return &throttle{
		next:      next,
		all:       share,
		share:     share,
		account:   newLimiter(share * stripeAccountRate),
		endpoints: map[string]*rate.Limiter{},
	}
}

// divide gives this instance its part.
func (t *throttle) divide(instances int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.share = t.all / rate.Limit(instances)
	set := func(limiter *rate.Limiter, perSecond rate.Limit) {
		limiter.SetLimit(perSecond)
		limiter.SetBurst(newLimiter(perSecond).Burst())
	}
	set(t.account, t.share*stripeAccountRate)
	for _, limiter := range t.endpoints {
		set(limiter, t.share*stripeEndpointRate)
	}
}

// newLimiter lets a fifth of a second's requests go at once, so that a lone order does not wait.
func newLimiter(perSecond rate.Limit) *rate.Limiter {
	return rate.NewLimiter(perSecond, max(1, int(perSecond/5)))
}

func (t *throttle) RoundTrip(request *http.Request) (*http.Response, error) {
	endpoint := request.Method + " " + objectID.ReplaceAllString(request.URL.Path, "/{id}")
	if err := t.awaitTurn(request.Context(), endpoint); err != nil {
		return nil, fmt.Errorf("wait for a turn within Stripe's rate limit: %w", err)
	}
	response, err := t.next.RoundTrip(request)
	if err == nil && response.Header.Get("Stripe-Rate-Limited-Reason") != "" { // a 429 for a locked object has none
		t.pause()
	}
	return response, err
}

func (t *throttle) awaitTurn(ctx context.Context, endpoint string) error {
	t.mu.Lock()
	if t.endpoints[endpoint] == nil {
		t.endpoints[endpoint] = newLimiter(t.share * stripeEndpointRate)
	}
	limiter := t.endpoints[endpoint]
	paused := time.Until(t.pausedUntil)
	t.mu.Unlock()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(paused):
	}
	if err := limiter.Wait(ctx); err != nil {
		return err
	}
	return t.account.Wait(ctx)
}

// pause makes room for other copies, and for the shop's own requests.
func (t *throttle) pause() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pausedUntil = time.Now().Add(rateLimitPause)
}
