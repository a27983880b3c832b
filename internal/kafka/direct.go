package kafka

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const maxDirectReply = 16 << 20

var (
	// ErrWantsTLS says that a broker answered plaintext with a TLS alert.
	ErrWantsTLS   = errors.New("the broker expects TLS")
	errNotKafka   = errors.New("the answer is not in Kafka's protocol")
	errNotOffered = errors.New("the broker does not offer this request")
)

// directConn is a connection outside the library's pool, for one small request at a time.
type directConn struct {
	net.Conn
	formatter *kmsg.RequestFormatter
	versions  map[kmsg.Key]versionRange
}

type versionRange struct{ min, max int16 }

// greet learns which versions of each request a broker takes.
func (c *connector) greet(ctx context.Context, conn net.Conn, address string) (*directConn, error) {
	d := &directConn{Conn: conn, formatter: c.formatter, versions: map[kmsg.Key]versionRange{}}
	response, err := ask[*kmsg.ApiVersionsResponse](ctx, d, &kmsg.ApiVersionsRequest{})
	if err == nil {
		err = codeError(response.ErrorCode)
	}
	if err != nil {
		return nil, &ConnectError{Greeting, address, err}
	}
	for _, api := range response.ApiKeys {
		d.versions[kmsg.Key(api.ApiKey)] = versionRange{api.MinVersion, api.MaxVersion}
	}
	return d, nil
}

func (c *connector) direct(ctx context.Context, address string) (*directConn, error) {
	conn, err := c.dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	d, err := c.greet(ctx, conn, address)
	if err != nil {
		conn.Close()
	}
	return d, err
}

// ask makes a request in its own version, or the broker's highest if that is lower.
// After an error the connection is of no use.
func ask[Response kmsg.Response](ctx context.Context, d *directConn, request kmsg.Request) (none Response, _ error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, RequestTimeout)
		defer cancel()
	}
	request.SetVersion(min(request.GetVersion(), d.versions[kmsg.Key(request.Key())].max))
	stop := context.AfterFunc(ctx, func() { d.Close() })
	body, err := d.roundTrip(request)
	if !stop() {
		return none, ctx.Err()
	}
	if err != nil {
		return none, err
	}
	if request.IsFlexible() {
		header := kbin.Reader{Src: body}
		kmsg.SkipTags(&header)
		body = header.Src
	}
	response := request.ResponseKind()
	if err := response.ReadFrom(body); err != nil {
		return none, fmt.Errorf("%w: %w", errNotKafka, err)
	}
	return response.(Response), nil //nolint:forcetypeassert // the protocol pairs each request with one response type
}

func (d *directConn) roundTrip(request kmsg.Request) ([]byte, error) {
	id := rand.Int32()
	if _, err := d.Write(d.formatter.AppendRequest(nil, request, id)); err != nil {
		return nil, err
	}
	var header [4]byte
	if _, err := io.ReadFull(d, header[:]); err != nil {
		return nil, fmt.Errorf("%w: %w", errClosed, err)
	}
	const tlsAlert = 0x1503
	if binary.BigEndian.Uint16(header[:]) == tlsAlert {
		return nil, ErrWantsTLS
	}
	size := binary.BigEndian.Uint32(header[:])
	if size < 4 || size > maxDirectReply {
		return nil, errNotKafka
	}
	reply := make([]byte, size)
	if _, err := io.ReadFull(d, reply); err != nil {
		return nil, err
	}
	if int32(binary.BigEndian.Uint32(reply)) != id {
		return nil, errNotKafka
	}
	return reply[4:], nil
}

func codeError(code int16) error {
	if code == 0 {
		return nil
	}
	return kafka.Error(code)
}

// standingConns keeps one connection to each broker, for looking up offsets. In the library's pool a fetch
// would take it, or 30 idle seconds close it, and each metrics scrape would pay for TLS and a sign-in.
type standingConns struct {
	connector *connector

	mu sync.Mutex
	// slots hold their connection, or nil, while no one is using it.
	slots map[string]chan *directConn
}

// askAt makes one request of the broker at an address. It must be safe to repeat.
func askAt[Response kmsg.Response](ctx context.Context, c *Client, address string, request kmsg.Request) (response Response, _ error) {
	ctx, cancel := context.WithTimeout(ctx, c.patience.timeout())
	defer cancel()
	began, offered := time.Now(), true
	err := c.standing.with(ctx, address, func(conn *directConn) (err error) {
		if _, offered = conn.versions[kmsg.Key(request.Key())]; offered {
			response, err = ask[Response](ctx, conn, request)
		}
		return err
	})
	c.patience.note(began, err)
	if err == nil && !offered {
		err = errNotOffered
	}
	return response, err
}

// with lends the connection to a broker. The work must be safe to repeat.
func (s *standingConns) with(ctx context.Context, address string, work func(*directConn) error) error {
	slot := s.slot(address)
	var conn *directConn
	select {
	case conn = <-slot:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { s.giveBack(address, slot, conn) }()

	if conn != nil {
		err := work(conn)
		if err == nil {
			return nil
		}
		conn.Close()
		conn = nil
		if ctx.Err() != nil || isTimeout(err) {
			return err
		}
		// The broker may have closed it for lying idle.
	}
	fresh, err := s.connector.direct(ctx, address)
	if err != nil {
		return err
	}
	if err := work(fresh); err != nil {
		fresh.Close()
		return err
	}
	conn = fresh
	return nil
}

func (s *standingConns) slot(address string) chan *directConn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots == nil {
		s.slots = map[string]chan *directConn{}
	}
	if s.slots[address] == nil {
		s.slots[address] = make(chan *directConn, 1)
		s.slots[address] <- nil
	}
	return s.slots[address]
}

func (s *standingConns) giveBack(address string, slot chan *directConn, conn *directConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if conn != nil && s.slots[address] != slot { // close came meanwhile
		conn.Close()
		conn = nil
	}
	slot <- conn
}

func (s *standingConns) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slot := range s.slots {
		select {
		case conn := <-slot:
			if conn != nil {
				conn.Close()
			}
			slot <- nil
		default:
		}
	}
	s.slots = nil
}
