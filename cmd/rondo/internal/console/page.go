package console

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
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

// frame is what every page shows around its own data.
type frame struct {
	Section  string
	Query    url.Values
	Visitor  string
	SignsIn  bool
	ReadOnly bool
	// Missing says which databases the page had to do without.
	Missing string
	// Said is what came of the action that led here.
	Said string

	describe func(consumer string) admin.Consumer
	hasShop  func() bool
}

type view[Page any] struct {
	frame
	Page Page
}

func (c *console) frame(w http.ResponseWriter, r *http.Request) frame {
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	who := c.visitor(r)
	return frame{
		Section: section, Query: r.URL.Query(), Visitor: who.name, SignsIn: c.needsSignIn(), ReadOnly: c.mayAct(who) != nil,
		Said: takeSaid(w, r), describe: func(consumer string) admin.Consumer { return c.tools.Describe(r.Context(), consumer)[0] },
		hasShop: sync.OnceValue(func() bool { return c.tools.HasSaga(r.Context()) }),
	}
}

// Shop reports whether the deployment is known to have the shop.
func (f frame) Shop() bool { return f.hasShop() }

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
		if elsewhere, moved := errors.AsType[seeOther](err); moved {
			http.Redirect(w, r, string(elsewhere), http.StatusSeeOther)
			return
		}
		if fatal(err) {
			c.fail(w, r, err)
			return
		}
		v := view[Page]{frame: c.frame(w, r), Page: data}
		status := http.StatusOK
		if err != nil {
			v.Missing = err.Error()
			status = http.StatusServiceUnavailable
		}
		render(w, status, page, v)
	}
}

// fatal is false for an error that comes with the result of the consumers that could be read.
func fatal(err error) bool {
	_, partial := err.(admin.Incomplete) //nolint:errorlint // wrapped in another error, it comes with no result
	return err != nil && !partial
}

// seeOther sends the visitor to another address, in place of a page.
type seeOther string

func (s seeOther) Error() string { return "see " + string(s) }

// tryTrimmed is for a search that found nothing. An id may begin or end with a space, but a paste is likelier to.
func tryTrimmed(r *http.Request) error {
	query := r.URL.Query()
	for name := range query {
		query.Set(name, strings.TrimSpace(query.Get(name)))
	}
	if query.Encode() == r.URL.Query().Encode() {
		return nil
	}
	return seeOther(r.URL.EscapedPath() + "?" + query.Encode())
}

// link returns an address with a query of names and values. It leaves out an empty value.
func link(path string, pairs ...string) string {
	return path + strings.TrimSuffix(string(frame{}.With(pairs...)), "?")
}

// both runs two reads at once, and returns the first one's error, or else the second's.
func both(first, second func() error) error {
	other := make(chan error)
	go func() { other <- second() }()
	return cmp.Or(first(), <-other)
}

// Asks reports whether the page is a question, whose list must not change under the visitor's hand.
func (v view[Page]) Asks() bool {
	_, asks := any(v.Page).(question)
	return asks
}

// Frame hands the frame to a method that a template calls.
func (v view[Page]) Frame() frame { return v.frame }
