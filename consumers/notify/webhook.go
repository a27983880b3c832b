package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

// sender posts notices to the webhook.
type sender struct {
	settings *Settings
	client   *http.Client
	gone     *goneWebhooks
}

func newSender(settings *Settings) sender {
	return sender{settings: settings, client: consumers.NewHTTPClient(), gone: &goneWebhooks{}}
}

// post tries a notice once. Any answer but 2xx and 410 is worth another try, since a receiver in trouble can say anything.
func (s sender) post(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
	if err := s.gone.check(ctx, s.settings.URL); err != nil {
		return nil, err
	}
	wait, err := s.send(ctx, request)
	if err == nil {
		return nil, nil
	}
	if errors.Is(err, errGone) {
		return nil, s.gone.disable(ctx, s.settings.URL)
	}
	left := s.settings.RetryFor - time.Since(since)
	if left <= 0 {
		return nil, consumers.Permanent(fmt.Errorf("gave up after %s: %w", s.settings.RetryFor, err))
	}
	return nil, consumers.RetryAfter(min(wait, left), err)
}

// send returns, with an error, how long the receiver asked to be left alone.
func (s sender) send(ctx context.Context, request *events.Message) (wait time.Duration, _ error) {
	post, err := s.sign(ctx, request)
	if err != nil {
		return 0, err
	}
	switch reply, err := webhook.Post(s.client, post); {
	case err != nil:
		return reply.RetryAfter, fmt.Errorf("the webhook %w", err)
	case reply.Status/100 == 2:
		return 0, nil
	case reply.Status == http.StatusGone:
		return 0, errGone
	default:
		return reply.RetryAfter, fmt.Errorf("the webhook answered %d", reply.Status)
	}
}

// sign returns a notice as a request of Standard Webhooks.
func (s sender) sign(ctx context.Context, request *events.Message) (*http.Request, error) {
	body, err := bodyOf(request)
	if err != nil {
		return nil, fmt.Errorf("encode the notice: %w", err)
	}
	now := time.Now()
	signature, err := s.settings.signatures(request.ID, now, body)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, s.settings.URL, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("read RONDO_WEBHOOK_URL: %w", webhook.WithoutURL(err))
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set(webhooks.HeaderWebhookID, request.ID)
	post.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	post.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return post, nil
}

func bodyOf(request *events.Message) ([]byte, error) {
	n, _ := request.Data.(notice)
	return json.Marshal(struct {
		Type      string          `json:"type"`
		Timestamp time.Time       `json:"timestamp"`
		Data      json.RawMessage `json:"data"`
	}{
		Type:      strings.TrimPrefix(string(n.Type), "rondo."),
		Timestamp: cmp.Or(n.Time, request.Time).UTC(),
		Data:      n.Data,
	})
}
