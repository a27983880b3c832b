package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// A broker ignores a connection for as long as it throttles it. Past this time the connection is
// dropped, since in the pool it would hold up, or time out, the next request of any kind.
const longThrottle = 100 * time.Millisecond

var (
	// errClosed says that the connection was up, and ended before the reply began.
	errClosed = errors.New("the broker closed the connection")
	// errRetire has the transport drop a connection after a good reply.
	errRetire = errors.New("the connection is not to be used again")
)

// exchange is a request that is encoded here, and made over one of the library's connections.
type exchange struct {
	broker     brokerID
	request    kmsg.Request
	minVersion int16
	sizeHint   int
	// timeout is the time allowed for the reply to begin.
	timeout time.Duration
	// decode reads a reply's body, and returns its throttle time. It runs on the connection's goroutine,
	// and may outlive a cancelled request, so what it writes may be read only after a success.
	decode func(body replyBody) (time.Duration, error)

	formatter *kmsg.RequestFormatter
	deadline  time.Time // of the caller, if it has one
	throttle  time.Duration
}

// do makes the request once the broker's throttle is over.
func (c *Client) do(ctx context.Context, e *exchange) error {
	q := quota{e.broker, e.ApiKey()}
	if err := c.throttles.await(ctx, q); err != nil {
		return fmt.Errorf("kafka: %w", err)
	}
	e.formatter = c.connector.formatter
	e.deadline, _ = ctx.Deadline()
	_, err := c.send(ctx, e)
	if err != nil && !errors.Is(err, errRetire) {
		return err
	}
	if e.throttle > 0 {
		c.throttles.impose(q, e.throttle)
	}
	return nil
}

// ApiKey makes an exchange a protocol.Message.
func (e *exchange) ApiKey() protocol.ApiKey { return protocol.ApiKey(e.request.Key()) }

// Broker tells the transport where to send it.
func (e *exchange) Broker(protocol.Cluster) (protocol.Broker, error) {
	return protocol.Broker{ID: int32(e.broker)}, nil
}

// Required takes the version that the library agreed with the broker, and asks it for RawExchange.
func (e *exchange) Required(versions map[protocol.ApiKey]int16) bool {
	e.request.SetVersion(versions[e.ApiKey()])
	return true
}

// RawExchange writes the request and reads the reply. After an error the transport drops the connection.
func (e *exchange) RawExchange(rw io.ReadWriter) (protocol.Message, error) {
	if e.request.GetVersion() < e.minVersion {
		return nil, fmt.Errorf("broker %d is older than Kafka 0.11", e.broker)
	}
	conn := rw.(net.Conn) //nolint:forcetypeassert // the transport passes its protocol.Conn
	size, err := e.ask(conn)
	if err != nil {
		return nil, err
	}
	e.throttle, err = e.decode(replyBody{conn, size})
	if err != nil {
		return nil, fmt.Errorf("read the reply of broker %d: %w", e.broker, err)
	}
	if err := conn.SetDeadline(time.Time{}); err != nil || e.throttle > longThrottle {
		return nil, errRetire
	}
	return e, nil
}

// ask writes the request, and returns the size of the reply's body.
func (e *exchange) ask(conn net.Conn) (int, error) {
	deadline := time.Now().Add(e.timeout)
	if !e.deadline.IsZero() && e.deadline.Before(deadline) {
		deadline = e.deadline
	}
	if err := conn.SetDeadline(deadline); err != nil {
		return 0, err
	}
	id := rand.Int32()
	var header [8]byte
	_, err := conn.Write(e.formatter.AppendRequest(make([]byte, 0, e.sizeHint), e.request, id))
	if err == nil {
		_, err = io.ReadFull(conn, header[:])
	}
	// A session that could not be renewed says nothing about the request.
	if _, unsent := errors.AsType[*ConnectError](err); unsent || isTimeout(err) {
		return 0, err
	}
	if err != nil {
		return 0, fmt.Errorf("%w: %w", errClosed, err)
	}
	fields := kbin.Reader{Src: header[:]}
	size := int(fields.Int32()) - 4
	if size < 0 || fields.Int32() != id {
		return 0, fmt.Errorf("broker %d answered another request", e.broker)
	}
	return size, nil
}

// replyBody is the part of a reply that is still on its connection.
type replyBody struct {
	conn net.Conn
	size int
}

// read returns the first bytes of the body, and discards the rest.
// Each step has its own time limit, so that a large reply can cross a slow link.
func (b replyBody) read(keep int) ([]byte, error) {
	const step = 256 << 10
	kept := make([]byte, keep)
	for done := 0; done < b.size; {
		if err := b.conn.SetDeadline(time.Now().Add(RequestTimeout)); err != nil {
			return nil, err
		}
		var n int
		var err error
		if done < keep {
			n, err = io.ReadFull(b.conn, kept[done:min(done+step, keep)])
		} else {
			n = min(step, b.size-done)
			_, err = io.CopyN(io.Discard, b.conn, int64(n))
		}
		if err != nil {
			return nil, err
		}
		done += n
	}
	return kept, nil
}

func millis(n int32) time.Duration { return time.Duration(n) * time.Millisecond }
