package foreign

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rondo/rondo/events"
)

func FuzzHeaders(f *testing.F) {
	f.Add(uint8(2), "orders", "\x00\x00\x00\x01", "no \x1b[2J", "x\nCaused by: java.lang.Error: \xff")
	f.Add(uint8(3), "orders", "-1", "", "")
	f.Fuzz(func(t *testing.T, which uint8, topic, number, cause, stack string) {
		l := layouts[int(which)%len(layouts)]
		headers := events.Headers{{Key: "own", Value: []byte(cause)}}
		for name, value := range map[string]string{l.topic: topic, l.partition: number, l.offset: number, l.error[0]: cause, l.stack: stack} {
			if name != "" {
				headers = append(headers, events.Header{Key: name, Value: []byte(value)})
			}
		}
		failure := Read(headers)
		if words := failure.Words(); failure.Framework != l.framework || !utf8.ValidString(words) || strings.ContainsFunc(words, unicode.IsControl) {
			t.Errorf("a letter of %s is told as %q", l.framework, words)
		}
		if failure.Offset != nil && *failure.Offset < 0 {
			t.Errorf("the offset %q is read as %d", number, *failure.Offset)
		}
		if own := producers(headers); len(own) != 1 || own[0].Key != "own" {
			t.Errorf("the producer's headers are %v, want only its own", own)
		}
	})
}
