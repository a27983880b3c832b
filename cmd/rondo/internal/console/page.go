package console

import (
	"bytes"
	"cmp"
	"context"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
)

const (
	pageLimit = 20 * time.Second
	// slowLimit is for what grows with the data: an action, or counting a whole replay.
	slowLimit = 5 * time.Minute
	// pageSize is the most rows in a list.
	pageSize = 50
)

func firstPage[Row any](rows []Row) []Row { return rows[:min(len(rows), pageSize)] }

// frame is what every page shows around its own data.
type frame struct {
	Section  string
	Query    url.Values
	Visitor  string
	HasToken bool
	ReadOnly bool
	// Missing says which databases the page had to do without.
	Missing string
}

type view[Page any] struct {
	frame
	Page Page
}

func (c *console) frame(r *http.Request) frame {
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return frame{
		Section: section, Query: r.URL.Query(), Visitor: c.visitor(r), HasToken: c.Token != "", ReadOnly: c.ReadOnly,
	}
}

// With returns the page's own query with some names set to values. An empty value removes its name.
func (f frame) With(pairs ...string) template.URL {
	query := url.Values{}
	for name := range f.Query {
		query.Set(name, f.Query.Get(name))
	}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	return template.URL("?" + query.Encode())
}

func parse(page string) *template.Template {
	layout := template.New("layout.html").Funcs(formats)
	return template.Must(layout.ParseFS(files, "pages/layout.html", "pages/parts.html", "pages/"+page+".html"))
}

func render[Page any](w http.ResponseWriter, status int, page *template.Template, data view[Page]) {
	var out bytes.Buffer
	if err := page.Execute(&out, data); err != nil {
		http.Error(w, "The console could not draw this page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = out.WriteTo(w) // the visitor has gone
}

// show serves a page. If load could read only some of the databases, the page is shown under a warning.
func show[Page any](c *console, name string, load func(context.Context, *http.Request) (Page, error)) http.HandlerFunc {
	page := parse(name)
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), pageLimit)
		defer cancel()
		data, err := load(ctx, r)
		v := view[Page]{frame: c.frame(r), Page: data}
		_, partial := err.(admin.Incomplete) //nolint:errorlint // wrapped in another error, it comes with no result
		switch {
		case partial:
			v.Missing = err.Error()
			render(w, http.StatusServiceUnavailable, page, v)
		case err != nil:
			c.fail(w, r, err)
		default:
			render(w, http.StatusOK, page, v)
		}
	}
}

// act serves a form, and sends the visitor to the page that change returns.
func (c *console) act(change func(context.Context, *admin.Tools, *http.Request) (next string, _ error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if c.ReadOnly {
			c.fail(w, r, forbidden("This console is read-only",
				"Nothing was changed. Use the rondo command, or a console started without --read-only."))
			return
		}
		// Closing the tab must not leave a group half done.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), slowLimit)
		defer cancel()
		tools := c.open(c.visitor(r))
		defer tools.Close()
		next, err := change(ctx, tools.Tools, r)
		if err != nil {
			c.fail(w, r, err)
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	}
}

// both runs two reads at once, and returns the first one's error, or else the second's.
func both(first, second func() error) error {
	other := make(chan error)
	go func() { other <- second() }()
	return cmp.Or(first(), <-other)
}
