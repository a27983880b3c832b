// Package text makes bytes from outside safe to store in a text column or to show in a terminal.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe escapes invalid UTF-8 and all that does not print, and cuts the result to about maxBytes.
func Safe[T ~string | ~[]byte](raw T, maxBytes int) string {
	var out strings.Builder
	for s := string(raw); s != ""; {
		if out.Len() >= maxBytes {
			return out.String() + "…"
		}
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || !unicode.IsGraphic(r) {
			out.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// SafeLines is Safe for text whose line breaks matter.
func SafeLines(raw string, maxBytes int) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(raw, "\t", "    ")) {
		if out.Len() >= maxBytes {
			break
		}
		out.WriteString(Safe(strings.TrimSuffix(line, "\n"), maxBytes-out.Len()) + "\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// Count writes a number with its noun, as in "1 order" and "83,243 units".
func Count[N ~int | ~int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes a count with thousands separators.
func Number[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Join lists names for a message.
func Join[T ~string](names []T) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = string(name)
	}
	return strings.Join(parts, ", ")
}

// OrBytes returns raw as text if it is UTF-8, and otherwise as it is.
func OrBytes(raw []byte) (string, []byte) {
	if utf8.Valid(raw) {
		return string(raw), nil
	}
	return "", raw
}
