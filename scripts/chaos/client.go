package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/lab/rig"
)

// The client and the judge know the product only by its contract and its tables, and import none of its code.

const (
	skuCount      = 200
	customerCount = 2000
	partitions    = 6
)

type line struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
	Price    string `json:"unit_price"`

	pence int64
}

// purchase is the client's own record of an order.
type purchase struct {
	ID       string `json:"order_id"`
	Customer string `json:"customer_id"`
	Currency string `json:"currency"`
	Lines    []line `json:"lines"`
	Card     card   `json:"card,omitzero"`

	returns           []takeBack
	pence             int64
	overHTTP, cancels bool
	sent              time.Time
	cancelAccepted    bool
}

// client places orders, each again and again until it is accepted.
type client struct {
	world *world
	kafka *kgo.Client
	http  *http.Client

	stock, funds map[string]int64
	planned      []*purchase
	allowed      atomic.Int64 // how many of them may be sent so far
	unanswered   atomic.Int64
	sending      sync.WaitGroup

	mu       sync.Mutex
	accepted map[string]*purchase
	poison   map[string]bool
	failure  error
}

func pounds(pence int64) string { return fmt.Sprintf("%d.%02d", pence/100, pence%100) }

func newClient(ctx context.Context, w *world) (_ *client, err error) {
	c := &client{
		world: w, http: &http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
		stock: map[string]int64{"probe": 1_000_000}, funds: map[string]int64{}, accepted: map[string]*purchase{}, poison: map[string]bool{},
	}
	if c.kafka, err = kgo.NewClient(kgo.SeedBrokers(w.kafka.Brokers...), kgo.MetadataMinAge(time.Second), kgo.ProducerBatchCompression(kgo.NoCompression())); err != nil {
		return nil, err
	}
	c.plan(rand.New(rand.NewPCG(w.seed, 1)))
	for kind, rows := range map[string]string{
		"stock":   "sku,quantity\n" + csv(c.stock, func(n int64) string { return fmt.Sprint(n) }),
		"account": "customer_id,amount,currency\n" + csv(c.funds, func(n int64) string { return pounds(n) + ",GBP" }),
	} {
		file := filepath.Join(w.dir, kind+".csv")
		if err := errors.Join(os.WriteFile(file, []byte(rows), 0o600), w.insist(ctx, kind, "import", file, "--wait")); err != nil {
			return nil, err
		}
	}
	c.sending.Go(func() { c.feed(ctx) })
	c.sending.Go(func() { c.feedReturns(ctx) })
	return c, nil
}

func csv(figures map[string]int64, format func(int64) string) string {
	var rows strings.Builder
	for key, figure := range figures {
		fmt.Fprintf(&rows, "%s,%s\n", key, format(figure))
	}
	return rows.String()
}

// plan makes the orders, and too little stock and money for a quarter of the SKUs and customers.
func (c *client) plan(r *rand.Rand) {
	for i := range c.world.orders {
		p := &purchase{ID: fmt.Sprint("o-", i), Customer: fmt.Sprint("c-", r.IntN(customerCount)), Currency: "GBP", overHTTP: r.IntN(5) == 0, cancels: r.IntN(12) == 0}
		for range 1 + r.IntN(3) {
			l := line{SKU: fmt.Sprint("s-", r.IntN(skuCount)), Quantity: 1 + r.Int64N(3), pence: 1 + r.Int64N(999)}
			l.Price, p.pence = pounds(l.pence), p.pence+l.pence*l.Quantity
			p.Lines, c.stock[l.SKU] = append(p.Lines, l), c.stock[l.SKU]+l.Quantity
		}
		if r.IntN(20) == 0 {
			p.Card = planCard(r, p, c.world.stripe)
		}
		if r.IntN(50) == 0 || p.Card != (card{}) && r.IntN(8) == 0 {
			p.returns = planReturns(r, p)
		}
		c.planned, c.funds[p.Customer] = append(c.planned, p), c.funds[p.Customer]+p.pence+feePence
	}
	for i := 0; i < customerCount; i += 4 {
		if c.funds[fmt.Sprint("c-", i)] /= 4; i < skuCount {
			c.stock[fmt.Sprint("s-", i)] /= 3
		}
	}
}

// feed trickles out the orders that are allowed, so that work is always in flight.
func (c *client) feed(ctx context.Context) {
	slots := make(chan struct{}, 200)
	for i, p := range c.planned {
		for int64(i) >= c.allowed.Load() && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if behind := c.allowed.Load() - int64(i); i%10 == 0 {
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
	return c.kafka.ProduceSync(ctx, &kgo.Record{Topic: "rondo." + topic, Key: []byte(key), Value: data, Headers: []kgo.RecordHeader{
		{Key: "ce_specversion", Value: []byte("1.0")}, {Key: "ce_source", Value: []byte("chaos")},
		{Key: "ce_type", Value: []byte("rondo." + kind)}, {Key: "ce_id", Value: fmt.Append(nil, key, kind, crc32.ChecksumIEEE(data))},
	}}).FirstErr()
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
		if p.cancelAccepted = status == http.StatusAccepted; status == http.StatusConflict {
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
	slot := rand.IntN(2)
	err = rig.Until(ctx, 5*time.Minute, "the order API", func() (bool, error) {
		slot = 1 - slot
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.world.worker(slot).Addr+path, bytes.NewReader(body))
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
	m := [][3]string{
		{"order.commands", "order.place", "\x00\xff"},
		{"inventory.commands", "inventory.teleport", `{}`},
		{"payment.commands", "payment.deposit", `{"customer_id": "` + key + `", "amount": "-1", "currency": "GBP", "reference": "r"}`},
		{"payment.events", "payment.captured", `{"order_id": "` + key + `"}`},
	}[n%4]
	return c.produce(ctx, m[0], m[1], key, []byte(m[2]))
}

// probe places a free order on every partition, and waits for them all to end.
func (c *client) probe(ctx context.Context, n int) error {
	var ids []string
	place, covered := kgo.StickyKeyPartitioner(nil).ForTopic(""), map[int]bool{}
	for i := 0; len(covered) < partitions; i++ {
		p := &purchase{ID: fmt.Sprint("probe-", n, "-", i), Customer: "probe", Currency: "GBP", Lines: []line{{"probe", 1, "0", 0}}, sent: time.Now()}
		if at := place.Partition(&kgo.Record{Key: []byte(p.ID)}, partitions); !covered[at] {
			covered[at], ids = true, append(ids, p.ID)
			c.record(p, c.placeOnKafka(ctx, p))
		}
	}
	start := time.Now()
	return rig.Until(ctx, 10*time.Minute, "orders to flow again", func() (ended bool, err error) {
		time.Sleep(time.Since(start) / 20)
		err = c.world.db.QueryRow(ctx, `SELECT count(*) = $2 FROM rondo_order.orders WHERE order_id = ANY($1) AND status IN ('CONFIRMED', 'CANCELLED')`, ids, len(ids)).Scan(&ended)
		return ended, err
	})
}

// finish sends the rest of the orders.
func (c *client) finish() error {
	c.allowed.Store(int64(len(c.planned)))
	c.sending.Wait()
	return c.failure
}

func (c *client) close() { c.kafka.Close() }
