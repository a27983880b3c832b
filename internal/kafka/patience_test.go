package kafka

import (
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/internal/config"
)

// Event Hubs can take over ten seconds to answer, while it goes on answering other requests.
func TestSlowReplyIsWaitedForAndWritesOnce(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	settings := config.Defaults().Kafka
	settings.Brokers = c.ListenAddrs()
	client := must(Open(settings))
	defer client.Close()
	intercept(c, kmsg.Produce, func(*kmsg.ProduceRequest) (kmsg.Response, error) {
		c.SleepControl(func() { time.Sleep(RequestTimeout + 2*time.Second) })
		return nil, nil
	})
	check(t, client.Produce(c.ctx, records("orders", 1, 10))[0].Err)
	equal(t, "records on the topic", len(c.scan(must(c.client.Logs(c.ctx, "orders"))...)), 1)
}

func TestConnectionsWithIAMKeepToFourASecond(t *testing.T) {
	t.Parallel()
	c := &connector{settings: config.Kafka{SASLMechanism: config.MSKIAM}}
	start := time.Now()
	var opening sync.WaitGroup
	for range 5 {
		opening.Go(func() { must(0, c.pace(t.Context(), "b-1:9098")) })
	}
	opening.Wait()
	equal(t, "five connections opened within a second", time.Since(start) < time.Second, false)
}
