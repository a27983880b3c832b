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
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/internal/config"
)

var (
	// ErrNoSASL says that a broker's listener takes no sign-in.
	ErrNoSASL error = kafka.IllegalSASLState
	// ErrMechanism says that it takes other mechanisms.
	ErrMechanism error = kafka.UnsupportedSASLMechanism
)

// credentials gives the means of signing in to a host, as they are now.
type credentials func(ctx context.Context, host string) (sasl.Mechanism, error)

func credentialsOf(settings config.Kafka) (credentials, error) {
	secret := config.KafkaSecret(settings)
	switch settings.SASLMechanism {
	case config.Plain, config.Scram256, config.Scram512:
		_, err := passwordMechanism(settings, secret.Current())
		return func(context.Context, string) (sasl.Mechanism, error) {
			return passwordMechanism(settings, secret.Current())
		}, err
	case config.OAuthBearer:
		return (&tokenSource{settings: settings, secret: secret}).mechanism, nil
	case config.MSKIAM:
		sign, err := config.NewIAMSigner()
		return func(ctx context.Context, host string) (sasl.Mechanism, error) {
			message, err := sign(ctx, host)
			return oneMessage{name: config.MSKIAM, message: message}, err
		}, err
	default:
		return nil, nil
	}
}

func passwordMechanism(settings config.Kafka, password string) (sasl.Mechanism, error) {
	if settings.SASLMechanism == config.Plain {
		return plain.Mechanism{Username: settings.SASLUsername, Password: password}, nil
	}
	algorithm := scram.SHA256
	if settings.SASLMechanism == config.Scram512 {
		algorithm = scram.SHA512
	}
	mechanism, err := scram.Mechanism(algorithm, settings.SASLUsername, password)
	if err != nil { // the library's error quotes the password
		return nil, errors.New("RONDO_KAFKA_SASL_USERNAME or RONDO_KAFKA_SASL_PASSWORD holds a character that SCRAM forbids")
	}
	return mechanism, nil
}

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

// oneMessage is a mechanism that says all in its first message.
type oneMessage struct {
	name    string
	message []byte
	// judge, if set, finds a refusal in an answer that has no error code.
	judge func(answer []byte) error
}

func (m oneMessage) Name() string { return m.name }

func (m oneMessage) Start(context.Context) (sasl.StateMachine, []byte, error) {
	return m, m.message, nil
}

func (m oneMessage) Next(_ context.Context, answer []byte) (done bool, _ []byte, _ error) {
	if m.judge == nil {
		return true, nil, nil
	}
	return true, nil, m.judge(answer)
}
