package console

import (
	"regexp"
	"strconv"
	"strings"
)

// command is a line that a remedy gives a person to paste, taken apart.
type command struct {
	// words are the program, its verbs and its arguments.
	words []string
	// flags holds the value of each, without its dashes. That of a switch is empty.
	flags map[string]string
}

var (
	// quoted is a piece of a shell's word: what printf makes, '…', or one escaped character.
	quoted    = regexp.MustCompile(`"\$\(printf '[\\0-7]*'\)"|'[^']*'|\\.`)
	shellWord = regexp.MustCompile(`(?:` + quoted.String() + `|[^ ])+`)
	// switches are the flags that take no value.
	switches = regexp.MustCompile(`^(wait|execute|repair|group|all|done|stop|stop-calls|early|from-beginning|json)$`)
)

func parseCommand(line string) command {
	c := command{flags: map[string]string{}}
	rest := shellWord.FindAllString(line, -1)
	onlyArguments := false
	for len(rest) > 0 {
		word := unquote(rest[0])
		rest = rest[1:]
		flag, isFlag := strings.CutPrefix(word, "--")
		name, value, hasValue := strings.Cut(flag, "=")
		switch {
		case onlyArguments || !isFlag:
			c.words = append(c.words, word)
		case flag == "":
			onlyArguments = true
		case hasValue || switches.MatchString(name) || len(rest) == 0:
			c.flags[name] = value
		default:
			c.flags[name] = unquote(rest[0])
			rest = rest[1:]
		}
	}
	return c
}

func unquote(word string) string {
	return quoted.ReplaceAllStringFunc(word, func(piece string) string {
		switch piece[0] {
		case '\\':
			return piece[1:]
		case '\'':
			return piece[1 : len(piece)-1]
		}
		octal := strings.Split(piece, "'")[1]
		made, _ := strconv.Unquote(`"` + octal + `"`) // Go spells bytes alike
		return made
	})
}

func (c command) has(flag string) bool {
	_, given := c.flags[flag]
	return given
}

// is reports whether the command has some verbs, and returns the argument that follows them, if any.
func (c command) is(verbs string) (argument string, _ bool) {
	want := strings.Fields("rondo " + verbs)
	if len(c.words) < len(want) || strings.Join(c.words[:len(want)], " ") != strings.Join(want, " ") {
		return "", false
	}
	if len(c.words) > len(want) {
		argument = c.words[len(want)]
	}
	return argument, true
}
