package console

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// changeLetters does what a form asks to some letters, other than a redrive, and says what came of it.
func changeLetters(ctx context.Context, t *toolbox.Tools, f *form, picks []deadletter.Pick) (said string, _ error) {
	switch f.Get("action") {
	case "stop":
		n, err := t.Redrives.Stop(ctx, picks)
		if n == 0 {
			return "No redrive was left to stop.", err
		}
		return fmt.Sprintf("Stopped the redrive of %s.", text.Count(n, "letter")), err
	case "assign":
		owner := cmp.Or(f.text("owner"), t.Actor)
		n, err := t.Letters.Assign(ctx, picks, owner)
		if n == 0 {
			return fmt.Sprintf("Nothing was assigned: no letter is pending that %s does not have.", owner), err
		}
		return fmt.Sprintf("Assigned %s to %s.", text.Count(n, "letter"), owner), err
	case "abandon":
		if f.text("reason") == "" {
			return "", errNoReason
		}
		n, err := t.Letters.Abandon(ctx, picks, f.text("reason"))
		return fmt.Sprintf("Abandoned %s.", text.Count(n, "letter")), err
	}
	return "", badRequest("action must be one of redrive, stop, assign, abandon.")
}

var errNoReason = badRequest("Give a reason. Nothing was changed.")

func redriveOptions(f *form) dlq.RedriveOptions {
	return dlq.RedriveOptions{Rate: float64(f.count("rate")), Canary: f.count("canary"), Insist: f.Has("insist"), Amendment: amendmentOf(f)}
}

func amendmentOf(f *form) dlq.Amendment {
	return dlq.Amendment{Patch: f.text("patch"), ToTopic: events.Topic(f.text("to-topic"))}
}

func sayRedriven(r dlq.Redriven) string {
	if r.Requested == 0 && r.LeftOut.Count > 0 {
		return "Nothing was redriven. " + r.LeftOut.Say("had to be left out")
	} else if r.Requested == 0 {
		return "Nothing was redriven: someone has closed or redriven every letter since the page showed it."
	}
	said := fmt.Sprintf("Asked for the redrive of %s.", text.Count(r.Requested, "letter"))
	if r.Skipped > 0 {
		said += fmt.Sprintf(" Skipped %s that had been closed or redriven before.", text.Number(r.Skipped))
	}
	if r.NotTried > 0 {
		said += fmt.Sprintf(" The trial did not succeed, which left %s alone.", text.Number(r.NotTried))
	}
	return strings.TrimSpace(said + " " + r.LeftOut.Say("had to be left out"))
}
