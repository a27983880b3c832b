package console

import (
	"context"
	"net/http"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
)

type deedsPage struct {
	Filter    admin.DeedFilter
	Consumers []admin.Consumer
	Deeds     paged[admin.Deed]
}

func (c *console) deeds(ctx context.Context, r *http.Request) (page deedsPage, _ error) {
	f := &form{Values: r.Form}
	number := f.page("page")
	page.Filter = admin.DeedFilter{
		Consumer: strings.ToLower(f.text("consumer")), Actor: f.text("actor"), Key: f.text("key"), Before: f.time("before"),
	}
	if f.err != nil {
		return page, f.err
	}
	page.Consumers, _ = c.tools.Consumers(ctx, "") // the next read fails alike
	all, err := c.tools.Deeds.List(ctx, page.Filter, rowsFor(number))
	page.Deeds = pageOf(all, number)
	return page, err
}
