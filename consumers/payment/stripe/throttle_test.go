package stripe

import "testing"

func TestInstancesShareStripesLimits(t *testing.T) {
	limits := newThrottle(nil, 80)
	if err := limits.awaitTurn(t.Context(), "GET /before"); err != nil {
		t.Fatal(err)
	}
	limits.divide(2)
	if err := limits.awaitTurn(t.Context(), "GET /after"); err != nil {
		t.Fatal(err)
	}
	if got := limits.account.Limit(); got != 40 {
		t.Errorf("the account's limit: got %v, want 40", got)
	}
	for endpoint, limiter := range limits.endpoints {
		if got := limiter.Limit(); got != 10 {
			t.Errorf("%s: got %v, want 10", endpoint, got)
		}
	}
}
