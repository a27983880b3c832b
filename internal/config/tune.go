package config

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

const (
	usualMemory = 100 << 20
	period      = 250 * time.Millisecond
)

// Tune suits Go's runtime to a worker, as far as GOGC, GOMEMLIMIT and GOMAXPROCS are not set.
func Tune() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		// Its heap is a few batches in flight, which Go's default would collect many times a second.
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(usualMemory)
		go fitMemoryToLoad()
	}
	if os.Getenv("GOMAXPROCS") == "" {
		go fitThreadsToLoad()
	}
}

// fitMemoryToLoad keeps the limit above what is in use, as by thousands of waiting clients. The collector would otherwise never rest.
func fitMemoryToLoad() {
	const room = 48 << 20
	inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	limit := int64(usualMemory)
	for range time.Tick(period) {
		metrics.Read(inUse)
		needed := max(usualMemory, int64(inUse[0].Value.Uint64()+inUse[1].Value.Uint64())+room)
		if needed != limit {
			limit = needed
			debug.SetMemoryLimit(limit)
		}
	}
}

// fitThreadsToLoad keeps a lightly loaded worker on one thread. A lone message passes through several
// goroutines, and with idle threads each handover wakes one, which costs more than the work itself.
func fitThreadsToLoad() {
	const (
		busy  = period * 6 / 10
		quiet = period * 4 / 10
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
