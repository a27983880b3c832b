package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

type replaysPage struct {
	Feeds   map[string][]monitor.Feed
	Replays paged[replay.Replay]
	// Plan is nil until a range is chosen.
	Plan *replay.Replay
	// Problem says why the range gave no plan.
	Problem string
}

func (c *console) replays(ctx context.Context, r *http.Request) (page replaysPage, _ error) {
	f := &form{Values: r.Form}
	number := f.page("page")
	if f.err != nil {
		return page, f.err
	}
	feeds, _ := c.tools.Monitor.Feeds(ctx) // the next read fails alike
	all, err := c.tools.Replays.List(ctx, "")
	page.Feeds = pg.Group(feeds, func(f monitor.Feed) string { return f.Consumer })
	page.Replays = pageOf(all, number)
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
	plan, err := planReplay(ctx, c.tools, r.Form)
	if err != nil {
		return err
	}
	count := c.tools.Replays.Sample
	if r.Form.Get("count") == "all" { // which can take minutes
		count = c.tools.Replays.Preview
	}
	forecast, err := count(ctx, plan)
	if err != nil {
		return err
	}
	page.Plan = new(plan.WithPreview(forecast))
	return nil
}

// ends returns, as a query's names and values, where each previewed range ends. The logs may grow before the run.
func (p replaysPage) ends() string {
	ends := url.Values{}
	for _, part := range p.Plan.Remaining {
		ends.Set(rangeName(part), strconv.FormatInt(part.To, 10))
	}
	return ends.Encode()
}

// Running reports whether any replay on the page is.
func (p replaysPage) Running() bool {
	return slices.ContainsFunc(p.Replays.Rows, func(r replay.Replay) bool { return r.State == control.Running })
}

func rangeName(part kafka.Range) string { return fmt.Sprint(part.Topic, "/", part.Index) }

// RunAt is where the form goes to run the plan. It holds what was previewed, beside what the form then says.
func (p replaysPage) RunAt(f frame) string {
	return "/replays" + string(f.With("page", "")) + "&" + p.ends()
}

func planReplay(ctx context.Context, t *toolbox.Tools, values url.Values) (replay.Replay, error) {
	q, err := replayRequest(values)
	if err != nil {
		return replay.Replay{}, err
	}
	return t.Replays.Plan(ctx, q)
}

func replayRequest(values url.Values) (replay.ReplayRequest, error) {
	f := &form{Values: values}
	consumer, topic, narrowed := strings.Cut(f.Get("of"), "/")
	q := replay.ReplayRequest{
		Scope:    admin.Scope{Consumer: consumer},
		FromTime: f.time("from"), ToTime: f.time("to"),
		FromOffset: f.number("from-offset"), LastOffset: f.number("to-offset"),
		Key: f.Get("order"), Rate: f.count("rate"), Rebuild: f.Has("rebuild"), BeforeTakeover: f.Has("before-takeover"),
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
	return q, f.err
}

// editedSincePreview reports whether the form that was sent says anything else than the preview did.
func editedSincePreview(r *http.Request) bool {
	if !r.PostForm.Has("of") || !r.URL.Query().Has("of") { // a script gives the range once
		return false
	}
	previewed, _ := replayRequest(r.URL.Query()) // it gave a plan
	typed, err := replayRequest(r.PostForm)
	return err != nil || !reflect.DeepEqual(typed, previewed)
}

func startReplay(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	if editedSincePreview(r) {
		return donef("/replays?"+r.PostForm.Encode(),
			"Nothing was run, since the form had changed after its preview. This is the preview of what it says now."), nil
	}
	plan, err := planReplay(ctx, t, r.Form)
	if err != nil {
		return outcome{}, err
	}
	f := &form{Values: r.Form}
	for i, part := range plan.Remaining {
		plan.Remaining[i].To = min(part.To, orZero(f.number(rangeName(part))))
	}
	plan.Remaining = slices.DeleteFunc(plan.Remaining, func(part kafka.Range) bool { return part.From >= part.To })
	plan.Ranges = plan.Remaining
	f.check(len(plan.Remaining) > 0, "The previewed range holds no record. Preview it again.")
	if f.err != nil {
		return outcome{}, f.err
	}
	id, err := t.Replays.Start(ctx, plan)
	return outcome{next: fmt.Sprintf("/replays/%s/%d", plan.Consumer, id)}, err
}

func (c *console) replay(ctx context.Context, r *http.Request) (replay.Replay, error) {
	return findReplay(ctx, c.tools, r)
}

func findReplay(ctx context.Context, t *toolbox.Tools, r *http.Request) (replay.Replay, error) {
	all, err := t.Replays.List(ctx, r.PathValue("consumer"))
	if err != nil {
		return replay.Replay{}, fmt.Errorf("reading the replay: %w", err)
	}
	for _, replay := range all {
		if strconv.FormatInt(replay.ID, 10) == r.PathValue("id") {
			return replay, nil
		}
	}
	return replay.Replay{}, notFound("This consumer has no such replay.")
}

func cancelReplay(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	replay, err := findReplay(ctx, t, r)
	if err != nil {
		return outcome{}, err
	}
	stopped, err := t.Replays.Cancel(ctx, replay.Consumer, replay.ID)
	if !stopped {
		return donef(r.URL.EscapedPath(), "The replay had already ended, so nothing was stopped."), err
	}
	return donef(r.URL.EscapedPath(), "Stopped the replay."), err
}
