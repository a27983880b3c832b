package consumers

import (
	"context"
	"log/slog"
)

// PendingMigrations names the migrations that [Migrate] would apply to a consumer's schema. It changes nothing.
func PendingMigrations(ctx context.Context, settings Settings, c Consumer) ([]string, error) {
	w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer w.close()
	return w.schema.Pending(ctx)
}
