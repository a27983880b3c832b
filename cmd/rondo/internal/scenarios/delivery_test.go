package scenarios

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

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestOneIDHasOneEffect(t *testing.T) {
	s := newShop(t)
	once := encode(note{"a", "once"})
	s.write(once, once)
	first := s.run(tally(nil))
	s.drain("tally")
	s.write(once)
	second := s.run(tally(nil))
	second.awaitReadiness("ok")
	// Other keys take other locks and go to the other copy, so only the inbox's own constraint can stop these.
	var racing []events.Record
	for i := range 16 {
		m := events.New("test", note{fmt.Sprint(i), "raced"})
		m.ID = "one id"
		racing = append(racing, must(m.Encode()))
	}
	s.write(racing...)
	s.drain("tally")
	s.want(effects, "once, raced")
	s.want(`SELECT sum(next) FROM rondo_checkpoints`, "19")
	equal(t, "duplicates", first.counted("duplicate")+second.counted("duplicate"), 17)
}

func TestTwoConsumersOfOneEventEachRun(t *testing.T) {
	s := newShop(t)
	other := tally(nil)
	other.Name = "other"
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, other))
	s.run(tally(nil))
	s.run(other)
	s.send(note{"a", "shared"}, note{"a", "shared"})
	s.drain("tally", "other")
	s.want(`SELECT a.text, b.text FROM rondo_tally.effects a, rondo_other.effects b`, "shared shared")
}

func TestMessagesWithoutAnIDAreSeparateDeadLetters(t *testing.T) {
	s := newShop(t)
	s.run(tally(nil))
	for _, text := range []string{"one", "two"} {
		m := events.New("test", note{"a", text})
		m.ID = ""
		s.write(must(m.Encode()))
	}
	s.drain("tally")
	s.want(`SELECT error_class, last_error, count(*) FROM rondo_dead_letters GROUP BY 1, 2`,
		"undecodable CloudEvents id is missing 2")
	equal(t, "records on the dead-letter topic", len(s.read(events.DeadLetters)), 2)
}

func TestHostileBytesAreKeptAndShownSafely(t *testing.T) {
	const hostile = "\x00\xff\x1b[31m\u009b"
	s := newShop(t, onePartition)
	s.run(tally(failing(nil, consumers.Permanent(errors.New("saw "+hostile)))))
	inID := events.New("test", note{"a", "id"})
	inID.ID = hostile
	inValue := encode(note{"a", "value"})
	inValue.Value = []byte(hostile)
	inError := encode(note{"a", "bad"})
	inError.Key = []byte(strings.Repeat(hostile, 1000))
	inError.Headers = append(inError.Headers, events.Header{Key: "x\x00", Value: []byte(hostile)})
	bare := events.Record{Topic: noteTopic, Key: inError.Key}
	sent := []events.Record{must(inID.Encode()), inValue, inError, bare}
	s.write(append(sent, encode(note{"a", "after"}))...)
	s.drain("tally")
	s.want(effects, "after")

	onTopic := s.read(events.DeadLetters)
	equal(t, "dead letters", len(onTopic), len(sent))
	for i, r := range sent {
		s.want(fmt.Sprintf(`SELECT encode(record_key, 'hex'), encode(value, 'hex'), encode(headers, 'hex')
			FROM rondo_dead_letters WHERE "offset" = %d`, i),
			strings.TrimSpace(fmt.Sprintf("%x %x %x", r.Key, r.Value, must(r.Headers.BytesValue()))))
		kept := onTopic[i]
		sameHeaders := bytes.Equal(must(kept.Headers[:len(r.Headers)].BytesValue()), must(r.Headers.BytesValue()))
		if !bytes.Equal(kept.Key, r.Key) || !bytes.Equal(kept.Value, r.Value) || !sameHeaders {
			t.Errorf("record %d changed on its way to the dead-letter topic", i)
		}
		equal(t, "offset header", kept.Headers.Get("rondo_dlq_offset"), fmt.Sprint(i))
	}
	shown := s.rondo("dlq tail --from-beginning") + s.rondo("dlq tail --json")
	shown += s.rondo("dlq list") + s.rondo("dlq list --group --json")
	for id := range strings.SplitSeq(s.sql(`SELECT id FROM rondo_dead_letters`), ", ") {
		shown += s.rondo("dlq show "+id) + s.rondo("dlq show --json "+id[:8])
	}
	contains(t, shown, `\x00\xff\x1b[31m\u009b`, `"value_base64":"AP8bWzMxbcKb"`)
	if strings.ContainsAny(shown, "\x00\x1b\u009b") || strings.Contains(shown, "\xff") {
		t.Errorf("raw bytes reached the terminal: %q", shown)
	}
}

