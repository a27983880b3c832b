package console

import (
	"context"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/internal/progress"
)

type waitingPage struct {
	Consumers []admin.Consumer
	Kinds     []progress.Awaited
	Keys      paged[monitor.WaitingKey]
}

func (c *console) waiting(ctx context.Context, r *http.Request) (page waitingPage, _ error) {
	f := &form{Values: r.Form}
	page.Kinds = progress.AllAwaited()
	number, only := f.page("page"), oneOf(f, "for", page.Kinds)
	if f.err != nil {
		return page, f.err
	}
	page.Consumers, _ = c.tools.Consumers(ctx, "") // the next read fails alike
	all, err := c.tools.Monitor.Waiting(ctx, f.text("consumer"), only, rowsFor(number))
	page.Keys = pageOf(all, number)
	return page, err
}
