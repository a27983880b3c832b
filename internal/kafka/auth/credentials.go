// Package auth makes the SASL mechanism that the settings ask for, with the password, token or signature of the moment.
package auth

import (
	"context"
	"errors"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"github.com/rondo/rondo/internal/config"
)

// Credentials gives the means of signing in to a host, as they are now.
type Credentials func(ctx context.Context, host string) (sasl.Mechanism, error)

func Of(settings config.Kafka) (Credentials, error) {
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
