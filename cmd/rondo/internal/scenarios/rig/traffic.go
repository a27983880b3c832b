package rig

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

func (s *Shop) Topic(t events.Topic) string { return string(t.In(s.Settings.TopicPrefix)) }

func Encode(data events.Payload) events.Record { return Must(events.New("test", data).Encode()) }

// UnderNewID is the same content as another message.
func UnderNewID(data events.Payload) events.Record {
	m := events.New("test", data)
	m.ID = uuid.NewString()
	return Must(m.Encode())
}

func (s *Shop) Write(records ...events.Record) {
	s.Helper()
	client := Must(kafka.Open(s.Settings.Kafka))
	defer client.Close()
	records = slices.Clone(records)
	for i := range records {
		records[i].Topic = records[i].Topic.In(s.Settings.TopicPrefix)
	}
	for _, receipt := range client.Produce(s.Context(), records) {
		Check(s.T, receipt.Err)
	}
}

func (s *Shop) Send(payloads ...events.Payload) {
	s.Helper()
	var records []events.Record
	for _, data := range payloads {
		records = append(records, Encode(data))
	}
	s.Write(records...)
}

// Read returns all that a topic holds, partition by partition.
func (s *Shop) Read(topic events.Topic) (records []events.Record) {
	s.Helper()
	client := Must(kafka.Open(s.Settings.Kafka))
	defer client.Close()
	Check(s.T, client.Scan(s.Context(), Must(client.Logs(s.Context(), topic.In(s.Settings.TopicPrefix))), func(chunk kafka.Chunk) error {
		records = append(records, chunk.Records...)
		return nil
	}))
	return records
}

// Foreign is another Kafka client than the product's.
func (s *Shop) Foreign(options ...kgo.Opt) *kgo.Client {
	client := Must(kgo.NewClient(append(options, kgo.SeedBrokers(s.Settings.Brokers...))...))
	s.Cleanup(client.Close)
	return client
}

func (s *Shop) Admin() *kadm.Client { return kadm.NewClient(s.Foreign()) }

// DropRecords has retention take all that a topic holds.
func (s *Shop) DropRecords(topic events.Topic) {
	admin := s.Admin()
	Check(s.T, Must(admin.DeleteRecords(s.Context(), Must(admin.ListEndOffsets(s.Context(), s.Topic(topic))).Offsets())).Error())
}

var Participants = ordering.Participants()

