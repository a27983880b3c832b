package console

import (
	"context"
	"net/http"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/foreign"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// saveSelection keeps the letters that match now, so that an action takes exactly those that were previewed.
// A consumer that cannot be read keeps none of the others from it.
func saveSelection(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	filter, _, err := searchLetters(ctx, t, r.Form)
	if fatal(err) {
		return outcome{}, err
	}
	picks, err := t.Selections.Pick(ctx, filter)
	switch {
	case len(picks) == 0 && err == nil:
		return outcome{}, notFound("No pending dead letter matches any more. Someone else may have dealt with them.")
	case len(picks) == 0, fatal(err):
		return outcome{}, err
	}
	id, err := t.Selections.Save(ctx, picks)
	return outcome{next: "/selections/" + id}, err
}

type selectionPage struct {
	dlq.Selection
	ID    string
	Shown paged[dlq.Cause]
	Trial trial
	// Members are the letters that are still pending.
	Members paged[deadletter.Member]
	// Amendment is what the visitor has typed, and Outlook what that would do, unless there is a Complaint.
	Amendment dlq.Amendment
	Outlook   dlq.Outlook
	Complaint string
	// Watched says that its letters would go back to their topics.
	Watched bool
	// Idle says, by consumer, what keeps the redrives that wait from being made.
	Idle map[string]string
}

// Tried counts the letters that have had their redrive, or need none any more.
func (p selectionPage) Tried() int64 { return p.Letters() - p.Untried - p.Waiting }

// Open reports whether any letter is still pending.
func (p selectionPage) Open() bool { return p.Resolved+p.Abandoned < p.Letters() }

// Redriving reports whether anything is left to watch.
func (p selectionPage) Redriving() bool { return p.Waiting > 0 || p.Trial.UnderWay }

// Seen stands for who has the letters.
func (p selectionPage) Seen() string { return digest(ownersOf(p.Selection)) }

func ownersOf(s dlq.Selection) string {
	all := map[string]int64{}
	for _, cause := range s.Causes {
		for owner, letters := range cause.Owners {
			all[owner] += letters
		}
	}
	return owners(all)
}

var errNoSelection = notFound("There is no such selection. One lasts a week; make another from the dead letters.")

func (c *console) selection(ctx context.Context, r *http.Request) (page selectionPage, err error) {
	f := &form{Values: r.Form}
	number, membersPage := f.page("page"), f.page("members")
	if f.err != nil {
		return page, f.err
	}
	page.ID = r.PathValue("id")
	page.Trial = c.redrives.of(page.ID) // first, so that a trial that has ended shows its result
	page.Selection, err = c.tools.Holds.Selection(ctx, page.ID)
	if err == nil && page.Letters() == 0 {
		return page, errNoSelection
	}
	page.Shown = pageOf(page.Causes, number)
	members, _ := c.tools.Selections.Pending(ctx, page.ID) // the first read has failed alike
	page.Members = pageOf(members, membersPage)
	page.Watched = slices.ContainsFunc(page.Causes, func(c dlq.Cause) bool { return c.Type == foreign.Watched })
	if page.Amendment = amendmentOf(f); !page.Redriving() && err == nil {
		var refused error
		picks := pg.Column(members, func(m deadletter.Member) deadletter.Pick { return m.Pick })
		if page.Outlook, refused = c.tools.Redrives.Foresee(ctx, picks, page.Amendment); refused != nil {
			page.Complaint = refused.Error()
		}
	}
	if page.Waiting > 0 {
		page.Idle = map[string]string{}
		for _, consumer := range slices.Compact(pg.Column(page.Causes, func(c dlq.Cause) string { return c.Consumer })) {
			if why := c.tools.Redrives.Obstacle(ctx, consumer); why != "" {
				page.Idle[consumer] = why
			}
		}
	}
	return page, err
}

func (c *console) changeSelection(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	id := r.PathValue("id")
	done := outcome{next: r.URL.EscapedPath()}
	picks, err := t.Selections.Load(ctx, id)
	if len(picks) == 0 || fatal(err) {
		return done, err
	}
	f := &form{Values: r.PostForm}
	how := redriveOptions(f)
	if f.err != nil {
		return done, f.err
	}
	if f.Get("action") == "abandon" {
		picks, err = picksToAbandon(ctx, t, f, id)
	} else {
		err = requireSameOwners(ctx, t, f, id)
	}
	if err != nil {
		return done, err
	}
	if f.Get("action") == "redrive" {
		done.said, err = c.redrives.start(id, t.Actor, picks, how)
	} else {
		done.said, err = changeLetters(ctx, t, f, picks)
	}
	return done, err
}

// requireSameOwners keeps an old page from taking letters that a colleague has taken since.
func requireSameOwners(ctx context.Context, t *toolbox.Tools, f *form, selection string) error {
	if !f.Has("seen") {
		return nil
	}
	now, err := t.Selections.Progress(ctx, selection)
	if fatal(err) {
		return err
	}
	if f.outdated(selectionPage{Selection: now}.Seen()) {
		return stale("The letters have changed hands, and are now assigned to: %s.", ownersOf(now))
	}
	return nil
}
