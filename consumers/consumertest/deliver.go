package consumertest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/testkit"
)

const (
	patience = time.Minute
	// sender is the service that a test's own messages come from.
	sender = "consumertest"
)

// Deliver sends each payload three times under its one id: twice in a row, and again once that is handled.
// It returns when the consumer has nothing left to do, and fails the test on a dead letter or after a
// minute's wait. Payloads of one topic and key arrive in order, and other keys are handled at the same time.
// For any other order, call it for each.
func (w *Worker) Deliver(payloads ...events.Payload) {
	w.t.Helper()
	w.deliver(payloads, func(*events.Message) {})
}

// DeliverUnderNewIDs is Deliver with random ids, as from a sender that repeats itself.
// The inbox cannot tell these from new messages, so only the handler's own guard stops them.
func (w *Worker) DeliverUnderNewIDs(payloads ...events.Payload) {
	w.t.Helper()
	w.deliver(payloads, func(m *events.Message) { m.ID = uuid.NewString() })
}

// DeliverRecords sends records in any format, and waits as Deliver does. Their topics are written as in a Kind.
// It sends each once, since without an Identity a second copy would be another message.
func (w *Worker) DeliverRecords(records ...events.Record) {
	w.t.Helper()
	for _, record := range records {
		if !w.reads(record.Topic) {
			w.t.Fatalf("consumertest: %s does not read %s", w.state.Name, record.Topic)
		}
	}
	w.produce(records...)
	w.settle()
}

func (w *Worker) deliver(payloads []events.Payload, change func(*events.Message)) {
	w.t.Helper()
	var once, twice []events.Record
	for _, data := range payloads {
		m := events.New(sender, data)
		change(m)
		record, err := m.Encode()
		check(w.t, err)
		if !w.handles(m.Type, record.Topic) {
			w.t.Fatalf("consumertest: %s has no handler for %s", w.state.Name, m.Type)
		}
		w.delivered = append(w.delivered, m.ID)
		once = append(once, record)
		twice = append(twice, record, record)
	}
	w.DeliverRecords(twice...)
	w.DeliverRecords(once...)
}

func (w *Worker) reads(topic events.Topic) bool {
	return slices.Contains(w.state.Topics(), topic.In(w.prefix))
}

func (w *Worker) handles(kind events.Type, topic events.Topic) bool {
	return slices.Contains(w.state.Kinds, events.Kind{Type: kind, Topic: topic.In(w.prefix)})
}

func (w *Worker) produce(records ...events.Record) {
	w.t.Helper()
	records = slices.Clone(records)
	for i := range records {
		records[i].Topic = records[i].Topic.In(w.prefix)
	}
	for _, receipt := range w.kafka.Produce(w.t.Context(), records) {
		check(w.t, receipt.Err)
	}
}

// backlog is what a consumer has yet to do.
type backlog struct {
	control.Queues
	begun bool
	// callsDue leaves out the calls that wait for an earlier one of their key.
	unread, dueTimers, callsDue int64
}

// quiet is true when nothing is left but to make calls, and to send what was emitted.
func (b backlog) quiet() bool { return b.begun && b.unread+b.Parked+b.dueTimers == 0 }

func (b backlog) done() bool { return b.quiet() && b.Calls+b.Outbox == 0 }

func (b backlog) String() string {
	return fmt.Sprintf("%d unread, %d waiting for a retry, %d timers due, %d in the outbox, %d calls not ended %s",
		b.unread, b.Parked, b.dueTimers, b.Outbox, b.Calls, b.CallError)
}

// settle waits until all is read, retried, called and sent.
func (w *Worker) settle() {
	w.t.Helper()
	w.await(func() func(backlog) bool { return backlog.done })
}

// await calls look before each reading of the backlog, for what is enough. It also fails the test on a dead letter.
func (w *Worker) await(look func() (enough func(backlog) bool)) {
	w.t.Helper()
	var last backlog
	err := testkit.Until(w.t.Context(), patience, w.state.Name+" to finish its work", func() (_ bool, err error) {
		enough := look()
		last, err = w.readBacklog()
		return enough(last), err
	})
	if err != nil {
		w.t.Fatalf("consumertest: %v\n%s", err, last)
	}
	if last.DeadLetters > 0 {
		dead := Query[string](w, `SELECT type || ' for ' || key || ': ' || last_error FROM rondo_dead_letters ORDER BY created_at`)
		w.t.Fatalf("consumertest: dead letters:\n%s", strings.Join(dead, "\n"))
	}
}

func (w *Worker) readBacklog() (b backlog, _ error) {
	ctx := w.t.Context()
	var checkpoints kafka.Offsets
	err := w.db.Read(ctx, func(tx pgx.Tx) (err error) {
		if b.Queues, err = control.ReadQueues(ctx, tx); err != nil {
			return err
		}
		if checkpoints, err = control.Checkpoints(ctx, tx); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT (SELECT count(*) FROM rondo_timers WHERE due_at <= now()),
			(SELECT count(*) FROM rondo_calls WHERE due_at < 'infinity')`).Scan(&b.dueTimers, &b.callsDue)
	})
	if err != nil {
		return b, err
	}
	// Read last, so that they hold whatever has left the outbox.
	logs, err := w.kafka.Logs(ctx, w.state.Topics()...)
	b.unread = control.Lag(logs, checkpoints)
	b.begun = len(checkpoints) >= len(logs)
	return b, err
}
