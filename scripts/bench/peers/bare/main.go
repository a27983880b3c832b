// Command bare measures how fast the bare design can go: one transaction per
// batch, set-based SQL, inbox and outbox, and none of a product's other duties.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/segmentio/kafka-go"

	w "github.com/rondo/rondo/scripts/bench/workload"
)

var (
	batchSize  = flag.Int("batch", 500, "most messages in a transaction")
	partitions = flag.Int("partitions", 6, "partitions per topic")
	ctx        = context.Background()
	prefix     = fmt.Sprintf("lab%d.", time.Now().UnixNano())
	clock      *w.Clock
)

const tables = `create table inbox(id uuid primary key, at timestamptz default now());
create table outbox(seq bigserial primary key, topic text, key text, type text, body bytea);`

type event struct {
	kind string
	w.Order
}

// step collects the writes and the outgoing events of one transaction.
type step struct {
	pgx.Tx
	writes             pgx.Batch
	topics, keys, kind []string
	bodies             [][]byte
	finished           []uuid.UUID
}

func (s *step) emit(topic, kind string, o w.Order) {
	body, _ := json.Marshal(o)
	s.topics, s.keys, s.kind, s.bodies = append(s.topics, prefix+topic), append(s.keys, o.ID.String()), append(s.kind, kind), append(s.bodies, body)
}

type service struct {
	name string
	db   *pgxpool.Pool
	wake chan struct{}
}

func (v service) transact(work func(*step)) {
	s := &step{}
	w.Must(pgx.BeginFunc(ctx, v.db, func(tx pgx.Tx) error {
		s.Tx = tx
		work(s)
		if len(s.keys) > 0 {
			s.writes.Queue(`insert into outbox(topic,key,type,body) select * from unnest($1::text[],$2::text[],$3::text[],$4::bytea[])`, s.topics, s.keys, s.kind, s.bodies)
		}
		return tx.SendBatch(ctx, &s.writes).Close()
	}))
	for _, id := range s.finished {
		clock.Finish(id)
	}
	if len(s.keys) > 0 {
		select {
		case v.wake <- struct{}{}:
		default:
		}
	}
}

func (v service) relay() {
	out := &kafka.Writer{Addr: kafka.TCP(*w.Broker), Balancer: kafka.Murmur2Balancer{}, RequiredAcks: kafka.RequireAll, BatchSize: 2000, BatchTimeout: 50 * time.Microsecond}
	for range v.wake {
		for full := true; full; {
			var seqs []int64
			var msgs []kafka.Message
			var seq int64
			var topic, key, kind string
			var body []byte
			rows, _ := v.db.Query(ctx, `select seq,topic,key,type,body from outbox order by seq limit 2000`)
			_, err := pgx.ForEachRow(rows, []any{&seq, &topic, &key, &kind, &body}, func() error {
				seqs = append(seqs, seq)
				msgs = append(msgs, kafka.Message{Topic: topic, Key: []byte(key), Value: body, Headers: []kafka.Header{
					{Key: "ce_type", Value: []byte(kind)}, {Key: "ce_id", Value: []byte(key + "/" + kind)},
					{Key: "ce_source", Value: []byte(v.name)}, {Key: "ce_specversion", Value: []byte("1.0")}}})
				return nil
			})
			w.Must(err)
			if full = len(msgs) == 2000; len(msgs) > 0 {
				w.Must(out.WriteMessages(ctx, msgs...))
				_, err = v.db.Exec(ctx, `delete from outbox where seq = any($1)`, seqs)
				w.Must(err)
			}
		}
	}
}

// consume merges every partition into one stream and hands the handler whatever has arrived.
func (v service) consume(handle func(*step, []event), topics ...string) {
	arrived := make(chan event, 10_000)
	for _, topic := range topics {
		for p := range *partitions {
			r := kafka.NewReader(kafka.ReaderConfig{Brokers: []string{*w.Broker}, Topic: prefix + topic, Partition: p, MaxBytes: 10 << 20, MaxWait: 2 * time.Second, QueueCapacity: 1000})
			go func() {
				for {
					m, err := r.FetchMessage(ctx)
					w.Must(err)
					e := event{kind: string(m.Headers[0].Value)}
					w.Must(json.Unmarshal(m.Value, &e.Order))
					arrived <- e
				}
			}()
		}
	}
	for first := range arrived {
		batch := []event{first}
		for len(batch) < *batchSize && len(arrived) > 0 {
			batch = append(batch, <-arrived)
		}
		v.transact(func(s *step) {
			byID := map[uuid.UUID]event{}
			var ids []uuid.UUID
			for _, e := range batch {
				id := uuid.NewSHA1(e.ID, []byte(e.kind))
				byID[id], ids = e, append(ids, id)
			}
			rows, _ := s.Query(ctx, `insert into inbox(id) select unnest($1::uuid[]) on conflict do nothing returning id`, ids)
			fresh, err := pgx.CollectRows(rows, func(r pgx.CollectableRow) (event, error) {
				var id uuid.UUID
				err := r.Scan(&id)
				return byID[id], err
			})
			w.Must(err)
			handle(s, fresh)
		})
	}
}

func lock(s *step, query string, keys []int) map[int]int64 {
	held := map[int]int64{}
	var key int
	var value int64
	rows, _ := s.Query(ctx, query, keys)
	_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error { held[key] = value; return nil })
	w.Must(err)
	return held
}

