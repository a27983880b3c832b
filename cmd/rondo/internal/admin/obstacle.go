package admin

import (
	"context"

	"github.com/rondo/rondo/internal/progress"
)

// Obstacle says what keeps a consumer from making its redrives. It is empty if nothing is known to.
func (r Redrives) Obstacle(ctx context.Context, consumer string) string {
	c, err := r.d.Consumer(ctx, consumer)
	if err != nil {
		return err.Error()
	}
	return r.d.whyIdle(ctx, c, progress.Redrives)
}
