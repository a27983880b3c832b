package main

import (
	"fmt"
	"io"
	"slices"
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
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %.2f | %.2f | %d |\n",
			s.trial, s.who, s.unit, median, least, most, len(r.values[s]))
	}
}
