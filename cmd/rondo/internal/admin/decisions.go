package admin

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/decisions"
)

// Decisions sends what a person has decided, and follows it until a worker has judged it.
type Decisions struct{ Deployment *Deployment }

// Decision is one, with the consumer that judges it.
type Decision struct {
	Consumer string `json:"consumer"`
	decisions.Decision
}

// Words says who decided what, and what has become of it.
func (d Decision) Words() string {
	switch d.State {
	case decisions.Waiting:
		return fmt.Sprintf("%s, which %s has yet to take", d.Deed(), d.Consumer)
	case decisions.Overruled:
		return fmt.Sprintf("%s, which did not count: %s", d.Deed(), d.Why)
	case decisions.Failed:
		return fmt.Sprintf("%s, which %s dead-lettered: %s", d.Deed(), d.Consumer, d.Why)
	case decisions.Lost:
		return fmt.Sprintf("%s, which %s was moved past", d.Deed(), d.Consumer)
	default:
		return d.Deed()
	}
}

// Stands reports whether it keeps others on its subject from being made.
func (d Decision) Stands() bool { return d.State == decisions.Waiting || d.State == decisions.Taken }

// ForestalledError says that someone else has decided first.
type ForestalledError struct{ First Decision }

func (e ForestalledError) Error() string { return "nothing was sent, as " + e.First.Words() }

// Make sends a decision, unless another on its subject waits or was taken. The same one again sends nothing, and returns the first.
func (ds Decisions) Make(ctx context.Context, consumer string, data events.Payload) (Decision, error) {
	c, err := ds.Deployment.Participant(ctx, consumer)
	if err != nil {
		return Decision{}, err
	}
	client, err := ds.Deployment.BrokersOf(ctx, c)
	if err != nil {
		return Decision{}, fmt.Errorf("nothing was sent: %w", err)
	}
	m := Command(data)
	m.ID = uuid.NewString() // one that has failed can be made again, and is then no duplicate
	record, err := m.Encode()
	if err != nil {
		return Decision{}, Usagef("%w", err)
	}
	record.Topic = record.Topic.In(ds.Deployment.Settings.TopicPrefix)
	sent := []events.Record{record}
	mine := Decision{Consumer: consumer}
	mine.Decision, _ = decisions.Of(m, consumer)
	if c.IsExternal() {
		return mine, produce(ctx, client, sent)
	}
	var first Decision
	err = c.Schema.Write(ctx, "send the decision", func(tx pgx.Tx) error {
		if err := decisions.Lock(ctx, tx); err != nil {
			return err
		}
		known, err := decisions.OfKey(ctx, tx, data.Key())
		for _, other := range known {
			if rival := (Decision{consumer, other}); rival.Rivals(mine.Decision) && rival.Stands() {
				first = rival
			}
		}
		if err != nil || first.Stands() {
			return err
		}
		if err := produce(ctx, client, sent); err != nil {
			return err
		}
		return mine.Sent(ctx, tx, sent[0])
	})
	switch {
	case err != nil:
		return Decision{}, fmt.Errorf("%w; it may have been sent, and making it again is safe", err)
	case !first.Stands():
		return mine, nil
	case first.By == mine.By && first.Action == mine.Action && first.Note == mine.Note:
		return first, nil
	}
	return Decision{}, ForestalledError{first}
}

// Await waits until a worker has judged a decision, and fails unless it was taken. Of an external participant that cannot be known.
func (ds Decisions) Await(ctx context.Context, d Decision) error {
	if ds.Deployment.DescribeOne(ctx, d.Consumer).IsExternal() {
		return nil
	}
	err := ds.Deployment.Waiter.Await(ctx, "Deciding", 1, func(stalled bool) (Remaining, error) {
		known, err := Fetch(ctx, ds.Deployment.Schema(d.Consumer), "read its decisions", func(ctx context.Context, tx pgx.Tx) ([]decisions.Decision, error) {
			return decisions.OfKey(ctx, tx, d.Key)
		})
		if at := slices.IndexFunc(known, func(other decisions.Decision) bool { return other.ID == d.ID }); at >= 0 {
			d.Decision = known[at]
		}
		if d.State != decisions.Waiting {
			return Remaining{}, nil
		}
		left := Remaining{Count: 1, What: d.Consumer + " to take the decision, which was sent"}
		if stalled {
			left.What += " (" + ds.Deployment.WhyIdle(ctx, d.Consumer) + ")"
		}
		return left, err
	})
	if err == nil && d.State != decisions.Taken {
		return fmt.Errorf("%s", d.Words())
	}
	return err
}
