// Package webhook reads the replies of endpoints that Rondo posts to.
package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// MaxReplyBytes is how much of a reply is read.
const MaxReplyBytes = 64 << 10

// Reply is an endpoint's answer, of any status.
type Reply struct {
	Status int
	Body   []byte
	// IsJSON is by its Content-Type.
	IsJSON bool
	// RetryAfter is how long it asks to be left alone, if it does.
	RetryAfter time.Duration
}

// Post makes a request. A web page is an error whatever its status, as it comes from a proxy or a sign-in.
// The error begins with a verb, and leaves out the URL.
func Post(client *http.Client, request *http.Request) (Reply, error) {
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, fmt.Errorf("did not answer: %w", WithoutURL(err))
	}
	defer response.Body.Close()
	contentType := response.Header.Get("Content-Type")
	r := Reply{Status: response.StatusCode, IsJSON: strings.Contains(contentType, "json"), RetryAfter: retryAfter(response.Header)}
	if r.Body, err = io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes)); err != nil {
		return r, fmt.Errorf("broke off its answer: %w", err)
	}
	if r.Status/100 == 2 && isPage(contentType, r.Body) {
		return r, fmt.Errorf("answered %d with an HTML page, as a proxy or a sign-in would", r.Status)
	}
	return r, nil
}

// isPage goes by the body, since some frameworks call a plain "OK" HTML.
func isPage(contentType string, body []byte) bool {
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	return strings.HasPrefix(http.DetectContentType(body), "text/html") || strings.Contains(contentType, "html") && bytes.HasPrefix(body, []byte("<"))
}

// WithoutURL keeps an endpoint's URL, which may hold a token, out of an error.
func WithoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// retryAfter reads that header, in seconds or as a date.
func retryAfter(header http.Header) time.Duration {
	asked := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(asked); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
