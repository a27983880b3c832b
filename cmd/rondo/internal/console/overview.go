package console

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
)

type overviewPage struct {
	shop.Status
	Needs   []need
	Diagram diagram
}

// HasExternal reports whether any participant is not built on Rondo.
func (p overviewPage) HasExternal() bool {
	return slices.ContainsFunc(p.Consumers, func(c admin.ConsumerStatus) bool { return c.Group != "" })
}

// need is a problem, with the page that deals with it if there is one.
type need struct{ Text, Label, Link string }

func (c *console) overview(ctx context.Context, _ *http.Request) (page overviewPage, err error) {
	var flows []admin.Flow
	err = both(func() (err error) {
		page.Status, err = c.tools.Overview.Status(ctx)
		return err
	}, func() (err error) {
		flows, err = c.tools.Monitor.Flows(ctx)
		return err
	})
	for _, problem := range page.Problems {
		inWarningAbove := err != nil && problem.Kind == admin.DatabaseUnreachable
		if !inWarningAbove {
			page.Needs = append(page.Needs, needOf(problem))
		}
	}
	page.Diagram = draw(page.Consumers, c.meter.measure(time.Now(), flows))
	return page, err
}

// needOf puts a link in place of a remedy that only lists things.
func needOf(p admin.Problem) need {
	switch p.Kind {
	case admin.LettersPending:
		return need{Text: p.Cause, Label: "See the causes", Link: "/letters?consumer=" + url.QueryEscape(p.Consumer)}
	case shop.OrdersNeedPerson, shop.OrdersStuck:
		return need{Text: p.Cause, Label: "See the orders", Link: "/orders?status=" + url.QueryEscape(p.Subject)}
	default:
		return need{Text: p.String()}
	}
}
