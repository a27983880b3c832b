package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/store/calls"
)

type letterPage struct {
	dlq.LetterDetail
	// Order is nil unless the letter's key is known to be an order.
	Order *shop.Order
	// Idle says what keeps a redrive from being made, if anything is known to.
	Idle string
}

// Seen stands for all that an action on the letter depends on.
func (p letterPage) Seen() string { return seenOfLetter(p.Summary) }

// IsCall reports whether the letter is a request to another system, which its consumer wrote itself.
func (p letterPage) IsCall() bool { return p.Topic == calls.Topic && !p.Payload.Verbatim }

// HoldsUpUndoing reports whether the letter's order waits for a compensation or a refund.
func (p letterPage) HoldsUpUndoing() bool {
	return p.Order != nil && (p.Order.Status == order.ManualPending || len(p.Order.OpenReturns()) > 0)
}

// Anchor leads to the form that settles it, on its order's page.
func (p letterPage) Anchor() string { return resolveAnchor(saga.ReturnIn(p.Record.Value)) }

func seenOfLetter(l deadletter.Summary) string {
	return digest(l.Status, l.Owner, l.Redrives, l.RedriveAt != nil)
}

func letterPath(l deadletter.Summary) string { return "/letters/" + l.ID.String() }

func (c *console) letter(ctx context.Context, r *http.Request) (page letterPage, _ error) {
	letter, err := findLetter(ctx, c.tools, r)
	if err != nil {
		return page, err
	}
	// Without the order service, the page only lacks a link.
	orders, _ := c.ordersOf(ctx, []deadletter.Member{letter.Member()})
	if found, isOrder := orders[letter.Key]; isOrder {
		page.Order = &found
	}
	if letter.RedriveAt != nil {
		page.Idle = c.tools.Redrives.Obstacle(ctx, letter.Consumer)
	}
	staked := []deadletter.Summary{letter}
	c.tools.Holds.Update(ctx, staked)
	page.LetterDetail, err = c.tools.Letters.Detail(ctx, staked[0])
	return page, err
}

func findLetter(ctx context.Context, t *toolbox.Tools, r *http.Request) (deadletter.Summary, error) {
	found, err := t.Letters.Find(ctx, r.PathValue("id"))
	switch {
	case databaseDown(err), errors.Is(err, context.DeadlineExceeded):
		return deadletter.Summary{}, err
	case err != nil:
		return deadletter.Summary{}, notFound("There is no dead letter with this id.")
	}
	return found[0], nil
}

// letterChanged says what has happened to a letter since a page showed it.
func letterChanged(ctx context.Context, t *toolbox.Tools, letter deadletter.Summary) error {
	detail, err := t.Letters.Detail(ctx, letter)
	if err != nil {
		return err
	}
	latest := ""
	if n := len(detail.Actions); n > 0 {
		latest = " The latest in its history: " + detail.Actions[n-1].Action + " by " + detail.Actions[n-1].Actor + "."
	}
	return stale("The letter is now %s, and its owner is %s.%s", letter.Status, cmp.Or(letter.Owner, "nobody"), latest)
}

func changeLetter(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	letter, err := findLetter(ctx, t, r)
	if err != nil {
		return outcome{}, err
	}
	f := &form{Values: r.PostForm}
	if f.outdated(seenOfLetter(letter)) {
		return outcome{}, letterChanged(ctx, t, letter)
	}
	// The form says how many redrives its page showed, so sending it twice redrives once.
	pick := letter.Pick()
	pick.Redrives = f.count("redrives")
	how := redriveOptions(f)
	if f.err != nil {
		return outcome{}, f.err
	}
	done := outcome{next: letterPath(letter)}
	switch f.Get("action") {
	case "correct":
		if how.Payload, err = correctionOf(ctx, t, letter, f.Get("payload")); err != nil {
			return done, err
		}
		fallthrough
	case "redrive":
		how.Canary = 0 // one letter is its own trial
		var result dlq.Redriven
		result, err = t.Redrives.Start(ctx, []deadletter.Pick{pick}, how)
		done.said = sayRedriven(result)
	default:
		done.said, err = changeLetters(ctx, t, f, []deadletter.Pick{pick})
	}
	return done, err
}
