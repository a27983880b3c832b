package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// sampleSize is how many offsets a preview reads unless it is asked for all, which can take minutes.
const sampleSize = 10_000

type replaysPage struct {
	Feeds   map[string][]admin.Feed
	Replays []admin.Replay
	// Plan is nil until a range is chosen. Its counts cover Counted offsets.
	Plan    *admin.Replay
	Counted int64
	// Problem says why the range gave no plan.
	Problem string
}

func (c *console) replays(ctx context.Context, r *http.Request) (page replaysPage, _ error) {
	feeds, _ := c.tools.Monitor.Feeds(ctx) // the next read fails alike
	all, err := c.tools.Replays.List(ctx, "")
	page.Feeds = pg.Group(feeds, func(f admin.Feed) string { return f.Consumer })
	page.Replays = firstPage(all)
	if r.Form.Has("of") {
		if err := c.preview(r, &page); err != nil {
			page.Problem = err.Error()
		}
	}
	return page, err
}

func (c *console) preview(r *http.Request, page *replaysPage) error {
	ctx, cancel := context.WithTimeout(r.Context(), slowLimit)
	defer cancel()
	plan, err := planReplay(ctx, c.tools.Tools, r)
	if err != nil {
		return err
	}
	sample := plan
	if plan.Total > sampleSize && r.Form.Get("count") != "all" {
		sample.Remaining = pg.Column(plan.Remaining, func(part kafka.Range) kafka.Range {
			part.To = part.From + max(1, (part.To-part.From)*sampleSize/plan.Total)
			return part
		})
	}
	forecast, err := c.tools.Replays.Preview(ctx, sample)
	if err != nil {
		return err
	}
	page.Plan = new(plan.WithForecast(forecast))
	page.Counted = sample.Left()
	return nil
}

func planReplay(ctx context.Context, t *admin.Tools, r *http.Request) (admin.Replay, error) {
	f := &form{Values: r.Form}
	consumer, topic, narrowed := strings.Cut(f.Get("of"), "/")
	q := admin.ReplayRequest{
		Scope:    admin.Scope{Consumer: consumer},
		FromTime: f.time("from"), ToTime: f.time("to"),
		FromOffset: f.number("from-offset"), LastOffset: f.number("to-offset"),
		Key: f.text("order"), Rate: f.count("rate"), Rebuild: f.Has("rebuild"),
	}
	if narrowed {
		q.Topics = []string{topic}
	}
	if f.text("partition") != "" {
		q.Partitions = []int32{int32(f.count("partition"))}
	}
	f.check(consumer != "", "Choose a consumer.")
	f.check(!q.FromTime.After(time.Now()), "The start is in the future. Times are in UTC.")
	f.check(!q.Backwards(), "The end lies before the start.")
	if f.err != nil {
		return admin.Replay{}, f.err
	}
	return t.Replays.Plan(ctx, q)
}

func startReplay(ctx context.Context, t *admin.Tools, r *http.Request) (string, error) {
	plan, err := planReplay(ctx, t, r)
	if err != nil {
		return "", err
	}
	// The logs may have grown since the preview, so the form says where each of its ranges ended.
	f := &form{Values: r.PostForm}
	for i, part := range plan.Remaining {
		previewedEnd := orZero(f.number(fmt.Sprint(part.Topic, "/", part.Index)))
		plan.Remaining[i].To = min(part.To, previewedEnd)
	}
	plan.Remaining = slices.DeleteFunc(plan.Remaining, func(part kafka.Range) bool { return part.From >= part.To })
	f.check(len(plan.Remaining) > 0, "The previewed range holds no record. Preview it again.")
	if f.err != nil {
		return "", f.err
	}
	id, err := t.Replays.Start(ctx, plan)
	return fmt.Sprintf("/replays/%s/%d", plan.Consumer, id), err
}

func (c *console) replay(ctx context.Context, r *http.Request) (admin.Replay, error) {
	return findReplay(ctx, c.tools.Tools, r)
}

func findReplay(ctx context.Context, t *admin.Tools, r *http.Request) (admin.Replay, error) {
	all, err := t.Replays.List(ctx, r.PathValue("consumer"))
	if err != nil {
		return admin.Replay{}, fmt.Errorf("reading the replay: %w", err)
	}
	for _, replay := range all {
		if strconv.FormatInt(replay.ID, 10) == r.PathValue("id") {
			return replay, nil
		}
	}
	return admin.Replay{}, notFound("This consumer has no such replay.")
}

func cancelReplay(ctx context.Context, t *admin.Tools, r *http.Request) (string, error) {
	replay, err := findReplay(ctx, t, r)
	if err == nil {
		_, err = t.Replays.Cancel(ctx, replay.Consumer, replay.ID)
	}
	return r.URL.EscapedPath(), err
}
