package maintain

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/external"
	"github.com/rondo/rondo/internal/text"
)

// Externals declares the participants that are not built on Rondo. The tools see only such a one's consumer group.
type Externals struct{ Deployment *admin.Deployment }

var consumerName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// Declare records a participant, and returns what it recorded. With no topics to read, it takes those of the group.
func (e Externals) Declare(ctx context.Context, name string, d external.Declaration) (external.Declaration, error) {
	if !consumerName.MatchString(name) {
		return d, admin.Usagef("%q is not up to 40 lower-case letters, digits and underscores", name)
	}
	if strings.TrimSpace(d.Group) == "" {
		return d, admin.Usagef("--group is required")
	}
	d.By = e.Deployment.Actor
	var err error
	if d.Reads, err = e.topicsOf(ctx, d); err != nil {
		return d, err
	}
	return d, e.Deployment.Schema(name).Write(ctx, "declare it", func(tx pgx.Tx) error {
		if err := requireIdle(ctx, tx, name); err != nil {
			return err
		}
		return external.Declare(ctx, tx, name, d)
	})
}

// topicsOf returns the topics that a participant reads, once all that it names are known to exist.
func (e Externals) topicsOf(ctx context.Context, d external.Declaration) ([]events.Topic, error) {
	client, err := e.Deployment.Client()
	if err != nil {
		return nil, err
	}
	for _, topic := range slices.Concat(d.Reads, d.Publishes) {
		if _, err := client.Partitions(ctx, topic.In(e.Deployment.Settings.TopicPrefix)); err != nil {
			return nil, fmt.Errorf("%w; name a topic without the prefix, or exactly after a slash", err)
		}
	}
	if len(d.Reads) > 0 {
		return d.Reads, nil
	}
	topics, err := client.GroupTopics(ctx, d.Group)
	if err == nil && len(topics) == 0 {
		return nil, admin.Usagef("group %q has committed no offset; check its name, or give its topics with --reads", d.Group)
	}
	for i, topic := range topics {
		topics[i] = e.Deployment.ShortName(topic)
	}
	return topics, err
}

// requireIdle fails if a declaration would hide a consumer of that name that is at work.
func requireIdle(ctx context.Context, tx pgx.Tx, name string) error {
	tables, err := control.Tables(ctx, tx, name)
	if err != nil || !slices.Contains(tables, "rondo_checkpoints") {
		return err
	}
	work, err := admin.ReadWorkload(ctx, tx)
	if pending := work.Pending(); err == nil && len(pending) > 0 {
		return fmt.Errorf("the tools would no longer show what Rondo's own %s has: %s", name, text.Join(pending))
	}
	return err
}

// Undeclare forgets a declaration. It leaves the group alone.
func (e Externals) Undeclare(ctx context.Context, name string) error {
	c, err := e.Deployment.Participant(ctx, name)
	if err != nil {
		return err
	}
	if !c.IsExternal() {
		return admin.Usagef("%s is built on Rondo; `rondo consumer retire` removes such a consumer", name)
	}
	return c.Schema.Write(ctx, "undeclare it", func(tx pgx.Tx) error { return external.Withdraw(ctx, tx, name) })
}
