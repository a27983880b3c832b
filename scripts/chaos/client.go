package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
)

// The client and the judge know the product only by its contract and its tables, and import none of its code.

const partitions = 6

// client places orders, each again and again until it is accepted.
type client struct {
	world *world
	kafka *kgo.Client
	http  *http.Client

	plan
	allowed    atomic.Int64 // how many of the purchases may be sent so far
	unanswered atomic.Int64
	sending    sync.WaitGroup
	// onlyInDatabase is shared by the requests that do not come through Kafka, and keeps them out while commits are lost.
	onlyInDatabase sync.RWMutex

	mu        sync.Mutex
	accepted  map[string]*purchase
	poison    map[string]bool
	transfers []transfer
	failure   error
}

// startClient supplies the shop, and sends orders as they are allowed.
func startClient(ctx context.Context, w *world) (*client, error) {
	producer, err := kgo.NewClient(kgo.SeedBrokers(w.kafka.Brokers...),
		kgo.MetadataMinAge(time.Second), kgo.ProducerBatchCompression(kgo.NoCompression()))
	if err != nil {
		return nil, err
	}
	c := &client{
		world:    w,
		kafka:    producer,
		http:     &http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
		plan:     makePlan(rand.New(rand.NewPCG(w.seed, 1)), w.orders, w.stripe),
		accepted: map[string]*purchase{},
		poison:   map[string]bool{},
	}
	if err := c.supply(ctx); err != nil {
		c.close()
		return nil, err
	}
	c.sending.Go(func() { c.feed(ctx) })
	c.sending.Go(func() { c.feedReturns(ctx) })
	return c, nil
}

func (c *client) supply(ctx context.Context) error {
	stock := []byte("sku,quantity\n")
	for sku, units := range c.stock {
		stock = fmt.Appendf(stock, "%s,%d\n", sku, units)
	}
	accounts := []byte("customer_id,amount,currency\n")
	for customer, pence := range c.funds {
		accounts = fmt.Appendf(accounts, "%s,%s,GBP\n", customer, pounds(pence))
	}
	for kind, rows := range map[string][]byte{"stock": stock, "account": accounts} {
		file := filepath.Join(c.world.dir, kind+".csv")
		if err := os.WriteFile(file, rows, 0o600); err != nil {
			return err
		}
		if err := c.world.insist(ctx, kind, "import", file, "--wait"); err != nil {
			return err
		}
	}
	return nil
}

// feed trickles out the orders that are allowed, so that work is always in flight.
func (c *client) feed(ctx context.Context) {
	slots := make(chan struct{}, 200)
	for i, p := range c.purchases {
		for int64(i) >= c.allowed.Load() && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if i%10 == 0 { // at a pace that spreads what is allowed over one gap between faults
			behind := c.allowed.Load() - int64(i)
			time.Sleep(10 * c.world.gap / time.Duration(max(behind, 50)))
		}
		p.sent = time.Now()
		c.unanswered.Add(1)
		c.sending.Go(func() {
			defer c.unanswered.Add(-1)
			if !p.overHTTP {
				c.record(p, c.placeOnKafka(ctx, p))
				return
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			c.record(p, c.placeOverHTTP(ctx, p))
		})
	}
}

func (c *client) record(p *purchase, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.accepted[p.ID] = p
	} else if c.failure == nil {
		c.failure = err
	}
}

func (c *client) produce(ctx context.Context, topic, kind, key string, data []byte) error {
	headers := []kgo.RecordHeader{
		{Key: "ce_specversion", Value: []byte("1.0")},
		{Key: "ce_source", Value: []byte("chaos")},
		{Key: "ce_type", Value: []byte("rondo." + kind)},
		{Key: "ce_id", Value: fmt.Append(nil, key, kind, crc32.ChecksumIEEE(data))},
	}
	record := &kgo.Record{Topic: "rondo." + topic, Key: []byte(key), Value: data, Headers: headers}
	return c.kafka.ProduceSync(ctx, record).FirstErr()
}

