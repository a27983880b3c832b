package admin

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/control"
)

// SaveSignOut tells other copies of the console of a sign-out. It is kept in every schema, since any may be down.
// It fails only if none took it.
func (d *Deployment) SaveSignOut(ctx context.Context, s control.SignOut) error {
	saved := false
	err := d.Each(ctx, "", func(c Consumer) error {
		err := c.Schema.Write(ctx, "note a sign-out", func(tx pgx.Tx) error { return s.Save(ctx, tx) })
		saved = saved || err == nil
		return err
	})
	if saved {
		return nil
	}
	return err
}

// SignOuts returns those of the schemas that can be read, with repeats.
func (d *Deployment) SignOuts(ctx context.Context) ([]control.SignOut, error) {
	var all []control.SignOut
	err := d.Each(ctx, "", func(c Consumer) error {
		found, err := Fetch(ctx, c.Schema, "list the sign-outs", control.SignOuts)
		all = append(all, found...)
		return err
	})
	return all, err
}
