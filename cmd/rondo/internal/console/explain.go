package console

import (
	"context"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
)

// explain has no report until a key is given.
func (c *console) explain(ctx context.Context, r *http.Request) (*toolbox.KeyReport, error) {
	key := r.Form.Get("key")
	if key == "" {
		return nil, nil
	}
	report, err := c.tools.Explain(ctx, key)
	if err == nil && !report.Known() && !report.Failed {
		err = tryTrimmed(r)
	}
	return &report, err
}
