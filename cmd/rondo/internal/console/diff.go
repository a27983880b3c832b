package console

import (
	"slices"
	"strings"
)

// lineFate is what a correction does to a line.
type lineFate string

const (
	kept    lineFate = "kept"
	removed lineFate = "removed"
	added   lineFate = "added"
	// elided stands for kept lines that are far from any change.
	elided lineFate = "elided"
)

type diffLine struct {
	Fate lineFate
	Text string
}

// diff lists the lines that differ between two texts, with some around them.
func diff(before, after string) []diffLine {
	const context = 6
	all := align(strings.Split(before, "\n"), strings.Split(after, "\n"))
	var shown []diffLine
	for i, line := range all {
		around := all[max(0, i-context):min(len(all), i+context+1)]
		switch {
		case slices.ContainsFunc(around, func(l diffLine) bool { return l.Fate != kept }):
			shown = append(shown, line)
		case len(shown) == 0 || shown[len(shown)-1].Fate != elided:
			shown = append(shown, diffLine{Fate: elided, Text: "…"})
		}
	}
	return shown
}

// align keeps a longest common subsequence. Texts too long to compare are shown as replaced in whole.
func align(from, to []string) (all []diffLine) {
	const mostCells = 16 << 20
	width := len(to) + 1
	cells := (len(from) + 1) * width
	if cells > mostCells {
		return slices.Concat(linesAs(removed, from), linesAs(added, to))
	}
	common := make([]uint16, cells) // the length of that of from[i:] and to[j:]
	for i := range slices.Backward(from) {
		for j := range slices.Backward(to) {
			if from[i] == to[j] {
				common[i*width+j] = common[(i+1)*width+j+1] + 1
			} else {
				common[i*width+j] = max(common[(i+1)*width+j], common[i*width+j+1])
			}
		}
	}
	i, j := 0, 0
	for i < len(from) && j < len(to) {
		switch {
		case from[i] == to[j]:
			all = append(all, diffLine{Fate: kept, Text: from[i]})
			i++
			j++
		case common[(i+1)*width+j] >= common[i*width+j+1]:
			all = append(all, diffLine{Fate: removed, Text: from[i]})
			i++
		default:
			all = append(all, diffLine{Fate: added, Text: to[j]})
			j++
		}
	}
	return slices.Concat(all, linesAs(removed, from[i:]), linesAs(added, to[j:]))
}

func linesAs(fate lineFate, lines []string) (all []diffLine) {
	for _, line := range lines {
		all = append(all, diffLine{Fate: fate, Text: line})
	}
	return all
}