func order(s *step, batch []event) {
	var ids []uuid.UUID
	var status []string
	for _, e := range batch {
		ids = append(ids, e.ID)
		switch e.kind {
		case "captured":
			status = append(status, "CONFIRMED")
			s.emit("orders", "confirmed", e.Order)
		case "declined":
			status = append(status, "CANCELLING")
			s.emit("orders", "release", e.Order)
		case "released":
			status = append(status, "CANCELLED")
			s.finished = append(s.finished, e.ID)
		}
	}
	s.writes.Queue(`update orders set status=u.s from unnest($1::uuid[],$2::text[]) u(id,s) where orders.id=u.id and orders.id=any($1)`, ids, status)
}

func inventory(s *step, batch []event) {
	var skus []int
	var ids []uuid.UUID
	var lines, status []string
	var available, reserved []int64
	for _, e := range batch {
		for _, l := range e.Lines {
			skus = append(skus, l.SKU)
		}
	}
	lock(s, `select sku,available from stock where sku=any($1) order by sku for update`, skus)
	for _, e := range batch {
		var da, dr int64
		var state string
		switch e.kind {
		case "placed":
			da, dr, state = -1, 1, "RESERVED"
			s.emit("reserved", "reserved", e.Order)
		case "confirmed":
			dr, state = -1, "SOLD"
			s.finished = append(s.finished, e.ID)
		case "release":
			da, dr, state = 1, -1, "RELEASED"
			s.emit("outcomes", "released", e.Order)
		}
		text, _ := json.Marshal(e.Lines)
		ids, lines, status = append(ids, e.ID), append(lines, string(text)), append(status, state)
		for _, l := range e.Lines {
			available, reserved = append(available, da*int64(l.Qty)), append(reserved, dr*int64(l.Qty))
		}
	}
	s.writes.Queue(`update stock set available=available+a, reserved=reserved+r from (select k,sum(a) a,sum(r) r from unnest($1::int[],$2::bigint[],$3::bigint[]) u(k,a,r) group by k) d where sku=k and sku=any($1)`, skus, available, reserved)
	s.writes.Queue(`insert into reservations select i,l::jsonb,s from unnest($1::uuid[],$2::text[],$3::text[]) u(i,l,s) on conflict (order_id) do update set status=excluded.status`, ids, lines, status)
}

func payment(s *step, batch []event) {
	var ids []uuid.UUID
	var who []int
	var amounts, balances []int64
	var status []string
	for _, e := range batch {
		who = append(who, e.Customer)
	}
	balance := lock(s, `select customer,balance from accounts where customer=any($1) order by customer for update`, who)
	for _, e := range batch {
		kind := "declined"
		if balance[e.Customer] >= e.Amount {
			balance[e.Customer] -= e.Amount
			kind = "captured"
		}
		ids, amounts, status = append(ids, e.ID), append(amounts, e.Amount), append(status, kind)
		s.emit("outcomes", kind, e.Order)
	}
	for _, c := range who {
		balances = append(balances, balance[c])
	}
	s.writes.Queue(`update accounts set balance=b from unnest($1::int[],$2::bigint[]) u(c,b) where customer=c and customer=any($1)`, who, balances)
	s.writes.Queue(`insert into payments select * from unnest($1::uuid[],$2::int[],$3::bigint[],$4::text[])`, ids, who, amounts, status)
}

func main() {
	flag.Parse()
	shop := w.NewShop(ctx, tables)
	var topics []kafka.TopicConfig
	for _, t := range []string{"orders", "reserved", "outcomes"} {
		topics = append(topics, kafka.TopicConfig{Topic: prefix + t, NumPartitions: *partitions, ReplicationFactor: 1})
	}
	_, err := (&kafka.Client{Addr: kafka.TCP(*w.Broker)}).CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: topics})
	w.Must(err)
	time.Sleep(time.Second)
	start := func(name string, db *pgxpool.Pool, handle func(*step, []event), topic string) service {
		v := service{name, db, make(chan struct{}, 1)}
		go v.relay()
		go v.consume(handle, topic)
		return v
	}
	orders := start("order", shop.Order, order, "outcomes")
	start("inventory", shop.Inventory, inventory, "orders")
	start("payment", shop.Payment, payment, "reserved")
	time.Sleep(time.Second)

	var feed <-chan w.Order
	clock, feed = w.Feed(w.Orders())
	for first := range feed {
		batch := []w.Order{first}
		for len(batch) < *batchSize && len(feed) > 0 {
			batch = append(batch, <-feed)
		}
		orders.transact(func(s *step) {
			var ids []uuid.UUID
			var who []int
			var amounts []int64
			var lines []string
			for _, o := range batch {
				text, _ := json.Marshal(o.Lines)
				ids, who, amounts, lines = append(ids, o.ID), append(who, o.Customer), append(amounts, o.Amount), append(lines, string(text))
				s.emit("orders", "placed", o)
			}
			s.writes.Queue(`insert into orders select i,c,a,l::jsonb,'PENDING' from unnest($1::uuid[],$2::int[],$3::bigint[],$4::text[]) u(i,c,a,l)`, ids, who, amounts, lines)
		})
	}
	clock.Report(ctx, fmt.Sprintf("bare/batch=%d", *batchSize), shop)
}
