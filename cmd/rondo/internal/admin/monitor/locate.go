package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Hop is one message's way from its sender to the consumer that must act on it.
type Hop struct {
	// From is empty for a call, and for a message from outside.
	From, To string
	// A kind with no topic is a call that To makes to another system.
	events.Kind
	// Sent is no later than the message was.
	Sent time.Time
	// StandIns are types that a person can send in its place, so that their dead letters hold it up too.
	StandIns []events.Type
}

// IsCall reports whether the hop is a call to another system.
func (h Hop) IsCall() bool { return h.Topic == "" }

// Place is where a message is.
type Place string

// The places.
const (
	InOutbox     Place = "outbox"
	Unread       Place = "unread"
	Parked       Place = "parked"
	Calling      Place = "call"
	OnTimer      Place = "timer"
	DeadLettered Place = "dead_letter"
	GivenUp      Place = "abandoned"
	Lost         Place = "lost"
	Overdue      Place = "overdue" // only a timeout is left to come
	Unseen       Place = "unknown"
)

// Whereabouts is where a message is. The zero value is nowhere.
type Whereabouts struct {
	Place Place `json:"place"`
	// Words end the sentence "The message is …".
	Words string `json:"where"`
	// Problem has no kind if the message is moving.
	Problem admin.Problem `json:"problem,omitzero"`
}

// Stuck returns the same place, with what keeps the message there and what would move it.
func (w Whereabouts) Stuck(kind admin.ProblemKind, consumer string, remedy admin.Remedy) Whereabouts {
	w.Problem = admin.Problem{Kind: kind, Consumer: consumer, Cause: w.Words, Remedy: remedy}
	return w
}

// At returns a place, and its words.
func At(place Place, format string, args ...any) Whereabouts {
	return Whereabouts{Place: place, Words: fmt.Sprintf(format, args...)}
}

var seeStatus = admin.Task{Verb: admin.SeeStatus}.Remedy()

// OutOfSight is where a message is while a consumer's database cannot be read.
func OutOfSight(consumer string) Whereabouts {
	at := At(Unseen, "out of sight, since %s's database could not be read", consumer)
	return at.Stuck(admin.DatabaseUnreachable, consumer, seeStatus)
}

// UnlessIdle puts first whatever keeps the consumer from doing anything.
func (h *Holdings) UnlessIdle(at Whereabouts) Whereabouts {
	switch {
	case h.IsExternal(): // only its group can tell
	case h.isReadOnly():
		return behind(h.Consumer, at, h.progress, progress.Stall{Cause: progress.ReadOnly})
	case h.Halt != "":
		at.Words += fmt.Sprintf(", and %s is halted: %s", h.Name, h.Halt)
		return at.Stuck(admin.ConsumerHalted, h.Name, seeStatus)
	case h.PausedAt != nil:
		at.Words += fmt.Sprintf(", and %s is paused by %s (%s)", h.Name, h.PausedBy, h.PauseReason)
		return at.Stuck(admin.ConsumerPaused, h.Name, admin.ResumeRemedy(h.Name))
	case !h.Running:
		at.Words += fmt.Sprintf(", and no %s worker is running", h.Name)
		return at.Stuck(admin.WorkerMissing, h.Name, h.StartRemedy())
	default:
		return unlessStalled(h.Consumer, at, h.progress)
	}
	return at
}

func (h *Holdings) isReadOnly() bool { return !h.Running && h.progress.Idle == progress.ReadOnly }

var workAt = map[Place]progress.Work{
	Unread: progress.Unread, Parked: progress.Parked, Calling: progress.Calls, InOutbox: progress.Unsent, OnTimer: progress.Timers,
}

// unlessStalled adds what keeps all the work in that place from moving. Another key's own failure is not this one's.
func unlessStalled(c admin.Consumer, at Whereabouts, report progress.Report) Whereabouts {
	work, known := workAt[at.Place]
	stall, found := report.Of(work)
	if !known || !found {
		return at
	}
	switch stall.Cause {
	case progress.MessageFailing, progress.CallFailing, progress.OutboxRefused:
		return at
	case progress.Halted, progress.Paused, progress.NoWorker: // the caller has later word of these
		return at
	default:
		return behind(c, at, report, stall)
	}
}

// behind returns a place, with the cause of a stall as what keeps the message there.
func behind(c admin.Consumer, at Whereabouts, report progress.Report, stall progress.Stall) Whereabouts {
	o := c.ObstacleOf(report, stall)
	at.Words += ", and " + o.Clause
	return at.Stuck(o.Kind, c.Name, o.Remedy)
}

func (t Trail) retry() admin.Remedy { return admin.Task{Verb: admin.RetryOrder, Key: t.Key}.Remedy() }

