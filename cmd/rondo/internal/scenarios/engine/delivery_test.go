package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestOneIDHasOneEffect(t *testing.T) {
	s := NewShop(t)
	once := Encode(Note{About: "a", Text: "once"})
	s.Write(once, once)
	first := s.RunWorker(Tally(nil))
	s.Drain("tally")
	s.Write(once)
	second := s.RunWorker(Tally(nil))
	second.AwaitReadiness("ok")
	// Other keys take other locks and go to the other copy, so only the inbox's own constraint can stop these.
	var racing []events.Record
	for i := range 16 {
		m := events.New("test", Note{About: fmt.Sprint(i), Text: "raced"})
		m.ID = "one id"
		racing = append(racing, Must(m.Encode()))
	}
	s.Write(racing...)
	s.Drain("tally")
	s.Want(Effects, "once, raced")
	s.Want(`SELECT sum(next) FROM rondo_checkpoints`, "19")
	Equal(t, "duplicates", first.Counted("duplicate")+second.Counted("duplicate"), 17)
}

func TestTwoConsumersOfOneEventEachRun(t *testing.T) {
	s := NewShop(t)
	other := Tally(nil)
	other.Name = "other"
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, other))
	s.RunWorker(Tally(nil))
	s.RunWorker(other)
	s.Send(Note{About: "a", Text: "shared"}, Note{About: "a", Text: "shared"})
	s.Drain("tally", "other")
	s.Want(`SELECT a.text, b.text FROM rondo_tally.effects a, rondo_other.effects b`, "shared shared")
}

func TestMessagesWithoutAnIDAreSeparateDeadLetters(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(nil))
	for _, text := range []string{"one", "two"} {
		m := events.New("test", Note{About: "a", Text: text})
		m.ID = ""
		s.Write(Must(m.Encode()))
	}
	s.Drain("tally")
	s.Want(`SELECT error_class, last_error, count(*) FROM rondo_dead_letters GROUP BY 1, 2`,
		"undecodable CloudEvents id is missing 2")
	Equal(t, "records on the dead-letter topic", len(s.Read(events.DeadLetters)), 2)
}

func TestHostileBytesAreKeptAndShownSafely(t *testing.T) {
	const hostile = "\x00\xff\x1b[31m\u009b"
	s := NewShop(t, OnePartition)
	s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("saw "+hostile)))))
	inID := events.New("test", Note{About: "a", Text: "id"})
	inID.ID = hostile
	inValue := Encode(Note{About: "a", Text: "value"})
	inValue.Value = []byte(hostile)
	inError := Encode(Note{About: "a", Text: "bad"})
	inError.Key = []byte(strings.Repeat(hostile, 1000))
	inError.Headers = append(inError.Headers, events.Header{Key: "x\x00", Value: []byte(hostile)})
	bare := events.Record{Topic: NoteTopic, Key: inError.Key}
	sent := []events.Record{Must(inID.Encode()), inValue, inError, bare}
	s.Write(append(sent, Encode(Note{About: "a", Text: "after"}))...)
	s.Drain("tally")
	s.Want(Effects, "after")

	onTopic := s.Read(events.DeadLetters)
	Equal(t, "dead letters", len(onTopic), len(sent))
	for i, r := range sent {
		s.Want(fmt.Sprintf(`SELECT encode(record_key, 'hex'), encode(value, 'hex'), encode(headers, 'hex')
			FROM rondo_dead_letters WHERE "offset" = %d`, i),
			strings.TrimSpace(fmt.Sprintf("%x %x %x", r.Key, r.Value, Must(r.Headers.BytesValue()))))
		kept := onTopic[i]
		sameHeaders := bytes.Equal(Must(kept.Headers[:len(r.Headers)].BytesValue()), Must(r.Headers.BytesValue()))
		if !bytes.Equal(kept.Key, r.Key) || !bytes.Equal(kept.Value, r.Value) || !sameHeaders {
			t.Errorf("record %d changed on its way to the dead-letter topic", i)
		}
		Equal(t, "offset header", kept.Headers.Get("rondo_dlq_offset"), fmt.Sprint(i))
	}
	shown := s.Rondo("dlq tail --from-beginning") + s.Rondo("dlq tail --json")
	shown += s.Rondo("dlq list") + s.Rondo("dlq list --group --json")
	for id := range strings.SplitSeq(s.SQL(`SELECT id FROM rondo_dead_letters`), ", ") {
		shown += s.Rondo("dlq show "+id) + s.Rondo("dlq show --json "+id[:8])
	}
	Contains(t, shown, `\x00\xff\x1b[31m\u009b`, `"value_base64":"AP8bWzMxbcKb"`)
	if strings.ContainsAny(shown, "\x00\x1b\u009b") || strings.Contains(shown, "\xff") {
		t.Errorf("raw bytes reached the terminal: %q", shown)
	}
}

