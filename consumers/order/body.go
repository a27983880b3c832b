package order

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/rondo/rondo/events"
)

// decode reads a request's body, and names the fields that it has and the payload lacks.
func decode(body []byte, like events.Payload, strict bool) (command events.Payload, ignored []string, err error) {
	command, err = events.Decode(body, like)
	if err != nil {
		return nil, nil, err
	}
	if like.Key() != "" && command.Key() != like.Key() {
		return nil, nil, errors.New("order_id is not the one in the path")
	}
	ignored = ignoredFields(body, like)
	if strict && len(ignored) > 0 {
		return nil, nil, errors.New("unknown fields: " + strings.Join(ignored, ", "))
	}
	return command, ignored, nil
}

// strictPreference is RFC 7240's handling=strict, among any other preferences.
var strictPreference = regexp.MustCompile(`(?i)(^|,)\s*handling\s*=\s*"?strict"?\s*($|[,;])`)

func prefersStrict(header http.Header) bool {
	return slices.ContainsFunc(header.Values("Prefer"), strictPreference.MatchString)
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
		return 0, errCrowded
	}
	b.taken += int64(n)
	return n, err
}

func (b *meteredBody) release() { b.all.Release(b.taken) }
