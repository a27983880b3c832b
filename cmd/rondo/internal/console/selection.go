package console

import (
	"cmp"
	"context"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/text"
)

// saveSelection keeps the letters that match now, so that an action takes exactly those that were previewed.
func saveSelection(ctx context.Context, t *admin.Tools, r *http.Request) (string, error) {
	filter, _, err := letterFilter(r.Form)
	if err != nil {
		return "", err
	}
	picks, err := t.Selections.Pick(ctx, filter)
	if err != nil {
		return "", err
	}
	if len(picks) == 0 {
		return "", notFound("No pending dead letter matches any more. Someone else may have dealt with them.")
	}
	id, err := t.Selections.Save(ctx, picks)
	return "/selections/" + id, err
}

type selectionPage struct {
	admin.Selection
	ID        string
	AllCauses int64
}

// Tried counts the letters that have had their redrive, or need none any more.
func (p selectionPage) Tried() int64 { return p.Letters() - p.Untried - p.Waiting }

// Open reports whether any letter is still pending.
func (p selectionPage) Open() bool { return p.Resolved+p.Abandoned < p.Letters() }

func (c *console) selection(ctx context.Context, r *http.Request) (selectionPage, error) {
	found, err := c.tools.Selections.Progress(ctx, r.PathValue("id"))
	if err == nil && found.Letters() == 0 {
		err = notFound("There is no such selection. One lasts a week; make another from the dead letters.")
	}
	page := selectionPage{Selection: found, ID: r.PathValue("id"), AllCauses: int64(len(found.Causes))}
	page.Causes = firstPage(page.Causes)
	return page, err
}

func changeSelection(ctx context.Context, t *admin.Tools, r *http.Request) (string, error) {
	picks, err := t.Selections.Load(ctx, r.PathValue("id"))
	if err != nil {
		return "", err
	}
	return r.URL.EscapedPath(), change(ctx, t, &form{Values: r.PostForm}, picks)
}

// change does what a form asks to some letters.
func change(ctx context.Context, t *admin.Tools, f *form, picks []letters.Pick) (err error) {
	how := admin.RedriveOptions{Rate: float64(f.count("rate")), Canary: f.count("canary")}
	if f.err != nil {
		return f.err
	}
	switch f.Get("action") {
	case "redrive":
		err = redrive(ctx, t.Redrives, picks, how)
	case "stop":
		_, err = t.Redrives.Stop(ctx, picks)
	case "assign":
		_, err = t.Letters.Assign(ctx, picks, cmp.Or(f.text("owner"), t.Actor))
	case "abandon":
		if f.text("reason") == "" {
			return badRequest("Give a reason for abandoning. Nothing was changed.")
		}
		_, err = t.Letters.Abandon(ctx, picks, f.text("reason"))
	default:
		err = badRequest("action must be one of redrive, stop, assign, abandon.")
	}
	return err
}

func redrive(ctx context.Context, redrives admin.Redrives, picks []letters.Pick, how admin.RedriveOptions) error {
	result, err := redrives.Start(ctx, picks, how)
	if err == nil && result.FailedBefore > 0 && result.NotTried > 0 {
		return badRequest("%s of the first tries had already failed, so the rest were left alone. "+
			"Once the cause is mended, select the letters anew.", text.Number(result.FailedBefore))
	}
	return err
}
