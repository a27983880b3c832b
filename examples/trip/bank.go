package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// bank is the outside system that takes the money. It acts once for each idempotency key,
// and a refund of a trip that it has not charged does nothing.
type bank func(ctx context.Context, action, tripID, idempotencyKey string) error

// call makes one try at a request. The runtime repeats it until it succeeds, always under the same id.
func (b bank) call(ctx context.Context, request *events.Message, _ time.Time) (events.Payload, error) {
	action := "charge"
	if _, undoing := request.Data.(refund); undoing {
		action = "refund"
	}
	return nil, b(ctx, action, request.Data.Key(), request.ID)
}

// bankAt posts to a URL. Without one it only logs.
func bankAt(address string) bank {
	client := consumers.NewHTTPClient()
	return func(ctx context.Context, action, tripID, idempotencyKey string) error {
		if address == "" {
			log.Printf("the bank would %s %s", action, tripID)
			return nil
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/"+action+"/"+url.PathEscape(tripID), nil)
		if err != nil {
			return err
		}
		request.Header.Set("Idempotency-Key", idempotencyKey)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("the bank answered %d", response.StatusCode)
		}
		return nil
	}
}