// Drain waits until the named consumers, or the participants, have nothing left to read, retry or send.
func (s *Shop) Drain(names ...string) {
	s.Helper()
	if names == nil {
		names = Participants
	}
	tools := general.Open(admin.Config{Settings: s.Settings})
	defer tools.Close()
	var before string
	Until(s.T, "the work to drain", func() (bool, string) {
		var now string
		idle := true
		for _, name := range names {
			positions, err := tools.Offsets.Positions(s.Context(), name)
			queued := s.SQL(fmt.Sprintf(`SELECT (SELECT count(*) FROM rondo_%[1]s.rondo_outbox) + (SELECT count(*) FROM rondo_%[1]s.rondo_parked)`, name))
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

// Books is everything that a duplicate, a replay or a recovery must leave as it was.
func (s *Shop) Books() string {
	return strings.Join([]string{
		s.SQL(`SELECT order_id, status, reason, total, content, ARRAY(SELECT json_array_elements_text(returns) ORDER BY 1) FROM orders ORDER BY 1`),
		s.SQL(`SELECT * FROM stock ORDER BY 1`), s.SQL(`SELECT order_id, status, items FROM reservations ORDER BY 1`),
		s.SQL(`SELECT * FROM accounts ORDER BY 1, 2`), s.SQL(`SELECT order_id, status, total, fee, refunded FROM payments ORDER BY 1`),
		s.SQL(`SELECT reference, kind, detail, account, customer_id, amount FROM ledger ORDER BY 1, 2, 3, 4, 5`),
		s.SQL(`SELECT token FROM rondo_inventory.rondo_tokens UNION ALL SELECT token FROM rondo_payment.rondo_tokens ORDER BY 1`),
	}, "\n")
}

func ForOrder(id string) events.ForOrder { return events.ForOrder{OrderID: events.OrderID(id)} }

// Purchase is one unit of the SKU B-201 at GBP 80.
func Purchase(id string, customer events.CustomerID) events.Order {
	return events.Order{OrderID: events.OrderID(id), CustomerID: customer, Currency: "GBP", Lines: []events.Line{{SKU: "B-201", Quantity: 1, UnitPrice: "80"}}}
}

func Place(id string, customer events.CustomerID) events.PlaceOrder {
	return events.PlaceOrder{Order: Purchase(id, customer)}
}

func Delivery(units int64) events.ReceiveStock {
	return events.ReceiveStock{Delivery: events.Delivery{Reference: "opening", SKU: "B-201", Quantity: units}}
}

func Deposit(amount events.Decimal) events.Deposit {
	return events.Deposit{Funds: events.Funds{Reference: "opening", CustomerID: "rich", Currency: "GBP", Amount: amount}}
}

// Supply stocks B-201 and funds the customer "rich". Any other customer is declined.
func (s *Shop) Supply(units int64, funds events.Decimal) {
	s.Helper()
	s.Send(Delivery(units), Deposit(funds))
	s.Await(`SELECT (SELECT count(*) FROM stock_movements) + (SELECT count(*) FROM account_movements)`, "2")
}

// PlaceMany numbers its orders from first, and has every so many declined.
func (s *Shop) PlaceMany(first, count, declineEvery int) {
	var orders []events.Payload
	for i := first; i < first+count; i++ {
		customer := events.CustomerID("rich")
		if i%declineEvery == 0 {
			customer = "poor"
		}
		orders = append(orders, Place(fmt.Sprint(i), customer))
	}
	s.Send(orders...)
}

// Faulty wraps a participant's handler in a fault.
func (s *Shop) Faulty(name string, fault func(context.Context, *consumers.Tx, *events.Message) error) consumers.Consumer {
	c := s.Consumer(name)
	handle := TakeHandle(&c.Handlers[0])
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

// Bug makes one type of message fail until it is fixed.
type Bug struct {
	kind  events.Type
	Fixed atomic.Bool
}

func BugIn(like events.Payload) *Bug { return &Bug{kind: like.Kind().Type} }

func (b *Bug) Fault(_ context.Context, _ *consumers.Tx, m *events.Message) error {
	if m.Type == b.kind && !b.Fixed.Load() {
		return errors.New("the warehouse said no to " + m.Data.Key())
	}
	return nil
}

// Note is the command of the tally consumer.
type Note struct {
	About string `json:"about"`
	Text  string `json:"text"`
}

const NoteTopic events.Topic = "tally.commands"

func (Note) Kind() events.Kind { return events.Kind{Type: "test.note", Topic: NoteTopic} }

func (n Note) Key() string { return n.About }

func (n Note) Identity() string { return n.Text }

// Tally is a user's consumer with no guard of its own, so each handling shows as a row of effects.
func Tally(fault func(context.Context, Note) error) consumers.Consumer {
	return consumers.Consumer{
		Name: "tally", Rebuildable: true, Publishes: []events.Topic{"tally.events"},
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE effects (seq serial, about text, text text)`)}},
		Handlers: []consumers.Handler{consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, n Note) error {
			_, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, left($2, 20))`, n.About, n.Text)
			if err == nil && fault != nil {
				err = fault(ctx, n)
			}
			return err
		})},
	}
}

// Failing is a fault for notes whose text starts with "bad", until fixed.
func Failing(fixed *atomic.Bool, err error) func(context.Context, Note) error {
	return func(_ context.Context, n Note) error {
		if strings.HasPrefix(n.Text, "bad") && (fixed == nil || !fixed.Load()) {
			return err
		}
		return nil
	}
}

func Notes(count int, text string) (all []events.Payload) {
	for i := range count {
		all = append(all, Note{fmt.Sprint(text, i), text})
	}
	return all
}

// Noted is an event for the outbox of tally.
type Noted Note

func (Noted) Kind() events.Kind { return events.Kind{Type: "test.noted", Topic: "tally.events"} }

func (n Noted) Key() string { return n.About }

func (n Noted) Identity() string { return n.Text }

const (
	Effects     = `SELECT text FROM effects ORDER BY seq`
	EffectCount = `SELECT count(*) FROM effects`
	LetterCount = `SELECT count(*) FROM rondo_dead_letters`
	StockLevel  = `SELECT available, reserved, sold FROM stock`
	OrderStates = `SELECT status, reason FROM orders ORDER BY order_id`
)

// TakeHandle returns what a handler does as a function, for the test to wrap and put back.
func TakeHandle(h *consumers.Handler) consumers.HandleFunc {
	if book := h.Book; book != nil {
		h.Book = nil
		return consumers.Staged(book)
	}
	return h.Handle
}
