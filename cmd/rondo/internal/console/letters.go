package console

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
)

type lettersPage struct {
	Filter    deadletter.Filter
	Sort      deadletter.Sort
	Consumers []admin.Consumer
	Causes    paged[dlq.Cause]
	// Total and AllCauses count what matches, shown or not.
	Total, AllCauses int64
	Letters          paged[letterRow]
	// Untested says which letters the jq test failed on, and Others counts the matches that are not pending.
	Untested string
	Others   int64
}

// letterRow is a letter with how its latest redrive ended, or who abandoned it.
type letterRow struct {
	deadletter.Summary
	Last deadletter.Action
}

var idStart = regexp.MustCompile(`^[0-9a-f]{0,32}$`)

// searchLetters returns the filter that a query stands for, and the letters that its jq test failed on.
func searchLetters(ctx context.Context, t *toolbox.Tools, values url.Values) (deadletter.Filter, dlq.Misses, error) {
	filter, err := letterFilter(values)
	if err != nil {
		return filter, dlq.Misses{}, err
	}
	return t.Letters.Narrow(ctx, filter, strings.TrimSpace(values.Get("where")))
}

const anyStatus deadletter.Status = "any"

func letterFilter(values url.Values) (deadletter.Filter, error) {
	f := &form{Values: values}
	statuses := []deadletter.Status{deadletter.Pending, deadletter.Resolved, deadletter.Abandoned, anyStatus}
	filter := deadletter.Filter{
		Consumer: strings.ToLower(f.text("consumer")), Cause: f.text("cause"), Key: f.Get("order"),
		AnyCase: true, Owner: f.text("owner"), Error: f.text("error"),
		IDPrefix: strings.ToLower(strings.ReplaceAll(f.text("id"), "-", "")),
		Status:   oneOf(f, "status", statuses),
	}
	f.check(idStart.MatchString(filter.IDPrefix), "A letter's id has only the digits 0 to 9 and a to f, and dashes.")
	if filter.IDPrefix == "" { // an id is found whatever became of its letter
		filter.Status = cmp.Or(filter.Status, deadletter.Pending)
	}
	if filter.Status == anyStatus {
		filter.Status = ""
	}
	return filter, f.err
}

func (c *console) letters(ctx context.Context, r *http.Request) (lettersPage, error) {
	f := &form{Values: r.Form}
	by := oneOf(f, "sort", []deadletter.Sort{deadletter.ByAge, deadletter.ByNewest, deadletter.ByMoney, deadletter.ByStock})
	causesPage, listPage := f.page("causes"), f.page("page")
	filter, untested, err := searchLetters(ctx, c.tools, r.Form)
	page := lettersPage{Filter: filter, Sort: by, Untested: untested.Say("could not be tested, and so did not match")}
	if err := cmp.Or(f.err, err); fatal(err) {
		return page, err
	}
	var causes []dlq.Cause
	err = both(func() (err error) {
		causes, err = c.tools.Holds.Causes(ctx, filter, by)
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
	if searches := filter.Key+filter.Error != "" && filter.Among == nil; searches && filter.Status == deadletter.Pending {
		filter.Status = ""
		all, _ := c.tools.Letters.Causes(ctx, filter, "") // the other reads fail alike
		for _, cause := range all {
			page.Others += cause.Letters
		}
		page.Others = max(0, page.Others-page.Total)
	}
	if err == nil && page.Total+page.Others == 0 {
		err = tryTrimmed(r)
	}
	return page, err
}

func (c *console) letterRows(
	ctx context.Context, filter deadletter.Filter, by deadletter.Sort, number int,
) (paged[letterRow], error) {
	found, err := c.tools.Holds.List(ctx, filter, by, rowsFor(number))
	shown := pageOf(found, number)
	outcomes, unread := c.tools.Letters.LastOutcomes(ctx, shown.Rows)
	row := func(l deadletter.Summary) letterRow { return letterRow{Summary: l, Last: outcomes[l.ID]} }
	return mapRows(shown, row), cmp.Or(err, unread)
}
