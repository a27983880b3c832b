package admin

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/external"
	"github.com/rondo/rondo/internal/text"
)

// Externals declares the participants that are not built on Rondo. The tools see only such a one's consumer group.
type Externals struct{ d *Deployment }

// IsExternal reports whether the participant is not built on Rondo. Any tables under its name are then not its own.
func (c Consumer) IsExternal() bool { return c.External != nil }

// Blindness says what the tools cannot see of an external participant.
func (c Consumer) Blindness() string {
	return fmt.Sprintf("%s is not built on Rondo: the tools see how far its group %s has read, "+
		"and not what it did, retries or gave up", c.Name, c.External.Group)
}

// requireTables fails unless the consumer's tables can be used.
func (c Consumer) requireTables() error {
	if c.IsExternal() {
		return Usagef("%s", c.Blindness())
	}
	return c.Err
}

// stateOf describes an external participant as a consumer would describe itself. The types that it handles are unknown.
func stateOf(d external.Declaration, prefix string) control.State {
	state := control.State{Publishes: d.Publishes, Gate: control.Gate{Identity: control.Identity{Prefix: prefix}}}
	for _, topic := range d.Reads {
		state.Kinds = append(state.Kinds, events.Kind{Topic: topic.In(prefix)})
	}
	return state
}

var consumerName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// Declare records a participant, and returns what it recorded. With no topics to read, it takes those of the group.
func (e Externals) Declare(ctx context.Context, name string, d external.Declaration) (external.Declaration, error) {
	if !consumerName.MatchString(name) {
		return d, Usagef("%q is not up to 40 lower-case letters, digits and underscores", name)
	}
	if strings.TrimSpace(d.Group) == "" {
		return d, Usagef("--group is required")
	}
	d.By = e.d.Actor
	var err error
	if d.Reads, err = e.topicsOf(ctx, d); err != nil {
		return d, err
	}
	return d, e.d.Schema(name).Write(ctx, "declare it", func(tx pgx.Tx) error {
		if err := requireIdle(ctx, tx, name); err != nil {
			return err
		}
		return external.Declare(ctx, tx, name, d)
	})
}

// topicsOf returns the topics that a participant reads, once all that it names are known to exist.
func (e Externals) topicsOf(ctx context.Context, d external.Declaration) ([]events.Topic, error) {
	client, err := e.d.kafka()
	if err != nil {
		return nil, err
	}
	for _, topic := range slices.Concat(d.Reads, d.Publishes) {
		if _, err := client.Partitions(ctx, topic.In(e.d.Settings.TopicPrefix)); err != nil {
			return nil, fmt.Errorf("%w; name a topic without the prefix, or exactly after a slash", err)
		}
	}
	if len(d.Reads) > 0 {
		return d.Reads, nil
	}
	topics, err := client.GroupTopics(ctx, d.Group)
	if err == nil && len(topics) == 0 {
		return nil, Usagef("group %q has committed no offset; check its name, or give its topics with --reads", d.Group)
	}
	for i, topic := range topics {
		topics[i] = e.d.shortName(topic)
	}
	return topics, err
}

// requireIdle fails if a declaration would hide a consumer of that name that is at work.
func requireIdle(ctx context.Context, tx pgx.Tx, name string) error {
	tables, err := control.Tables(ctx, tx, name)
	if err != nil || !slices.Contains(tables, "rondo_checkpoints") {
		return err
	}
	work, err := readWorkload(ctx, tx)
	if pending := work.pending(); err == nil && len(pending) > 0 {
		return fmt.Errorf("the tools would no longer show what Rondo's own %s has: %s", name, text.Join(pending))
	}
	return err
}

// Undeclare forgets a declaration. It leaves the group alone.
func (e Externals) Undeclare(ctx context.Context, name string) error {
	c, err := e.d.participant(ctx, name)
	if err != nil {
		return err
	}
	if !c.IsExternal() {
		return Usagef("%s is built on Rondo; `rondo consumer retire` removes such a consumer", name)
	}
	return c.Schema.Write(ctx, "undeclare it", func(tx pgx.Tx) error { return external.Withdraw(ctx, tx, name) })
}
