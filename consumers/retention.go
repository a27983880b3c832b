package consumers

import (
	"context"
	"fmt"
	"io"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
)

// expireDeadLetters gives the dead-letter topic the retention that the shop has chosen, if it has. The tables keep every letter.
func expireDeadLetters(ctx context.Context, client *kafka.Client, settings Settings, out io.Writer) error {
	if settings.DeadLetterRetention == 0 {
		return nil
	}
	topic := events.DeadLetters.In(settings.TopicPrefix)
	changed, err := client.SetRetention(ctx, topic, settings.DeadLetterRetention)
	if changed {
		fmt.Fprintf(out, "topics: %s now drops its records after %s\n", topic, settings.DeadLetterRetention)
	}
	return err
}
