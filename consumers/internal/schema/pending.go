package schema

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Pending names the migrations that the schema lacks.
func (s *Schema) Pending(ctx context.Context) ([]string, error) {
	return pg.Fetch(ctx, s.DB, func(ctx context.Context, tx pgx.Tx) ([]string, error) {
		steps, err := pg.Pending(ctx, tx, s.Description.Name, s.migrations())
		return pg.Column(steps, func(step pg.Step) string { return step.Name }), err
	})
}
