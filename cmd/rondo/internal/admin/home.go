package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// here returns the deployment that the settings name.
func (d *Deployment) here(ctx context.Context) (control.Home, error) {
	client, err := d.kafka()
	if err != nil {
		return control.Home{}, err
	}
	cluster, err := client.ClusterID(ctx)
	return control.Home{Prefix: d.Settings.TopicPrefix, Cluster: cluster}, err
}

// brokersOf returns the brokers, unless the consumer's schema belongs to another prefix or cluster.
// Whatever puts a schema and the brokers together goes through it.
func (d *Deployment) brokersOf(ctx context.Context, c Consumer) (*kafka.Client, error) {
	if err := c.CheckHome(control.Home{Prefix: d.Settings.TopicPrefix}); err != nil { // even with the brokers down
		return nil, err
	}
	here, err := d.here(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.CheckHome(here); err != nil {
		return nil, err
	}
	return d.kafka()
}

// Homes moves schemas to the prefix and cluster that the settings name.
type Homes struct{ d *Deployment }

// HomeMove is what a move does to one consumer.
type HomeMove struct {
	Consumer string       `json:"consumer"`
	From     control.Home `json:"from"`
	To       control.Home `json:"to"`
	// Copy says that it also takes a new deployment name.
	Copy bool `json:"copy"`
	// Running says that a worker is alive, which keeps it from moving.
	Running bool `json:"running"`
	// Unread counts the records that it would leave behind on its old topics. It is nil if they cannot be seen.
	Unread *int64 `json:"unread"`
	// ByPosition are the topics on which the move makes new messages of the records that have no id of their own.
	ByPosition []events.Topic `json:"by_position,omitempty"`
}

// LeavesUnread reports whether it is known to leave records behind.
func (m HomeMove) LeavesUnread() bool { return m.Unread != nil && *m.Unread > 0 }

// Changes is false for a consumer that is already where it would go.
func (m HomeMove) Changes() bool { return m.Copy || m.From != m.To }

// Plan previews the move of one consumer, or of all.
func (h Homes) Plan(ctx context.Context, consumer string, isCopy bool) ([]HomeMove, error) {
	here, err := h.d.here(ctx)
	if err != nil {
		return nil, err
	}
	var moves []HomeMove
	err = h.d.Each(ctx, consumer, func(c Consumer) error {
		if c.Home.Prefix == "" {
			return fmt.Errorf("%s: its schema has no recorded home yet; migrate it with its present settings first",
				c.Name)
		}
		running, err := Fetch(ctx, c.Schema, "look for its workers", control.HasWorker)
		move := HomeMove{
			Consumer: c.Name, From: c.Home, To: here, Copy: isCopy, Running: running, ByPosition: c.displacedBy(here),
		}
		if isCopy || c.Home == here || c.Unused() { // a copy's old topics are the original's to read
			move.Unread = new(int64(0))
		} else if unread, err := h.leftBehind(ctx, c, here); err == nil {
			move.Unread = &unread
		}
		moves = append(moves, move)
		return err
	})
	return moves, err
}

// leftBehind counts the unread records of the topics that a consumer would read no more in another home.
func (h Homes) leftBehind(ctx context.Context, c Consumer, to control.Home) (unread int64, _ error) {
	if c.Home.Cluster != to.Cluster {
		return 0, errors.New("its topics are on another cluster")
	}
	client, err := h.d.kafka()
	if err != nil {
		return 0, err
	}
	checkpoints, err := Fetch(ctx, c.Schema, "read its checkpoints", control.Checkpoints)
	if err != nil {
		return 0, err
	}
	for _, topic := range c.Topics() {
		if !strings.HasPrefix(string(topic), c.Home.Prefix+".") {
			continue
		}
		logs, err := client.Logs(ctx, topic)
		if err != nil {
			return 0, err
		}
		unread += control.Lag(logs, checkpoints)
	}
	return unread, nil
}

// displacedBy returns the raw topics whose records have other positions in another home.
// Even a decoder that gives ids may give none for some records.
func (c Consumer) displacedBy(to control.Home) (topics []events.Topic) {
	for topic := range c.RawTopics {
		renamed := c.Home.Prefix != to.Prefix && strings.HasPrefix(string(topic), c.Home.Prefix+".")
		if renamed || c.Home.Cluster != to.Cluster {
			topics = append(topics, topic)
		}
	}
	slices.Sort(topics)
	return topics
}

var errWorkerAlive = errors.New("a worker is alive; stop all its workers, and wait 10 seconds")

// Check fails if any of the moves would be refused.
func (Homes) Check(moves []HomeMove, leaveUnread bool) (problems error) {
	for _, m := range moves {
		switch {
		case m.Copy && m.From == m.To:
			problems = errors.Join(problems, fmt.Errorf(
				"%s: a copy needs a prefix or a cluster of its own, or it would take the original's messages", m.Consumer))
		case m.Changes() && m.Running:
			problems = errors.Join(problems, fmt.Errorf("%s: %w", m.Consumer, errWorkerAlive))
		case m.LeavesUnread() && !leaveUnread:
			problems = errors.Join(problems, fmt.Errorf("%s: %s would stay unread under %q; let its workers catch up "+
				"with the old settings, or add --leave-unread", m.Consumer, text.Count(*m.Unread, "record"), m.From.Prefix))
		}
	}
	return problems
}

// Move makes one move.
func (h Homes) Move(ctx context.Context, m HomeMove) error {
	return h.d.Schema(m.Consumer).Write(ctx, "move its schema", func(tx pgx.Tx) error {
		if err := control.MoveHome(ctx, tx, m.To, m.Copy); err != nil {
			return err
		}
		running, err := control.HasWorker(ctx, tx) // again, now that the move holds the locks
		if running {
			return errWorkerAlive
		}
		return err
	})
}
