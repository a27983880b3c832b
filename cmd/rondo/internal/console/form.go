package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/text"
)

// form reads typed fields, and keeps the first complaint.
type form struct {
	url.Values
	err error
}

func (f *form) check(ok bool, format string, args ...any) {
	if !ok {
		f.err = cmp.Or(f.err, badRequest(format, args...))
	}
}

func (f *form) text(name string) string { return strings.TrimSpace(f.Get(name)) }

// number returns nil for an empty field.
func (f *form) number(name string) *int64 {
	if f.text(name) == "" {
		return nil
	}
	n, err := strconv.ParseInt(f.text(name), 10, 64)
	f.check(err == nil && n >= 0, "%s must be a whole number, 0 or more.", name)
	return &n
}

// count returns 0 for an empty field.
func (f *form) count(name string) int {
	n := orZero(f.number(name))
	f.check(n <= 1e9, "%s can be at most 1,000,000,000.", name)
	return int(n)
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

// time reads what a datetime-local field sends, as UTC.
func (f *form) time(name string) time.Time {
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, f.text(name)); err == nil {
			return t
		}
	}
	f.check(f.text(name) == "", "%s must be a time in UTC, such as 2026-03-01T14:30.", name)
	return time.Time{}
}

// oneOf returns "" for an empty field.
func oneOf[T ~string](f *form, name string, allowed []T) T {
	value := T(f.Get(name))
	f.check(value == "" || slices.Contains(allowed, value), "%s must be one of %s.", name, text.Join(allowed))
	return value
}

// page returns which page of a list is wanted, counted from 1.
func (f *form) page(name string) int {
	const most = 10_000
	n := f.count(name)
	f.check(n <= most, "%s can be at most %s. Narrow the list, or sort it the other way.", name, text.Number(most))
	return max(1, min(n, most))
}

// outdated reports whether the form came from a page that showed something else. A script's form shows nothing.
func (f *form) outdated(now string) bool { return f.Has("seen") && f.Get("seen") != now }