func TestHugeMessageAndErrorStayBounded(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts = 1 })
	s.RunWorker(Tally(Failing(nil, errors.New(strings.Repeat("e", 2<<20)))))
	huge := Encode(Note{About: "a", Text: "bad"})
	huge.Value = Must(json.Marshal(Note{About: "a", Text: "bad" + strings.Repeat("x", 1_040_000)}))
	s.Write(huge)
	s.Await(`SELECT length(value), length(last_error) FROM rondo_dead_letters`, fmt.Sprint(len(huge.Value), " 2001"))
	// The command waits for the worker's next poll each time, so most of the redrives are asked for as it would.
	s.SQL(`CREATE FUNCTION again() RETURNS trigger LANGUAGE plpgsql AS $$
			BEGIN NEW.redrive_at = now(); NEW.redrives = NEW.redrives + 1; RETURN NEW; END $$;
		CREATE TRIGGER again BEFORE UPDATE ON rondo_dead_letters FOR EACH ROW
			WHEN (NEW.redrive_at IS NULL AND NEW.redrives < 50) EXECUTE FUNCTION again()`)
	s.RondoFails(1, "dlq redrive --wait "+s.SQL(`SELECT id FROM rondo_dead_letters`))
	s.Want(`SELECT attempts, length(value), length(last_error), length(headers) < 500 FROM rondo_dead_letters`,
		fmt.Sprint("51 ", len(huge.Value), " 2001 t"))
	s.Want(`SELECT max(length(note)) FROM rondo_dead_letter_actions`, "201")
	s.Drain("tally")
	letters := s.Read(events.DeadLetters)
	Equal(t, "records", len(letters), 1)
	Contains(t, letters[0].Headers.Get("rondo_dlq_truncated_from"), "1040")
}

func TestPoisonAtTheEndIsOneDeadLetter(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.Write(Encode(Note{About: "a", Text: "fine"}), events.Record{Topic: NoteTopic, Value: []byte("poison")})
	for range 2 {
		w := s.RunWorker(Tally(nil))
		w.AwaitReadiness("ok")
		s.Drain("tally")
		w.Stop()
	}
	s.RunWorker(Tally(nil))
	Contains(t, s.Rondo("replay --consumer tally --from-beginning --execute --wait"), "1 skipped", "1 dead letters")
	s.Want(LetterCount, "1")
	s.Want(Effects, "fine")
	Equal(t, "records", len(s.Read(events.DeadLetters)), 1)
}

func TestInterruptedLastAttemptIsNoDeadLetter(t *testing.T) {
	for name, interrupt := range map[string]func(*Shop, *Worker){
		"shutdown":  func(s *Shop, w *Worker) { w.Stop(); s.RunWorker(Tally(nil)) },
		"rebalance": func(s *Shop, _ *Worker) { s.RunWorker(Tally(nil)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t, func(s *Shop) { s.Settings.Attempts, s.Settings.HandlerTimeout = 1, time.Minute })
			var calls atomic.Int32
			began := make(chan bool)
			w := s.RunWorker(Tally(func(ctx context.Context, _ Note) error {
				if calls.Add(1) == 1 {
					close(began)
					<-ctx.Done()
				}
				return ctx.Err()
			}))
			s.Send(Note{About: "a", Text: "slow"})
			<-began
			interrupt(s, w)
			s.Await(Effects, "slow")
			s.Want(LetterCount, "0")
		})
	}
}

func TestEveryAttemptTimesOut(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts, s.Settings.HandlerTimeout = 2, time.Second })
	s.SQL(`CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(60); RETURN NEW; END $$;
		CREATE TRIGGER hang BEFORE INSERT ON effects FOR EACH ROW WHEN (NEW.text = 'hangs') EXECUTE FUNCTION hang()`)
	s.Send(Note{About: "a", Text: "before"}, Note{About: "a", Text: "hangs"}, Note{About: "a", Text: "after"})
	s.RunWorker(Tally(nil))
	s.Await(Effects, "before, after")
	s.Want(`SELECT error_class, attempts FROM rondo_dead_letters`, "timeout 2")
}

func TestAbortedTransactionsNeverRun(t *testing.T) {
	s := NewShop(t, OnePartition)
	producer := s.Foreign(kgo.TransactionalID(s.Settings.TopicPrefix))
	transact := func(text string, end kgo.TransactionEndTry) {
		record := asForeignRecord(s, Note{About: "a", Text: text})
		Check(t, producer.BeginTransaction())
		Check(t, producer.ProduceSync(t.Context(), record).FirstErr())
		Check(t, producer.EndTransaction(t.Context(), end))
	}
	transact("one", kgo.TryCommit)
	transact("no", kgo.TryAbort)
	transact("never", kgo.TryAbort)
	transact("two", kgo.TryCommit)
	s.RunWorker(Tally(nil))
	s.Await(Effects, "one, two")
	transact("not this", kgo.TryAbort)
	s.Await(`SELECT next FROM rondo_checkpoints`, "10")
	s.Want(Effects, "one, two")
	s.Want(LetterCount, "0")
	Contains(t, s.Rondo("replay --consumer tally --from-offset 2"), "1 would be skipped", "0 would be applied")
}

func TestUnknownTypesStayUnclaimed(t *testing.T) {
	s := NewShop(t)
	old := s.Consumer("inventory")
	old.Handlers[0].Of = []events.Payload{events.ReleaseStock{}, events.OrderConfirmed{}}
	w := s.RunWorker(old)
	s.Send(Delivery(5), events.OrderPlaced{Order: Purchase("A", "rich")})
	w.AwaitCount("ignored", 1)
	s.Await(`SELECT error_class FROM rondo_inventory.rondo_dead_letters`, "unknown_type")
	w.Stop()

	s.Start("inventory")["inventory"].AwaitReadiness("ok")
	Contains(t, s.Rondo("replay --consumer inventory --from-beginning"), "2 would be applied for the first time")
	s.Want(StockLevel, "")
	Contains(t, s.Rondo("replay --consumer inventory --from-beginning --execute --wait"), "2 applied for the first time")
	Contains(t, s.Rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.Want(StockLevel, "4 1 0")
}

func TestKeysArePlacedAsTheJavaClientDoes(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Partitions = 5 })
	s.Send(Notes(40, "k")...)
	java := kgo.StickyKeyPartitioner(nil).ForTopic("")
	for _, r := range s.Read(NoteTopic) {
		Equal(t, string(r.Key), int(r.Partition), java.Partition(&kgo.Record{Key: r.Key}, 5))
	}
}
