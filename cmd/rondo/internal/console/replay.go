package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// sampleSize is how many offsets a preview reads unless it is asked for all, which can take minutes.
const sampleSize = 10_000

type replaysPage struct {
	Feeds   map[string][]ops.Feed
	Replays []progress
	// Plan is nil until a range is chosen. Its counts cover Counted offsets.
	Plan    *ops.Replay
	Counted int64
	// Problem says why the range gave no plan.
	Problem string
}

type progress struct{ ops.Replay }

// Read counts the offsets that the replay has passed.
func (p progress) Read() int64 { return p.Total - p.Left() }

func (c *console) replays(ctx context.Context, r *http.Request) (page replaysPage, _ error) {
	feeds, _ := c.ops.Feeds(ctx) // the next read fails alike
	all, err := c.ops.Replays(ctx, "")
	page.Feeds = pg.Group(feeds, func(f ops.Feed) string { return f.Consumer })
	page.Replays = pg.Column(all[:min(len(all), pageSize)], func(r ops.Replay) progress { return progress{r} })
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
	plan, err := planReplay(ctx, c.ops, r)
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
	if plan.Counts, err = c.ops.PreviewReplay(ctx, sample); err == nil {
		page.Plan, page.Counted = &plan, sample.Left()
	}
	return err
}

func planReplay(ctx context.Context, o *ops.Ops, r *http.Request) (ops.Replay, error) {
	f := &form{Values: r.Form}
	consumer, topic, narrowed := strings.Cut(f.Get("of"), "/")
	q := ops.ReplayRequest{
		Scope:    ops.Scope{Consumer: consumer},
		FromTime: f.time("from"), ToTime: f.time("to"), FromOffset: f.number("from-offset"), LastOffset: f.number("to-offset"),
		OrderID: f.text("order"), Rate: f.count("rate"), Rebuild: f.Has("rebuild"),
	}
	if narrowed {
		q.Topics = []string{topic}
	}
	if f.text("partition") != "" {
		q.Partitions = []int32{int32(f.count("partition"))}
	}
	f.check(consumer != "", "Choose a consumer.")
	f.check(!q.FromTime.After(time.Now()), "The start is in the future. Times are in UTC.")
	f.check(q.ToTime.IsZero() || !q.ToTime.Before(q.FromTime), "The end lies before the start.")
	f.check(q.FromOffset == nil || q.LastOffset == nil || *q.FromOffset <= *q.LastOffset, "The end lies before the start.")
	if f.err != nil {
		return ops.Replay{}, f.err
	}
	return o.PlanReplay(ctx, q)
}

func startReplay(ctx context.Context, o *ops.Ops, r *http.Request) (string, error) {
	plan, err := planReplay(ctx, o, r)
	if err != nil {
		return "", err
	}
	// The logs may have grown since the preview, so the form says where each of its ranges ended.
	f := &form{Values: r.PostForm}
	for i, part := range plan.Remaining {
		plan.Remaining[i].To = min(part.To, *cmp.Or(f.number(fmt.Sprint(part.Topic, "/", part.Index)), new(int64)))
	}
	plan.Remaining = slices.DeleteFunc(plan.Remaining, func(part kafka.Range) bool { return part.From >= part.To })
	if f.check(len(plan.Remaining) > 0, "The previewed range holds no record. Preview it again."); f.err != nil {
		return "", f.err
	}
	id, err := o.StartReplay(ctx, plan)
	return fmt.Sprintf("/replays/%s/%d", plan.Consumer, id), err
}

func (c *console) replay(ctx context.Context, r *http.Request) (progress, error) {
	return findReplay(ctx, c.ops, r)
}

func findReplay(ctx context.Context, o *ops.Ops, r *http.Request) (progress, error) {
	all, err := o.Replays(ctx, r.PathValue("consumer"))
	if err != nil {
		return progress{}, fmt.Errorf("reading the replay: %w", err)
	}
	at := slices.IndexFunc(all, func(replay ops.Replay) bool { return strconv.FormatInt(replay.ID, 10) == r.PathValue("id") })
	if at < 0 {
		return progress{}, notFound("This consumer has no such replay.")
	}
	return progress{all[at]}, nil
}

func cancelReplay(ctx context.Context, o *ops.Ops, r *http.Request) (string, error) {
	replay, err := findReplay(ctx, o, r)
	if err == nil {
		_, err = o.CancelReplay(ctx, replay.Consumer, replay.ID)
	}
	return r.URL.EscapedPath(), err
}
