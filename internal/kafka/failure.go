package kafka

import (
	"errors"

	"github.com/segmentio/kafka-go"
)

// failure marks an error that came of talking to the brokers. A bare network error could be from anywhere.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// AsFailure marks an error of the brokers as one. It leaves nil as it is.
func AsFailure(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// IsFailure reports whether err says that the brokers could not be reached, or refused something.
func IsFailure(err error) bool {
	_, marked := errors.AsType[failure](err)
	_, refused := errors.AsType[kafka.Error](err)
	return marked || refused || errors.Is(err, ErrNoTopic)
}

// Passing reports whether err may go by itself: the brokers gave no answer, or one that says to try again.
func Passing(err error) bool {
	if refusal, refused := errors.AsType[kafka.Error](err); refused {
		return refusal.Temporary()
	}
	return IsFailure(err) && !errors.Is(err, ErrNoTopic)
}
