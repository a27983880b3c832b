package console

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
)

type overviewPage struct {
	ops.Status
	Needs   []need
	Diagram diagram
}

// need is a problem, with the page that deals with it if there is one.
type need struct{ Text, Label, Link string }

func (c *console) overview(ctx context.Context, _ *http.Request) (page overviewPage, err error) {
	var flows []ops.Flow
	err = both(func() (err error) {
		page.Status, err = c.ops.Status(ctx)
		return err
	}, func() (err error) {
		flows, err = c.ops.Flows(ctx)
		return err
	})
	for _, problem := range page.Problems {
		// The warning above the page has these.
		if err == nil || !slices.ContainsFunc(page.Consumers, func(c ops.ConsumerStatus) bool { return c.State == ops.Unreachable && c.Why == problem }) {
			page.Needs = append(page.Needs, needOf(problem))
		}
	}
	page.Diagram = draw(page.Consumers, c.meter.measure(time.Now(), flows))
	return page, err
}

var (
	aboutLetters = regexp.MustCompile("^(.+): `rondo dlq list --consumer (\\w+)")
	aboutOrders  = regexp.MustCompile("^([\\d,]+ orders? ([A-Z_]+)[^:]*): `")
)

// needOf puts a link in place of a command that only lists things.
func needOf(problem string) need {
	if m := aboutLetters.FindStringSubmatch(problem); m != nil {
		return need{m[1], "See the causes", "/letters?consumer=" + url.QueryEscape(m[2])}
	}
	if m := aboutOrders.FindStringSubmatch(problem); m != nil {
		return need{m[1], "See the orders", "/orders?status=" + m[2]}
	}
	return need{Text: problem}
}
