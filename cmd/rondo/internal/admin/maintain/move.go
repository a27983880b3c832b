package maintain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Mover moves schemas to the prefix and cluster that the settings name.
type Mover struct{ Deployment *admin.Deployment }

// SchemaMove is what a move does to one consumer.
type SchemaMove struct {
	Consumer string           `json:"consumer"`
	From     control.Identity `json:"from"`
	To       control.Identity `json:"to"`
	// Copy says that it also takes a new deployment name.
	Copy bool `json:"copy"`
	// Running says that a worker is alive, which keeps it from moving.
	Running bool `json:"running"`
	// Unread counts the records that it would leave behind on its old topics. It is nil if they cannot be seen.
	Unread *int64 `json:"unread"`
	// Uncounted says why they cannot.
	Uncounted string `json:"uncounted_because,omitempty"`
	// ByPosition are the topics on which the move makes new messages of the records that have no id of their own.
	ByPosition []events.Topic `json:"by_position,omitempty"`
}

// LeavesUnread reports whether it is known to leave records behind.
func (m SchemaMove) LeavesUnread() bool { return m.Unread != nil && *m.Unread > 0 }

// StartAdvice says why the consumer is halted after the move, if it has topics that are known by position.
func (m SchemaMove) StartAdvice() string {
	return fmt.Sprintf("it has moved, and cannot tell which records of %s are copies of those that it has applied. "+
		"If none is, run `rondo offsets reset --consumer %s --to-earliest --execute`; otherwise reset it to the first that is new",
		text.Join(m.ByPosition), m.Consumer)
}

// Changes is false for a consumer that is already where it would go.
func (m SchemaMove) Changes() bool { return m.Copy || m.From != m.To }

// Plan previews the move of one consumer, or of all. FromBrokers are those of the cluster that they leave, if it is another.
func (h Mover) Plan(ctx context.Context, consumer string, isCopy bool, fromBrokers []string) ([]SchemaMove, error) {
	here, err := h.Deployment.Identity(ctx)
	if err != nil {
		return nil, err
	}
	var moves []SchemaMove
	err = h.Deployment.Each(ctx, consumer, func(c admin.Consumer) error {
		if c.Identity.Prefix == "" {
			return fmt.Errorf("%s: its schema has no recorded home yet; migrate it with its present settings first",
				c.Name)
		}
		running, err := admin.Fetch(ctx, c.Schema, "look for its workers", control.HasWorker)
		move := SchemaMove{
			Consumer: c.Name, From: c.Identity, To: here, Copy: isCopy, Running: running, ByPosition: displacedBy(c, here),
		}
		if isCopy || c.Identity == here || c.Unused() { // a copy's old topics are the original's to read
			move.Unread = new(int64(0))
		} else if unread, err := h.leftBehind(ctx, c, here, fromBrokers); err == nil {
			move.Unread = &unread
		} else {
			move.Uncounted = err.Error()
		}
		moves = append(moves, move)
		return err
	})
	return moves, err
}

// leftBehind counts the unread records of the topics that a consumer would read no more in another home.
func (h Mover) leftBehind(ctx context.Context, c admin.Consumer, to control.Identity, fromBrokers []string) (unread int64, _ error) {
	settings, leavesCluster := h.Deployment.Settings.Kafka, c.Identity.Cluster != to.Cluster && c.Identity.Cluster != ""
	if leavesCluster && fromBrokers == nil {
		return 0, errors.New("its topics are on another cluster, whose brokers --from-brokers names")
	} else if leavesCluster {
		settings.Brokers = fromBrokers
	}
	client, err := kafka.Open(settings)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	cluster, err := client.ClusterID(ctx)
	if err = cmp.Or(err, c.CheckIdentity(control.Identity{Prefix: c.Identity.Prefix, Cluster: cluster})); err != nil {
		return 0, err
	}
	checkpoints, err := admin.Fetch(ctx, c.Schema, "read its checkpoints", control.Checkpoints)
	if err != nil {
		return 0, err
	}
	for _, topic := range c.Topics() {
		if !leavesCluster && !strings.HasPrefix(string(topic), c.Identity.Prefix+".") {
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
func displacedBy(c admin.Consumer, to control.Identity) (topics []events.Topic) {
	for topic := range c.RawTopics {
		renamed := c.Identity.Prefix != to.Prefix && strings.HasPrefix(string(topic), c.Identity.Prefix+".")
		if renamed || c.Identity.Cluster != to.Cluster {
			topics = append(topics, topic)
		}
	}
	slices.Sort(topics)
	return topics
}

var errWorkerAlive = errors.New("a worker is alive; stop all its workers, and wait 10 seconds")

// Check fails if any of the moves would be refused.
func (Mover) Check(moves []SchemaMove, leaveUnread bool) (problems error) {
	for _, m := range moves {
		switch {
		case m.Copy && m.From == m.To:
			problems = errors.Join(problems, fmt.Errorf(
				"%s: a copy needs a prefix or a cluster of its own, or it would take the original's messages", m.Consumer))
		case m.Changes() && m.Running:
			problems = errors.Join(problems, fmt.Errorf("%s: %w", m.Consumer, errWorkerAlive))
		case m.Unread == nil && !leaveUnread:
			problems = errors.Join(problems, fmt.Errorf("%s: what it would leave unread cannot be counted: %s. "+
				"If that is lost or mirrored, add --leave-unread", m.Consumer, m.Uncounted))
		case m.LeavesUnread() && !leaveUnread:
			problems = errors.Join(problems, fmt.Errorf("%s: %s would stay unread under %q; let its workers catch up "+
				"with the old settings, or add --leave-unread", m.Consumer, text.Count(*m.Unread, "record"), m.From.Prefix))
		}
	}
	return problems
}

// Move makes one move.
func (h Mover) Move(ctx context.Context, m SchemaMove) error {
	return h.Deployment.Schema(m.Consumer).Write(ctx, "move its schema", func(tx pgx.Tx) error {
		if err := control.Move(ctx, tx, m.To, m.Copy); err != nil {
			return err
		}
		running, err := control.HasWorker(ctx, tx) // again, now that the move holds the locks
		if running {
			return errWorkerAlive
		} else if err != nil || len(m.ByPosition) == 0 {
			return err
		}
		return control.Halt(ctx, tx, m.StartAdvice())
	})
}
