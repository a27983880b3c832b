package console

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// maxEditedBytes keeps a payload within a form's limit, even if each byte has to be escaped.
const maxEditedBytes = 64 << 10

// correctPage is an editor, or with a Diff the question whether to redrive what was typed there.
type correctPage struct {
	letterPage
	Editable  bool
	Text      string
	Complaint string
	Diff      []diffLine
	// Checked says how far the correction could be checked here.
	Checked string
}

func (c *console) correct(ctx context.Context, r *http.Request) (page correctPage, _ error) {
	letter, err := findLetter(ctx, c.tools, r)
	if err != nil {
		return page, err
	}
	if letter.Status != deadletter.Pending || letter.RedriveAt != nil {
		return page, letterChanged(ctx, c.tools, letter)
	}
	if page.LetterDetail, err = c.tools.Letters.Detail(ctx, letter); err != nil {
		return page, err
	}
	latest := page.Record
	if page.Corrected != nil {
		latest = *page.Corrected
	}
	page.Text, page.Editable = editable(latest.Value, page.Raw)
	if !r.PostForm.Has("payload") {
		return page, nil
	}
	before := page.Text
	page.Text = withoutCR(r.PostForm.Get("payload"))
	if r.PostForm.Has("edit") {
		return page, nil
	}
	corrected, checked, err := check(page.LetterDetail, page.Text, c.tools.Payloads)
	after, _ := editable(corrected.Value, page.Raw)
	switch {
	case err != nil:
		page.Complaint = err.Error()
	case after == before:
		page.Complaint = "nothing is changed; to try the same payload again, redrive the letter"
	default:
		page.Diff = diff(before, after)
		page.Checked = checked
	}
	return page, nil
}

// withoutCR undoes what a browser does to the line ends in a form.
func withoutCR(typed string) string { return strings.ReplaceAll(typed, "\r\n", "\n") }

func correctionOf(ctx context.Context, t *shop.Tools, letter deadletter.Summary, typed string) (events.Record, error) {
	detail, err := t.Letters.Detail(ctx, letter)
	if err != nil {
		return events.Record{}, err
	}
	corrected, _, err := check(detail, withoutCR(typed), t.Payloads)
	if err != nil {
		return events.Record{}, badRequest("The correction is not valid: %v", err)
	}
	return corrected, nil
}

// check makes a record of what was typed, and says how far it could be checked.
func check(letter admin.LetterDetail, typed string, known []events.Payload) (_ events.Record, checked string, _ error) {
	if letter.Raw {
		checked = fmt.Sprintf("Only the decoder of %s can check these bytes.", letter.Consumer)
		return letter.Record.WithValue([]byte(typed)), checked, nil
	}
	var data bytes.Buffer
	if err := json.Compact(&data, []byte(typed)); err != nil {
		return events.Record{}, "", fmt.Errorf("it is not JSON: %w", err)
	}
	corrected, err := letter.Record.Correct(data.Bytes())
	if err != nil {
		return corrected, "", err
	}
	envelope, _ := events.Open(corrected) // Correct has opened it
	at := slices.IndexFunc(known, func(like events.Payload) bool { return like.Kind().Type == envelope.Type })
	if at < 0 {
		return corrected, fmt.Sprintf("It is valid JSON. Only %s can check its fields.", letter.Consumer), nil
	}
	payload, err := events.Decode(envelope.Raw, known[at])
	if err != nil {
		return corrected, "", err
	}
	return corrected, fmt.Sprintf("It is a valid %s for %q.", admin.ShortType(envelope.Type), payload.Key()), nil
}

// editable returns a value as text to edit. A raw record must come back from a browser byte for byte.
func editable(value []byte, raw bool) (_ string, ok bool) {
	shown := string(value)
	var indented bytes.Buffer
	switch {
	case raw && (!utf8.Valid(value) || strings.ContainsFunc(shown, isHidden)):
		return "", false
	case raw:
	case len(value) <= maxEditedBytes/4 && json.Indent(&indented, value, "", "  ") == nil:
		shown = escapeHidden(indented.String())
	case json.Valid(value):
		shown = escapeHidden(shown)
	default:
		shown = text.SafeLines(shown, maxEditedBytes+1)
	}
	return shown, len(shown) <= maxEditedBytes && len(value) <= maxEditedBytes
}

func isHidden(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) }

// escapeHidden spells what does not print as JSON does, which leaves its meaning as it was.
func escapeHidden(valid string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(valid, "\r", "") { // one can only be between tokens
		if !isHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
