package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Finding is a row of the view rondo_findings, which a consumer's own migrations may create.
type Finding struct{ Kind, Subject, Detail string }

func findingsView(consumer string) string { return pg.Schema(consumer) + ".rondo_findings" }

// HasChecks reports whether a consumer has that view.
func HasChecks(ctx context.Context, tx pgx.Tx, consumer string) (found bool, err error) {
	err = tx.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, findingsView(consumer)).Scan(&found)
	return found, err
}

// EachFinding visits its rows: those of one subject, or with none all.
func EachFinding(ctx context.Context, tx pgx.Tx, consumer, subject string, visit func(Finding) error) error {
	var f Finding
	rows, _ := tx.Query(ctx, `
		SELECT concat(kind), concat(subject), concat(detail) FROM `+findingsView(consumer)+`
		WHERE @subject = '' OR subject::text = @subject`, pgx.NamedArgs{"subject": subject})
	_, err := pgx.ForEachRow(rows, []any{&f.Kind, &f.Subject, &f.Detail}, func() error { return visit(f) })
	return err
}
