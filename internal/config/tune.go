package config

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

// Tune suits Go's runtime to a worker, as far as GOGC, GOMEMLIMIT and GOMAXPROCS are not set.
func Tune() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		// Its heap is a few batches in flight, which Go's default would collect many times a second.
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(100 << 20)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		go fitThreadsToLoad()
	}
}

// fitThreadsToLoad keeps a lightly loaded worker on one thread. A lone message passes through several
// goroutines, and with idle threads each handover wakes one, which costs more than the work itself.
func fitThreadsToLoad() {
	const (
		period = 250 * time.Millisecond
		busy   = period * 6 / 10
		quiet  = period * 4 / 10
	)
	single, before := false, processorTime()
	for range time.Tick(period) {
		used := processorTime() - before
		before += used
		if single && used > busy {
			single = false
			runtime.SetDefaultGOMAXPROCS()
		} else if !single && used < quiet {
			single = true
			runtime.GOMAXPROCS(1)
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for other arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
