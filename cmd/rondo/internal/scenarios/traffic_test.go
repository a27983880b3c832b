package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing/fstest"

	"github.com/google/uuid"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	ordering "github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
)

func (s *shop) topic(t events.Topic) string { return string(t.In(s.settings.TopicPrefix)) }

func encode(data events.Payload) events.Record { return must(events.New("test", data).Encode()) }

// underNewID is the same content as another message.
func underNewID(data events.Payload) events.Record {
	m := events.New("test", data)
	m.ID = uuid.NewString()
	return must(m.Encode())
}

func (s *shop) write(records ...events.Record) {
	s.Helper()
	client := must(kafka.Open(s.settings.Kafka))
	defer client.Close()
	records = slices.Clone(records)
	for i := range records {
		records[i].Topic = records[i].Topic.In(s.settings.TopicPrefix)
	}
	for _, receipt := range client.Produce(s.Context(), records) {
		check(s.T, receipt.Err)
	}
}

func (s *shop) send(payloads ...events.Payload) {
	s.Helper()
	var records []events.Record
	for _, data := range payloads {
		records = append(records, encode(data))
	}
	s.write(records...)
}

// read returns all that a topic holds, partition by partition.
func (s *shop) read(topic events.Topic) (records []events.Record) {
	s.Helper()
	client := must(kafka.Open(s.settings.Kafka))
	defer client.Close()
	check(s.T, client.Scan(s.Context(), must(client.Logs(s.Context(), topic.In(s.settings.TopicPrefix))), func(chunk kafka.Chunk) error {
		records = append(records, chunk.Records...)
		return nil
	}))
	return records
}

// foreign is another Kafka client than the product's.
func (s *shop) foreign(options ...kgo.Opt) *kgo.Client {
	client := must(kgo.NewClient(append(options, kgo.SeedBrokers(s.settings.Brokers...))...))
	s.Cleanup(client.Close)
	return client
}

func (s *shop) admin() *kadm.Client { return kadm.NewClient(s.foreign()) }

// dropRecords has retention take all that a topic holds.
func (s *shop) dropRecords(topic events.Topic) {
	admin := s.admin()
	check(s.T, must(admin.DeleteRecords(s.Context(), must(admin.ListEndOffsets(s.Context(), s.topic(topic))).Offsets())).Error())
}

var participants = ordering.Participants()

// drain waits until the named consumers, or the participants, have nothing left to read, retry or send.
func (s *shop) drain(names ...string) {
	s.Helper()
	if names == nil {
		names = participants
	}
	tools := general.Open(admin.Config{Settings: s.settings})
	defer tools.Close()
	var before string
	until(s.T, "the work to drain", func() (bool, string) {
		var now string
		idle := true
		for _, name := range names {
			positions, err := tools.Offsets.Positions(s.Context(), name)
			queued := s.sql(fmt.Sprintf(`SELECT (SELECT count(*) FROM rondo_%[1]s.rondo_outbox) + (SELECT count(*) FROM rondo_%[1]s.rondo_parked)`, name))
			idle = idle && err == nil && queued == "0" && !slices.ContainsFunc(positions, func(p replay.Position) bool { return p.Lag > 0 })
			for _, p := range positions {
				now += fmt.Sprintf("%s %d/%d lag %d, queued %s\n", p.Topic, p.Index, p.End, p.Lag, queued)
			}
		}
		same := now == before // or something moved between two looks
		before = now
		return idle && same, now
	})
}

// books is everything that a duplicate, a replay or a recovery must leave as it was.
func (s *shop) books() string {
	return strings.Join([]string{
		s.sql(`SELECT order_id, status, reason, total, content, ARRAY(SELECT json_array_elements_text(returns) ORDER BY 1) FROM orders ORDER BY 1`),
		s.sql(`SELECT * FROM stock ORDER BY 1`), s.sql(`SELECT order_id, status, items FROM reservations ORDER BY 1`),
		s.sql(`SELECT * FROM accounts ORDER BY 1, 2`), s.sql(`SELECT order_id, status, total, fee, refunded FROM payments ORDER BY 1`),
		s.sql(`SELECT reference, kind, detail, account, customer_id, amount FROM ledger ORDER BY 1, 2, 3, 4, 5`),
		s.sql(`SELECT token FROM rondo_inventory.rondo_tokens UNION ALL SELECT token FROM rondo_payment.rondo_tokens ORDER BY 1`),
	}, "\n")
}

func forOrder(id string) events.ForOrder { return events.ForOrder{OrderID: events.OrderID(id)} }

