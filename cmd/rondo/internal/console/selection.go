package console

import (
	"cmp"
	"context"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/pg"
)

// freeze fixes the letters that match now, so that an action takes exactly those that were previewed.
func freeze(ctx context.Context, o *ops.Ops, r *http.Request) (string, error) {
	filter, _, err := letterFilter(r.Form)
	if err != nil {
		return "", err
	}
	picks, err := o.Choose(ctx, filter)
	if err != nil {
		return "", err
	}
	if len(picks) == 0 {
		return "", notFound("No pending dead letter matches any more. Someone else may have dealt with them.")
	}
	id, err := o.Freeze(ctx, picks)
	return "/selections/" + id, err
}

type selectionPage struct {
	ops.Selection
	ID        string
	AllCauses int64
}

// Tried counts the letters that have had their redrive, or need none any more.
func (p selectionPage) Tried() int64 { return p.Letters() - p.Untried - p.Waiting }

// Open reports whether any letter is still pending.
func (p selectionPage) Open() bool { return p.Resolved+p.Abandoned < p.Letters() }

func (c *console) selection(ctx context.Context, r *http.Request) (selectionPage, error) {
	found, err := c.ops.Survey(ctx, r.PathValue("id"))
	if err == nil && found.Letters() == 0 {
		err = notFound("There is no such selection. One lasts a week; make another from the dead letters.")
	}
	page := selectionPage{found, r.PathValue("id"), int64(len(found.Causes))}
	page.Causes = page.Causes[:min(len(page.Causes), pageSize)]
	return page, err
}

func changeSelection(ctx context.Context, o *ops.Ops, r *http.Request) (string, error) {
	picks, err := o.Thaw(ctx, r.PathValue("id"))
	if err != nil {
		return "", err
	}
	return r.URL.EscapedPath(), change(ctx, o, &form{Values: r.PostForm}, picks)
}

// change does what a form asks to some letters.
func change(ctx context.Context, o *ops.Ops, f *form, picks []ops.Pick) (err error) {
	letters := pg.Column(picks, func(p ops.Pick) ops.Letter { return ops.Letter{Consumer: p.Consumer, ID: p.ID} })
	how := ops.Redrive{Rate: float64(f.count("rate")), Canary: f.count("canary")}
	switch action := f.Get("action"); {
	case f.err != nil:
		err = f.err
	case action == "redrive":
		_, err = o.Redrive(ctx, picks, how)
	case action == "stop":
		_, err = o.StopRedrives(ctx, letters)
	case action == "assign":
		_, err = o.Assign(ctx, letters, cmp.Or(f.text("owner"), o.Actor))
	case action == "abandon" && f.text("reason") == "":
		err = badRequest("Give a reason for abandoning. Nothing was changed.")
	case action == "abandon":
		_, err = o.Abandon(ctx, letters, f.text("reason"))
	default:
		err = badRequest("action must be one of redrive, stop, assign, abandon.")
	}
	return err
}
