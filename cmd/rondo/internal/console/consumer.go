package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

type consumerPage struct {
	monitor.ConsumerStatus
	Problems  []admin.Problem
	Positions []replay.Position
	// Deadlines are those of the orders, if they wait for this consumer.
	Deadlines saga.Deadlines
	Seen      string
}

// seenOfPause stands for who paused a consumer, and why.
func seenOfPause(c admin.Consumer) string {
	return digest(orZero(c.PausedAt).UnixMicro(), c.PausedBy, c.PauseReason)
}

func (c *console) consumer(ctx context.Context, r *http.Request) (page consumerPage, _ error) {
	name := r.PathValue("name")
	status, err := c.tools.Overview.Status(ctx)
	if err != nil {
		return page, err
	}
	at := slices.IndexFunc(status.Consumers, func(s monitor.ConsumerStatus) bool { return s.Name == name })
	if last := status.Consumers[len(status.Consumers)-1]; at < 0 && last.Name == admin.Unlisted {
		return page, refusal{Status: http.StatusServiceUnavailable, Title: "The database is down", Detail: last.Why}
	} else if at < 0 {
		return page, notFound("There is no consumer of this name.")
	}
	described := c.tools.Describe(ctx, name)[0]
	page.ConsumerStatus = status.Consumers[at]
	page.Seen = seenOfPause(described)
	page.Problems = slices.DeleteFunc(status.Problems, func(p admin.Problem) bool {
		return p.Consumer != name && p.Consumer != ""
	})
	// If these cannot be read, one of the problems says why.
	if page.Lag != nil {
		page.Positions, _ = c.tools.Offsets.Positions(ctx, name)
	}
	if status.OrdersKnown && concernsOrders(described) {
		page.Deadlines, _ = c.tools.Overview.WaitingFor(ctx, name)
	}
	return page, nil
}

func concernsOrders(c admin.Consumer) bool {
	return slices.Contains(shop.Participants(), c.Name) || shop.IsStep(c)
}

func switchConsumer(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	was, err := t.Consumer(ctx, r.PathValue("name"))
	if err != nil {
		return outcome{}, err
	}
	f := &form{Values: r.Form}
	switch {
	case f.outdated(seenOfPause(was)) && was.PausedAt == nil:
		return outcome{}, stale("Someone has resumed %s meanwhile.", was.Name)
	case f.outdated(seenOfPause(was)):
		return outcome{}, stale("%s has paused %s meanwhile: %s", was.PausedBy, was.Name, was.PauseReason)
	}
	back := cameFrom(r)
	switch f.Get("action") {
	case "pause":
		reason := cmp.Or(f.text("reason"), "no reason given")
		return donef(back, "Paused %s.", was.Name), t.Switches.Pause(ctx, was.Name, reason)
	case "resume":
		done := donef(back, "%s was not paused. Its breakers are closed.", was.Name)
		if was.PausedAt != nil {
			done = donef(back, "Resumed %s, which %s had paused.", was.Name, was.PausedBy)
		}
		return done, t.Switches.Resume(ctx, was.Name)
	case "retry":
		due, err := t.Switches.RetryAll(ctx, was.Name)
		return retried(back, due), err
	}
	return outcome{}, badRequest("action must be one of pause, resume, retry.")
}

// retry ends the backoff of one key.
func retry(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	key := r.Form.Get("key")
	if key == "" {
		return outcome{}, badRequest("key is missing.")
	}
	due, err := t.Switches.RetryNow(ctx, key)
	if due > 0 && !fatal(err) { // the next page names what could not be read
		err = nil
	}
	return retried(cameFrom(r), due), err
}

func retried(next string, due int64) outcome {
	if due == 0 {
		return donef(next, "Nothing was waiting for a retry any more.")
	}
	return donef(next, "Made %s due.", text.Count(due, "waiting message"))
}
