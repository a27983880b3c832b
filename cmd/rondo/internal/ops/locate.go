package ops

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Place is where the message that an order waits for is.
type Place string

// The places.
const (
	InOutbox     Place = "outbox"
	Unread       Place = "unread"
	Parked       Place = "parked"
	Calling      Place = "call" // to Stripe or a webhook
	DeadLettered Place = "dead_letter"
	GivenUp      Place = "abandoned"
	Lost         Place = "lost"
	Overdue      Place = "overdue" // the order waits only for its timeout
	Unseen       Place = "unknown"
)

// whereabouts is a place in words, with the command that would move the message on.
type whereabouts struct {
	place          Place
	words, command string
}

// trace finds the message that an order waits for. It looks in the direction that messages
// travel, and again if the order moves meanwhile, so that one in flight is never called lost.
func (o *Ops) trace(ctx context.Context, all []service, id events.OrderID, budget time.Duration) (f *facts, h hop, at whereabouts) {
	f = o.gather(ctx, all, id)
	for range 5 {
		var open bool
		if h, open = f.awaited(); !open {
			return f, h, whereabouts{}
		}
		if at = f.held(h); at.place == "" {
			at = o.onTopic(ctx, f, h, budget)
		}
		if at.place != Lost {
			break
		}
		f = o.gather(ctx, all, id)
		if again, open := f.awaited(); open && again.kind() == h.kind() && f.held(h).place == "" {
			at = f.lost(h)
			break
		}
		at = whereabouts{Unseen, "moving faster than it can be followed", ""}
	}
	return f, h, at
}

// held looks in the sender's outbox, and among the consumer's calls, parked messages and dead letters.
func (f *facts) held(h hop) whereabouts {
	from, to := f.services[h.from], f.services[h.to]
	if from != nil {
		for _, row := range from.outbox {
			switch {
			case row.Headers.Get("ce_type") != string(h.kind()):
			case row.Refusal != "":
				return whereabouts{InOutbox, fmt.Sprintf("set aside in %s's outbox, and tried every 30 seconds, because the broker refuses it (%s)", h.from, row.Refusal), "rondo status"}
			case !from.running:
				return whereabouts{InOutbox, fmt.Sprintf("in %s's outbox, and no %[1]s worker is running", h.from), h.from + "-worker"}
			default:
				return whereabouts{InOutbox, fmt.Sprintf("in %s's outbox since %s; if that lasts, its workers cannot reach the brokers", h.from, text.Stamp(row.Since)), "rondo status"}
			}
		}
	}
	if _, calling := h.data.(call); calling && len(to.calls) > 0 {
		at := whereabouts{Calling, "a call that " + h.to + " is making", ""}
		if c := to.calls[0]; c.Error != "" {
			at.words += fmt.Sprintf(", and tries again by %s, after %s (%s)", text.Stamp(c.Due), text.Count(c.Attempts, "attempt"), text.Safe(c.Error, 200))
			at.command = "rondo order retry " + positional(f.id)
		}
		return to.unlessIdle(at)
	}
	if at := slices.IndexFunc(to.parked, func(w waiting) bool { return w.Type == h.kind() }); at >= 0 {
		first, words := to.parked[0], "parked by "+h.to
		if at > 0 {
			words += " behind " + short(first.Type) + ", which is parked"
		}
		if first.Breaker {
			return to.unlessIdle(whereabouts{Parked, words + " until a probe succeeds, as most of that type were failing", "rondo resume --consumer " + h.to})
		}
		words += fmt.Sprintf(" until %s, after %s (%s)", text.Stamp(first.Due), text.Count(first.Attempts, "attempt"), text.Safe(first.Error, 200))
		return to.unlessIdle(whereabouts{Parked, words, "rondo order retry " + positional(f.id)})
	}
	for _, l := range slices.Backward(to.letters) { // a later call overtakes an earlier one
		if (l.Type == h.kind() || strings.HasSuffix(string(l.Type), ".resolve")) && l.Status == Pending {
			words := fmt.Sprintf("dead-lettered by %s after %s (%s)", h.to, text.Count(l.Attempts, "attempt"), text.Safe(l.LastError, 200))
			command := "rondo dlq redrive " + l.ID.String() + " --wait"
			if l.Class == inbox.Invalid { // the same bytes would fail again
				command += " --payload CORRECTED.json"
			}
			return to.unlessIdle(whereabouts{DeadLettered, words, command})
		}
	}
	return whereabouts{}
}

// unlessIdle puts first whatever keeps the consumer from doing anything.
func (q *queues) unlessIdle(at whereabouts) whereabouts {
	switch {
	case q.Halt != "":
		return whereabouts{at.place, at.words + ", and " + q.Name + " is halted: " + q.Halt, "rondo status"}
	case q.PausedAt != nil:
		return whereabouts{at.place, fmt.Sprintf("%s, and %s is paused by %s (%s)", at.words, q.Name, q.PausedBy, q.PauseReason), "rondo resume --consumer " + q.Name}
	case !q.running:
		return whereabouts{at.place, at.words + ", and no " + q.Name + " worker is running", q.Name + "-worker"}
	}
	return at
}

