package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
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
	Diff      []text.DiffLine
	// Fresh says that what was typed before is to be forgotten.
	Fresh bool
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
	page.Text, page.Editable = editable(page.Payload.Value, page.Payload.Verbatim)
	if page.Fresh = r.PostForm.Has("reset"); page.Fresh || !r.PostForm.Has("payload") {
		return page, nil
	}
	page.Text = withoutCR(r.PostForm.Get("payload"))
	if r.PostForm.Has("edit") {
		return page, nil
	}
	var value []byte
	value, page.Checked, err = check(c.tools.Config, page.LetterDetail, page.Text)
	before, after := dlq.Lines(page.Payload.Value, false), dlq.Lines(value, false)
	switch {
	case err != nil:
		page.Complaint = err.Error()
	case after == before:
		page.Complaint = "nothing is changed; to try the same payload again, redrive the letter"
	default:
		page.Diff = text.Diff(before, after, 6)
	}
	return page, nil
}

func correctionOf(ctx context.Context, t *toolbox.Tools, letter deadletter.Summary, typed string) ([]byte, error) {
	detail, err := t.Letters.Detail(ctx, letter)
	if err != nil {
		return nil, err
	}
	value, _, err := check(t.Config, detail, withoutCR(typed))
	if err != nil {
		return nil, badRequest("The correction is not valid: %v", err)
	}
	return value, nil
}

// check makes a payload of what was typed, and says how far it could be checked.
func check(cfg admin.Config, letter dlq.LetterDetail, typed string) (value []byte, checked string, _ error) {
	if letter.Payload.Verbatim {
		return append([]byte{}, typed...), fmt.Sprintf("Only the decoder of %s can check these bytes.", letter.Consumer), nil
	}
	var data bytes.Buffer
	if err := json.Compact(&data, []byte(typed)); err != nil {
		return nil, "", fmt.Errorf("it is not JSON: %w", err)
	}
	corrected, err := letter.Payload.With(data.Bytes())
	if err != nil {
		return nil, "", err
	}
	payload, err := dlq.CheckCorrection(cfg, letter.Payload, corrected)
	if errors.Is(err, dlq.ErrUncheckable) {
		return data.Bytes(), fmt.Sprintf("It is valid JSON. Only %s can check its fields.", letter.Consumer), nil
	} else if err != nil {
		return nil, "", err
	}
	return data.Bytes(), fmt.Sprintf("It is a valid %s for %q.", admin.ShortType(payload.Kind().Type), payload.Key()), nil
}

// editable returns a value as text to edit. A raw record must come back from a browser byte for byte.
func editable(value []byte, verbatim bool) (_ string, ok bool) {
	shown := string(value)
	switch {
	case verbatim && (!utf8.Valid(value) || strings.ContainsFunc(shown, isHidden)):
		return "", false
	case verbatim:
	case !json.Valid(value):
		shown = text.SafeLines(shown, maxEditedBytes+1)
	case len(value) <= maxEditedBytes/2:
		shown = escapeHidden(dlq.Lines(value, false))
	default:
		shown = escapeHidden(shown)
	}
	return shown, len(shown) <= maxEditedBytes && len(value) <= maxEditedBytes
}

// withoutCR undoes what a browser does to the line ends in a form.
func withoutCR(typed string) string { return strings.ReplaceAll(typed, "\r\n", "\n") }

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
