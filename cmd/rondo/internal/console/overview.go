package console

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
)

type overviewPage struct {
	saga.Status
	Needs   []admin.Problem
	Diagram diagram
	Chart   chart
}

// HasExternal reports whether any participant is not built on Rondo.
func (p overviewPage) HasExternal() bool {
	return slices.ContainsFunc(p.Consumers, func(c monitor.ConsumerStatus) bool { return c.Group != "" })
}

func (c *console) overview(ctx context.Context, _ *http.Request) (page overviewPage, err error) {
	var flows []monitor.Flow
	var described []admin.Consumer
	var hour []monitor.Minute
	err = both(func() (err error) {
		page.Status, err = c.tools.Overview.Status(ctx)
		return err
	}, func() error {
		return both(func() (err error) {
			flows, err = c.tools.Monitor.Flows(ctx)
			return err
		}, func() error {
			described, _ = c.tools.Consumers(ctx, "") // the other reads fail alike
			hour, _ = c.tools.Monitor.LastHour(ctx)
			return nil
		})
	})
	for _, problem := range page.Problems {
		inWarningAbove := err != nil && problem.Kind == admin.DatabaseUnreachable
		if !inWarningAbove {
			page.Needs = append(page.Needs, problem)
		}
	}
	page.Diagram = draw(page.Status, described, c.meter.measure(time.Now(), flows))
	page.Chart = plot(hour)
	return page, err
}
