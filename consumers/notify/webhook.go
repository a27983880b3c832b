package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

type sender struct {
	settings *Settings
	client   *http.Client
}

func newSender(settings *Settings) sender {
	return sender{settings, &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 64, IdleConnTimeout: 10 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// post tries a notice once. Any answer but 2xx is worth another try, since a receiver in trouble can say anything.
func (s sender) post(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
	wait, err := s.send(ctx, request)
	if left := s.settings.RetryFor - time.Since(since); left > 0 || err == nil {
		return nil, consumers.RetryAfter(min(wait, left), err)
	}
	return nil, consumers.Permanent(fmt.Errorf("gave up after %s: %w", s.settings.RetryFor, err))
}

func (s sender) send(ctx context.Context, request *events.Message) (retryAfter time.Duration, _ error) {
	n, _ := request.Data.(notice)
	body, badBody := json.Marshal(struct {
		Type      string          `json:"type"`
		Timestamp time.Time       `json:"timestamp"`
		Data      json.RawMessage `json:"data"`
	}{strings.TrimPrefix(string(n.Type), "rondo."), cmp.Or(n.Time, request.Time).UTC(), n.Data})
	signer, badSecret := webhooks.NewWebhook(s.settings.Secret)
	post, badURL := http.NewRequestWithContext(ctx, http.MethodPost, s.settings.URL, bytes.NewReader(body))
	if err := cmp.Or(badBody, badSecret, badURL); err != nil {
		return 0, err
	}
	now := time.Now()
	signature, err := signer.Sign(request.ID, now, body)
	if err != nil {
		return 0, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set(webhooks.HeaderWebhookID, request.ID)
	post.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	post.Header.Set(webhooks.HeaderWebhookSignature, signature)
	response, err := s.client.Do(post)
	if failed, ok := errors.AsType[*url.Error](err); ok { // without the URL, which may hold a token
		return 0, fmt.Errorf("the webhook did not answer: %w", failed.Err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // to keep the connection
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	asked := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		retryAfter = max(0, time.Until(at))
	}
	return retryAfter, fmt.Errorf("the webhook answered %d", response.StatusCode)
}
