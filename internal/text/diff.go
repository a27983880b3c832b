package text

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// DiffLine is a line of a difference. Its mark is -, +, a space for one that is kept, or … for those that are left out.
type DiffLine struct{ Mark, Text string }

// Diff lists the lines that differ between two texts, with some around them.
func Diff(before, after string, context int) (all []DiffLine) {
	before, after = before+"\n", after+"\n"
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context) // the edits are its own
	marks := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	for _, hunk := range unified.Hunks {
		if hunk.FromLine > 1 {
			all = append(all, DiffLine{Mark: "…"})
		}
		for _, line := range hunk.Lines {
			all = append(all, DiffLine{Mark: marks[line.Kind], Text: strings.TrimSuffix(line.Content, "\n")})
		}
	}
	return all
}
