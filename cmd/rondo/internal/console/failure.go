package console

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/pg"
)

// refusal is an error that knows how it is shown.
type refusal struct {
	Status        int
	Title, Detail string
}

func (r refusal) Error() string { return r.Detail }

func notFound(detail string) error { return refusal{http.StatusNotFound, "Not found", detail} }

func badRequest(format string, args ...any) error {
	return refusal{http.StatusBadRequest, "That cannot be done", fmt.Sprintf(format, args...)}
}

func databaseDown(err error) bool {
	_, incomplete := errors.AsType[ops.Incomplete](err)
	return incomplete || pg.Classify(err) == pg.Outage
}

func refusalOf(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if databaseDown(err) {
		return refusal{http.StatusServiceUnavailable, "The database is down", err.Error()}
	}
	if _, misused := errors.AsType[ops.UsageError](err); misused {
		return refusalOf(badRequest("%v", err))
	}
	return refusal{http.StatusInternalServerError, "That did not work", err.Error()}
}

type failurePage struct {
	refusal
	// Action is set if the request meant to change something, so that the page cannot simply be loaded again.
	Action bool
}

func (c *console) fail(w http.ResponseWriter, r *http.Request, err error) {
	page := failurePage{refusalOf(err), r.Method == http.MethodPost}
	render(w, page.Status, parse("failure"), view[failurePage]{c.frame(r), page})
}
