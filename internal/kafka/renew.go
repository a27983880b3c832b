package kafka

import (
	"context"
	"math/rand/v2"
	"net"
	"sync"
	"time"
)

// earlyRenewalTimeout is how long a request waits for a new session while its own is still good. A heartbeat has 5 seconds.
const earlyRenewalTimeout = 2 * time.Second

// saslSession is a connection that is signed in. A broker closes it at the first request after the session's end.
type saslSession struct {
	conn net.Conn
	// Both are zero if it never expires.
	renewAt, endsAt time.Time
}

func newSASLSession(conn net.Conn, began time.Time, lifetime time.Duration) saslSession {
	if lifetime <= 0 {
		return saslSession{conn: conn}
	}
	hundredth := lifetime / 100
	return saslSession{
		conn:    conn,
		renewAt: began.Add(60*hundredth + rand.N(15*hundredth+1)), // so that connections made together part ways
		endsAt:  began.Add(90 * hundredth),                        // which leaves a request time to arrive
	}
}

func (s saslSession) expires() bool { return !s.endsAt.IsZero() }

// renewingConn outlives its SASL sessions. Between two requests it moves to a new connection, unseen by the library.
// A group's member is not tied to its connection, so there is no rebalance.
//
// Signing in again on the same connection would do too, but not with a new certificate, nor as
// another principal, which is what MSK makes of each new session of a role.
type renewingConn struct {
	reopen func(context.Context) (saslSession, error)

	mu                          sync.Mutex
	session                     saslSession
	requests, replies           frameCounter
	readDeadline, writeDeadline time.Time
	closed                      bool
}

// Write is called by one goroutine at a time.
func (c *renewingConn) Write(p []byte) (int, error) {
	if c.isDue() {
		if err := c.renew(); err != nil {
			return 0, err
		}
	}
	c.mu.Lock()
	c.requests.pass(p)
	conn := c.session.conn
	c.mu.Unlock()
	return conn.Write(p)
}

func (c *renewingConn) Read(p []byte) (int, error) {
	n, err := c.current().Read(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replies.pass(p[:n])
	return n, err
}

// isDue is false while a request is partly written or unanswered.
func (c *renewingConn) isDue() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle := c.requests.between() && c.requests.whole == c.replies.whole
	return idle && !c.closed && c.session.expires() && time.Now().After(c.session.renewAt)
}

// renew fails only if the old session is over too.
func (c *renewingConn) renew() error {
	ctx, cancel := context.WithTimeout(context.Background(), c.timeToRenew())
	defer cancel()
	fresh, err := c.reopen(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		left := time.Until(c.session.endsAt)
		if left <= 0 {
			return err
		}
		c.session.renewAt = time.Now().Add(left / 4)
		return nil
	}
	if c.closed {
		return fresh.conn.Close()
	}
	c.session.conn.Close()
	c.session = fresh
	if err := fresh.conn.SetReadDeadline(c.readDeadline); err != nil {
		return err
	}
	return fresh.conn.SetWriteDeadline(c.writeDeadline)
}

func (c *renewingConn) timeToRenew() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	allowed := connectTimeout
	if !c.writeDeadline.IsZero() {
		allowed = time.Until(c.writeDeadline)
	}
	if time.Until(c.session.endsAt) > earlyRenewalTimeout {
		return min(earlyRenewalTimeout, allowed/2)
	}
	return allowed
}

func (c *renewingConn) current() net.Conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session.conn
}

func (c *renewingConn) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	return c.current().Close()
}

func (c *renewingConn) LocalAddr() net.Addr  { return c.current().LocalAddr() }
func (c *renewingConn) RemoteAddr() net.Addr { return c.current().RemoteAddr() }

func (c *renewingConn) SetDeadline(t time.Time) error {
	if err := c.SetReadDeadline(t); err != nil {
		return err
	}
	return c.SetWriteDeadline(t)
}

func (c *renewingConn) SetReadDeadline(t time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.readDeadline = t
	return c.session.conn.SetReadDeadline(t)
}

func (c *renewingConn) SetWriteDeadline(t time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writeDeadline = t
	return c.session.conn.SetWriteDeadline(t)
}

// frameCounter follows a stream of Kafka's frames, each four bytes of size and then a body.
type frameCounter struct {
	whole     int
	sizeBytes int    // of the present frame, so far
	left      uint32 // of its body, once those are four
}

func (f *frameCounter) pass(p []byte) {
	for len(p) > 0 {
		n := 1
		if f.sizeBytes < 4 {
			f.left = f.left<<8 | uint32(p[0])
			f.sizeBytes++
		} else {
			n = min(len(p), int(f.left))
			f.left -= uint32(n)
		}
		p = p[n:]
		if f.sizeBytes == 4 && f.left == 0 {
			f.whole++
			f.sizeBytes = 0
		}
	}
}

func (f *frameCounter) between() bool { return f.sizeBytes == 0 }
