package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// outcome is where an action leads, and what that page says of it.
type outcome struct{ next, said string }

func donef(next, format string, args ...any) outcome {
	return outcome{next: next, said: fmt.Sprintf(format, args...)}
}

const saidCookie = "said"

// send passes the words on in a cookie, so that they are said once, and a shared link has none.
func (o outcome) send(w http.ResponseWriter, r *http.Request) {
	if o.said != "" {
		said := cookie(r, saidCookie)
		said.Value = url.QueryEscape(text.Safe(o.said, 1000))
		said.MaxAge = int(slowLimit / time.Second)
		http.SetCookie(w, said)
	}
	http.Redirect(w, r, o.next, http.StatusSeeOther)
}

// takeSaid leaves the words alone when a live page, perhaps in another tab, refreshes itself.
func takeSaid(w http.ResponseWriter, r *http.Request) string {
	said, err := r.Cookie(cookie(r, saidCookie).Name)
	if err != nil || r.Method != http.MethodGet || r.Header.Get("Rondo-Refresh") != "" {
		return ""
	}
	dropCookie(w, r, saidCookie)
	words, _ := url.QueryUnescape(said.Value) // nothing is said of a broken one
	return text.Safe(words, 1100)
}

// writable keeps a viewer and a read-only console from acting, and from being offered to.
func (c *console) writable(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := c.mayAct(c.visitor(r)); err != nil {
			c.fail(w, r, err)
			return
		}
		next(w, r)
	}
}

// act serves a form, with tools that record what they do under the visitor's name.
func (c *console) act(change func(context.Context, *toolbox.Tools, *http.Request) (outcome, error)) http.HandlerFunc {
	return c.writable(func(w http.ResponseWriter, r *http.Request) {
		// Closing the tab must not leave a group half done.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), slowLimit)
		defer cancel()
		tools := c.open(c.visitor(r).name)
		defer tools.Close()
		done, err := change(ctx, tools, r)
		if err != nil {
			c.fail(w, r, err)
			return
		}
		done.send(w, r)
	})
}

// digest stands for what a page showed. Its form sends it back as "seen", and is refused if it no longer holds.
func digest(shown ...any) string { return events.DeriveID(fmt.Sprintf("%#v", shown)).String()[:13] }

// question asks again before an action that cannot be undone, and lists what it takes.
type question struct {
	Title, Lead string
	Warnings    []string
	Columns     []string
	Items       paged[[]cell]
	// Fields are posted to Action by the button.
	Action, Button string
	Fields         map[string]string
	Back           string
}

// cell is an entry of a question's table. Its link may be empty.
type cell struct{ Text, Link string }