// InTables looks in the sender's outbox, and among the reader's calls, parked messages and dead letters.
func (t Trail) InTables(hop Hop) (_ Whereabouts, found bool) {
	if at, found := t.inOutbox(hop); found {
		return at, true
	}
	for _, look := range []func(Hop) (Whereabouts, bool){t.inCalls, t.inParked, t.inLetters} {
		if at, found := look(hop); found {
			return t.Of(hop.To).UnlessIdle(at), true
		}
	}
	return Whereabouts{}, false
}

func (t Trail) inOutbox(hop Hop) (Whereabouts, bool) {
	from := t.Of(hop.From)
	if from == nil {
		return Whereabouts{}, false
	}
	for _, row := range from.Unsent {
		if row.Type() == hop.Type {
			return from.unsentAt(row), true
		}
	}
	return Whereabouts{}, false
}

func (t Trail) inCalls(hop Hop) (Whereabouts, bool) {
	to := t.Of(hop.To)
	if !hop.IsCall() || len(to.Calls) == 0 {
		return Whereabouts{}, false
	}
	return to.callAt(to.Calls[0], t.retry()), true
}

func (t Trail) inParked(hop Hop) (Whereabouts, bool) {
	to := t.Of(hop.To)
	place := slices.IndexFunc(to.Parked, func(p parked.Summary) bool { return p.Type == hop.Type })
	if place < 0 {
		return Whereabouts{}, false
	}
	return to.parkedAt(place, t.retry()), true
}

func (t Trail) inLetters(hop Hop) (Whereabouts, bool) {
	for _, l := range slices.Backward(t.Of(hop.To).Letters) { // a later call overtakes an earlier one
		holdsItUp := l.Type == hop.Type || slices.Contains(hop.StandIns, l.Type)
		if l.Status == deadletter.Pending && holdsItUp {
			return t.Of(hop.To).letterAt(l), true
		}
	}
	return Whereabouts{}, false
}

// OnTopic searches the key's partition past the reader's checkpoint, for as long as budget allows.
// It finds nothing only if the message is certainly not there.
func (t Tracer) OnTopic(ctx context.Context, trail Trail, hop Hop, budget time.Duration) (_ Whereabouts, found bool) {
	to := trail.Of(hop.To)
	if to.Err != nil {
		return OutOfSight(hop.To), true
	}
	if hop.IsCall() {
		return Whereabouts{}, false
	}
	at, err := t.search(ctx, to.Consumer, trail.Key, hop, budget)
	switch {
	case errors.Is(err, control.ErrOtherDeployment):
		return At(Unseen, "out of sight, since %v", err).Stuck(admin.OtherDeployment, hop.To, seeStatus), true
	case err != nil:
		at = At(Unseen, "out of sight, since the brokers (%v) could not be read", err)
		return at.Stuck(admin.BrokersUnreachable, "", seeStatus), true
	case at.Place == Unread:
		return t.hindrance(ctx, to)(at), true
	case to.IsExternal():
		at = At(Unseen, "out of sight, since it is not ahead of %s on its topic, and %s", hop.To, to.Blindness())
		return at.Stuck(admin.OutsideRondo, hop.To, admin.Task{Verb: admin.ShowOffsets, Consumer: hop.To}.Remedy()), true
	}
	return Whereabouts{}, false
}

// errFound ends a scan early.
var errFound = errors.New("found")

func (t Tracer) search(ctx context.Context, c admin.Consumer, key string, hop Hop, budget time.Duration) (Whereabouts, error) {
	asking, cancel := context.WithTimeout(ctx, admin.BrokerPatience)
	defer cancel()
	r, err := t.Deployment.ReadLogs(asking, c, admin.Scope{Topics: []string{string(hop.Topic)}})
	if err != nil {
		return Whereabouts{}, err
	}
	unread := r.Logs[kafka.NewSlots(len(r.Logs)).Of([]byte(key))]
	const clockSkew = 5 * time.Second
	since, err := r.Client.At(asking, []kafka.Range{unread}, hop.Sent.Add(-clockSkew))
	if err != nil {
		return Whereabouts{}, err
	}
	unread.From = max(unread.From, r.Checkpoints[unread.Partition], since[unread.Partition])

	scanning, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	var at Whereabouts
	err = r.Client.Scan(scanning, []kafka.Range{unread}, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			envelope, _ := events.Open(record) // what it could read is enough
			if string(record.Key) != key || envelope.Type != hop.Type {
				continue
			}
			isNew, err := isNew(scanning, c, record)
			if err != nil {
				return err
			}
			if isNew {
				at = unreadAt(record)
				return errFound
			}
		}
		return nil
	})
	switch {
	case errors.Is(err, errFound):
		return at, nil
	case err != nil && scanning.Err() != nil:
		count := text.Count(unread.To-unread.From, "unread record")
		return At(Unread, "probably among the %s on %s partition %d", count, unread.Topic, unread.Index), nil
	}
	return Whereabouts{}, err
}
