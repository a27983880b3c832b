package httpapi

import (
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/rondo/rondo/events"
)

const (
	maxBodyBytes = 2 << 20
	// maxBodiesBytes bounds the bodies of all requests in progress.
	maxBodiesBytes = 32 << 20
)

// Request is one whose token has the route's scope.
type Request struct {
	*http.Request
	// Ignored names the fields that an answer's body had, and its command lacks. Other commands refuse them.
	Ignored []string

	body io.Reader
}

// Decode reads a request's body over a command that holds what the path says, and validates it.
// Required names the fields that must be given although their zero is valid, such as a count's quantity.
func Decode[Command events.Payload](r *Request, like Command, required ...string) (command Command, _ error) {
	body, err := io.ReadAll(r.body)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return command, Errorf(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", maxBodyBytes)
	case errors.Is(err, ErrCrowded):
		return command, err
	case err != nil:
		return command, Errorf(http.StatusBadRequest, "the body could not be read: %v", err)
	}
	decoded, err := events.Decode(body, like)
	if err != nil {
		return command, Errorf(http.StatusBadRequest, "%v", err)
	}
	if like.Key() != "" && decoded.Key() != like.Key() {
		return command, Errorf(http.StatusBadRequest, "the body names %q, which is not the one in the path", decoded.Key())
	}
	for _, field := range required {
		if !gives(body, field) {
			return command, Errorf(http.StatusBadRequest, "%s is missing", field)
		}
	}
	if _, tolerant := decoded.(events.AnswerStep); tolerant {
		r.Ignored = ignoredFields(body, like)
	}
	command, _ = decoded.(Command)
	return command, nil
}

func gives(body []byte, field string) bool {
	var fields map[string]*jsontext.Value
	return json.Unmarshal(body, &fields) == nil && fields[field] != nil
}

// Name is an id that can say whether it is well-formed.
type Name interface {
	~string
	Validate() error
}

// Named returns a wildcard of the path. A name that nothing could have is not found.
func Named[N Name](r *Request, wildcard string) (N, error) {
	name := N(r.PathValue(wildcard))
	if err := name.Validate(); err != nil {
		return "", Errorf(http.StatusNotFound, "%v", err)
	}
	return name, nil
}

// Message wraps a command, as part of the request's trace.
func (r *Request) Message(command events.Payload) *events.Message {
	m := events.New("api", command)
	m.TraceParent, m.TraceState = r.Header.Get("Traceparent"), r.Header.Get("Tracestate")
	return m
}

// meteredBody counts a request's bytes against those of all requests, as they arrive.
type meteredBody struct {
	io.Reader
	all   *semaphore.Weighted
	taken int64
}

func (b *meteredBody) Read(into []byte) (int, error) {
	n, err := b.Reader.Read(into)
	if !b.all.TryAcquire(int64(n)) {
		return 0, ErrCrowded
	}
	b.taken += int64(n)
	return n, err
}

func (b *meteredBody) release() { b.all.Release(b.taken) }
