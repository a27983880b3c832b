package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
)

type lettersPage struct {
	Filter ops.LetterFilter
	Causes []ops.Cause
	// Total and AllCauses count what matches, shown or not.
	Total, AllCauses int64
	// Letters are listed once a cause or an order is chosen.
	Letters []ops.Letter
}

func letterFilter(values url.Values) (ops.LetterFilter, ops.LetterOrder, error) {
	f := &form{Values: values}
	filter := ops.LetterFilter{
		Consumer: f.text("consumer"), Cause: f.text("cause"), OrderID: f.text("order"), Owner: f.text("owner"), Error: f.text("error"),
		Status: cmp.Or(oneOf(f, "status", []ops.LetterStatus{ops.Pending, ops.Resolved, ops.Abandoned}), ops.Pending),
	}
	by := oneOf(f, "sort", []ops.LetterOrder{ops.ByAge, ops.ByMoney, ops.ByStock})
	return filter, by, f.err
}

func (c *console) letters(ctx context.Context, r *http.Request) (lettersPage, error) {
	filter, by, err := letterFilter(r.Form)
	page := lettersPage{Filter: filter}
	if err != nil {
		return page, err
	}
	err = both(func() (err error) {
		page.Causes, err = c.ops.Causes(ctx, filter, by)
		return err
	}, func() (err error) {
		if filter.Cause != "" || filter.OrderID != "" {
			page.Letters, err = c.ops.Letters(ctx, filter, by, pageSize)
		}
		return err
	})
	for _, cause := range page.Causes {
		page.Total += cause.Letters
	}
	page.AllCauses, page.Causes = int64(len(page.Causes)), page.Causes[:min(len(page.Causes), pageSize)]
	return page, err
}

func (c *console) letter(ctx context.Context, r *http.Request) (ops.Dossier, error) {
	letter, err := findLetter(ctx, c.ops, r)
	if err != nil {
		return ops.Dossier{}, err
	}
	return c.ops.Dossier(ctx, letter)
}

func findLetter(ctx context.Context, o *ops.Ops, r *http.Request) (ops.Letter, error) {
	found, err := o.Find(ctx, []string{r.PathValue("id")})
	switch {
	case databaseDown(err), errors.Is(err, context.DeadlineExceeded):
		return ops.Letter{}, err
	case err != nil:
		return ops.Letter{}, notFound("There is no dead letter with this id.")
	}
	return found[0], nil
}

func changeLetter(ctx context.Context, o *ops.Ops, r *http.Request) (string, error) {
	letter, err := findLetter(ctx, o, r)
	if err != nil {
		return "", err
	}
	// The form says how many redrives its page showed, so sending it twice redrives once.
	f := &form{Values: r.PostForm}
	return "/letters/" + letter.ID.String(), change(ctx, o, f, []ops.Pick{{Consumer: letter.Consumer, ID: letter.ID, Redrives: f.count("redrives")}})
}
