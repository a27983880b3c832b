package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/twmb/franz-go/pkg/kmsg"
)

var (
	// ErrNoSASL says that a broker's listener takes no sign-in.
	ErrNoSASL error = kafka.IllegalSASLState
	// ErrMechanism says that it takes other mechanisms.
	ErrMechanism error = kafka.UnsupportedSASLMechanism
)

func (c *connector) signIn(ctx context.Context, conn net.Conn, address string) (saslSession, error) {
	d, err := c.greet(ctx, conn, address)
	if err != nil {
		return saslSession{}, err
	}
	mechanism, err := c.credentials(ctx, hostOf(address))
	if err != nil {
		return saslSession{}, &ConnectError{Credentials, address, err}
	}
	began := time.Now()
	lifetime, err := authenticate(ctx, d, mechanism)
	if err != nil {
		return saslSession{}, &ConnectError{SigningIn, address, err}
	}
	return newSASLSession(conn, began, lifetime), nil
}

// authenticate returns how long the broker will honor the session, or 0 for as long as the connection lasts.
func authenticate(ctx context.Context, d *directConn, mechanism sasl.Mechanism) (time.Duration, error) {
	if err := offer(ctx, d, mechanism.Name()); err != nil {
		return 0, err
	}
	conversation, message, err := mechanism.Start(ctx)
	if err != nil {
		return 0, err
	}
	for {
		request := &kmsg.SASLAuthenticateRequest{Version: 1, SASLAuthBytes: message}
		response, err := ask[*kmsg.SASLAuthenticateResponse](ctx, d, request)
		if errors.Is(err, errClosed) { // which is how some brokers say no
			return 0, kafka.SASLAuthenticationFailed
		}
		if err != nil {
			return 0, err
		}
		if err := codeError(response.ErrorCode); err != nil {
			return 0, withMessage(err, response.ErrorMessage)
		}
		var done bool
		done, message, err = conversation.Next(ctx, response.SASLAuthBytes)
		if done || err != nil {
			return time.Duration(response.SessionLifetimeMillis) * time.Millisecond, err
		}
	}
}

func offer(ctx context.Context, d *directConn, mechanism string) error {
	request := &kmsg.SASLHandshakeRequest{Version: 1, Mechanism: mechanism}
	response, err := ask[*kmsg.SASLHandshakeResponse](ctx, d, request)
	if err != nil {
		return err
	}
	err = codeError(response.ErrorCode)
	if errors.Is(err, ErrMechanism) {
		return fmt.Errorf("%w (it offers %s)", err, strings.Join(response.SupportedMechanisms, ", "))
	}
	return err
}

func withMessage(err error, message *string) error {
	if message == nil || *message == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, *message)
}
