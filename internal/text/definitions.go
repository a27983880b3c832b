package text

import (
	"strings"
	"text/template"
)

// Definitions returns a function that gives each template which an embedded source defines. It panics for any other name.
func Definitions(source string) func(name string) string {
	parsed := template.Must(template.New("").Parse(source))
	return func(name string) string {
		var out strings.Builder
		if err := parsed.ExecuteTemplate(&out, name, nil); err != nil {
			panic(err)
		}
		return strings.TrimSpace(out.String())
	}
}
