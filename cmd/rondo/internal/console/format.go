package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/internal/text"
)

// maxPayloadBytes bounds what a page shows of one payload or error.
const maxPayloadBytes = 64 << 10

// formats all return plain strings, which the templates then escape.
var formats = template.FuncMap{
	"number":  text.Number[int64],
	"count":   text.Count[int64],
	"stamp":   text.Stamp,
	"age":     func(t time.Time) string { return text.Age(time.Since(t)) },
	"aged":    func(s float64) string { return text.Age(seconds(s)) },
	"took":    took,
	"short":   admin.ShortType,
	"brief":   func(s string) string { return text.Safe(s, 160) },
	"lines":   lines,
	"diff":    func(before, after string) []text.DiffLine { return text.Diff(before, after, 2) },
	"bytes":   func(b []byte) string { return text.Safe(b, 2000) },
	"payload": payload,
	"owners":  owners,
	"spans":   spans,
	"subject": shop.SubjectOf,
	"why":     saga.Why,
	"until":   func(t time.Time) string { return text.Age(time.Until(t)) },
	"past":    func(t time.Time) bool { return time.Now().After(t) },
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func took(s float64) string {
	if s < 10 {
		return seconds(s).Round(time.Millisecond).String()
	}
	return text.Age(seconds(s))
}

// payload indents JSON, unless it is large: deep nesting would multiply its size.
func payload(value []byte) string {
	var indented bytes.Buffer
	if len(value) <= 8<<10 && json.Indent(&indented, value, "", "  ") == nil {
		value = indented.Bytes()
	}
	return lines(string(value))
}

// lines says so if it leaves the end out.
func lines(all string) string {
	shown := text.SafeLines(all, maxPayloadBytes)
	if len(shown) >= maxPayloadBytes-1 {
		shown += "\n[cut here; it has " + text.Count(len(all), "byte") + " in all]"
	}
	return shown
}

func owners(letters map[string]int64) string {
	var parts []string
	for _, owner := range slices.Sorted(maps.Keys(letters)) {
		part := cmp.Or(owner, "nobody")
		if len(letters) > 1 {
			part += " (" + text.Number(letters[owner]) + ")"
		}
		parts = append(parts, part)
	}
	return text.Join(parts)
}

type span struct {
	Text string
	Code bool
}

// spans splits a message at the backquotes that it has around commands.
func spans(message string) (all []span) {
	for i, part := range strings.Split(text.SafeLines(message, 4000), "`") {
		all = append(all, span{Text: part, Code: i%2 == 1})
	}
	return all
}