func TestHugeMessageAndErrorStayBounded(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts = 1 })
	s.run(tally(failing(nil, errors.New(strings.Repeat("e", 2<<20)))))
	huge := encode(note{"a", "bad"})
	huge.Value = must(json.Marshal(note{"a", "bad" + strings.Repeat("x", 1_040_000)}))
	s.write(huge)
	s.await(`SELECT length(value), length(last_error) FROM rondo_dead_letters`, fmt.Sprint(len(huge.Value), " 2001"))
	// The command waits for the worker's next poll each time, so most of the redrives are asked for as it would.
	s.sql(`CREATE FUNCTION again() RETURNS trigger LANGUAGE plpgsql AS $$
			BEGIN NEW.redrive_at = now(); NEW.redrives = NEW.redrives + 1; RETURN NEW; END $$;
		CREATE TRIGGER again BEFORE UPDATE ON rondo_dead_letters FOR EACH ROW
			WHEN (NEW.redrive_at IS NULL AND NEW.redrives < 50) EXECUTE FUNCTION again()`)
	s.rondoFails(1, "dlq redrive --wait "+s.sql(`SELECT id FROM rondo_dead_letters`))
	s.want(`SELECT attempts, length(value), length(last_error), length(headers) < 500 FROM rondo_dead_letters`,
		fmt.Sprint("51 ", len(huge.Value), " 2001 t"))
	s.want(`SELECT max(length(note)) FROM rondo_dead_letter_actions`, "201")
	s.drain("tally")
	letters := s.read(events.DeadLetters)
	equal(t, "records", len(letters), 1)
	contains(t, letters[0].Headers.Get("rondo_dlq_truncated_from"), "1040")
}

func TestPoisonAtTheEndIsOneDeadLetter(t *testing.T) {
	s := newShop(t, onePartition)
	s.write(encode(note{"a", "fine"}), events.Record{Topic: noteTopic, Value: []byte("poison")})
	for range 2 {
		w := s.run(tally(nil))
		w.awaitReadiness("ok")
		s.drain("tally")
		w.stop()
	}
	s.run(tally(nil))
	contains(t, s.rondo("replay --consumer tally --from-beginning --execute --wait"), "1 skipped", "1 dead letters")
	s.want(letterCount, "1")
	s.want(effects, "fine")
	equal(t, "records", len(s.read(events.DeadLetters)), 1)
}

func TestInterruptedLastAttemptIsNoDeadLetter(t *testing.T) {
	for name, interrupt := range map[string]func(*shop, *worker){
		"shutdown":  func(s *shop, w *worker) { w.stop(); s.run(tally(nil)) },
		"rebalance": func(s *shop, _ *worker) { s.run(tally(nil)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, func(s *shop) { s.settings.Attempts, s.settings.HandlerTimeout = 1, time.Minute })
			var calls atomic.Int32
			began := make(chan bool)
			w := s.run(tally(func(ctx context.Context, _ note) error {
				if calls.Add(1) == 1 {
					close(began)
					<-ctx.Done()
				}
				return ctx.Err()
			}))
			s.send(note{"a", "slow"})
			<-began
			interrupt(s, w)
			s.await(effects, "slow")
			s.want(letterCount, "0")
		})
	}
}

func TestEveryAttemptTimesOut(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts, s.settings.HandlerTimeout = 2, time.Second })
	s.sql(`CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(60); RETURN NEW; END $$;
		CREATE TRIGGER hang BEFORE INSERT ON effects FOR EACH ROW WHEN (NEW.text = 'hangs') EXECUTE FUNCTION hang()`)
	s.send(note{"a", "before"}, note{"a", "hangs"}, note{"a", "after"})
	s.run(tally(nil))
	s.await(effects, "before, after")
	s.want(`SELECT error_class, attempts FROM rondo_dead_letters`, "timeout 2")
}

func TestAbortedTransactionsNeverRun(t *testing.T) {
	s := newShop(t, onePartition)
	producer := s.foreign(kgo.TransactionalID(s.settings.TopicPrefix))
	transact := func(text string, end kgo.TransactionEndTry) {
		record := s.asForeignRecord(note{"a", text})
		check(t, producer.BeginTransaction())
		check(t, producer.ProduceSync(t.Context(), record).FirstErr())
		check(t, producer.EndTransaction(t.Context(), end))
	}
	transact("one", kgo.TryCommit)
	transact("no", kgo.TryAbort)
	transact("never", kgo.TryAbort)
	transact("two", kgo.TryCommit)
	s.run(tally(nil))
	s.await(effects, "one, two")
	transact("not this", kgo.TryAbort)
	s.await(`SELECT next FROM rondo_checkpoints`, "10")
	s.want(effects, "one, two")
	s.want(letterCount, "0")
	contains(t, s.rondo("replay --consumer tally --from-offset 2"), "1 would be skipped", "0 would be applied")
}

func TestUnknownTypesStayUnclaimed(t *testing.T) {
	s := newShop(t)
	old := s.consumer("inventory")
	old.Handlers[0].Of = []events.Payload{events.ReleaseStock{}, events.OrderConfirmed{}}
	w := s.run(old)
	s.send(delivery(5), events.OrderPlaced{Order: purchase("A", "rich")})
	w.awaitCount("ignored", 1)
	s.await(`SELECT error_class FROM rondo_inventory.rondo_dead_letters`, "unknown_type")
	w.stop()

	s.start("inventory")["inventory"].awaitReadiness("ok")
	contains(t, s.rondo("replay --consumer inventory --from-beginning"), "2 would be applied for the first time")
	s.want(stockLevel, "")
	contains(t, s.rondo("replay --consumer inventory --from-beginning --execute --wait"), "2 applied for the first time")
	contains(t, s.rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.want(stockLevel, "4 1 0")
}

func TestKeysArePlacedAsTheJavaClientDoes(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Partitions = 5 })
	s.send(notes(40, "k")...)
	java := kgo.StickyKeyPartitioner(nil).ForTopic("")
	for _, r := range s.read(noteTopic) {
		equal(t, string(r.Key), int(r.Partition), java.Partition(&kgo.Record{Key: r.Key}, 5))
	}
}
