package kafka

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// RequestTimeout is the least time allowed for a request. A longer one would slow recovery from a half-open connection.
const RequestTimeout = 8 * time.Second

// patience gives slow brokers more time, and tells waiting writes when another request finds the brokers silent.
type patience struct {
	longest time.Duration

	mu      sync.Mutex
	slowest time.Duration // of the recent replies, or of a wait that timed out
	silent  chan struct{} // closed at the next timeout
}

func newPatience(longest time.Duration) *patience {
	return &patience{longest: max(longest, RequestTimeout), silent: make(chan struct{})}
}

// timeout is the time allowed for a request other than a write.
func (p *patience) timeout() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return min(max(RequestTimeout, 2*p.slowest), p.longest)
}

// note takes in the end of such a request.
func (p *patience) note(began time.Time, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	took := time.Since(began)
	p.slowest = max(took, p.slowest-p.slowest/8)
	if isTimeout(err) && took >= RequestTimeout {
		close(p.silent)
		p.silent = make(chan struct{})
	}
}

func (p *patience) nextSilence() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.silent
}

var errSilent = errors.New("the brokers have stopped answering")

// forWrite bounds a write. Giving one up too soon writes its records twice, so it gets all the
// time that is allowed, unless its broker answers nothing else either.
func (c *Client) forWrite(ctx context.Context, leader brokerID) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	silence := c.patience.nextSilence()
	watch := time.AfterFunc(time.Second, func() {
		go c.ping(ctx, leader)
		select {
		case <-silence:
			cancel(errSilent)
		case <-ctx.Done():
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel(nil)
	}
}

// ping asks a broker for a trifle, so that its silence is noticed.
func (c *Client) ping(ctx context.Context, broker brokerID) {
	if addresses, _, err := c.cluster(ctx, []string{}); err == nil {
		_, _ = askAt[*kmsg.ApiVersionsResponse](ctx, c, addresses[broker], &kmsg.ApiVersionsRequest{})
	}
}
