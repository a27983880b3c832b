// Package webhook signs what Rondo posts to an endpoint, and reads the reply.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/internal/config"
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

// Endpoint takes signed JSON.
type Endpoint struct {
	Client      *http.Client
	URL, Secret string
}

// Post sends a body under an id, with any more headers. Its error is as for [Post].
func (e Endpoint) Post(ctx context.Context, id string, body []byte, more http.Header) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return Reply{}, fmt.Errorf("has a bad URL: %w", WithoutURL(err))
	}
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, more)
	if err := Sign(request.Header, e.Secret, id, body); err != nil {
		return Reply{}, fmt.Errorf("has a bad secret: %w", err)
	}
	return Post(e.Client, request)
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

// Refusal returns the cause of a 422. One without a cause is no refusal: a web framework answers so to a request that it cannot bind.
func (r Reply) Refusal() (cause string, refused bool) {
	var body struct {
		Cause *string `json:"cause"`
	}
	if r.Status != http.StatusUnprocessableEntity || json.Unmarshal(r.Body, &body) != nil || body.Cause == nil {
		return "", false
	}
	return *body.Cause, true
}

// Sign sets the headers of Standard Webhooks. Without a secret there is no signature.
func Sign(header http.Header, secret, id string, body []byte) error {
	now := time.Now()
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if secret == "" {
		return nil
	}
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(id, now, body)
	header.Set(webhooks.HeaderWebhookSignature, signature)
	return err
}

// CheckSettings checks the variables PREFIX_URL and PREFIX_SECRET. Either may be empty, but a URL beyond loopback needs a secret.
func CheckSettings(prefix, address, secret string) (problems error) {
	const example = `"whsec_$(openssl rand -base64 32)"`
	switch endpoint, _ := url.Parse(address); {
	case address == "":
	case !config.IsWebURL(address):
		problems = fmt.Errorf("%s_URL: not an http or https URL", prefix)
	case secret == "" && !config.IsLoopback(endpoint.Hostname()):
		problems = fmt.Errorf("%s_SECRET: required, because %[1]s_URL is beyond loopback; make one with %s", prefix, example)
	}
	if _, err := webhooks.NewWebhook(secret); secret != "" && (err != nil || strings.TrimPrefix(secret, "whsec_") == "") {
		problems = errors.Join(problems, fmt.Errorf("%s_SECRET: not a secret such as %s", prefix, example))
	}
	return problems
}
