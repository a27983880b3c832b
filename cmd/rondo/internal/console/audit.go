package console

import (
	"context"
	"net/http"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
)

type auditPage struct {
	Filter    admin.AuditFilter
	Consumers []admin.Consumer
	Entries   paged[admin.AuditEntry]
}

func (c *console) audit(ctx context.Context, r *http.Request) (page auditPage, _ error) {
	f := &form{Values: r.Form}
	number := f.page("page")
	page.Filter = admin.AuditFilter{
		Consumer: strings.ToLower(f.text("consumer")), Actor: f.text("actor"), Key: f.text("key"), Before: f.time("before"),
	}
	if f.err != nil {
		return page, f.err
	}
	page.Consumers, _ = c.tools.Consumers(ctx, "") // the next read fails alike
	all, err := c.tools.Audit.List(ctx, page.Filter, rowsFor(number))
	page.Entries = pageOf(all, number)
	return page, err
}