// purchase is one unit of the SKU B-201 at GBP 80.
func purchase(id string, customer events.CustomerID) events.Order {
	return events.Order{OrderID: events.OrderID(id), CustomerID: customer, Currency: "GBP", Lines: []events.Line{{SKU: "B-201", Quantity: 1, UnitPrice: "80"}}}
}

func place(id string, customer events.CustomerID) events.PlaceOrder {
	return events.PlaceOrder{Order: purchase(id, customer)}
}

func delivery(units int64) events.ReceiveStock {
	return events.ReceiveStock{Delivery: events.Delivery{Reference: "opening", SKU: "B-201", Quantity: units}}
}

func deposit(amount events.Decimal) events.Deposit {
	return events.Deposit{Funds: events.Funds{Reference: "opening", CustomerID: "rich", Currency: "GBP", Amount: amount}}
}

// supply stocks B-201 and funds the customer "rich". Any other customer is declined.
func (s *shop) supply(units int64, funds events.Decimal) {
	s.Helper()
	s.send(delivery(units), deposit(funds))
	s.await(`SELECT (SELECT count(*) FROM stock_movements) + (SELECT count(*) FROM account_movements)`, "2")
}

// placeMany numbers its orders from first, and has every so many declined.
func (s *shop) placeMany(first, count, declineEvery int) {
	var orders []events.Payload
	for i := first; i < first+count; i++ {
		customer := events.CustomerID("rich")
		if i%declineEvery == 0 {
			customer = "poor"
		}
		orders = append(orders, place(fmt.Sprint(i), customer))
	}
	s.send(orders...)
}

// faulty wraps a participant's handler in a fault.
func (s *shop) faulty(name string, fault func(context.Context, *consumers.Tx, *events.Message) error) consumers.Consumer {
	c := s.consumer(name)
	handle := takeHandle(&c.Handlers[0])
	c.Handlers[0].Handle = func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		for _, m := range messages {
			if err := fault(ctx, tx, m); err != nil {
				return err
			}
		}
		return handle(ctx, tx, messages)
	}
	return c
}

// bug makes one type of message fail until it is fixed.
type bug struct {
	kind  events.Type
	fixed atomic.Bool
}

func bugIn(like events.Payload) *bug { return &bug{kind: like.Kind().Type} }

func (b *bug) fault(_ context.Context, _ *consumers.Tx, m *events.Message) error {
	if m.Type == b.kind && !b.fixed.Load() {
		return errors.New("the warehouse said no to " + m.Data.Key())
	}
	return nil
}

// note is the command of the tally consumer.
type note struct {
	About string `json:"about"`
	Text  string `json:"text"`
}

const noteTopic events.Topic = "tally.commands"

func (note) Kind() events.Kind  { return events.Kind{Type: "test.note", Topic: noteTopic} }
func (n note) Key() string      { return n.About }
func (n note) Identity() string { return n.Text }

// tally is a user's consumer with no guard of its own, so each handling shows as a row of effects.
func tally(fault func(context.Context, note) error) consumers.Consumer {
	return consumers.Consumer{
		Name: "tally", Rebuildable: true, Publishes: []events.Topic{"tally.events"},
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE effects (seq serial, about text, text text)`)}},
		Handlers: []consumers.Handler{consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n note) error {
			_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, left($2, 20))`, n.About, n.Text)
			if err == nil && fault != nil {
				err = fault(ctx, n)
			}
			return err
		})},
	}
}

// failing is a fault for notes whose text starts with "bad", until fixed.
func failing(fixed *atomic.Bool, err error) func(context.Context, note) error {
	return func(_ context.Context, n note) error {
		if strings.HasPrefix(n.Text, "bad") && (fixed == nil || !fixed.Load()) {
			return err
		}
		return nil
	}
}

func notes(count int, text string) (all []events.Payload) {
	for i := range count {
		all = append(all, note{fmt.Sprint(text, i), text})
	}
	return all
}

// noted is an event for the outbox of tally.
type noted note

func (noted) Kind() events.Kind  { return events.Kind{Type: "test.noted", Topic: "tally.events"} }
func (n noted) Key() string      { return n.About }
func (n noted) Identity() string { return n.Text }

const (
	effects     = `SELECT text FROM effects ORDER BY seq`
	effectCount = `SELECT count(*) FROM effects`
	letterCount = `SELECT count(*) FROM rondo_dead_letters`
	stockLevel  = `SELECT available, reserved, sold FROM stock`
	orderStates = `SELECT status, reason FROM orders ORDER BY order_id`
)

// takeHandle returns what a handler does as a function, for the test to wrap and put back.
func takeHandle(h *consumers.Handler) consumers.HandleFunc {
	if book := h.Book; book != nil {
		h.Book = nil
		return consumers.Staged(book)
	}
	return h.Handle
}