func (c *client) placeOnKafka(ctx context.Context, p *purchase) error {
	body, _ := json.Marshal(p)
	err := c.produce(ctx, "order.commands", "order.place", p.ID, body)
	if err == nil && p.cancels {
		time.Sleep(time.Duration(p.pence%100) * time.Millisecond)
		err = c.produce(ctx, "order.commands", "order.cancel", p.ID, body)
	}
	return err
}

func (c *client) placeOverHTTP(ctx context.Context, p *purchase) error {
	body, _ := json.Marshal(p)
	status, err := c.post(ctx, "/v1/orders", body)
	if status == http.StatusAccepted && p.cancels {
		status, err = c.post(ctx, "/v1/orders/"+url.PathEscape(p.ID)+"/cancel", nil)
		p.cancelAccepted = status == http.StatusAccepted
		if status == http.StatusConflict { // it was confirmed first
			return nil
		}
	}
	if err == nil && status != http.StatusAccepted {
		err = fmt.Errorf("the API answered %d for %s", status, p.ID)
	}
	return err
}

// post tries the two order workers in turn until one gives a definite answer.
func (c *client) post(ctx context.Context, path string, body []byte) (status int, err error) {
	c.onlyInDatabase.RLock()
	defer c.onlyInDatabase.RUnlock()
	slot := rand.IntN(2)
	err = testkit.Until(ctx, 5*time.Minute, "the order API", func() (bool, error) {
		slot = 1 - slot
		address := "http://" + c.world.worker(slot).Addr + path
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
		if err != nil {
			return false, err
		}
		response, err := c.http.Do(request)
		if err != nil {
			return false, err
		}
		_, _ = io.Copy(io.Discard, response.Body) // the status is the answer
		status = response.StatusCode
		return status != http.StatusServiceUnavailable, response.Body.Close()
	})
	return status, err
}

// sendPoison writes a message that can never succeed.
func (c *client) sendPoison(ctx context.Context, n int) error {
	key := fmt.Sprint("poison-", n)
	c.mu.Lock()
	c.poison[key] = true
	c.mu.Unlock()
	deposit := `{"customer_id": "` + key + `", "amount": "-1", "currency": "GBP", "reference": "r"}`
	choices := []struct{ topic, kind, data string }{
		{"order.commands", "order.place", "\x00\xff"},
		{"inventory.commands", "inventory.teleport", `{}`},
		{"payment.commands", "payment.deposit", deposit},
		{"payment.events", "payment.captured", `{"order_id": "` + key + `"}`},
	}
	m := choices[n%len(choices)]
	return c.produce(ctx, m.topic, m.kind, key, []byte(m.data))
}

// probe places a free order on every partition, and waits for them all to end.
func (c *client) probe(ctx context.Context, n int) error {
	var ids []string
	partitioner := kgo.StickyKeyPartitioner(nil).ForTopic("")
	covered := map[int]bool{}
	for i := 0; len(covered) < partitions; i++ {
		id := fmt.Sprint("probe-", n, "-", i)
		partition := partitioner.Partition(&kgo.Record{Key: []byte(id)}, partitions)
		if covered[partition] {
			continue
		}
		covered[partition] = true
		ids = append(ids, id)
		free := []line{{SKU: "probe", Quantity: 1, Price: "0"}}
		p := &purchase{ID: id, Customer: "probe", Currency: "GBP", Lines: free, sent: time.Now()}
		c.record(p, c.placeOnKafka(ctx, p))
	}
	start := time.Now()
	return testkit.Until(ctx, 10*time.Minute, "orders to flow again", func() (bool, error) {
		time.Sleep(time.Since(start) / 20)
		ended, err := c.world.ended(ctx, ids)
		return len(ended) == len(ids), err
	})
}

// finish sends the rest of the orders.
func (c *client) finish() error {
	c.allowed.Store(int64(len(c.purchases)))
	c.sending.Wait()
	return c.failure
}

func (c *client) close() { c.kafka.Close() }
