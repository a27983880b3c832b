package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Upgrades ends the time in which workers of the first release may run beside later ones.
type Upgrades struct{ d *Deployment }

// UpgradeStage is how far a schema's upgrade has come.
type UpgradeStage string

// The stages.
const (
	NotMigrated UpgradeStage = "not migrated"
	Unfinished  UpgradeStage = "unfinished"
	Finished    UpgradeStage = "finished"
)

// Upgrade is that of one consumer.
type Upgrade struct {
	Consumer string       `json:"consumer"`
	Stage    UpgradeStage `json:"stage"`
	// OldWorkers are those that are alive, and keep it from being finished.
	OldWorkers []string `json:"old_workers"`
}

// Plan reads the upgrade of one consumer, or of all.
func (u Upgrades) Plan(ctx context.Context, consumer string) (all []Upgrade, _ error) {
	err := u.d.Each(ctx, consumer, func(c Consumer) (err error) {
		upgrade := Upgrade{Consumer: c.Name, Stage: Unfinished, OldWorkers: []string{}}
		switch {
		case c.Home.Prefix == "": // which only a later migration records
			upgrade.Stage = NotMigrated
		case c.OldCopies == control.OldCopiesStopped:
			upgrade.Stage = Finished
		default:
			upgrade.OldWorkers, err = Fetch(ctx, c.Schema, "look for old workers", control.OldWorkers)
		}
		if err == nil {
			all = append(all, upgrade)
		}
		return err
	})
	return all, err
}

// Check fails if any of the upgrades cannot be finished.
func (Upgrades) Check(all []Upgrade) (problems error) {
	for _, u := range all {
		switch {
		case u.Stage == NotMigrated:
			problems = errors.Join(problems, fmt.Errorf("%s: migrate it with this version first", u.Consumer))
		case len(u.OldWorkers) > 0:
			problems = errors.Join(problems, fmt.Errorf(
				"%s: workers of an older version are running; stop them, and wait 10 seconds: %s",
				u.Consumer, text.Join(u.OldWorkers)))
		}
	}
	return problems
}

// Finish has the database stop a consumer's old workers for good.
func (u Upgrades) Finish(ctx context.Context, consumer string) error {
	return u.d.Schema(consumer).Write(ctx, "finish its upgrade", func(tx pgx.Tx) error {
		return control.FinishUpgrade(ctx, tx)
	})
}

// ShutOut keeps old workers away from some consumers, before a feature that they would get wrong is used.
// On a schema that they made, a person must decide that. On a newer one there is nothing to decide.
func (u Upgrades) ShutOut(ctx context.Context, feature string, all []Consumer) error {
	for _, c := range all {
		if c.Err != nil {
			return c.Err
		}
		if err := c.RequireFinishedUpgrade(feature); err != nil && !c.IsExternal() {
			return err
		}
	}
	for _, c := range all {
		if c.OldCopies != control.OldCopiesUnlikely {
			continue
		}
		if err := u.Finish(ctx, c.Name); err != nil {
			return err
		}
	}
	return nil
}
