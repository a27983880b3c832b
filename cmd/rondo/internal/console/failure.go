package console

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/internal/pg"
)

// refusal is an error that knows how it is shown.
type refusal struct {
	Status        int
	Title, Detail string
}

func (r refusal) Error() string { return r.Detail }

func notFound(detail string) error {
	return refusal{Status: http.StatusNotFound, Title: "Not found", Detail: detail}
}

func forbidden(title, detail string) error {
	return refusal{Status: http.StatusForbidden, Title: title, Detail: detail}
}

func badRequest(format string, args ...any) error {
	return refusal{Status: http.StatusBadRequest, Title: "That cannot be done", Detail: fmt.Sprintf(format, args...)}
}

// stale refuses an action whose page no longer shows how things stand.
func stale(format string, args ...any) error {
	detail := "Nothing was changed. " + fmt.Sprintf(format, args...)
	return refusal{Status: http.StatusConflict, Title: "That page was out of date", Detail: detail}
}

func databaseDown(err error) bool {
	_, incomplete := errors.AsType[admin.Incomplete](err)
	return incomplete || pg.Classify(err) == pg.Outage
}

func refusalOf(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if errors.Is(err, shop.ErrAbsent) {
		return refusalOf(notFound("This deployment has no order service, and so no orders."))
	}
	if databaseDown(err) {
		return refusal{Status: http.StatusServiceUnavailable, Title: "The database is down", Detail: err.Error()}
	}
	if _, misused := errors.AsType[admin.UsageError](err); misused {
		return refusalOf(badRequest("%v", err))
	}
	return refusal{Status: http.StatusInternalServerError, Title: "That did not work", Detail: err.Error()}
}

type failurePage struct {
	refusal
	// Action is set if the request meant to change something, so that the page cannot simply be loaded again.
	Action bool
	// Back is the page that an action came from.
	Back string
}

func (c *console) fail(w http.ResponseWriter, r *http.Request, err error) {
	page := failurePage{refusal: refusalOf(err), Action: r.Method == http.MethodPost, Back: cameFrom(r)}
	render(w, page.Status, parse("failure"), view[failurePage]{frame: c.frame(w, r), Page: page})
}
