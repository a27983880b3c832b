package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka/auth"
)

const (
	dialTimeout = 3 * time.Second
	// connectTimeout also covers TLS and the sign-in.
	connectTimeout = 5 * time.Second
)

// Stage is a part of making a connection.
type Stage string

// The stages, in order.
const (
	Dialing     Stage = "connect to"
	Handshaking Stage = "TLS with"
	Greeting    Stage = "greet"
	Credentials Stage = "get credentials for"
	SigningIn   Stage = "sign in to"
)

// ConnectError says how far a connection to a broker got. No request was sent on it.
type ConnectError struct {
	Stage   Stage
	Address string
	Err     error
}

func (e *ConnectError) Error() string {
	if e.Stage == Dialing { // its error says as much
		return e.Err.Error()
	}
	return fmt.Sprintf("%s %s: %v", e.Stage, e.Address, e.Err)
}

func (e *ConnectError) Unwrap() error { return e.Err }

// connector makes every connection, and hands it to the library ready for use.
// The library would read certificates only once, and lets SASL sessions expire.
type connector struct {
	settings  config.Kafka
	formatter *kmsg.RequestFormatter
	// credentials is nil without SASL.
	credentials auth.Credentials
	// lastTLS is what the files last held that made sense. It is nil for plaintext.
	lastTLS atomic.Pointer[tls.Config]
	// paces holds a *rate.Limiter for each address.
	paces sync.Map
}

func newConnector(settings config.Kafka, clientID string) (*connector, error) {
	security, badTLS := settings.TLSConfig()
	credentials, badSASL := auth.Of(settings)
	c := &connector{
		settings:    settings,
		formatter:   kmsg.NewRequestFormatter(kmsg.FormatterClientID(clientID)),
		credentials: credentials,
	}
	c.lastTLS.Store(security)
	return c, errors.Join(badTLS, badSASL)
}

// dial returns a connection that is signed in, and stays so.
func (c *connector) dial(ctx context.Context, _, address string) (net.Conn, error) {
	s, err := c.open(ctx, address)
	if err != nil {
		return nil, err
	}
	if !s.expires() {
		return s.conn, nil
	}
	reopen := func(ctx context.Context) (saslSession, error) { return c.open(ctx, address) }
	return &renewingConn{session: s, reopen: reopen}, nil
}

// pace spaces the connections to one broker. With IAM, MSK's smallest brokers take four a second.
func (c *connector) pace(ctx context.Context, address string) error {
	if c.settings.SASLMechanism != config.MSKIAM {
		return nil
	}
	pace, _ := c.paces.LoadOrStore(address, rate.NewLimiter(3, 1))
	return pace.(*rate.Limiter).Wait(ctx) //nolint:forcetypeassert // stored just above
}

func (c *connector) open(ctx context.Context, address string) (saslSession, error) {
	if err := c.pace(ctx, address); err != nil {
		return saslSession{}, &ConnectError{Dialing, address, err}
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := c.secureConn(ctx, address)
	if err != nil || c.credentials == nil {
		return saslSession{conn: conn}, err
	}
	s, err := c.signIn(ctx, conn, address)
	if err != nil {
		conn.Close()
	}
	return s, err
}

// secureConn connects, with TLS if the settings ask for it.
func (c *connector) secureConn(ctx context.Context, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, &ConnectError{Dialing, address, err}
	}
	security := c.currentTLS()
	if security == nil {
		return conn, nil
	}
	security.ServerName = hostOf(address)
	secured := tls.Client(conn, security)
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, &ConnectError{Handshaking, address, err}
	}
	return secured, nil
}

// currentTLS reads the files again. A certificate and its key are not replaced
// in one moment, so while they do not fit, the last pair that did is used.
func (c *connector) currentTLS() *tls.Config {
	if fresh, err := c.settings.TLSConfig(); err == nil {
		c.lastTLS.Store(fresh)
	}
	return c.lastTLS.Load().Clone()
}

func hostOf(address string) string {
	host, _, _ := net.SplitHostPort(address) // it has been dialed
	return host
}
