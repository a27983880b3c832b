package text

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxKeyBytes = 200

// Key returns the form in which a key of any bytes and length is stored, locked and shown. Plain text is its own form.
// A long key is cut, and ends in a hash of the whole. The form of a form is itself, so a person can paste one.
func Key(key string) string {
	odd := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }
	if !strings.ContainsFunc(key, odd) && (len(key) <= maxKeyBytes || isCut(key)) {
		return key
	}
	if escaped := Safe(key, maxKeyBytes); len(escaped) <= maxKeyBytes {
		return escaped
	}
	hash := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s%s%x", strings.TrimSuffix(Safe(key, maxKeyBytes), "…"), cutMark, hash[:hashBytes])
}

const (
	cutMark   = "…#"
	hashBytes = 12
)

func isCut(key string) bool {
	const longestEscape = 10
	head := len(key) - len(cutMark) - 2*hashBytes
	return head >= 0 && head <= maxKeyBytes+longestEscape && strings.HasPrefix(key[head:], cutMark)
}

// KeyForms returns the forms under which a key may be stored: today's, and that of rows from format 2.
func KeyForms(key string) []string { return []string{Key(key), Safe(key, maxKeyBytes)} }
