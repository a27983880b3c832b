package kafka

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/segmentio/kafka-go/protocol"
)

// quota is a broker's allowance for one kind of request. Reading and writing have one each.
type quota struct {
	broker brokerID
	api    protocol.ApiKey
}

// throttles remembers how long brokers have asked this client to hold back.
type throttles struct {
	mu    sync.Mutex
	until map[quota]time.Time
}

// longestReadPause cuts short a throttle of minutes, which would outlast a quota that is lifted.
// Asking early takes nothing from the broker: over the quota, a fetch comes back empty. A write would be taken.
const longestReadPause = 3 * time.Second

func (t *throttles) impose(q quota, pause time.Duration) {
	if q.api == protocol.Fetch {
		pause = min(pause, longestReadPause)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.until == nil {
		t.until = map[quota]time.Time{}
	}
	if end := time.Now().Add(pause); end.After(t.until[q]) {
		t.until[q] = end
	}
}

// Throttle says which broker holds this client back, or did a moment ago. It is empty if none does.
func (c *Client) Throttle() string {
	c.throttles.mu.Lock()
	defer c.throttles.mu.Unlock()
	for q, end := range c.throttles.until {
		if time.Since(end) < longestReadPause {
			return fmt.Sprintf("broker %d %s under its quota for %s requests", q.broker, Throttled, q.api)
		}
	}
	return ""
}

// Throttled is in every text that tells of a throttle.
const Throttled = "throttles this client"

// await sits out a throttle. It fails at once if ctx would expire first.
func (t *throttles) await(ctx context.Context, q quota) error {
	t.mu.Lock()
	end := t.until[q]
	t.mu.Unlock()
	pause := time.Until(end)
	if deadline, ok := ctx.Deadline(); ok && pause > 0 && deadline.Before(end) {
		return fmt.Errorf("broker %d throttles this client for another %s", q.broker, pause.Round(time.Millisecond))
	}
	return sleep(ctx, pause)
}
