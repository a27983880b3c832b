package main

import (
	"bytes"
	"fmt"
	"slices"
)

// chart draws each contender's median throughput as a bar, with a line from its least to its most.
func (r *results) chart(trials ...string) []byte {
	const left, longestBar, top, rowHeight = 160, 460, 34, 26
	var bars []series
	var highest float64
	for _, s := range r.order {
		if s.unit == "sagas/s" && slices.Contains(trials, s.trial) {
			bars = append(bars, s)
			highest = max(highest, slices.Max(r.values[s]))
		}
	}
	x := func(value float64) float64 { return left + longestBar*value/highest }

	var svg bytes.Buffer
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="13">`,
		top+rowHeight*len(bars)+10)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	draw(`<text x="%d" y="20" font-weight="bold">Sagas a second: median, least and most</text>`, left)
	for i, s := range bars {
		least, median, most := r.spread(s)
		y := top + rowHeight*i
		colour := "#afb8c1"
		if s.who == string(today) {
			colour = "#1f6feb"
		}
		draw(`<text x="%d" y="%d" text-anchor="end">%s: %s</text>`, left-8, y+15, s.trial, s.who)
		draw(`<rect x="%d" y="%d" width="%.0f" height="20" fill="%s"/>`, left, y, x(median)-left, colour)
		draw(`<path d="M%.0f %dH%.0f" stroke="black"/>`, x(least), y+10, x(most))
		draw(`<text x="%.0f" y="%d">%.0f</text>`, x(most)+6, y+15, median)
	}
	draw(`</svg>`)
	return svg.Bytes()
}
