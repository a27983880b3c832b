package monitor

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/control"
)

// Checks runs the checks that consumers keep in their own schemas.
// The command reconcile runs them itself, after the shop's.
type Checks struct{ Deployment *admin.Deployment }

// Finding is one thing that a consumer's own checks find wrong.
type Finding struct {
	Consumer string
	control.Finding
}

// Run tells found of each finding about a subject, or with none about any. It returns the consumers that have checks.
func (c Checks) Run(ctx context.Context, subject string, found func(Finding) error) (checked []string, _ error) {
	err := c.Deployment.Each(ctx, "", func(consumer admin.Consumer) error {
		return consumer.Schema.Read(ctx, "run its own checks", func(tx pgx.Tx) error {
			hasChecks, err := control.HasChecks(ctx, tx, consumer.Name)
			if !hasChecks {
				return err
			}
			checked = append(checked, consumer.Name)
			err = control.EachFinding(ctx, tx, consumer.Name, subject, func(f control.Finding) error {
				return found(Finding{Consumer: consumer.Name, Finding: f})
			})
			if err != nil {
				return brokenViewError{cause: err}
			}
			return nil
		})
	})
	return checked, err
}

// brokenViewError hides its cause's SQLSTATE, which would be taken for that of a schema that needs a migration.
type brokenViewError struct{ cause error }

func (e brokenViewError) Error() string {
	return "read kind, subject and detail from the view rondo_findings: " + e.cause.Error()
}
