package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/letters"
)

type lettersPage struct {
	Filter letters.Filter
	Causes []admin.Cause
	// Total and AllCauses count what matches, shown or not.
	Total, AllCauses int64
	// Letters are listed once a cause or an order is chosen.
	Letters []letters.Summary
}

func letterFilter(values url.Values) (letters.Filter, letters.Sort, error) {
	f := &form{Values: values}
	statuses := []letters.Status{letters.Pending, letters.Resolved, letters.Abandoned}
	filter := letters.Filter{
		Consumer: f.text("consumer"), Cause: f.text("cause"), Key: f.text("order"),
		Owner: f.text("owner"), Error: f.text("error"),
		Status: cmp.Or(oneOf(f, "status", statuses), letters.Pending),
	}
	by := oneOf(f, "sort", []letters.Sort{letters.ByAge, letters.ByMoney, letters.ByStock})
	return filter, by, f.err
}

func (c *console) letters(ctx context.Context, r *http.Request) (lettersPage, error) {
	filter, by, err := letterFilter(r.Form)
	page := lettersPage{Filter: filter}
	if err != nil {
		return page, err
	}
	err = both(func() (err error) {
		page.Causes, err = c.tools.Letters.Causes(ctx, filter, by)
		return err
	}, func() (err error) {
		if filter.Cause != "" || filter.Key != "" {
			page.Letters, err = c.tools.Letters.List(ctx, filter, by, pageSize)
		}
		return err
	})
	for _, cause := range page.Causes {
		page.Total += cause.Letters
	}
	page.AllCauses = int64(len(page.Causes))
	page.Causes = firstPage(page.Causes)
	return page, err
}

func (c *console) letter(ctx context.Context, r *http.Request) (admin.LetterDetail, error) {
	letter, err := findLetter(ctx, c.tools.Tools, r)
	if err != nil {
		return admin.LetterDetail{}, err
	}
	return c.tools.Letters.Detail(ctx, letter)
}

func findLetter(ctx context.Context, t *admin.Tools, r *http.Request) (letters.Summary, error) {
	found, err := t.Letters.Find(ctx, r.PathValue("id"))
	switch {
	case databaseDown(err), errors.Is(err, context.DeadlineExceeded):
		return letters.Summary{}, err
	case err != nil:
		return letters.Summary{}, notFound("There is no dead letter with this id.")
	}
	return found[0], nil
}

func changeLetter(ctx context.Context, t *admin.Tools, r *http.Request) (string, error) {
	letter, err := findLetter(ctx, t, r)
	if err != nil {
		return "", err
	}
	// The form says how many redrives its page showed, so sending it twice redrives once.
	f := &form{Values: r.PostForm}
	pick := letter.Pick()
	pick.Redrives = f.count("redrives")
	return "/letters/" + letter.ID.String(), change(ctx, t, f, []letters.Pick{pick})
}
