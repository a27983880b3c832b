package console

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/letters"
)

type lettersPage struct {
	Filter    letters.Filter
	Sort      letters.Sort
	Consumers []admin.Consumer
	Causes    paged[admin.Cause]
	// Total and AllCauses count what matches, shown or not.
	Total, AllCauses int64
	Letters          paged[letterRow]
}

// letterRow is a letter with how its latest redrive ended, or who abandoned it.
type letterRow struct {
	letters.Summary
	Last letters.Action
}

var idStart = regexp.MustCompile(`^[0-9a-f]{0,32}$`)

func letterFilter(values url.Values) (letters.Filter, error) {
	f := &form{Values: values}
	statuses := []letters.Status{letters.Pending, letters.Resolved, letters.Abandoned}
	filter := letters.Filter{
		Consumer: strings.ToLower(f.text("consumer")), Cause: f.text("cause"), Key: f.Get("order"),
		Owner: f.text("owner"), Error: f.text("error"),
		IDPrefix: strings.ToLower(strings.ReplaceAll(f.text("id"), "-", "")),
		Status:   oneOf(f, "status", statuses),
	}
	f.check(idStart.MatchString(filter.IDPrefix), "A letter's id has only the digits 0 to 9 and a to f, and dashes.")
	if filter.IDPrefix == "" { // an id is found whatever became of its letter
		filter.Status = cmp.Or(filter.Status, letters.Pending)
	}
	return filter, f.err
}

func (c *console) letters(ctx context.Context, r *http.Request) (lettersPage, error) {
	f := &form{Values: r.Form}
	by := oneOf(f, "sort", []letters.Sort{letters.ByAge, letters.ByNewest, letters.ByMoney, letters.ByStock})
	causesPage, listPage := f.page("causes"), f.page("page")
	filter, err := letterFilter(r.Form)
	page := lettersPage{Filter: filter, Sort: by}
	if err := cmp.Or(f.err, err); err != nil {
		return page, err
	}
	var causes []admin.Cause
	err = both(func() (err error) {
		causes, err = c.tools.Stakes.Causes(ctx, filter, by)
		return err
	}, func() (err error) {
		page.Consumers, _ = c.tools.Consumers(ctx, "") // the next read fails alike
		page.Letters, err = c.letterRows(ctx, filter, by, listPage)
		return err
	})
	for _, cause := range causes {
		page.Total += cause.Letters
	}
	page.AllCauses = int64(len(causes))
	page.Causes = pageOf(causes, causesPage)
	if err == nil && page.Total == 0 {
		err = tryTrimmed(r)
	}
	return page, err
}

func (c *console) letterRows(
	ctx context.Context, filter letters.Filter, by letters.Sort, number int,
) (paged[letterRow], error) {
	found, err := c.tools.Stakes.List(ctx, filter, by, rowsFor(number))
	shown := pageOf(found, number)
	outcomes, unread := c.tools.Letters.LastOutcomes(ctx, shown.Rows)
	row := func(l letters.Summary) letterRow { return letterRow{Summary: l, Last: outcomes[l.ID]} }
	return mapRows(shown, row), cmp.Or(err, unread)
}
