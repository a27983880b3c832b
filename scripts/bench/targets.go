package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
)

// target is a figure that Rondo aims for: a median, or its ratio to the best median of some baselines.
type target struct {
	of       series
	against  []series
	goal     float64
	isAtMost bool
}

func atLeast(goal float64, of series, against ...series) target {
	return target{of, against, goal, false}
}

func atMost(goal float64, of series, against ...series) target {
	return target{of, against, goal, true}
}

func (s series) by(who string) series   { return series{s.trial, who, s.unit} }
func (s series) in(trial string) series { return series{trial, s.who, s.unit} }

func targets() (all []target) {
	for _, row := range []struct {
		trial string
		goal  float64
	}{{"handler", 2}, {"handler-far", 1.6}, {"handler-5ms", 1.3}} {
		ours := series{row.trial, "rondo", perRecord}
		all = append(all, atLeast(row.goal, ours, ours.by("by hand")), atLeast(2, ours, ours.by("watermill")))
	}
	var (
		queued  = series{"handler-far", "rondo, queued writes", perRecord}
		shared  = series{"shared", copiesOf(4), perRecord}
		slow    = shared.in("slow")
		healthy = series{"failing", "0% fail", perRecord}
		usual   = series{"bursts", "live", "p99 ms"}
		live    = series{"bursts", "live", perRecord}
		single  = series{"relay", "rondo", "rows/s, 1 a transaction"}
		hundred = series{"relay", "rondo", "rows/s, 100 a transaction"}
		delay   = series{"relay", "rondo", "p50 ms"}
		forward = series{"forward", "rondo", perRecord}
		sagas   = series{"backlog", "rondo", "sagas/s"}
		flash   = sagas.in("flash")
		step    = series{"route", "one step in Go", "sagas/s"}
		median  = delay.in("rate100")
		tail    = series{"rate100", "rondo", "p99 ms"}
	)
	return append(all,
		atLeast(3, queued, queued.by("by hand")),
		atMost(1000, series{"shared", copiesOf(4), "p99 ms"}), atLeast(0.8, shared, shared.by(copiesOf(1))),
		atLeast(3.5, slow, slow.by(copiesOf(1))),
		atMost(2, series{"slow", copiesOf(4), "s to the first commit"}), atMost(1.1, series{"slow", copiesOf(4), "runs a commit"}),
		atLeast(0.5, healthy.by("5% fail"), healthy), atLeast(0.25, healthy.by("20% fail"), healthy),
		atMost(60, series{"hanging", "the last of 20 healthy calls", "s"}),
		atMost(3, usual.by("live, during a redrive"), usual), atMost(3, usual.by("live, during a replay"), usual), atMost(3, usual.by("live, during timers"), usual),
		atLeast(0.5, live.by("timers"), live), atLeast(0.5, live.by("redrive"), live),
		atLeast(2, single, single.by("debezium")), atLeast(2, hundred, hundred.by("debezium")), atMost(1, delay, delay.by("debezium")),
		atLeast(2, forward, forward.by("by hand")),
		atLeast(22, sagas, sagas.by("watermill"), sagas.by("dbos")), atLeast(1.3, sagas, sagas.by("release")),
		atLeast(22, flash, flash.by("watermill"), flash.by("dbos")), atLeast(1.3, flash, flash.by("release")),
		atLeast(0.6, sagas.in("http"), sagas), atLeast(0.65, step, step.by("no step")), atLeast(0.95, sagas.in("copies4"), sagas),
		atMost(1.2, median, median.by("dbos")), atMost(1, tail, tail.by("watermill"), tail.by("dbos")),
	)
}

// printTargets leaves out those whose trials did not run.
func (r *results) printTargets(out io.Writer) {
	fmt.Fprintln(out, "\n| Trial | Who | Unit | Median | Baseline | Its median | Figure | Target | |\n|---|---|---|---|---|---|---|---|---|")
	for _, t := range targets() {
		if r.values[t.of] == nil || slices.ContainsFunc(t.against, func(s series) bool { return r.values[s] == nil }) {
			continue
		}
		_, median, _ := r.spread(t.of)
		figure, best, baseline := median, 0.0, " | "
		for _, s := range t.against {
			if _, theirs, _ := r.spread(s); best == 0 || theirs < best == t.isAtMost {
				figure, best, baseline = median/theirs, theirs, fmt.Sprintf("%s, %s | %.2f", s.trial, s.who, theirs)
			}
		}
		bound, verdict := "at least ", "met"
		if t.isAtMost {
			bound = "at most "
		}
		if figure != t.goal && figure > t.goal == t.isAtMost {
			verdict = "missed"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %s | %.2f | %s | %s |\n",
			t.of.trial, t.of.who, t.of.unit, median, baseline, figure, bound+strconv.FormatFloat(t.goal, 'g', -1, 64), verdict)
	}
}
