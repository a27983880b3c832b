package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
)

// A user's own parts run beside the shop: the consumer meter-worker, an application's relay, and a forwarder of what that sends.
var ownServices = []string{"meter", "relay", "forward"}

const (
	usesTopic, fragileTopic = "uses", "fragile-uses"
	ownKeys                 = 50
)

// receiver is an endpoint that takes numbered requests, and is a little unreliable.
type receiver struct {
	*httptest.Server
	mu sync.Mutex
	// ids has the webhook-ids under which each number came, and firsts the numbers as each was first taken.
	ids    map[int]map[string]bool
	firsts []int
}

func startReceiver(reliable bool) *receiver {
	r := &receiver{ids: map[int]map[string]bool{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		n, unreadable := strconv.Atoi(strings.TrimPrefix(request.URL.Path, "/") + string(body))
		luck := rand.IntN(50)
		if err != nil || unreadable != nil || !reliable && luck == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.ids[n] == nil {
			r.ids[n], r.firsts = map[string]bool{}, append(r.firsts, n)
		}
		r.ids[n][request.Header.Get("webhook-id")] = true
		if !reliable && luck == 1 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	return r
}

// own is the drill's record of what it gave those parts.
type own struct {
	called, forwarded *receiver
	// meterTypes is how many versions a new copy of the meter handles, and version is the one that is sent.
	meterTypes, version atomic.Int64
	uses, rows          atomic.Int64
	stopFeeding         func() error
}

func (w *world) startOwn(ctx context.Context, c *client) error {
	w.called, w.forwarded = startReceiver(!w.strikes()), startReceiver(!w.strikes())
	w.meterTypes.Store(1)
	w.version.Store(1)
	w.set("METER_URL="+w.called.URL, "RONDO_FORWARD_URL="+w.forwarded.URL)
	admin := kadm.NewClient(c.kafka)
	_, sound := admin.CreateTopic(ctx, partitions, brokerCount, nil, usesTopic)
	_, fragile := admin.CreateTopic(ctx, 1, 1, nil, fragileTopic)
	err := errors.Join(sound, fragile, w.execute(ctx, `CREATE TABLE public.sent (n int PRIMARY KEY)`),
		testkit.Until(ctx, time.Minute, "the meter's migration", func() (bool, error) {
			_, err := testkit.Output(w.operator.Command(ctx, "meter-worker", "migrate"))
			return true, err
		}))
	for slot := 2 * len(w.shopServices()); slot < len(w.workers) && err == nil; slot++ {
		if err = w.launch(ctx, slot); err == nil {
			err = w.worker(slot).Ready(ctx) // the relay makes the topic that the forwarder reads
		}
	}
	feeding, stop := context.WithCancel(ctx)
	var feeds sync.WaitGroup
	var failures [2]error
	for i, feed := range []func(context.Context, *client) error{w.sendUses, w.sendRows} {
		feeds.Go(func() {
			for ; feeding.Err() == nil && failures[i] == nil; pause(feeding, 200*time.Millisecond) {
				failures[i] = feed(ctx, c)
			}
		})
	}
	w.stopFeeding = func() error {
		stop()
		feeds.Wait()
		return errors.Join(failures[:]...)
	}
	return err
}

// appliedBy says what applies a use.
func appliedBy(id int) string { return [...]string{"timer", "call", "", "", "", "", ""}[id%7] }

func (w *world) use(topic string) *kgo.Record {
	id := int(w.uses.Add(1))
	account := id % ownKeys
	if topic == fragileTopic {
		account += ownKeys // there is no order between topics
	}
	value, _ := json.Marshal(map[string]any{"id": id, "account": account, "by": appliedBy(id)})
	return &kgo.Record{
		Topic: topic, Key: fmt.Append(nil, account), Value: value,
		Headers: []kgo.RecordHeader{{Key: "version", Value: fmt.Append(nil, w.version.Load())}},
	}
}

// sendUses writes a few records, and the last of them twice.
func (w *world) sendUses(ctx context.Context, c *client) error {
	var records []*kgo.Record
	for range 7 {
		records = append(records, w.use(usesTopic))
	}
	return c.kafka.ProduceSync(ctx, append(records, new(*records[6]))...).FirstErr()
}

// sendRows is an application's transaction. It can be repeated, as its commit's reply may be lost.
func (w *world) sendRows(ctx context.Context, c *client) error {
	c.onlyInDatabase.RLock()
	defer c.onlyInDatabase.RUnlock()
	return w.execute(ctx, `WITH fresh AS (INSERT INTO public.sent SELECT generate_series($1::int - 4, $1::int) ON CONFLICT DO NOTHING RETURNING n)
		SELECT rondo_relay.send('app.events', (n % $2)::text, convert_to(n::text, 'UTF8')) FROM fresh ORDER BY n`, w.rows.Add(5), ownKeys)
}

// judgeOwn requires each use to be applied once, and each row to be forwarded under one id, both in their keys' order.
func judgeOwn(ctx context.Context, v *verdict, w *world) error {
	rows, _ := w.db.Query(ctx, `SELECT id, account FROM rondo_meter.entries ORDER BY place`) // the rows carry its error
	entries, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ ID, Account int }])
	times, last := map[int]int{}, map[int]int{}
	for _, e := range entries {
		if times[e.ID]++; appliedBy(e.ID) == "" {
			v.require(e.ID > last[e.Account], "a key's records in order", "use %d after %d", e.ID, last[e.Account])
			last[e.Account] = e.ID
		}
	}
	uses := int(w.uses.Load())
	for id := 1; id <= uses; id++ {
		v.require(times[id] == 1, "a user's effect happens once", "use %d (%s) was applied %d times", id, appliedBy(id), times[id])
		v.require(appliedBy(id) != "call" || len(w.called.ids[id]) == 1, "a call has one id", "use %d: %v", id, w.called.ids[id])
	}
	counted := table[int](ctx, w, &err, `SELECT '', sum(used)::int FROM rondo_meter.plans`)[""]
	v.require(counted == uses && len(entries) == uses, "a shared row counts every use", "%d in plans, %d entries, %d sent", counted, len(entries), uses)

	clear(last)
	for _, n := range w.forwarded.firsts {
		v.require(n > last[n%ownKeys], "a key's records in order", "row %d after %d", n, last[n%ownKeys])
		v.require(len(w.forwarded.ids[n]) == 1, "a forwarded record has one id", "row %d: %v", n, w.forwarded.ids[n])
		last[n%ownKeys] = n
	}
	v.require(len(w.forwarded.firsts) == int(w.rows.Load()), "every row is forwarded", "%d of %d", len(w.forwarded.firsts), w.rows.Load())
	fmt.Printf("a user's consumer: %d records, %d of them with a call; %d rows relayed and forwarded\n", uses, len(w.called.ids), w.rows.Load())
	return err
}
