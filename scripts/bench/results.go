package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// recorder takes one figure.
type recorder func(who, unit string, value float64)

type series struct{ trial, who, unit string }

// results keeps each series' figures sorted.
type results struct {
	order  []series
	values map[series][]float64
}

func (r *results) add(s series, value float64) {
	if r.values == nil {
		r.values = map[series][]float64{}
	}
	if r.values[s] == nil {
		r.order = append(r.order, s)
	}
	r.values[s] = append(r.values[s], value)
	slices.Sort(r.values[s])
}

func (r *results) spread(s series) (least, median, most float64) {
	v := r.values[s]
	return v[0], (v[(len(v)-1)/2] + v[len(v)/2]) / 2, v[len(v)-1]
}

func (r *results) print(out io.Writer) {
	fmt.Fprintln(out, "| Trial | Who | Unit | Median | Least | Most | Runs |\n|---|---|---|---|---|---|---|")
	for _, s := range r.order {
		least, median, most := r.spread(s)
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %.2f | %.2f | %d |\n", s.trial, s.who, s.unit, median, least, most, len(r.values[s]))
	}
}

// chart draws each contender's median throughput as a bar, with a line from its least to its most.
func (r *results) chart(trials ...string) []byte {
	bars := slices.DeleteFunc(slices.Clone(r.order), func(s series) bool { return s.unit != "sagas/s" || !slices.Contains(trials, s.trial) })
	var widest float64
	for _, s := range bars {
		widest = max(widest, slices.Max(r.values[s]))
	}
	x := func(value float64) float64 { return 160 + 460*value/widest }
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="13">`+"\n", 44+26*len(bars))
	fmt.Fprintln(&svg, `<rect width="100%" height="100%" fill="white"/><text x="160" y="20" font-weight="bold">Sagas a second: median, least and most</text>`)
	for i, s := range bars {
		least, median, most := r.spread(s)
		y, colour := 34+26*i, map[bool]string{true: "#1f6feb", false: "#afb8c1"}[s.who == "rondo"]
		fmt.Fprintf(&svg, `<text x="152" y="%d" text-anchor="end">%s: %s</text><rect x="160" y="%d" width="%.0f" height="20" fill="%s"/>`, y+15, s.trial, s.who, y, x(median)-160, colour)
		fmt.Fprintf(&svg, `<path d="M%.0f %dH%.0f" stroke="black"/><text x="%.0f" y="%d">%.0f</text>`+"\n", x(least), y+10, x(most), x(most)+6, y+15, median)
	}
	return []byte(svg.String() + "</svg>\n")
}
