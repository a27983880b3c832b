package consumers

import (
	"context"
	"time"

	"github.com/rondo/rondo/events"
)

// Caller makes the calls to other systems that handlers ask for with [Tx.Call], outside any transaction.
type Caller struct {
	// Of holds a zero value of each request. Their kinds need no topic.
	Of []events.Payload
	// Call may run again for a request that took effect, so it should use request.ID as an idempotency key.
	// An error is retried for as long as it takes, unless it is [Permanent]: then the request becomes a dead letter.
	// Since is when the request was made, or last redriven.
	Call func(ctx context.Context, request *events.Message, since time.Time) (reply events.Payload, err error)
	// Reply, if set, runs in the transaction that ends calls. Its messages are the requests, with each reply as the Data.
	Reply HandleFunc
	// Review, if set, sees each redriven request before it is made again, and may [Tx.Refuse] one that is no longer wanted.
	Review HandleFunc
}

// callAgain handles the redrive of dead-lettered requests.
func (c Caller) callAgain(ctx context.Context, tx *Tx, requests []*events.Message) error {
	if c.Review != nil {
		if err := c.Review(ctx, tx, requests); err != nil {
			return err
		}
	}
	for _, request := range requests {
		if !tx.run.Refused(request) {
			tx.run.CallAgain(request)
		}
	}
	return nil
}

func (c Caller) replyHandler() HandleFunc {
	if c.Reply == nil {
		return func(context.Context, *Tx, []*events.Message) error { return nil }
	}
	return c.Reply
}