var errFound = errors.New("found")

// onTopic searches the order's partition past the consumer's checkpoint, for as long as budget allows.
func (o *Ops) onTopic(ctx context.Context, f *facts, h hop, budget time.Duration) whereabouts {
	to, topic := f.services[h.to], h.data.Kind().Topic.In(o.Settings.TopicPrefix)
	unseen := func(what string) whereabouts {
		return whereabouts{Unseen, "out of sight, since " + what + " could not be read", "rondo status"}
	}
	if to.err != nil {
		return unseen(h.to + "'s database")
	}
	if _, calling := h.data.(call); calling {
		return whereabouts{place: Lost}
	}
	asking, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	unread, err := o.unread(asking, to.db, topic, f.id, h.sent)
	if err == nil {
		scanning, cancel := context.WithTimeout(ctx, budget)
		defer cancel()
		words := fmt.Sprintf("probably among the %s on %s partition %d", text.Count(unread.To-unread.From, "unread record"), topic, unread.Index)
		err = o.client.Scan(scanning, []kafka.Range{unread}, func(chunk kafka.Chunk) error {
			for _, r := range chunk.Records {
				if e, _ := events.Open(r); string(r.Key) == string(f.id) && e.Type == h.kind() {
					words = fmt.Sprintf("unread on %s, partition %d, offset %d", topic, r.Partition, r.Offset)
					return errFound
				}
			}
			return nil
		})
		if errors.Is(err, errFound) || err != nil && scanning.Err() != nil {
			return to.unlessIdle(whereabouts{Unread, words, ""})
		}
	}
	if err != nil {
		return unseen("the brokers (" + err.Error() + ")")
	}
	// With a participant out of sight, this may not be the message that is missing.
	for _, name := range Participants() {
		if f.services[name].err != nil {
			return unseen(name + "'s database")
		}
	}
	return whereabouts{place: Lost}
}

// unread returns the offsets where an unread message of a key, sent at about a given time, can be.
func (o *Ops) unread(ctx context.Context, db *pg.DB, topic events.Topic, key events.OrderID, sent time.Time) (kafka.Range, error) {
	client, err := o.kafka()
	if err != nil {
		return kafka.Range{}, err
	}
	checkpoints, err := pg.Fetch(ctx, db, control.Checkpoints)
	if err != nil {
		return kafka.Range{}, err
	}
	logs, err := client.Logs(ctx, topic)
	if err != nil {
		return kafka.Range{}, err
	}
	log := logs[kafka.NewSlots(len(logs)).Of([]byte(key))]
	since, err := client.At(ctx, []kafka.Range{log}, sent.Add(-5*time.Second))
	log.From = max(log.From, checkpoints[log.Partition], since[log.Partition])
	return log, err
}

// lost says what to do about a message that is nowhere on its way.
func (f *facts) lost(h hop) whereabouts {
	if _, charging := h.data.(events.StockReserved); charging && time.Now().After(f.order.Deadline) {
		return f.services[order.Name].unlessIdle(whereabouts{Overdue, "too late, as payment starts no charge past the deadline; the order worker cancels the order next", ""})
	}
	at := whereabouts{Lost, "lost: it is in no outbox or queue, and not ahead of " + h.to + " on its topic", "rondo reconcile --order=" + shellWord(f.id) + " --repair --execute"}
	if h.to == notify.Name {
		at.command = "rondo replay --consumer notify --from-time " + h.sent.Add(-time.Minute).UTC().Format(time.RFC3339) + " --execute"
	}
	for _, l := range f.services[h.to].letters {
		if l.Type == h.kind() && l.Status == Abandoned {
			at.place, at.words = GivenUp, fmt.Sprintf("dead-lettered by %s and abandoned (%s)", h.to, l.Reason)
		}
	}
	const resolve = "rondo order resolve --as written-off --reason REASON --wait "
	request, calling := h.data.(call)
	if refund, ok := h.data.(events.RefundReturn); ok {
		request.of = refund.Reference
	}
	switch {
	case at.place == Lost && !calling: // it can be sent again
	case request.of != "":
		at.command = resolve + "--ref=" + shellWord(request.of) + " " + positional(f.id)
	case f.order.Status == order.Pending:
		at.command = "rondo order cancel --wait " + positional(f.id)
	case f.order.Awaiting != "" && h.to != order.Name:
		at.command = resolve + positional(f.id)
	}
	return at
}

func positional(id events.OrderID) string {
	if strings.HasPrefix(string(id), "-") {
		return "-- " + shellWord(id)
	}
	return shellWord(id)
}

func short(t events.Type) string { return strings.TrimPrefix(string(t), "rondo.") }

// shellWord quotes an id for a command that a person will paste.
func shellWord[T ~string](word T) string {
	if plainWord.MatchString(string(word)) {
		return string(word)
	}
	return "'" + strings.ReplaceAll(text.Safe(word, 400), "'", `'\''`) + "'"
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
