package maintain

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// Retirements removes consumers for good.
type Retirements struct{ Deployment *admin.Deployment }

// Retirement is what retiring a consumer removes.
type Retirement struct {
	Consumer string   `json:"consumer"`
	Schema   string   `json:"schema"`
	Tables   []string `json:"tables"`
	Group    string   `json:"group"`
	// Unread counts the records that it will never read.
	Unread int64 `json:"unread"`
	// Obstacles are what keeps it from being retired.
	Obstacles []string `json:"obstacles"`
}

// Check fails if there is any obstacle.
func (r Retirement) Check() error {
	if len(r.Obstacles) > 0 {
		return hasObstacles(r.Consumer, r.Obstacles)
	}
	return nil
}

func hasObstacles(consumer string, obstacles []string) error {
	return fmt.Errorf("%s cannot be retired, and nothing was changed: it has %s", consumer, text.Join(obstacles))
}

// Plan previews a retirement. Unread records are an obstacle unless they are to be skipped.
func (rs Retirements) Plan(ctx context.Context, name string, skipUnread bool) (Retirement, error) {
	c, err := rs.Deployment.Participant(ctx, name)
	switch {
	case err != nil:
		return Retirement{}, err
	case c.IsExternal():
		return Retirement{}, admin.Usagef("%s is not built on Rondo; `rondo consumer undeclare %[1]s` forgets it", name)
	case rs.Deployment.InSaga(name) && !c.Namesake:
		return Retirement{}, admin.Usagef("the saga cannot do without %s; if another program has replaced it, "+
			"see `rondo consumer declare`", name)
	}
	plan := Retirement{Consumer: name, Schema: pg.SchemaPrefix + name, Group: rs.Deployment.GroupOf(c)}
	err = c.Schema.Read(ctx, "look for what it holds", func(tx pgx.Tx) (err error) {
		if plan.Tables, err = control.Tables(ctx, tx, name); err != nil {
			return err
		}
		plan.Obstacles, err = obstaclesIn(ctx, tx, name)
		return err
	})
	if err != nil {
		return plan, err
	}
	logs, lagErr := rs.Deployment.CurrentLogs(ctx, c) // which also refuses a schema of another deployment
	empty, groupErr := rs.Deployment.GroupIsEmpty(ctx, c)
	if err := errors.Join(lagErr, groupErr); err != nil {
		return plan, fmt.Errorf("%s: read its group and its lag: %w", name, err)
	}
	plan.Unread = logs.Lag()
	if !empty {
		plan.Obstacles = append(plan.Obstacles, "members in its group")
	}
	if plan.Unread > 0 && !skipUnread {
		plan.Obstacles = append(plan.Obstacles, text.Count(plan.Unread, "unread record")+" (see --skip-unread)")
	}
	return plan, nil
}

func obstaclesIn(ctx context.Context, tx pgx.Tx, name string) ([]string, error) {
	work, err := admin.ReadWorkload(ctx, tx)
	if err != nil {
		return nil, err
	}
	// What people decided about its letters matters only to its own recovery.
	decided, err := outbox.CountOf(ctx, tx, events.Decisions)
	if err != nil {
		return nil, err
	}
	work.Outbox -= decided
	obstacles := append([]string{}, work.Pending()...)
	dependents, err := control.Dependents(ctx, tx, name)
	for _, dependent := range dependents {
		obstacles = append(obstacles, "a dependent outside its schema ("+dependent+")")
	}
	return obstacles, err
}

// Retire removes the schema and the group.
func (rs Retirements) Retire(ctx context.Context, plan Retirement) error {
	if err := plan.Check(); err != nil {
		return err
	}
	client, err := rs.Deployment.Client()
	if err != nil {
		return err
	}
	return rs.Deployment.Schema(plan.Consumer).Write(ctx, "retire it", func(tx pgx.Tx) error {
		if err := control.ShutOut(ctx, tx); err != nil {
			return err
		}
		obstacles, err := obstaclesIn(ctx, tx, plan.Consumer) // again, now that nothing can change
		if err != nil {
			return err
		}
		if len(obstacles) > 0 {
			return hasObstacles(plan.Consumer, obstacles)
		}
		if err := control.DropSchema(ctx, tx, plan.Consumer); err != nil {
			return err
		}
		// Before the commit, so that a failure leaves a consumer that can be retired again.
		return client.DeleteGroup(ctx, plan.Group)
	})
}
