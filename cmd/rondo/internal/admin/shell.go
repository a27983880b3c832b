package admin

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes an id for a command that a person will paste. What does not
// print would be lost or changed on its way through a screen, so the shell makes it.
func ShellWord[T ~string](word T) string {
	if plainWord.MatchString(string(word)) {
		return string(word)
	}
	var out strings.Builder
	out.WriteByte('\'')
	for rest := string(word); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r == utf8.RuneError || !unicode.IsPrint(r):
			out.WriteString(`'"$(printf '` + octal(rest[:size]) + `')"'`)
		default:
			out.WriteRune(r)
		}
		rest = rest[size:]
	}
	return out.String() + "'"
}

func octal(raw string) (escaped string) {
	for _, b := range []byte(raw) {
		escaped += fmt.Sprintf(`\%03o`, b)
	}
	return escaped
}

// LastArgument is ShellWord for the end of a command, where an id must not be taken for a flag.
func LastArgument[T ~string](word T) string {
	if strings.HasPrefix(string(word), "-") {
		return "-- " + ShellWord(word)
	}
	return ShellWord(word)
}
